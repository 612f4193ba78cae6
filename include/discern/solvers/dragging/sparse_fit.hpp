#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "discern/solvers/dragging/by_samples.hpp"
#include "discern/solvers/dragging/linear_problem.hpp"
#include "discern/solvers/penalty/smoothed_error.hpp"

namespace discern::detail {

/// Solves a linear problem on sparse samples. They have no leverages, so its penalty is chosen by
/// validating the problem itself on a fifth of them.
template <typename Scalar>
struct SparseDragging {
  static LinearFit<Scalar> fit(const TrainingSet<Scalar>& data, const LinearProblem& problem,
                               const ProgressCallback& progress);

 private:
  static FoundPenalty search(const SparseDesign<Scalar>& design, DraggingBySamples<Scalar>& solver);
};

template <typename Scalar>
LinearFit<Scalar> SparseDragging<Scalar>::fit(const TrainingSet<Scalar>& data,
                                              const LinearProblem& problem,
                                              const ProgressCallback& progress) {
  SparseDesign<Scalar> design(data);
  const DraggingOptions options = problem.options_for(design.class_weights, design.spreads);
  const PenaltyRequest& request = problem.penalty;
  const Targets targets = problem.targets;
  bool scaled = request.form == PenaltyForm::scaled;
  if (!request.given && request.form == PenaltyForm::automatic && design.has_mixed_units()) {
    SparseDesign<Scalar> standardised(design.data);
    standardised.standardise(options.intercept);
    const auto error_of = [&](const SparseDesign<Scalar>& candidate) {
      DraggingBySamples<Scalar> trial(candidate, options, targets);
      return search(candidate, trial).error;
    };
    scaled = error_of(standardised) <= error_of(design);
  }
  if (scaled) design.standardise(options.intercept);

  DraggingBySamples<Scalar> solver(design, options, targets);
  const FoundPenalty found = request.given ? FoundPenalty{*request.given} : search(design, solver);
  ChosenPenalty penalty(found.value, scaled);
  penalty.warn_of(found);
  Indices rows(design.X.sample_count);
  std::iota(rows.begin(), rows.end(), 0);
  // Each digit costs as many passes as the first, so here the tolerance is on the squared distance.
  const FitReport report =
      solver.solve(std::move(rows), penalty.value, std::sqrt(options.tolerance),
                   Iterations(options.max_iterations, progress));
  return {solver.map(), design.spreads, problem.noting(report, penalty, options)};
}

template <typename Scalar>
FoundPenalty SparseDragging<Scalar>::search(const SparseDesign<Scalar>& design,
                                            DraggingBySamples<Scalar>& solver) {
  Indices train, test;
  std::vector<double> squares;
  for (Index i = 0; i < design.X.sample_count; ++i) {
    (design.key(i).group % 5 == 0 ? test : train).push_back(i);
    const double square = design.data.weight(i) * design.squared_length(i);
    if (square > 0) squares.push_back(square);
  }
  if (squares.empty()) return FoundPenalty::fallback(0);
  // The mean eigenvalue, from the median sample, so that no wild one sets it.
  const auto median = squares.begin() + count(squares) / 2;
  std::nth_element(squares.begin(), median, squares.end());
  const double mean =
      *median * greater(1.0, as_double(squares.size()) / as_double(design.X.feature_count));
  if (train.empty() || test.empty()) return {mean};

  const auto error = [&](double penalty) {
    solver.solve(train, penalty, 0.05, Iterations(20));
    return smoothed_error(solver.outputs(test), design.data, test);
  };
  return PenaltySearch({4 * mean, 4 * mean}, 5e-3, error).run();
}

DISCERN_COMPILE_ONCE(struct SparseDragging);

}  // namespace discern::detail
