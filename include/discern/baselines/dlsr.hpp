#pragma once

#include <optional>

#include "discern/methods/declarations.hpp"
#include "discern/model/estimator.hpp"
#include "discern/solvers/dragging.hpp"

namespace discern {

struct DLSROptions {
  std::optional<double> lambda;  ///< The ridge penalty. Automatic: from leave-one-out ridge.
  int max_iterations = 1000;
  double tolerance = 1e-4;  ///< On the size of a step, relative to the targets.
  ClassWeight class_weight = ClassWeight::none;
  Rule rule = Rule::argmax;
  PenaltyForm penalty = PenaltyForm::automatic;  ///< How the features share the penalty.
};

/// Discriminative least squares regression (Xiang et al., 2012). The one-hot labels H may be
/// dragged apart, along B = 2H - 1:
///
///     minimise over W, b, E >= 0   |WX + b - (H + B.E)|^2 + lambda |W|^2
template <typename Scalar = double, typename Label = int>
class DLSR : public detail::Estimator<DLSR<Scalar, Label>, detail::DLSRMethod<Scalar>, Label> {
 public:
  using DLSR::Estimator::Estimator;

  /// The ridge penalty that the fit used, whether it was given or chosen.
  double lambda() const { return this->chosen("lambda"); }
};

namespace detail {

template <>
inline void list_fields(DLSROptions& options, FieldList& fields) {
  fields.number("lambda", options.lambda, Range::positive, "ridge penalty");
  fields.stopping(options.max_iterations, options.tolerance, "on the size of a step");
  list_penalty_form(options.penalty, fields);
  fields.class_weight(options.class_weight);
  fields.rule(options.rule);
}

template <typename Scalar>
struct DLSRMethod : LinearMethod<Scalar> {
  using Options = DLSROptions;
  static constexpr const char* name = "dlsr";

  static Capabilities capabilities(const Options& options) {
    Capabilities can = LinearMethod<Scalar>::capabilities(options);
    can.sparse = can.stream = true;
    return can;
  }

  FitReport fit(const TrainingSet<Scalar>& data, const Options& options,
                const ProgressCallback& progress);
  FitReport fit_design(const DesignSource<Scalar>& source, const Options& options,
                       const ProgressCallback& progress);

 private:
  /// This is WCSDLSR with no scatter and an infinite alpha, on targets of 0 and 1 for -1 and 1.
  static LinearProblem problem_of(const Options& options) {
    const DraggingOptions problem{
        infinity,         0, {}, true, DraggingSolver::accelerated, options.max_iterations,
        options.tolerance};
    PenaltyRequest lambda = dragging_penalty(options.lambda, options.penalty);
    lambda.factor *= 2;
    return {problem, lambda};
  }

  template <typename Samples>
  FitReport learn(Samples& samples, const Options& options, const ProgressCallback& progress) {
    const auto halved = [&](Progress step) {
      step.objective /= 2;
      return !progress || progress(step);
    };
    LinearFit<Scalar> result = TunedDragging<Scalar>::fit(samples, problem_of(options), halved);
    this->linear = {result.map.weights / 2, (result.map.intercept.array() + 1) / 2};
    this->spreads = result.spreads;
    for (double& objective : result.report.objective) objective /= 2;
    return result.report;
  }
};

template <typename Scalar>
FitReport DLSRMethod<Scalar>::fit(const TrainingSet<Scalar>& data, const Options& options,
                                  const ProgressCallback& progress) {
  return learn(data, options, progress);
}

template <typename Scalar>
FitReport DLSRMethod<Scalar>::fit_design(const DesignSource<Scalar>& source, const Options& options,
                                         const ProgressCallback& progress) {
  return learn(*source(problem_of(options).design(options.class_weight)), options, progress);
}

DISCERN_COMPILE_METHOD_ONCE(DLSRMethod);

}  // namespace detail
}  // namespace discern
