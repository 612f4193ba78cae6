#pragma once

#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "discern/core/limits.hpp"
#include "discern/model/linear_method.hpp"
#include "discern/model/model.hpp"
#include "discern/model/training_check.hpp"

namespace discern::detail {

/// Whether `Type` has the member that `Member` names.
template <typename Type, template <typename> class Member, typename = void>
inline constexpr bool has = false;

template <typename Type, template <typename> class Member>
inline constexpr bool has<Type, Member, std::void_t<Member<Type>>> = true;

// clang-format off
template <typename Method> using FitSums = decltype(&Method::fit_sums);
template <typename Method> using FitStream = decltype(&Method::fit_stream);
template <typename Method> using AddStages = decltype(&Method::add_stages);
template <typename Method> using Importances = decltype(&Method::importances);
template <typename Options> using ClassWeightField = decltype(Options::class_weight);
// clang-format on

/// `data` with each sample's weight multiplied by its class's factor.
template <typename Scalar>
TrainingSet<Scalar> with_class_factors(TrainingSet<Scalar> data,
                                       const std::vector<double>& factors) {
  data.weights.resize(data.sample_count(), 1);
  for (Index i = 0; i < data.sample_count(); ++i) data.weights[i] *= factors[data.classes[i]];
  return data;
}

/// Makes a Model of a method, and adds what all methods share: class weights, the decision rule,
/// and the refusal of what the method's capabilities do not cover.
template <typename Method>
class MethodModel final : public Model<typename Method::Scalar> {
 public:
  using Scalar = typename Method::Scalar;
  using Options = typename Method::Options;
  static constexpr const char* name = Method::name;

  explicit MethodModel(Options options) : options_(std::move(options)) {}

  MethodModel(const Section& in, Index classes) {
    check_kind(in, name);
    options_ = read_options<Options>(in);
    method_.read(in["learned"], options_, classes);
    if (options_.rule == Rule::nearest) nearest_.emplace(in["nearest"], classes);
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
      can.sums = can.stream = can.exportable = false;
      can.keeps_samples = true;
    }
    return can;
  }

  FitReport fit(const TrainingSet<Scalar>& given, const ProgressCallback& progress) override {
    const Capabilities can = capabilities();
    require(can.weights || given.weights.empty(), name,
            " takes no sample weights; leave them out, or choose a method that does");
    TrainingSet<Scalar> data =
        is_balanced() ? with_class_factors(given, balancing_factors(given.class_weights())) : given;
    Matrix<Scalar> storage;
    if (!can.sparse) data.make_dense(storage, name);
    FitReport report = checked(method_.fit(data, options_, progress));
    if (options_.rule == Rule::nearest) {
      check_entries("the nearest rule's outputs", data.class_count, data.sample_count());
      Matrix<Scalar> outputs(data.class_count, data.sample_count());
      this->score_any(data.view(), outputs);
      nearest_.emplace(std::move(outputs), data);
    } else if (is_linear || report.iterations() > 1) {  // Else it may cost more than the fit.
      TrainingCheck<Scalar>::run(*this, data, report);
    }
    return report;
  }

  FitReport fit_sums([[maybe_unused]] const SumsSource& source,
                     [[maybe_unused]] const ProgressCallback& progress) override {
    if constexpr (has<Method, FitSums>) {
      if (capabilities().sums) return checked(method_.fit_sums(source, options_, progress));
    }
    reject_sums(culprit(has<Method, FitSums>));
  }

  FitReport fit_stream([[maybe_unused]] const BatchSource<Scalar>& source,
                       [[maybe_unused]] const ProgressCallback& progress) override {
    if constexpr (has<Method, FitStream>) {
      if (capabilities().stream)
        return checked(
            method_.fit_stream(is_balanced() ? balanced(source) : source, options_, progress));
    }
    reject_stream(culprit(has<Method, FitStream>));
  }

  Index feature_count() const override { return method_.feature_count(); }

  void score(const View<Scalar>& samples, Output<Scalar> scores) const override {
    method_.score(samples, scores);
    if (nearest_) nearest_->rescore(scores);
  }

  Matrix<Scalar> transform(const View<Scalar>& samples) const override {
    return method_.transform(samples);
  }

  LinearForm<Scalar> linear_form() const override {
    if constexpr (is_linear) return {&method_.linear, nearest_ ? &*nearest_ : nullptr};
    return {};
  }

  void list_learned(NamedMatrices<Scalar>& matrices) const override {
    method_.list_learned(matrices);
  }

  Vector<double> importances() const override {
    if constexpr (has<Method, Importances>) return method_.importances();
    return {};
  }

  Stages<Scalar> stages() const override {
    if constexpr (has<Method, AddStages>) {
      require(!nearest_, "a model with rule=nearest cannot be exported");
      Stages<Scalar> own;
      method_.add_stages(own);
      return own;
    }
    return Model<Scalar>::stages();
  }

  void write(Writer& out) const override {
    write_options(out, options_);
    out.section("learned", [&] { method_.write(out); });
    if (nearest_) nearest_->write(out);
  }

 private:
  static constexpr bool is_linear = std::is_base_of_v<LinearMethod<Scalar>, Method>;

  bool is_balanced() const {
    if constexpr (has<Options, ClassWeightField>)
      return options_.class_weight == ClassWeight::balanced;
    return false;
  }

  /// For a refusal: the method, and whether other options would have done.
  std::string culprit(bool could) const {
    if (!could) return name;
    return concat(name,
                  options_.rule == Rule::nearest ? " with rule=nearest" : " with these options");
  }

  static BatchSource<Scalar> balanced(const BatchSource<Scalar>& source) {
    const std::vector<double> factors = balancing_factors(source.class_weights);
    BatchSource<Scalar> weighted = source;
    for (Index c = 0; c < source.class_count; ++c) weighted.class_weights[c] *= factors[c];
    weighted.read = [&source, factors](const typename BatchSource<Scalar>::Take& take) {
      source.read(
          [&](const TrainingSet<Scalar>& batch) { take(with_class_factors(batch, factors)); });
    };
    return weighted;
  }

  FitReport checked(FitReport report) const {
    if constexpr (is_linear) {
      require(
          method_.linear.weights.allFinite() && method_.linear.intercept.allFinite(), name,
          " left the range of the scalar type; rescale X, or use less extreme options and weights");
    }
    return report;
  }

  Options options_;
  Method method_;
  std::optional<NearestSample<Scalar>> nearest_;
};

/// The Model for a method. One that chooses among other models is a Model already.
template <typename Method>
using ModelOf = std::conditional_t<std::is_base_of_v<Model<typename Method::Scalar>, Method>,
                                   Method, MethodModel<Method>>;

}  // namespace discern::detail
