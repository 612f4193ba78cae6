#pragma once

#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "discern/core/limits.hpp"
#include "discern/model/coder_stage.hpp"
#include "discern/model/held_out_estimate.hpp"
#include "discern/model/linear_method.hpp"
#include "discern/model/model.hpp"
#include "discern/model/table_columns.hpp"
#include "discern/model/training_check.hpp"
#include "discern/stages/nearest_stage.hpp"

namespace discern::detail {

/// Whether `Type` has the member that `Member` names.
template <typename Type, template <typename> class Member, typename = void>
inline constexpr bool has = false;

template <typename Type, template <typename> class Member>
inline constexpr bool has<Type, Member, std::void_t<Member<Type>>> = true;

// clang-format off
template <typename Method> using FitDesign = decltype(&Method::fit_design);
template <typename Method> using OwnStages = decltype(&Method::stages);
template <typename Method> using Transform = decltype(&Method::transform);
template <typename Method> using OwnHeldOut = decltype(Method::held_out);
template <typename Method> using Importances = decltype(&Method::importances);
template <typename Options> using ClassWeightField = decltype(Options::class_weight);
// clang-format on

/// Makes a Model of a method, and adds what all methods share: a table's indicators, class weights,
/// the decision rule, and the refusal of what the method's capabilities do not cover.
template <typename Method>
class MethodModel final : public Model<typename Method::Scalar> {
 public:
  using Scalar = typename Method::Scalar;
  using Options = typename Method::Options;
  static constexpr const char* name = Method::name;

  explicit MethodModel(Options options) : options_(std::move(options)) {}

  MethodModel(const Section& in, Index classes) : classes_(classes) {
    check_kind(in, name);
    options_ = read_options<Options>(in);
    method_.read(in["learned"], options_, classes);
    indicators_.read(in, method_.feature_count());
    if (options_.rule == Rule::nearest)
      nearest_ = std::make_shared<NearestStage<Scalar>>(in["nearest"], classes);
  }

  const Options& options() const { return options_; }
  const Method& learned() const { return method_; }

  std::string kind() const override { return name; }
  std::shared_ptr<Model<Scalar>> blank() const override {
    return std::make_shared<MethodModel>(options_);
  }
  void list_options(FieldList& fields) override { list_fields(options_, fields); }

  Capabilities capabilities() const override {
    Capabilities can = Method::capabilities(options_);
    if (options_.rule == Rule::nearest) {
      can.sums = can.stream = can.exportable = can.probabilities = false;
      can.keeps_samples = true;
    }
    return can;
  }

  FitReport fit(const TrainingSet<Scalar>& given, const ProgressCallback& progress) override {
    const Capabilities can = capabilities();
    require(can.weights || given.weights.empty(), name,
            " takes no sample weights; leave them out, or choose a method that does");
    TrainingSet<Scalar> data = is_balanced() ? balanced(given) : given;
    SampleStorage<Scalar> storage;
    FitReport choices;
    const bool has_scores = is_linear && data.table != nullptr && data.table->fit_of_scores;
    if (data.table != nullptr && !can.gaps && !has_scores)
      indicators_ =
          data.table->indicate(data, {can.sparse, is_linear && can.sparse}, storage, choices);
    if (!can.sparse) data.make_dense(storage.dense, name);
    classes_ = data.class_count;
    FitReport report =
        has_scores ? take_scores(data) : finished(method_.fit(data, options_, progress), choices);

    // The checks take the samples as the finished model does.
    if (indicators_.stage) data.replace_samples(given.view());
    look_back(stages(), data, report);
    return report;
  }

  FitReport fit_behind(const Stages<Scalar>& front, const DesignSource<Scalar>& designs,
                       TrainingSet<Scalar> data, const ProgressCallback& progress) override {
    if constexpr (has<Method, FitDesign>) {
      FitReport report = finished(method_.fit_design(designs, options_, progress), {});
      Stages<Scalar> whole = stages();
      for (Index s = count(front.list) - 1; s >= 0; --s) whole.put_first(front.list[s]);
      look_back(whole, is_balanced() ? balanced(data) : data, report);
      return report;
    } else {
      return Model<Scalar>::fit_behind(front, designs, std::move(data), progress);
    }
  }

  FitReport fit_sums([[maybe_unused]] const DesignSource<Scalar>& source,
                     [[maybe_unused]] const ProgressCallback& progress) override {
    if constexpr (has<Method, FitDesign>) {
      if (capabilities().sums) return finished(method_.fit_design(source, options_, progress), {});
    }
    reject_sums(culprit(&Capabilities::sums));
  }

  FitReport fit_stream([[maybe_unused]] const BatchSource<Scalar>& source,
                       [[maybe_unused]] const ProgressCallback& progress) override {
    if constexpr (has<Method, FitDesign>) {
      if (const Capabilities can = capabilities(); can.stream) {
        BatchSource<Scalar> batches = source;
        FitReport choices;
        if (source.table != nullptr)
          indicators_ = source.table->indicate(batches, can.sparse, choices);
        return finished(method_.fit_design(batches.designs(), options_, progress), choices);
      }
    }
    reject_stream(culprit(&Capabilities::stream));
  }

  bool is_balanced() const override {
    if constexpr (has<Options, ClassWeightField>)
      return options_.class_weight == ClassWeight::balanced;
    return false;
  }

  ScoreScale score_scale() const override {
    return options_.rule == Rule::nearest ? ScoreScale::relative : Method::score_scale;
  }

  HeldOutScores take_held_out() override {
    HeldOutScores held;
    if constexpr (has<Method, OwnHeldOut>) std::swap(held, method_.held_out);
    return nearest_ ? HeldOutScores() : held;
  }

  std::optional<Estimate> take_estimate(const TrainingSet<Scalar>& data) override {
    if constexpr (has<Method, OwnHeldOut>) return HeldOutEstimate<Scalar>::take(*this, data);
    return std::nullopt;
  }

  std::optional<Calibration> calibration() const override {
    if (score_scale() != ScoreScale::logits) return std::nullopt;
    return Calibration{ScoreCurve::identity(classes_)};
  }

  Stages<Scalar> stages() const override {
    Stages<Scalar> all = indicators_.before(own_stages());
    if (nearest_) all.list.push_back(nearest_);
    return all;
  }

  Matrix<Scalar> transform(const SampleView<Scalar>& samples) const override {
    if constexpr (has<Method, Transform>) {
      if (!indicators_.stage && !samples.is_sparse()) return method_.transform(samples.dense);
      return method_.transform(indicators_.before({}).outputs(samples));
    }
    return indicators_.before(own_stages()).outputs(samples);
  }

  std::shared_ptr<Model<Scalar>> with_map(
      [[maybe_unused]] const AffineMap<Scalar>& map) const override {
    if constexpr (is_linear) {
      const auto copy = std::make_shared<MethodModel>(options_);
      copy->method_ = method_;
      copy->method_.linear = map;
      copy->nearest_ = nearest_;
      return copy;
    }
    return nullptr;
  }

  void list_learned(NamedMatrices<Scalar>& matrices) const override {
    method_.list_learned(matrices);
  }

  void list_steps(std::vector<FittedStep<Scalar>>& steps) const override {
    indicators_.list_step(steps, own_importances());
  }

  Vector<double> importances() const override { return indicators_.importances(own_importances()); }

 private:
  static constexpr bool is_linear = std::is_base_of_v<LinearMethod<Scalar>, Method>;

  void write(Writer& out) const override {
    write_options(out, options_);
    indicators_.write(out);
    out.section("learned", [&] { method_.write(out); });
    if (nearest_) nearest_->write(out);
  }

  Stages<Scalar> own_stages() const {
    const std::shared_ptr<const Method> method(this->shared_from_this(), &method_);
    if constexpr (has<Method, OwnStages>) {
      return method_.stages(method);
    } else {
      return {{std::make_shared<CoderStage<Method>>(method, classes_)}};
    }
  }

  Vector<double> own_importances() const {
    if constexpr (has<Method, Importances>) return method_.importances();
    return {};
  }

  /// For a refusal: the method, and whether other options would have done.
  std::string culprit(bool Capabilities::*wanted) const {
    if (Method::capabilities(options_).*wanted) return concat(name, " with rule=nearest");
    return Method::capabilities(Options()).*wanted ? concat(name, " with these options") : name;
  }

  /// Learns the nearest rule, or else checks the fit. `whole` leads from `data` to the outputs.
  void look_back(const Stages<Scalar>& whole, const TrainingSet<Scalar>& data, FitReport& report) {
    if (options_.rule == Rule::nearest) {
      check_entries("the nearest rule's outputs", data.class_count, data.sample_count());
      Matrix<Scalar> outputs(data.class_count, data.sample_count());
      whole.score(data.view(), outputs);
      nearest_ = std::make_shared<NearestStage<Scalar>>(std::move(outputs), data);
    } else if (score_scale() != ScoreScale::logits && (is_linear || report.iterations() > 1)) {
      // Logits were judged on held-out rows, and a fit of one step may cost less than this check.
      TrainingCheck<Scalar>::run(whole, data, report);
    }
  }

  FitReport take_scores(const TrainingSet<Scalar>& data) {
    if constexpr (is_linear) {
      method_.linear = passing_map<Scalar>(data.class_count, data.feature_count());
      method_.spreads.resize(data.feature_count());
      for (Index j = 0; j < data.feature_count(); ++j)
        method_.spreads(j) = static_cast<Scalar>(data.table->schema().input(j).spread);
    }
    return *data.table->fit_of_scores;
  }

  FitReport finished(FitReport report, const FitReport& choices) {
    if constexpr (is_linear) {
      for (Index j = 0; j < indicators_.factors.size(); ++j) {
        method_.linear.weights.col(j) *= indicators_.factors(j);
        method_.spreads(j) /= indicators_.factors(j);
      }
      require(
          method_.linear.weights.allFinite() && method_.linear.intercept.allFinite(), name,
          " left the range of the scalar type; rescale X, or use less extreme options and weights");
    }
    return with_choices(std::move(report), choices);
  }

  Options options_;
  Indicators<Scalar> indicators_;
  Method method_;
  Index classes_ = 0;
  StagePointer<Scalar> nearest_;
};

/// The Model for a method. One that chooses among other models is a Model already.
template <typename Method>
using ModelOf = std::conditional_t<std::is_base_of_v<Model<typename Method::Scalar>, Method>,
                                   Method, MethodModel<Method>>;

}  // namespace discern::detail
