#pragma once

#include <optional>

#include "discern/model/estimator.hpp"
#include "discern/solvers/dragging.hpp"
#include "discern/solvers/penalty/automatic_penalty.hpp"

namespace discern {

struct DLSROptions {
  std::optional<double> lambda;  ///< The ridge penalty. Automatic: from leave-one-out ridge.
  int max_iterations = 1000;
  double tolerance = 1e-4;  ///< On the size of a step, relative to the targets.
  ClassWeight class_weight = ClassWeight::none;
  Rule rule = Rule::argmax;
};

namespace detail {

template <>
inline void list_fields(DLSROptions& options, FieldList& fields) {
  fields.number("lambda", options.lambda, Range::positive, "ridge penalty");
  fields.stopping(options.max_iterations, options.tolerance, "on the size of a step");
  fields.class_weight(options.class_weight);
  fields.rule(options.rule);
}

template <typename Scalar>
struct DLSRMethod : LinearMethod<Scalar> {
  using Options = DLSROptions;
  static constexpr const char* name = "dlsr";

  FitReport fit(const TrainingSet<Scalar>& data, const Options& options,
                const ProgressCallback& progress);
};

/// This is WCSDLSR with no scatter and an infinite alpha, on targets of 0 and 1 for -1 and 1.
template <typename Scalar>
FitReport DLSRMethod<Scalar>::fit(const TrainingSet<Scalar>& data, const Options& options,
                                  const ProgressCallback& progress) {
  const Design<Scalar> design(data, true);
  const double lambda = options.lambda ? *options.lambda : 2 * dragging_penalty(design);
  const auto halved = [&](Progress step) {
    step.objective /= 2;
    return !progress || progress(step);
  };
  DraggingResult<Scalar> result =
      Dragging<Scalar>(design, {infinity, 0, lambda, true, DraggingSolver::accelerated,
                                options.max_iterations, options.tolerance})
          .solve(halved);
  this->linear = {result.map.weights / 2, (result.map.intercept.array() + 1) / 2};
  for (double& objective : result.report.objective) objective /= 2;
  result.report.chosen["lambda"] = lambda;
  return result.report;
}

DISCERN_COMPILE_METHOD_ONCE(DLSRMethod);

}  // namespace detail

/// Discriminative least squares regression (Xiang et al., 2012). The one-hot labels H may be
/// dragged apart, along B = 2H - 1:
///
///     minimise over W, b, E >= 0   |WX + b - (H + B.E)|^2 + lambda |W|^2
template <typename Scalar = double, typename Label = int>
class DLSR : public detail::Estimator<DLSR<Scalar, Label>, detail::DLSRMethod<Scalar>, Label> {
 public:
  using DLSR::Estimator::Estimator;

  double lambda() const { return this->chosen("lambda"); }
};

}  // namespace discern
