#pragma once

// Measures of scores and probabilities, on class indices. A table has one sample a row and one
// class a column. A true class of -1 is one that has no column. Empty weights stand for all ones.

#include <algorithm>
#include <cmath>
#include <vector>

#include "discern/core/estimate.hpp"
#include "discern/core/ranking.hpp"

namespace discern {

/// Samples that were given about the same probability.
struct CalibrationBin {
  double probability = 0;  ///< The mean of what they were given.
  double observed = 0;     ///< The share of them for which it came true.
  double weight = 0;       ///< Their number, or their total weight.
};

namespace detail {

inline double weight_at(const std::vector<double>& weights, Index i) {
  return weights.empty() ? 1 : weights[i];
}

/// The classes that a ranking is measured for: those with samples both in and out of them, and of
/// two only the rarer. Of two that are as common it is the second, as a positive class usually is.
inline Indices ranked_classes(const Indices& truth, Index class_count,
                              const std::vector<double>& weights) {
  std::vector<double> sizes(class_count + 1);
  for (Index i = 0; i < count(truth); ++i) sizes[truth[i] + 1] += weight_at(weights, i);
  Indices classes;
  for (Index c = 0; c < class_count; ++c) {
    if (sizes[c + 1] > 0) classes.push_back(c);
  }
  if (count(classes) == 1 && sizes[0] == 0) return {};
  if (class_count == 2 && count(classes) == 2) return {sizes[1] < sizes[2] ? 0 : 1};
  return classes;
}

/// What the samples are ranked by for class c. With two classes that is its lead over the other.
/// Where the two add up to 1 its own column has the same order, and keeps small values apart.
template <typename Table>
std::vector<double> scores_of_class(const Table& table, Index c) {
  bool by_lead = false;
  for (Index i = 0; table.cols() == 2 && i < table.rows() && !by_lead; ++i)
    by_lead = !(std::abs(as_double(table(i, 0)) + as_double(table(i, 1)) - 1) < 1e-6);
  std::vector<double> scores(table.rows());
  for (Index i = 0; i < table.rows(); ++i)
    scores[i] = as_double(table(i, c)) - (by_lead ? as_double(table(i, 1 - c)) : 0);
  return scores;
}

/// The ROC AUC and the average precision, as means over `classes`.
template <typename Table>
ScoreMeasures ranking_measures(const Table& scores, const Indices& truth,
                               const std::vector<double>& weights, const Indices& classes) {
  if (classes.empty()) return {};
  double area = 0, precision = 0;
  for (const Index c : classes) {
    const ClassRanking ranking(c, scores_of_class(scores, c), truth, weights);
    area += ranking.roc_auc();
    precision += ranking.average_precision();
  }
  return {area / as_double(classes.size()), precision / as_double(classes.size()), {}};
}

template <typename Table>
double mean_log_loss(const Table& probabilities, const Indices& truth,
                     const std::vector<double>& weights) {
  constexpr double least_probability = 1e-15;
  double loss = 0, total = 0;
  for (Index i = 0; i < count(truth); ++i) {
    const double probability = truth[i] < 0 ? 0 : probabilities(i, truth[i]);
    loss -= weight_at(weights, i) * std::log(greater(probability, least_probability));
    total += weight_at(weights, i);
  }
  return loss / total;
}

/// Joins single samples into at most `most` bins of about equal weight, without parting equals.
inline std::vector<CalibrationBin> joined_bins(std::vector<CalibrationBin> samples, Index most) {
  std::sort(samples.begin(), samples.end(),
            [](const auto& a, const auto& b) { return a.probability < b.probability; });
  double total = 0, passed = 0, place = -1, previous = -1;
  for (const CalibrationBin& sample : samples) total += sample.weight;
  std::vector<CalibrationBin> bins;
  for (const CalibrationBin& sample : samples) {
    if (sample.weight == 0) continue;
    const double own_place = std::floor(as_double(most) * (passed + sample.weight / 2) / total);
    if (own_place > place && sample.probability > previous && count(bins) < most) {
      bins.emplace_back();
      place = own_place;
    }
    CalibrationBin& bin = bins.back();
    bin.weight += sample.weight;
    bin.probability += (sample.probability - bin.probability) * sample.weight / bin.weight;
    bin.observed += (sample.observed - bin.observed) * sample.weight / bin.weight;
    passed += sample.weight;
    previous = sample.probability;
  }
  return bins;
}

}  // namespace detail
}  // namespace discern
