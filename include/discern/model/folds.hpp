#pragma once

// Which rows belong together, and how they are dealt into folds. Every validation uses these.

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <vector>

#include "discern/core/precompiled.hpp"
#include "discern/core/random.hpp"
#include "discern/core/split.hpp"
#include "discern/core/training_set.hpp"

namespace discern::detail {

/// For each key, the first position that has the same one.
template <typename Key>
Indices first_equals(const std::vector<Key>& keys) {
  std::vector<std::pair<std::uint64_t, Index>> order(keys.size());
  for (Index i = 0; i < count(keys); ++i) order[i] = {static_cast<std::uint64_t>(keys[i]), i};
  std::sort(order.begin(), order.end());
  Indices first(keys.size());
  for (Index i = 0, run = 0; i < count(keys); ++i) {
    if (order[i].first != order[run].first) run = i;
    first[order[i].second] = order[run].second;
  }
  return first;
}

/// Joins the rows that either list relates. Each list gives every row an earlier one, or itself.
/// The result gives it the first row of its group.
inline Indices joined(Indices first, const Indices& others) {
  const auto root = [&](Index row) {
    while (first[row] != row) row = first[row] = first[first[row]];
    return row;
  };
  for (Index row = 0; row < count(others); ++row) {
    const Index a = root(row), b = root(others[row]);
    first[greater(a, b)] = lesser(a, b);
  }
  for (Index row = 0; row < count(first); ++row) first[row] = root(row);
  return first;
}

template <typename Scalar>
struct RelatedRows {
  /// For each row, the first of those that are in its group or are copies of it. Empty if every
  /// row stands alone.
  static Indices find(const SampleView<Scalar>& samples, const Indices& groups);

  /// Whether each row is nearly the one before it in its class, as a sensor's readings are. Rows
  /// that are merely sorted by some column are not.
  static bool are_a_series(const TrainingSet<Scalar>& data);

 private:
  static std::vector<std::uint64_t> hashes(const SampleView<Scalar>& samples);
  /// Whether the columns have so few values that rows are equal by chance. New rows will then be
  /// copies too, and a test without copies would be unfair.
  static bool repeat_by_chance(const SampleView<Scalar>& samples, const Indices& first);
};

template <typename Scalar>
std::vector<std::uint64_t> RelatedRows<Scalar>::hashes(const SampleView<Scalar>& samples) {
  const Index N = samples.sample_count(), n = samples.feature_count();
  std::vector<std::uint64_t> all(N);
  if (samples.is_sparse()) {
    samples.sparse.for_each([&](Index i, Index feature, Scalar value) {
      if (value != 0)
        all[i] += scramble(hash_sample(&value, 1) + static_cast<std::uint64_t>(feature));
    });
    return all;
  }
  parallel_blocks(N, 64, size_product(4, N, n), [&](Index first, Index size) {
    const Matrix<Scalar> block = samples.dense.middleCols(first, size).copy();
    for (Index i = 0; i < size; ++i) all[first + i] = hash_sample(&block(0, i), n);
  });
  return all;
}

template <typename Scalar>
bool RelatedRows<Scalar>::repeat_by_chance(const SampleView<Scalar>& samples,
                                           const Indices& first) {
  const Index N = count(first), n = samples.feature_count();
  Indices kinds;
  for (Index i = 0; i < N; ++i) {
    if (first[i] == i) kinds.push_back(i);
  }
  if (n > 1000) return false;
  SampleStorage<Scalar> storage;
  const Matrix<Scalar> few =
      samples.pick(pick(kinds, Random(0).choose(1000, count(kinds))), storage).to_dense();

  // The chance that two rows agree in every column, if the columns were independent.
  double chance = 1;
  Index most_values = 0;
  for (Index j = 0; j < n; ++j) {
    std::map<std::uint64_t, double> sizes;
    double pairs = 0;
    for (Index i = 0; i < few.cols(); ++i) pairs += sizes[hash_sample(&few(j, i), 1)]++;
    chance *= 2 * pairs / greater(1.0, size_product(few.cols(), few.cols() - 1));
    most_values = greater(most_values, count(sizes));
  }
  const bool has_few_kinds = 4 * count(kinds) < N && count(kinds) < 200 &&
                             (count(kinds) < 20 || 2 * most_values <= count(kinds));
  return chance * as_double(N) > 0.5 || has_few_kinds;
}

template <typename Scalar>
Indices RelatedRows<Scalar>::find(const SampleView<Scalar>& samples, const Indices& groups) {
  const Indices copies = first_equals(hashes(samples));
  bool has_copies = false;
  for (Index i = 0; i < count(copies); ++i) has_copies = has_copies || copies[i] != i;
  if (!has_copies || repeat_by_chance(samples, copies)) return first_equals(groups);
  return joined(copies, first_equals(groups));
}

template <typename Scalar>
bool RelatedRows<Scalar>::are_a_series(const TrainingSet<Scalar>& data) {
  if (data.is_sparse()) return false;
  const std::vector<Indices> members = class_members(data.classes, data.class_count);
  Random random(0);
  std::vector<std::array<Index, 3>> triples;  // A row, the next of its class, and any other.
  for (const Index row : random.choose(200, data.sample_count())) {
    const Indices& own = members[data.classes[row]];
    const auto next = std::upper_bound(own.begin(), own.end(), row);
    if (next != own.end()) triples.push_back({row, *next, own[random.below(count(own))]});
  }
  if (triples.size() < 30) return false;

  std::vector<double> to_next(triples.size()), to_any(triples.size());
  for (const Index j : random.choose(100, data.feature_count())) {
    const auto distance = [&](Index a, Index b) {
      const double difference = std::abs(data.samples(j, a) - data.samples(j, b));
      return std::isnan(difference) ? 0 : difference;
    };
    double usual = 0;
    for (const auto& [row, next, any] : triples)
      usual += distance(row, any) / as_double(to_any.size());
    for (Index k = 0; k < count(triples) && usual > 0; ++k) {
      to_next[k] += lesser(2.0, distance(triples[k][0], triples[k][1]) / usual);
      to_any[k] += lesser(2.0, distance(triples[k][0], triples[k][2]) / usual);
    }
  }
  std::sort(to_next.begin(), to_next.end());
  std::sort(to_any.begin(), to_any.end());
  return to_next[to_next.size() / 2] < 0.3 * to_any[to_any.size() / 2];
}

DISCERN_COMPILE_ONCE(struct RelatedRows);

/// What a validation must know of the rows, so that its held-out ones stand for new ones.
struct RowTies {
  Indices related;  ///< As from `RelatedRows::find`.
  bool are_a_series = false;

  template <typename Scalar>
  static RowTies of(const TrainingSet<Scalar>& data) {
    return {RelatedRows<Scalar>::find(data.view(), data.groups),
            RelatedRows<Scalar>::are_a_series(data)};
  }

  /// The first of the rows that `row` must stay with.
  Index head_of(Index row) const { return related.empty() ? row : related[row]; }
};

/// Each row's fold, or -1 if it is never held out, so that every fold trains on every class.
///
/// A fold takes a few runs of each class's rows. Those of a series keep their order, since a row
/// would give its neighbours away. Any others are shuffled first: a run of a sorted file would lack
/// its like among the training rows, and a model would seem to overfit long before it does.
inline Indices deal_folds(const Indices& classes, Index class_count, const RowTies& ties,
                          Index folds, std::uint64_t seed) {
  constexpr Index runs_a_fold = 3;
  const Index N = count(classes);
  const auto head_of = [&](Index row) { return ties.head_of(row); };
  Indices sizes(N), fold_of(N), totals(folds);
  std::vector<Indices> heads(class_count);
  for (Index row = 0; row < N; ++row) {
    if (sizes[head_of(row)]++ == 0) heads[classes[row]].push_back(row);
  }

  Random random(seed);
  for (Indices& own : heads) {
    if (own.empty()) continue;
    if (!ties.are_a_series) random.shuffle(own);
    std::rotate(own.begin(), own.begin() + random.below(count(own)), own.end());
    Index rows = 0, dealt = 0, fold = 0, run = -1;
    for (const Index head : own) rows += sizes[head];
    std::vector<std::pair<Index, Index>> loads(folds);  // In this class, and in all.
    for (Index f = 0; f < folds; ++f) loads[f] = {0, totals[f]};
    for (const Index head : own) {
      if (const Index now = dealt * folds * runs_a_fold / rows; std::exchange(run, now) != now)
        fold = std::min_element(loads.begin(), loads.end()) - loads.begin();
      fold_of[head] = fold;
      dealt += sizes[head];
      loads[fold] = {loads[fold].first + sizes[head], totals[fold] += sizes[head]};
    }
  }

  // A class that lies within one fold is always trained on.
  constexpr Index unseen = -2, several = -1;
  Indices only_fold(class_count, unseen);
  for (Index row = 0; row < N; ++row) {
    Index& only = only_fold[classes[row]];
    only = only == unseen || only == fold_of[head_of(row)] ? fold_of[head_of(row)] : several;
  }
  for (Index row = 0; row < N; ++row) {
    if (only_fold[classes[row]] != several) fold_of[head_of(row)] = -1;
  }
  for (Index row = 0; row < N; ++row) fold_of[row] = fold_of[head_of(row)];
  return fold_of;
}

/// The same, for a training set with its groups and copies.
template <typename Scalar>
Indices deal_folds(const TrainingSet<Scalar>& data, Index folds, std::uint64_t seed) {
  return deal_folds(data.classes, data.class_count, RowTies::of(data), folds, seed);
}

/// A split for each fold that has a row.
inline std::vector<Split> splits_of(const Indices& fold_of_row) {
  std::vector<Split> splits;
  for (const Index fold : sorted_classes(fold_of_row)) {
    if (fold >= 0) splits.push_back(split_at_part(fold_of_row, fold));
  }
  return splits;
}

}  // namespace discern::detail
