#pragma once

// Seeded, stratified splits. They are the same with every standard library.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "discern/core/labels.hpp"
#include "discern/core/limits.hpp"
#include "discern/core/random.hpp"

namespace discern {

/// Row numbers, in rising order.
struct Split {
  Indices train;
  Indices test;
};

namespace detail {

/// The rows of each class in random order. Classes come in the order of their first rows, so that
/// a split does not depend on what they are called.
template <typename Labels>
std::vector<Indices> shuffled_classes(const Labels& y, std::uint64_t seed) {
  require(count(y) > 0, "y is empty; a split needs samples");
  const std::vector<std::string> labels = to_labels<std::string>(y);
  const std::vector<std::string> classes = sorted_classes(labels);
  std::vector<Indices> members = class_members(class_indices(labels, classes), count(classes));
  std::sort(members.begin(), members.end());
  Random random(seed);
  for (Indices& rows : members) random.shuffle(rows);
  return members;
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
  require(!split.test.empty(), "the split leaves no samples to test on");
  std::sort(split.train.begin(), split.train.end());
  std::sort(split.test.begin(), split.test.end());
  return split;
}

}  // namespace detail

/// Trains on `per_class` random samples of each class, and tests on the rest.
template <typename Labels>
Split split_per_class(const Labels& y, Index per_class, std::uint64_t seed = 0) {
  detail::require(per_class > 0, "per_class is ", per_class, "; it must be above 0");
  return detail::split_classes(detail::shuffled_classes(y, seed), [&](const Indices& rows) {
    detail::require(detail::count(rows) >= per_class, "class ", y[rows[0]], " has ", rows.size(),
                    " samples, fewer than the ", per_class, " to train on");
    return per_class;
  });
}

/// Trains on a fraction of each class. A class of two or more has a sample on each side.
template <typename Labels>
Split split_fraction(const Labels& y, double fraction, std::uint64_t seed = 0) {
  detail::require(fraction > 0 && fraction < 1, "the training fraction is ", fraction,
                  "; it must be between 0 and 1");
  return detail::split_classes(detail::shuffled_classes(y, seed), [&](const Indices& rows) {
    const auto share = static_cast<Index>(std::lround(fraction * detail::as_double(rows.size())));
    return detail::greater<Index>(1, detail::lesser(share, detail::count(rows) - 1));
  });
}

/// Each sample is tested in one of `folds` splits, and each class is spread evenly over them.
/// The only sample of a class is never tested, so that every split trains on every class.
template <typename Labels>
std::vector<Split> stratified_folds(const Labels& y, Index folds, std::uint64_t seed = 0) {
  detail::require(folds >= 2, "folds is ", folds, "; it must be at least 2");
  Indices fold_of(y.size(), -1);
  Index dealt = 0;
  for (const Indices& rows : detail::shuffled_classes(y, seed)) {
    if (rows.size() < 2) continue;
    for (const Index row : rows) fold_of[row] = dealt++ % folds;
  }
  detail::require(dealt >= folds, "there are too few samples to hold any out of ", folds,
                  " folds: ", dealt, " are in classes of two or more");
  detail::check_entries("the folds' row numbers", folds, detail::count(y));
  std::vector<Split> splits(folds);
  for (Index fold = 0; fold < folds; ++fold) {
    for (Index row = 0; row < detail::count(y); ++row) {
      (fold_of[row] == fold ? splits[fold].test : splits[fold].train).push_back(row);
    }
  }
  return splits;
}

}  // namespace discern
