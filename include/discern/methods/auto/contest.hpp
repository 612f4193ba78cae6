#pragma once

// How Auto compares its candidates: which rows it holds out, and how it weighs what they show.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "discern/evaluation/splits.hpp"

namespace discern::detail {

/// About `wanted` random rows in the classes' proportions, with a few of even the rarest class.
inline Indices stratified_sample(const Indices& classes, Index class_count, Index wanted,
                                 std::uint64_t seed) {
  const double share = as_double(wanted) / as_double(classes.size());
  Random random(seed);
  Indices sample;
  for (const Indices& rows : class_members(classes, class_count)) {
    const auto size = static_cast<Index>(std::ceil(share * as_double(rows.size())));
    for (const Index i : random.choose(greater<Index>(size, 8), count(rows)))
      sample.push_back(rows[i]);
  }
  std::sort(sample.begin(), sample.end());
  return sample;
}

struct ContestSize {
  Index most_folded = 0;     ///< Sets with fewer rows than this are cut into folds.
  Index least_training = 0;  ///< Of a larger set, the candidates train on at least this many.
};

/// Folds of a small set, and one split of a larger one. Beyond that the candidates train on an
/// eighth of the rows, up to 8,000, so that the contest costs less than the final fit.
/// The result is empty if the classes have too few rows or groups to hold any out.
inline std::vector<Split> contest_splits(const Indices& classes, Index class_count,
                                         const Indices& groups, const ContestSize& size,
                                         std::uint64_t seed) {
  const Index N = count(classes);
  try {
    if (N < size.most_folded)
      return stratified_folds(classes, lesser<Index>(N < 250 ? 5 : 3, N / 2), seed, groups);
    const Index affordable =
        greater(lesser<Index>(N / 8, 8000), greater(size.least_training, 20 * class_count));
    const Index training = lesser(N * 2 / 3, affordable);
    const Indices rows = stratified_sample(classes, class_count, lesser(N, 4 * training), seed);
    const Split split =
        split_fraction(pick(classes, rows), as_double(training) / as_double(rows.size()), seed,
                       groups.empty() ? groups : pick(groups, rows));
    return {{pick(rows, split.train), pick(rows, split.test)}};
  } catch (const InvalidInput&) {
    return {};
  }
}

/// A candidate's record in the contest.
struct Entrant {
  int cost = 0;             ///< Of predicting and storing, as a rank.
  double handicap = 0;      ///< The accuracy by which such data usually leaves it behind the best.
  std::vector<bool> right;  ///< For each held-out row.

  double accuracy(const std::vector<double>& weights) const {
    double total = 0;
    double correct = 0;
    for (Index i = 0; i < count(right); ++i) {
      total += weights[i];
      correct += right[i] ? weights[i] : 0;
    }
    return correct / total;
  }
};

/// How far `entrant` is expected to be ahead of `favourite` on new rows. The measured lead and the
/// handicap are averaged by their precisions, so few rows leave the prior in charge and many
/// overrule it.
inline double expected_lead(const Entrant& entrant, const Entrant& favourite,
                            const std::vector<double>& weights) {
  constexpr double prior_variance = 0.015 * 0.015;
  double total = 0;
  for (const double weight : weights) total += weight;
  double variance = 1 / size_product(weights.size(), weights.size());  // Agreement may be luck.
  for (Index i = 0; i < count(weights); ++i) {
    if (entrant.right[i] != favourite.right[i]) variance += std::pow(weights[i] / total, 2);
  }
  const double measured = entrant.accuracy(weights) - favourite.accuracy(weights);
  const double trust = prior_variance / (prior_variance + variance);
  return trust * measured + (1 - trust) * (favourite.handicap - entrant.handicap);
}

/// The position of the cheapest entrant that is expected within a quarter of a point of the best.
/// `weights` are those of the held-out rows.
inline Index choose_winner(const std::vector<Entrant>& entrants,
                           const std::vector<double>& weights) {
  constexpr double negligible = 0.0025;
  const Entrant* favourite = entrants.data();
  for (const Entrant& entrant : entrants) {
    if (entrant.handicap < favourite->handicap) favourite = &entrant;
  }
  std::vector<double> leads;
  leads.reserve(entrants.size());
  for (const Entrant& entrant : entrants)
    leads.push_back(expected_lead(entrant, *favourite, weights));
  Index winner = std::max_element(leads.begin(), leads.end()) - leads.begin();
  const double good_enough = leads[winner] - negligible;
  for (Index i = 0; i < count(entrants); ++i) {
    const int saving = entrants[winner].cost - entrants[i].cost;
    if (leads[i] >= good_enough && (saving > 0 || (saving == 0 && leads[i] > leads[winner])))
      winner = i;
  }
  return winner;
}

}  // namespace discern::detail
