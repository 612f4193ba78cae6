#pragma once

#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "discern/core/batch_source.hpp"
#include "discern/core/capabilities.hpp"
#include "discern/core/limits.hpp"
#include "discern/model/model.hpp"

namespace discern::detail {

/// What a method supplies: `Scalar`, `Options`, `name`, and the members that this has, with `fit`.
/// A linear method inherits this and fills in `linear`.
template <typename Scalar_>
struct LinearMethod {
  using Scalar = Scalar_;
  static constexpr bool fits_sums = false;

  template <typename Options>
  static Capabilities capabilities(const Options& /*options*/) {
    Capabilities can;
    can.weights = can.linear = can.exportable = true;
    return can;
  }

  AffineMap<Scalar> linear;
  Vector<Scalar> spreads;  ///< Each feature's standard deviation.

  Index feature_count() const { return linear.weights.cols(); }
  void score(const View<Scalar>& samples, Output<Scalar> scores) const {
    apply(linear, samples, scores);
  }
  Matrix<Scalar> transform(const View<Scalar>& samples) const { return apply(linear, samples); }

  /// What was learned besides `linear`.
  void list_learned(NamedMatrices<Scalar>& /*matrices*/) const {}

  void write(Writer& out) const { out.affine("linear", linear); }
  template <typename Options>
  void read(const Section& in, const Options& /*options*/, Index classes) {
    linear = in["linear"].affine<Scalar>(classes, Section::any);
  }
};

/// Makes a Model of a method, and adds what all methods share: weights and the decision rule.
template <typename Method>
class MethodModel final : public Model<typename Method::Scalar> {
 public:
  using Scalar = typename Method::Scalar;
  using Options = typename Method::Options;

  explicit MethodModel(Options options) : options_(std::move(options)) {}

  MethodModel(const Section& in, Index classes) {
    check_kind(in, Method::name);
    options_ = read_options<Options>(in);
    method_.read(in["learned"], options_, classes);
    if (options_.rule == Rule::nearest) nearest_.emplace(in["nearest"], classes);
  }

  const Options& options() const { return options_; }
  const Method& method() const { return method_; }

  std::string kind() const override { return Method::name; }
  std::shared_ptr<Model<Scalar>> blank() const override {
    return std::make_shared<MethodModel>(options_);
  }
  void list_options(FieldList& fields) override { list_fields(options_, fields); }

  FitReport fit(const TrainingSet<Scalar>& given, const ProgressCallback& progress) override {
    const TrainingSet<Scalar> data = weighted(given);
    FitReport report = method_.fit(data, options_, progress);
    check_finite();
    if (options_.rule == Rule::nearest) {
      check_entries("the nearest rule's outputs", data.class_count, data.sample_count());
      Matrix<Scalar> outputs(data.class_count, data.sample_count());
      method_.score(data.samples, outputs);
      nearest_.emplace(std::move(outputs), data);
    }
    return report;
  }

  FitReport fit_sums([[maybe_unused]] const SumsSource& source,
                     [[maybe_unused]] const ProgressCallback& progress) override {
    if constexpr (Method::fits_sums) {
      if (options_.rule == Rule::nearest) reject_sums("rule=nearest");
      FitReport report = method_.fit_sums(source, options_, progress);
      check_finite();
      return report;
    } else {
      reject_sums(Method::name);
    }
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
    if constexpr (is_linear) {
      return {&method_.linear, nearest_ ? &*nearest_ : nullptr};
    } else {
      return {};
    }
  }

  void write(Writer& out) const override {
    write_options(out, options_);
    out.section("learned", [&] { method_.write(out); });
    if (nearest_) nearest_->write(out);
  }

 private:
  // The linear methods are the least-squares ones, which take weights.
  static constexpr bool is_linear = std::is_base_of_v<LinearMethod<Scalar>, Method>;

  TrainingSet<Scalar> weighted(TrainingSet<Scalar> data) const {
    if constexpr (is_linear) {
      if (options_.class_weight == ClassWeight::none) return data;
      const std::vector<double> factors = balancing_factors(data.class_weights());
      data.weights.resize(data.sample_count(), 1);
      for (Index i = 0; i < data.sample_count(); ++i) data.weights[i] *= factors[data.classes[i]];
    } else {
      require(data.weights.empty(), Method::name,
              " takes no sample weights; ridge, lctl, wcsdlsr, dlsr and dtl do");
    }
    return data;
  }

  void check_finite() const {
    if constexpr (is_linear) {
      require(
          method_.linear.weights.allFinite() && method_.linear.intercept.allFinite(), Method::name,
          " left the range of the scalar type; rescale X, or use less extreme options and weights");
    }
  }

  Options options_;
  Method method_;
  std::optional<NearestSample<Scalar>> nearest_;
};

}  // namespace discern::detail
