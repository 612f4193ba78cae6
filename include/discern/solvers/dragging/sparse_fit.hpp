#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "discern/solvers/dragging/by_samples.hpp"
#include "discern/solvers/dragging/linear_problem.hpp"
#include "discern/solvers/penalty/smoothed_error.hpp"

namespace discern::detail {

/// Solves a linear problem on sparse samples. They have no leverages, so its penalty is chosen by
/// validating the problem itself on a fifth of them.
template <typename Scalar>
class SparseDragging {
 public:
  static LinearFit<Scalar> fit(const TrainingSet<Scalar>& data, const LinearProblem& problem,
                               const ProgressCallback& progress);

  /// Chooses the size of a penalty of one form.
  SparseDragging(const TrainingSet<Scalar>& data, const LinearProblem& problem, bool scaled);

 private:
  template <typename Use>
  auto with_solver(const Use& use) {
    return in_float_ ? use(*in_float_) : use(*in_scalar_);
  }

  FoundPenalty search();

  /// Fits all the samples, from where the search has left the solver.
  LinearFit<Scalar> finish(const ProgressCallback& progress);

  const LinearProblem& problem_;
  bool scaled_;
  SparseDesign<Scalar> design_;
  DraggingOptions options_;
  std::optional<DraggingBySamples<float>> in_float_;
  std::optional<DraggingBySamples<Scalar>> in_scalar_;
  FoundPenalty found_;
};

template <typename Scalar>
LinearFit<Scalar> SparseDragging<Scalar>::fit(const TrainingSet<Scalar>& data,
                                              const LinearProblem& problem,
                                              const ProgressCallback& progress) {
  const PenaltyRequest& request = problem.penalty;
  auto best = std::make_unique<SparseDragging>(data, problem, request.form == PenaltyForm::scaled);
  if (!request.given && request.form == PenaltyForm::automatic && best->design_.has_mixed_units()) {
    auto scaled = std::make_unique<SparseDragging>(data, problem, true);
    if (scaled->found_.error <= best->found_.error) best = std::move(scaled);
  }
  return best->finish(progress);
}

template <typename Scalar>
SparseDragging<Scalar>::SparseDragging(const TrainingSet<Scalar>& data,
                                       const LinearProblem& problem, bool scaled)
    : problem_(problem),
      scaled_(scaled),
      design_(data, problem.options.intercept, scaled),
      options_(problem.options_for(design_.class_weights, design_.spreads)) {
  // A pass waits on memory, so float is nearly twice as fast. Its rounding is far below the
  // distance that the usual tolerance allows.
  const double given = problem.penalty.given.value_or(1);
  if (options_.tolerance >= 1e-6 && design_.fits_float(given)) {
    in_float_.emplace(design_, options_, problem.targets);
  } else {
    in_scalar_.emplace(design_, options_, problem.targets);
  }
  found_ = problem.penalty.given ? FoundPenalty{given} : search();
}

template <typename Scalar>
LinearFit<Scalar> SparseDragging<Scalar>::finish(const ProgressCallback& progress) {
  ChosenPenalty penalty(found_.value, scaled_);
  penalty.warn_of(found_);
  Indices rows(design_.X.sample_count);
  std::iota(rows.begin(), rows.end(), 0);
  // Each digit costs as many passes as the first, so here the tolerance is on the squared distance.
  const double distance = std::sqrt(options_.tolerance);
  return with_solver([&](auto& solver) {
    const FitReport report = solver.solve(std::move(rows), penalty.value, distance,
                                          Iterations(options_.max_iterations, progress));
    return LinearFit<Scalar>{design_.on_raw_samples(solver.template map<Scalar>()), design_.spreads,
                             problem_.noting(report, penalty, options_)};
  });
}

template <typename Scalar>
FoundPenalty SparseDragging<Scalar>::search() {
  Indices train, test;
  std::vector<double> squares;
  for (Index i = 0; i < design_.X.sample_count; ++i) {
    (design_.key(i).group % 5 == 0 ? test : train).push_back(i);
    const double square = design_.data.weight(i) * design_.squared_lengths[i];
    if (square > 0) squares.push_back(square);
  }
  if (squares.empty()) return FoundPenalty::fallback(0);
  // The mean eigenvalue, from the median sample, so that no wild one sets it.
  const auto median = squares.begin() + count(squares) / 2;
  std::nth_element(squares.begin(), median, squares.end());
  const double mean =
      *median * greater(1.0, as_double(squares.size()) / as_double(design_.X.feature_count));
  if (train.empty() || test.empty()) return {mean};

  const auto error = [&](double penalty) {
    return with_solver([&](auto& solver) {
      solver.solve(train, penalty, 0.05, Iterations(6));  // The ranking settles long before W.
      return smoothed_error<Scalar>(solver.outputs(test).template cast<Scalar>(), design_.data,
                                    test);
    });
  };
  // A gain that is small beside the chance in so few errors is not worth a slower fit.
  const double first = error(mean);
  double test_weight = 0;
  for (const Index i : test) test_weight += design_.data.weight(i);
  const double errors = first / test_weight * as_double(test.size());
  const double noise = std::clamp(0.3 / std::sqrt(errors + 1), 5e-3, 0.05);
  const auto known_error = [&](double penalty) { return penalty == mean ? first : error(penalty); };
  return PenaltySearch({4 * mean, 4 * mean}, noise, known_error).run();
}

DISCERN_COMPILE_ONCE(class SparseDragging);

}  // namespace discern::detail
