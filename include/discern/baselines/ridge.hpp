#pragma once

#include <optional>

#include "discern/methods/declarations.hpp"
#include "discern/model/estimator.hpp"
#include "discern/solvers/dragging.hpp"

namespace discern {

struct RidgeOptions {
  std::optional<double> lambda;  ///< Automatic: the least leave-one-out error.
  bool intercept = true;
  ClassWeight class_weight = ClassWeight::none;
  Rule rule = Rule::argmax;
  PenaltyForm penalty = PenaltyForm::automatic;  ///< How the features share the penalty.
  int max_iterations = 1000;  ///< Only for sparse samples, which have no closed form.
  double tolerance = 1e-6;    ///< Likewise.
};

/// Ridge regression onto the one-hot labels H: the yardstick for every other method.
///
///     minimise over W, b   |WX + b - H|^2 + lambda |W|^2
template <typename Scalar = double, typename Label = int>
class Ridge : public detail::Estimator<Ridge<Scalar, Label>, detail::RidgeMethod<Scalar>, Label> {
 public:
  using Ridge::Estimator::Estimator;

  /// The ridge penalty that the fit used, whether it was given or chosen.
  double lambda() const { return this->chosen("lambda"); }
};

namespace detail {

template <>
inline void list_fields(RidgeOptions& options, FieldList& fields) {
  fields.number("lambda", options.lambda, Range::positive, "ridge penalty");
  fields.flag("intercept", options.intercept, "fit an intercept");
  fields.stopping(options.max_iterations, options.tolerance, "for sparse samples only");
  list_penalty_form(options.penalty, fields);
  fields.class_weight(options.class_weight);
  fields.rule(options.rule);
}

template <typename Scalar>
struct RidgeMethod : LinearMethod<Scalar> {
  using Options = RidgeOptions;
  static constexpr const char* name = "ridge";

  static Capabilities capabilities(const Options& options) {
    Capabilities can = LinearMethod<Scalar>::capabilities(options);
    can.sums = can.stream = can.sparse = true;
    return can;
  }

  FitReport fit(const TrainingSet<Scalar>& data, const Options& options,
                const ProgressCallback& progress);
  FitReport fit_design(const DesignSource<Scalar>& source, const Options& options,
                       const ProgressCallback& progress);

 private:
  FitReport learn(Design<Scalar>& design, const Options& options, const ProgressCallback& progress);
  FitReport learn_sparse(const TrainingSet<Scalar>& data, const Options& options,
                         const ProgressCallback& progress);
};

template <typename Scalar>
FitReport RidgeMethod<Scalar>::learn(Design<Scalar>& design, const Options& options,
                                     const ProgressCallback& progress) {
  const ChosenPenalty lambda =
      AutomaticPenalty<Scalar>::choose(design, {options.lambda, options.penalty});
  double objective = 0;
  this->linear = FactoredRidge<Scalar>(design, lambda.value).solve_labels(objective);
  this->spreads = design.spreads;
  FitReport report = with_choices(one_step_report(objective, progress), lambda.choices);
  report.chosen["lambda"] = lambda.value;
  return report;
}

/// Without a Gram matrix there is no closed form, so this is dragging with targets that stay put.
template <typename Scalar>
FitReport RidgeMethod<Scalar>::learn_sparse(const TrainingSet<Scalar>& data, const Options& options,
                                            const ProgressCallback& progress) {
  const DraggingOptions problem{infinity,
                                0,
                                {},
                                options.intercept,
                                DraggingSolver::accelerated,
                                options.max_iterations,
                                options.tolerance};
  LinearFit<Scalar> result =
      solve_sparse(data, {problem, {options.lambda, options.penalty}, Targets::one_hot}, progress);
  this->linear = std::move(result.map);
  this->spreads = result.spreads;
  return result.report;
}

template <typename Scalar>
FitReport RidgeMethod<Scalar>::fit(const TrainingSet<Scalar>& data, const Options& options,
                                   const ProgressCallback& progress) {
  if (stays_sparse(data)) return learn_sparse(data, options, progress);
  return learn(*design_of(data, options.intercept), options, progress);
}

template <typename Scalar>
FitReport RidgeMethod<Scalar>::fit_design(const DesignSource<Scalar>& source,
                                          const Options& options,
                                          const ProgressCallback& progress) {
  return learn(*source({options.intercept, options.class_weight}), options, progress);
}

DISCERN_COMPILE_METHOD_ONCE(RidgeMethod);

}  // namespace detail
}  // namespace discern
