#pragma once

// From held-out probabilities to an estimate with its intervals.

#include <algorithm>
#include <cmath>
#include <vector>

#include "discern/core/estimate.hpp"
#include "discern/core/measures.hpp"
#include "discern/model/folds.hpp"
#include "discern/model/model.hpp"

namespace discern::detail {

/// The variance of a figure, from how far each row moves it. Related rows move it together.
/// `groups` is empty, or numbers them from 0.
inline double variance_by_groups(const std::vector<double>& moves, const Indices& groups) {
  std::vector<double> sums;
  for (Index i = 0; i < count(moves); ++i) {
    const Index group = groups.empty() ? i : groups[i];
    if (group >= count(sums)) sums.resize(group + 1);
    sums[group] += moves[i];
  }
  double variance = 0;
  for (const double sum : sums) variance += sum * sum;
  return variance;
}

/// Where a test's figure should fall. The figure is taken for a share of as many coin tosses as
/// would give its variance. A nearly perfect figure shows too little of that, so they are at most
/// `tosses`. The arcsine of such a share's root is as noisy at any level, and on that scale the
/// interval is symmetric.
inline Interval test_interval(double figure, double variance, double tosses, const Estimate& of) {
  if (variance > 0 && figure > 0 && figure < 1)
    tosses = lesser(tosses, figure * (1 - figure) / variance);
  const double with_the_test = 1 + as_double(of.rows) / as_double(of.test_rows());
  const double reach = 2 * std::sqrt(with_the_test / (4 * tosses));
  const double angle = std::asin(std::sqrt(std::clamp(figure, 0.0, 1.0)));
  const auto share = [](double at) { return std::pow(std::sin(at), 2); };
  return {angle > reach ? share(angle - reach) : 0,
          angle + reach < std::asin(1.0) ? share(angle + reach) : 1};
}

/// The ROC AUC's variance is DeLong's, and its classes' moves are added up row by row.
template <typename Table>
void add_ranking(Estimate& estimate, const Table& probabilities, const Indices& truth,
                 const std::vector<double>& weights, const Indices& groups) {
  const Indices classes = ranked_classes(truth, probabilities.cols(), weights);
  if (classes.empty()) return;
  const double C = as_double(classes.size());
  double area = 0, precision = 0, rarity = 0;
  std::vector<double> moves(truth.size());
  for (const Index c : classes) {
    const std::vector<double> scores = scores_of_class(probabilities, c);
    const ClassRanking ranking(c, scores, truth, weights);
    const double own_area = ranking.roc_auc();
    area += own_area;
    precision += ranking.average_precision();
    rarity += (ranking.members() + ranking.others()) / ranking.members();
    for (Index i = 0; i < count(truth); ++i) {
      const double side = truth[i] == c ? ranking.members() : ranking.others();
      moves[i] += weight_at(weights, i) * (ranking.placement(scores[i], truth[i] == c) - own_area) /
                  side / C;
    }
  }
  estimate.roc_auc = area / C;
  estimate.average_precision = precision / C;
  // A member's place among the others tells at most about as much as four tosses.
  const double tosses = 4 * as_double(estimate.rows) * C * C / rarity;
  estimate.roc_auc_interval =
      test_interval(area / C, variance_by_groups(moves, groups), tosses, estimate);
}

/// `probabilities` has one held-out row a row. `weights` and `groups` may be empty.
template <typename Table>
Estimate estimate_of(const Table& probabilities, const Indices& truth,
                     const std::vector<double>& weights, const Indices& groups) {
  Estimate estimate;
  estimate.rows = count(truth);
  std::vector<double> sizes(probabilities.cols()), moves(truth.size());
  double total = 0, right = 0, largest = 0;
  for (Index i = 0; i < count(truth); ++i) {
    Index likeliest = 0;
    for (Index c = 1; c < probabilities.cols(); ++c)
      likeliest = probabilities(i, c) > probabilities(i, likeliest) ? c : likeliest;
    moves[i] = likeliest == truth[i] ? 1 : 0;
    total += weight_at(weights, i);
    right += weight_at(weights, i) * moves[i];
    largest = greater(largest, sizes[truth[i]] += weight_at(weights, i));
  }
  estimate.accuracy = right / total;
  estimate.largest_class_share = largest / total;
  for (Index i = 0; i < count(truth); ++i)
    moves[i] = weight_at(weights, i) * (moves[i] - estimate.accuracy) / total;
  estimate.accuracy_interval = test_interval(estimate.accuracy, variance_by_groups(moves, groups),
                                             as_double(estimate.rows), estimate);
  estimate.log_loss = mean_log_loss(probabilities, truth, weights);
  add_ranking(estimate, probabilities, truth, weights, groups);
  return estimate;
}

/// The final model has seen a third more rows than those that gave the held-out scores, and at best
/// its errors fall in proportion. With many rows that is more than a test's noise. A model that has
/// learned little above `chance` gains as little.
inline void allow_for_more_rows(Interval& interval, double figure, double chance) {
  interval.high = greater(interval.high, figure + lesser(1 - figure, figure - chance) / 4);
}

template <typename Scalar>
struct HeldOutEstimate {
  /// Takes the held-out scores of a model that was fitted on `data`. Each row has the caller's
  /// weight, and not a balanced one, since new rows will not be balanced either.
  static std::optional<Estimate> take(Model<Scalar>& model, const TrainingSet<Scalar>& data);
};

template <typename Scalar>
std::optional<Estimate> HeldOutEstimate<Scalar>::take(Model<Scalar>& model,
                                                      const TrainingSet<Scalar>& data) {
  HeldOutScores held = model.take_held_out();
  const std::optional<Calibration> calibration = model.calibration();
  if (held.unseen_count == 0 || !calibration) return std::nullopt;
  held.rows.resize(held.unseen_count);
  for (Index i = 0; i < held.unseen_count; ++i) {
    calibration->logits(&held.scores(0, i), &held.scores(0, i));
    softmax(&held.scores(0, i), held.scores.rows());
  }
  const Indices related = RelatedRows<Scalar>::find(data.view(), data.groups);
  Estimate all =
      estimate_of(held.scores.transpose().topRows(held.unseen_count), pick(data.classes, held.rows),
                  data.weights.empty() ? data.weights : pick(data.weights, held.rows),
                  related.empty() ? related : pick(related, held.rows));
  allow_for_more_rows(all.accuracy_interval, all.accuracy, all.largest_class_share);
  if (all.roc_auc) allow_for_more_rows(all.roc_auc_interval, *all.roc_auc, 0.5);
  return all;
}

DISCERN_COMPILE_ONCE(struct HeldOutEstimate);

}  // namespace discern::detail
