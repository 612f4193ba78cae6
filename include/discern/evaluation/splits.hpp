#pragma once

// Seeded, stratified splits. They are the same with every standard library.
//
// `y` is a std::vector of labels or an Eigen vector of integers, and so is `groups`. Rows with the
// same entry in `groups`, such as the visits of one patient, are never on both sides of a split,
// and the classes are then spread as evenly as whole groups allow. Every split trains on every
// class. A split that cannot be made throws InvalidInput.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "discern/core/labels.hpp"
#include "discern/core/limits.hpp"
#include "discern/core/random.hpp"
#include "discern/core/split.hpp"
#include "discern/evaluation/grouped_rows.hpp"

namespace discern {

namespace detail {

/// The rows that share each value. The lists come in the order of their first rows, so that a split
/// does not depend on what the classes or groups are called.
template <typename Labels>
std::vector<Indices> rows_by_value(const Labels& values) {
  const std::vector<std::string> texts = to_labels<std::string>(values);
  const std::vector<std::string> distinct = sorted_classes(texts);
  std::vector<Indices> members = class_members(class_indices(texts, distinct), count(distinct));
  std::sort(members.begin(), members.end());
  return members;
}

/// The rows of each class in random order.
template <typename Labels>
std::vector<Indices> shuffled_classes(const Labels& y, std::uint64_t seed) {
  require(count(y) > 0, "y is empty; a split needs samples");
  std::vector<Indices> members = rows_by_value(y);
  Random random(seed);
  for (Indices& rows : members) random.shuffle(rows);
  return members;
}

template <typename Labels, typename Groups>
GroupedRows grouped_rows(const Labels& y, const Groups& groups, std::uint64_t seed) {
  require(count(groups) == count(y), "groups has ", groups.size(), " entries but y has ", y.size(),
          " labels");
  return {rows_by_value(y), rows_by_value(groups), seed};
}

inline Split finished(Split split) {
  require(!split.test.empty(), "the split leaves no samples to test on");
  std::sort(split.train.begin(), split.train.end());
  std::sort(split.test.begin(), split.test.end());
  return split;
}

/// Trains on the first `share(rows)` rows of each class.
template <typename Share>
Split split_classes(const std::vector<Indices>& members, const Share& share) {
  Split split;
  for (const Indices& rows : members) {
    const auto middle = rows.begin() + share(rows);
    split.train.insert(split.train.end(), rows.begin(), middle);
    split.test.insert(split.test.end(), middle, rows.end());
  }
  return finished(std::move(split));
}

/// Tests on the rows of one part, and trains on all the others.
inline Split hold_out(const Indices& part_of_row, Index part) {
  Split split = split_at_part(part_of_row, part);
  require(!split.test.empty(), "there are too few groups to hold any out of every split; a group ",
          "that has all the samples of a class is always trained on");
  return split;
}

}  // namespace detail

/// Trains on `per_class` random samples of each class, and tests on the rest. With groups, the
/// other rows of a group that is trained on are on neither side.
template <typename Labels, typename Groups = Indices>
Split split_per_class(const Labels& y, Index per_class, std::uint64_t seed = 0,
                      const Groups& groups = {}) {
  detail::require(per_class > 0, "per_class is ", per_class, "; it must be above 0");
  const std::vector<Indices> members = detail::shuffled_classes(y, seed);
  for (const Indices& rows : members) {
    detail::require(detail::count(rows) >= per_class, "class ", y[rows[0]], " has ", rows.size(),
                    " samples, fewer than the ", per_class, " to train on");
  }
  if (detail::count(groups) == 0)
    return detail::split_classes(members, [&](const Indices&) { return per_class; });
  Split split;
  detail::grouped_rows(y, groups, seed).take_per_class(per_class, split.train, split.test);
  return detail::finished(std::move(split));
}

/// Trains on a fraction of each class. A class of two or more has a sample on each side, where its
/// groups allow that.
template <typename Labels, typename Groups = Indices>
Split split_fraction(const Labels& y, double fraction, std::uint64_t seed = 0,
                     const Groups& groups = {}) {
  detail::require(fraction > 0 && fraction < 1, "the training fraction is ", fraction,
                  "; it must be between 0 and 1");
  if (detail::count(groups) > 0)
    return detail::hold_out(detail::grouped_rows(y, groups, seed).deal({fraction, 1 - fraction}),
                            1);
  return detail::split_classes(detail::shuffled_classes(y, seed), [&](const Indices& rows) {
    const auto share = static_cast<Index>(std::lround(fraction * detail::as_double(rows.size())));
    return detail::greater<Index>(1, detail::lesser(share, detail::count(rows) - 1));
  });
}

/// Each sample is tested in one of `folds` splits, and each class is spread evenly over them.
/// The only sample or group of a class is never tested, so that every split trains on every class.
template <typename Labels, typename Groups = Indices>
std::vector<Split> stratified_folds(const Labels& y, Index folds, std::uint64_t seed = 0,
                                    const Groups& groups = {}) {
  using detail::count;
  detail::require(folds >= 2, "folds is ", folds, "; it must be at least 2");
  Indices fold_of(y.size(), -1);
  Index dealt = 0;
  for (const Indices& rows : detail::shuffled_classes(y, seed)) {
    if (rows.size() < 2) continue;
    for (const Index row : rows) fold_of[row] = dealt++ % folds;
  }
  detail::require(dealt >= folds, "there are too few samples to hold any out of ", folds,
                  " folds: ", dealt, " are in classes of two or more");
  detail::check_entries("the folds' row numbers", folds, count(y));
  if (count(groups) > 0) {
    const detail::GroupedRows grouped = detail::grouped_rows(y, groups, seed);
    detail::require(grouped.group_count() >= folds, "there are too few groups for ", folds,
                    " folds: only ", grouped.group_count());
    fold_of = grouped.deal(std::vector<double>(folds, 1.0));
  }
  std::vector<Split> splits;
  splits.reserve(folds);
  for (Index fold = 0; fold < folds; ++fold) splits.push_back(detail::hold_out(fold_of, fold));
  return splits;
}

}  // namespace discern
