#pragma once

#include <optional>

#include "discern/model/estimator.hpp"
#include "discern/solvers/penalty/automatic_penalty.hpp"
#include "discern/solvers/ridge_system.hpp"

namespace discern {

struct RidgeOptions {
  std::optional<double> lambda;  ///< Automatic: the least leave-one-out error.
  bool intercept = true;
  ClassWeight class_weight = ClassWeight::none;
  Rule rule = Rule::argmax;
};

namespace detail {

template <>
inline void list_fields(RidgeOptions& options, FieldList& fields) {
  fields.number("lambda", options.lambda, Range::positive, "ridge penalty");
  fields.flag("intercept", options.intercept, "fit an intercept");
  fields.class_weight(options.class_weight);
  fields.rule(options.rule);
}

template <typename Scalar>
struct RidgeMethod : LinearMethod<Scalar> {
  using Options = RidgeOptions;
  static constexpr const char* name = "ridge";
  static constexpr bool fits_sums = true;

  static Capabilities capabilities(const Options& options) {
    Capabilities can = LinearMethod<Scalar>::capabilities(options);
    can.sums = true;
    return can;
  }

  FitReport fit(const TrainingSet<Scalar>& data, const Options& options,
                const ProgressCallback& progress);
  FitReport fit_sums(const SumsSource& source, const Options& options,
                     const ProgressCallback& progress);

 private:
  FitReport learn(const Design<Scalar>& design, const std::vector<Sums>* folds,
                  const Options& options, const ProgressCallback& progress);
};

template <typename Scalar>
FitReport RidgeMethod<Scalar>::learn(const Design<Scalar>& design, const std::vector<Sums>* folds,
                                     const Options& options, const ProgressCallback& progress) {
  const double lambda = options.lambda ? *options.lambda : automatic_penalty(design, folds);
  double objective = 0;
  this->linear = FactoredRidge<Scalar>(design, lambda).solve_labels(objective);
  FitReport report = one_step_report(objective, progress);
  report.chosen["lambda"] = lambda;
  return report;
}

template <typename Scalar>
FitReport RidgeMethod<Scalar>::fit(const TrainingSet<Scalar>& data, const Options& options,
                                   const ProgressCallback& progress) {
  return learn(Design<Scalar>(data, options.intercept), nullptr, options, progress);
}

template <typename Scalar>
FitReport RidgeMethod<Scalar>::fit_sums(const SumsSource& source, const Options& options,
                                        const ProgressCallback& progress) {
  const FoldedSums sums = source(options.class_weight);
  return learn(Design<Scalar>(sums.total, options.intercept), &sums.folds, options, progress);
}

DISCERN_COMPILE_METHOD_ONCE(RidgeMethod);

}  // namespace detail

/// Ridge regression onto the one-hot labels H: the yardstick for every other method.
///
///     minimise over W, b   |WX + b - H|^2 + lambda |W|^2
template <typename Scalar = double, typename Label = int>
class Ridge : public detail::Estimator<Ridge<Scalar, Label>, detail::RidgeMethod<Scalar>, Label> {
 public:
  using Ridge::Estimator::Estimator;

  double lambda() const { return this->chosen("lambda"); }
};

}  // namespace discern
