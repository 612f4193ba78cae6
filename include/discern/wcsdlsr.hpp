#pragma once

#include <optional>

#include "discern/model/estimator.hpp"
#include "discern/solvers/dragging.hpp"
#include "discern/solvers/penalty/automatic_penalty.hpp"

namespace discern {

struct WCSDLSROptions {
  double alpha = 1;              ///< How firmly the targets are held to the dragged labels.
  double beta = 0.1;             ///< The weight of the targets' within-class scatter.
  std::optional<double> lambda;  ///< The ridge penalty. Automatic: from leave-one-out ridge.
  bool intercept = true;
  DraggingSolver solver = DraggingSolver::accelerated;
  int max_iterations = 1000;
  double tolerance = 1e-4;  ///< On the size of a step, relative to the targets.
  ClassWeight class_weight = ClassWeight::none;
  Rule rule = Rule::argmax;

  /// The paper's algorithm. Its constants are not known to us, so they are the defaults.
  static WCSDLSROptions paper() {
    WCSDLSROptions options;
    options.intercept = false;
    options.solver = DraggingSolver::alm;
    return options;
  }
};

namespace detail {

template <>
inline void list_fields(WCSDLSROptions& options, FieldList& fields) {
  fields.number("alpha", options.alpha, Range::positive, "holds the targets to the dragged labels");
  fields.number("beta", options.beta, Range::non_negative, "weight of the within-class scatter");
  fields.number("lambda", options.lambda, Range::positive, "ridge penalty");
  fields.flag("intercept", options.intercept, "fit an intercept");
  fields.choice("solver", options.solver, {"accelerated", "alm"}, "both reach the same weights");
  fields.stopping(options.max_iterations, options.tolerance, "on the size of a step");
  fields.class_weight(options.class_weight);
  fields.rule(options.rule);
}

template <typename Scalar>
struct WCSDLSRMethod : LinearMethod<Scalar> {
  using Options = WCSDLSROptions;
  static constexpr const char* name = "wcsdlsr";

  FitReport fit(const TrainingSet<Scalar>& data, const Options& options,
                const ProgressCallback& progress);
};

template <typename Scalar>
FitReport WCSDLSRMethod<Scalar>::fit(const TrainingSet<Scalar>& data, const Options& options,
                                     const ProgressCallback& progress) {
  const Design<Scalar> design(data, options.intercept);
  const double lambda = options.lambda ? *options.lambda : dragging_penalty(design);
  DraggingResult<Scalar> result =
      Dragging<Scalar>(design, {options.alpha, options.beta, lambda, options.intercept,
                                options.solver, options.max_iterations, options.tolerance})
          .solve(progress);
  this->linear = std::move(result.map);
  result.report.chosen["lambda"] = lambda;
  return result.report;
}

DISCERN_COMPILE_METHOD_ONCE(WCSDLSRMethod);

}  // namespace detail

/// Discriminative least squares regression with within-class scatter (Ma and Zhou), reconstructed
/// from that paper's abstract and appendix. With labels Y of +1 and -1, and T_j the targets of
/// class j:
///
///     minimise over W, b, T, E >= 0   1/2 |WX + b - T|^2 + alpha/2 |T - (Y + Y.E)|^2
///                                     + beta/2 sum_j |T_j - mean(T_j)|^2 + lambda/2 |W|^2
///
/// The scores, and `transform`, are Wx + b. `linear_model()` gives W and b.
///
///     WCSDLSR<double> model;
///     model.fit(X, y);
///     std::vector<int> labels = model.predict(X_new);
template <typename Scalar = double, typename Label = int>
class WCSDLSR
    : public detail::Estimator<WCSDLSR<Scalar, Label>, detail::WCSDLSRMethod<Scalar>, Label> {
 public:
  using WCSDLSR::Estimator::Estimator;

  double lambda() const { return this->chosen("lambda"); }
};

}  // namespace discern
