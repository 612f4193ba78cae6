#pragma once

#include <utility>

#include "discern/samples/dense_design.hpp"
#include "discern/solvers/dragging/alm.hpp"
#include "discern/solvers/dragging/in_targets.hpp"
#include "discern/solvers/dragging/in_weights.hpp"
#include "discern/solvers/dragging/linear_problem.hpp"
#include "discern/solvers/penalty/automatic_penalty.hpp"

namespace discern::detail {

/// Chooses a linear problem's penalty, and solves it by the solver that suits the samples.
template <typename Scalar>
struct TunedDragging {
  static LinearFit<Scalar> fit(const TrainingSet<Scalar>& data, const LinearProblem& problem,
                               const ProgressCallback& progress);
  static LinearFit<Scalar> fit(Design<Scalar>& design, const LinearProblem& problem,
                               const ProgressCallback& progress);

  /// At the penalty that `options` has.
  static DraggingResult<Scalar> solve(Design<Scalar>& design, const DraggingOptions& options,
                                      const ProgressCallback& progress);
};

template <typename Scalar>
LinearFit<Scalar> TunedDragging<Scalar>::fit(const TrainingSet<Scalar>& data,
                                             const LinearProblem& problem,
                                             const ProgressCallback& progress) {
  if (stays_sparse(data)) return solve_sparse(data, problem, progress);
  return fit(*design_of(data, problem.options.intercept), problem, progress);
}

template <typename Scalar>
LinearFit<Scalar> TunedDragging<Scalar>::fit(Design<Scalar>& design, const LinearProblem& problem,
                                             const ProgressCallback& progress) {
  DraggingOptions options = problem.options_for(design.class_weights, design.spreads);
  const ChosenPenalty penalty = AutomaticPenalty<Scalar>::choose(design, problem.penalty);
  options.lambda = penalty.value;
  DraggingResult<Scalar> result = solve(design, options, progress);
  return {std::move(result.map), design.spreads,
          problem.noting(std::move(result.report), penalty, options)};
}

template <typename Scalar>
DraggingResult<Scalar> TunedDragging<Scalar>::solve(Design<Scalar>& design,
                                                    const DraggingOptions& options,
                                                    const ProgressCallback& progress) {
  const Iterations iterations(options.max_iterations, progress);
  if (options.solver == DraggingSolver::alm)
    return DraggingByAlm<Scalar>(design, options).solve(iterations);
  if (design.is_wide()) return DraggingInTargets<Scalar>(design, options).solve(iterations);
  return DraggingInWeights<Scalar>(design, options).solve(iterations);
}

DISCERN_COMPILE_ONCE(struct TunedDragging);

}  // namespace discern::detail
