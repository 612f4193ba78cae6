#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "discern/solvers/dragging/alm.hpp"
#include "discern/solvers/dragging/by_samples.hpp"
#include "discern/solvers/dragging/in_targets.hpp"
#include "discern/solvers/dragging/in_weights.hpp"
#include "discern/solvers/penalty/automatic_penalty.hpp"

namespace discern::detail {

/// The weight of the `rows` that `scores` gets wrong, where a near miss or a narrow win counts in
/// part. That is steadier than the count, and no wild sample can weigh more than any other.
template <typename Scalar>
double smoothed_error(Matrix<Scalar> scores, const TrainingSet<Scalar>& data, const Indices& rows) {
  std::vector<double> margins, sizes;
  for (Index k = 0; k < scores.cols(); ++k) {
    const Scalar own =
        std::exchange(scores(data.classes[rows[k]], k), std::numeric_limits<Scalar>::lowest());
    sizes.push_back(std::abs(margins.emplace_back(own - scores.col(k).maxCoeff())));
  }
  const auto median = sizes.begin() + count(sizes) / 2;
  std::nth_element(sizes.begin(), median, sizes.end());
  const double width = greater(*median / 8, 1e-30);
  double error = 0;
  for (Index k = 0; k < scores.cols(); ++k)
    error += data.weight(rows[k]) * (1 - std::tanh(margins[k] / width / 2)) / 2;
  return error;
}

/// Chooses the dragging problem's penalty, and solves it by the solver that suits the samples.
/// The penalty in `options` is not read. The one that was used is in the report.
template <typename Scalar>
struct TunedDragging {
  static DraggingResult<Scalar> fit(Design<Scalar>& design, DraggingOptions options,
                                    const PenaltyRequest& request,
                                    const ProgressCallback& progress);

  /// Sparse samples have no leverages, so the problem itself is validated on a fifth of them.
  static DraggingResult<Scalar> fit(SparseDesign<Scalar>& design, const DraggingOptions& options,
                                    const PenaltyRequest& request, const ProgressCallback& progress,
                                    Targets targets = Targets::dragged);

 private:
  static FoundPenalty search(const SparseDesign<Scalar>& design, DraggingBySamples<Scalar>& solver);

  static DraggingResult<Scalar> noting(const ChosenPenalty& penalty,
                                       DraggingResult<Scalar> result) {
    result.report = with_choices(std::move(result.report), penalty.choices);
    result.report.chosen["lambda"] = penalty.value;
    return result;
  }
};

template <typename Scalar>
DraggingResult<Scalar> TunedDragging<Scalar>::fit(Design<Scalar>& design, DraggingOptions options,
                                                  const PenaltyRequest& request,
                                                  const ProgressCallback& progress) {
  const ChosenPenalty penalty = AutomaticPenalty<Scalar>::choose(design, request);
  options.lambda = penalty.value;
  const Iterations iterations(options.max_iterations, progress);
  if (options.solver == DraggingSolver::alm)
    return noting(penalty, DraggingByAlm<Scalar>(design, options).solve(iterations));
  if (design.is_wide())
    return noting(penalty, DraggingInTargets<Scalar>(design, options).solve(iterations));
  return noting(penalty, DraggingInWeights<Scalar>(design, options).solve(iterations));
}

template <typename Scalar>
DraggingResult<Scalar> TunedDragging<Scalar>::fit(SparseDesign<Scalar>& design,
                                                  const DraggingOptions& options,
                                                  const PenaltyRequest& request,
                                                  const ProgressCallback& progress,
                                                  Targets targets) {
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
  return noting(penalty, {solver.map(), {}, report});
}

template <typename Scalar>
FoundPenalty TunedDragging<Scalar>::search(const SparseDesign<Scalar>& design,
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

DISCERN_COMPILE_ONCE(struct TunedDragging);

/// Dragged targets are easier to fit than fixed ones, so they want less of a penalty than ridge.
/// But targets move only where the fit leaves a residual, so a fit that passes through every sample
/// would never drag them. The bound on the leverage prevents that.
inline PenaltyRequest dragging_penalty(std::optional<double> given, PenaltyForm form) {
  return {given, form, 0.9, 0.3};
}

}  // namespace discern::detail
