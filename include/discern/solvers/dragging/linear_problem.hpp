#pragma once

#include <optional>
#include <utility>

#include "discern/core/design_source.hpp"
#include "discern/core/training_set.hpp"
#include "discern/solvers/dragging/problem.hpp"
#include "discern/solvers/dragging/scatter_weight.hpp"
#include "discern/solvers/penalty/penalty_form.hpp"

namespace discern::detail {

enum class Targets {
  dragged,  ///< From labels of +1 and -1.
  one_hot,  ///< Held at 1 and 0, which is ridge regression.
};

/// What WCSDLSR, DLSR and ridge ask of the solvers, whatever kind of samples they are given.
struct LinearProblem {
  DraggingOptions options;  ///< Its lambda is not read.
  PenaltyRequest penalty;
  Targets targets = Targets::dragged;
  bool lowers_beta = false;  ///< Whether beta is only the most that `scatter_weight` may give.

  DesignRequest design(ClassWeight weighting) const {
    return {options.intercept, weighting,
            options.solver != DraggingSolver::alm && penalty.form != PenaltyForm::scaled};
  }

  template <typename Scalar>
  DraggingOptions options_for(const Vector<Scalar>& class_weights,
                              const Vector<Scalar>& spreads) const {
    DraggingOptions suited = options;
    if (lowers_beta) suited.beta = scatter_weight(options.beta, class_weights, spreads);
    return suited;
  }

  /// `report`, with what was chosen.
  FitReport noting(FitReport report, const ChosenPenalty& chosen,
                   const DraggingOptions& used) const {
    report = with_choices(std::move(report), chosen.choices);
    report.chosen["lambda"] = chosen.value;
    if (lowers_beta) report.chosen["beta"] = used.beta;
    return report;
  }
};

template <typename Scalar>
struct LinearFit {
  AffineMap<Scalar> map;
  Vector<Scalar> spreads;  ///< Each feature's standard deviation.
  FitReport report;
};

/// By the solver that came with the samples.
template <typename Scalar>
LinearFit<Scalar> solve_sparse(const TrainingSet<Scalar>& data, const LinearProblem& problem,
                               const ProgressCallback& progress) {
  require(data.sparse_solver != nullptr, "these sparse samples came without their solver");
  return data.sparse_solver(data, problem, progress);
}

/// Dragged targets are easier to fit than fixed ones, so they want less of a penalty than ridge.
/// But targets move only where the fit leaves a residual, so a fit that passes through every sample
/// would never drag them. The bound on the leverage prevents that.
inline PenaltyRequest dragging_penalty(std::optional<double> given, PenaltyForm form) {
  return {given, form, 0.9, 0.3};
}

}  // namespace discern::detail
