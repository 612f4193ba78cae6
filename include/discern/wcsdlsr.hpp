#pragma once

// Discriminative least squares regression with within-class scatter (Ma and Zhou), reconstructed
// from that paper's abstract and appendix. With one sample a column of X, labels Y of +1 and -1,
// and T_j the targets of class j:
//
//     minimise over W, b, T, E >= 0   1/2 |WX + b - T|^2 + alpha/2 |T - (Y + Y.E)|^2
//                                     + beta/2 sum_j |T_j - mean(T_j)|^2 + lambda/2 |W|^2
//
// The slack E lets a target be dragged beyond its label at no cost, and the scatter term keeps each
// class's targets together.

#include <optional>

#include "discern/methods/declarations.hpp"
#include "discern/model/estimator.hpp"
#include "discern/solvers/dragging.hpp"

namespace discern {

struct WCSDLSROptions {
  /// As `beta`: 0.1, or less where classes are unequal, very many, or have many samples.
  static constexpr double automatic_beta = detail::automatic_near(0.1);

  double alpha = 1;              ///< How firmly the targets are held to the dragged labels.
  double beta = automatic_beta;  ///< The weight of the targets' within-class scatter.
  std::optional<double> lambda;  ///< The ridge penalty. Automatic: from leave-one-out ridge.
  bool intercept = true;
  DraggingSolver solver = DraggingSolver::accelerated;
  int max_iterations = 1000;
  double tolerance = 1e-4;  ///< On the size of a step, relative to the solution.
  ClassWeight class_weight = ClassWeight::none;
  Rule rule = Rule::argmax;
  PenaltyForm penalty = PenaltyForm::automatic;  ///< How the features share the penalty.

  /// The paper's algorithm. Its constants are not known to us, so these are our own.
  static WCSDLSROptions paper() {
    WCSDLSROptions options;
    options.beta = 0.1;
    options.intercept = false;
    options.solver = DraggingSolver::alm;
    return options;
  }
};

/// The WCSDLSR classifier. X is dense or sparse with one sample a row, and y has a label for each.
///
///     WCSDLSR<double> model;
///     model.fit(X, y);
///     std::vector<int> labels = model.predict(X_new);
///     model.save("faces.model");
///
/// `Scalar` is float or double, and `Label` an integer type or std::string. The calls that all
/// classifiers share are explained in model/classifier.hpp and model/predictor.hpp.
template <typename Scalar = double, typename Label = int>
class WCSDLSR
    : public detail::Estimator<WCSDLSR<Scalar, Label>, detail::WCSDLSRMethod<Scalar>, Label> {
  using Base = typename WCSDLSR::Estimator;

 public:
  /// WCSDLSR() has the default options, and WCSDLSR(options) takes a `WCSDLSROptions`.
  using Base::Base;

  /// fit(X, y) learns W and b, and returns a `FitReport`. So does fit(stream), for more samples
  /// than fit in memory. Bad data throws `InvalidInput`.
  using Base::fit;

  /// predict(X) gives a label for each row. Before `fit`, it and all below throw `NotFitted`.
  using Base::predict;

  /// decision_function(X) gives the scores Wx + b, as samples x classes.
  using Base::decision_function;

  /// linear_model() has W, classes x features, as its weights(), and b as its intercept().
  using Base::linear_model;

  /// save(path) writes the model to a file, and WCSDLSR::load(path) reads it.
  using Base::load;
  using Base::save;

  /// The ridge penalty that the fit used, whether it was given or chosen.
  double lambda() const { return this->chosen("lambda"); }
};

namespace detail {

template <>
inline void list_fields(WCSDLSROptions& options, FieldList& fields) {
  fields.number("alpha", options.alpha, Range::positive, "holds the targets to the dragged labels");
  fields.number("beta", options.beta, WCSDLSROptions::automatic_beta, Range::non_negative,
                "weight of the within-class scatter");
  fields.number("lambda", options.lambda, Range::positive, "ridge penalty");
  fields.flag("intercept", options.intercept, "fit an intercept");
  fields.choice("solver", options.solver, {"accelerated", "alm"}, "both reach the same weights");
  fields.stopping(options.max_iterations, options.tolerance, "on the size of a step");
  list_penalty_form(options.penalty, fields);
  fields.class_weight(options.class_weight);
  fields.rule(options.rule);
}

template <typename Scalar>
struct WCSDLSRMethod : LinearMethod<Scalar> {
  using Options = WCSDLSROptions;
  static constexpr const char* name = "wcsdlsr";
  static constexpr ScoreScale score_scale = ScoreScale::signs;

  static Capabilities capabilities(const Options& options) {
    Capabilities can = LinearMethod<Scalar>::capabilities(options);
    can.sparse = can.stream = options.solver != DraggingSolver::alm;
    return can;
  }

  FitReport fit(const TrainingSet<Scalar>& data, const Options& options,
                const ProgressCallback& progress);
  FitReport fit_design(const DesignSource<Scalar>& source, const Options& options,
                       const ProgressCallback& progress);

 private:
  static LinearProblem problem_of(const Options& options) {
    const bool automatic = options.beta == Options::automatic_beta;
    const DraggingOptions constants{options.alpha,
                                    automatic ? 0.1 : options.beta,
                                    {},
                                    options.intercept,
                                    options.solver,
                                    options.max_iterations,
                                    options.tolerance};
    return {constants, dragging_penalty(options.lambda, options.penalty), Targets::dragged,
            automatic};
  }

  /// The paper's steps are in solvers/dragging/alm.hpp, and the faster solvers are beside them.
  template <typename Samples>
  FitReport learn(Samples& samples, const Options& options, const ProgressCallback& progress) {
    LinearFit<Scalar> result = TunedDragging<Scalar>::fit(samples, problem_of(options), progress);
    this->linear = std::move(result.map);
    this->spreads = std::move(result.spreads);
    result.report.chosen.emplace("beta", options.beta);
    return std::move(result.report);
  }
};

template <typename Scalar>
FitReport WCSDLSRMethod<Scalar>::fit(const TrainingSet<Scalar>& data, const Options& options,
                                     const ProgressCallback& progress) {
  return learn(data, options, progress);
}

template <typename Scalar>
FitReport WCSDLSRMethod<Scalar>::fit_design(const DesignSource<Scalar>& source,
                                            const Options& options,
                                            const ProgressCallback& progress) {
  return learn(*source(problem_of(options).design(options.class_weight)), options, progress);
}

DISCERN_COMPILE_METHOD_ONCE(WCSDLSRMethod);

}  // namespace detail
}  // namespace discern
