#pragma once

// Compares models by their log losses on the same held-out rows.

#include <cmath>
#include <vector>

#include "discern/core/progress.hpp"
#include "discern/model/held_out_scores.hpp"
#include "discern/stages/score_curve.hpp"

namespace discern::detail {

/// The mean of a figure that each of the first rows of `held` has.
inline double mean_over(const HeldOutScores& held, const std::vector<double>& of_rows) {
  double sum = 0, total = 0;
  for (Index i = 0; i < count(of_rows); ++i) {
    sum += held.weights[i] * of_rows[i];
    total += held.weights[i];
  }
  return sum / total;
}

/// Whether the losses `a` are less than `b` by the share `margin`, and by `errors` standard errors.
inline bool is_clearly_less(const HeldOutScores& held, const std::vector<double>& a,
                            const std::vector<double>& b, double margin, double errors) {
  const double lead = mean_over(held, b) - mean_over(held, a);
  double total = 0, variance = 0;
  for (Index i = 0; i < count(a); ++i) {
    total += held.weights[i];
    variance += std::pow(held.weights[i] * (b[i] - a[i] - lead), 2);
  }
  return lead > margin * mean_over(held, b) && lead > errors * std::sqrt(variance) / total;
}

/// The probability that the `logits` in column `place` give that row's class.
inline double likelihood(const HeldOutScores& logits, Index place) {
  Vector<double> p = logits.scores.col(place);
  softmax(p.data(), p.size());
  return greater(p(logits.classes[place]), 1e-6);
}

/// To guess is to give every row the classes' shares. The test is the ratio of the two likelihoods.
inline void warn_unless_better_than_guessing(const HeldOutScores& logits, FitReport& report) {
  // The same rows chose the model and its curve, so even on noise the log ratio is up to this.
  constexpr double by_luck = 7;
  const Index N = logits.unseen_count;
  std::vector<double> shares(logits.scores.rows()), gains(N);
  double total = 0, squares = 0;
  for (Index i = 0; i < N; ++i) {
    shares[logits.classes[i]] += logits.weights[i];
    total += logits.weights[i];
    squares += logits.weights[i] * logits.weights[i];
  }
  for (Index i = 0; i < N; ++i)
    gains[i] = std::log(likelihood(logits, i) * total / shares[logits.classes[i]]);
  const double effective_rows = total * total / squares;
  if (N == 0 || effective_rows * mean_over(logits, gains) > by_luck) return;
  report.warnings.emplace_back(
      "on rows that it had not seen, the model is not clearly better than guessing");
}

}  // namespace discern::detail
