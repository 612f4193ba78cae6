#pragma once

#include <functional>

#include "discern/solvers/trees/level_codes.hpp"

namespace discern::detail {

/// The features that trees split on: the bins of each number, and each fold's codes for each
/// category and for the pairs of the largest.
class TreeFeatures {
 public:
  using ValuesOf = std::function<std::vector<double>(Index column)>;

  /// Fills in the `numbers` and the `categories` of `forest`.
  TreeFeatures(const ValuesOf& values_of, const Indices& levels, const TreeRows& rows,
               std::uint64_t seed, Forest& forest)
      : of_fold_(rows.fold_count) {
    list_sources(levels, forest);
    const Index numbers = count(forest.numbers);
    std::vector<std::vector<BinnedFeature>> made(numbers + forest.categories.size());
    parallel_for(count(made), size_product(100, made.size(), rows.size()), [&](Index k) {
      const Random random(seed, k);
      if (k < numbers) {
        NumberBins& number = forest.numbers[k];
        made[k].push_back(bin_numbers(values_of(number.column), number, random));
        return;
      }
      LevelBins& table = forest.categories[k - numbers];
      const std::vector<double> first = values_of(table.column);
      const std::vector<double> second = values_of(table.other);
      std::vector<std::uint64_t> keys(first.size());
      for (Index i = 0; i < rows.size(); ++i) keys[i] = LevelBins::key(first[i], second[i]);
      made[k] = LevelCoder(keys, rows, table, random).make_features();
    });
    for (Index k = 0; k < count(made); ++k) {
      for (Index j = 0; j < count(made[k]); ++j) {
        const bool varies = made[k][j].top > (made[k][j].has_gaps ? 0 : 1);
        for (Index fold = 0; fold < rows.fold_count && varies; ++fold) {
          if (k < numbers || j * rows.fold_count / count(made[k]) == fold)
            of_fold_[fold].push_back(count(all_));
        }
        all_.push_back(std::move(made[k][j]));
      }
    }
  }

  /// In the order of the forest.
  const std::vector<BinnedFeature>& all() const { return all_; }

  /// Those that a fold may use.
  const Indices& of_fold(Index fold) const { return of_fold_[fold]; }

 private:
  static void list_sources(const Indices& levels, Forest& forest) {
    constexpr Index most_paired = 6;
    constexpr Index least_levels_to_pair = 30;
    Indices large;
    for (Index j = 0; j < forest.column_count; ++j) {
      if (levels.empty() || levels[j] == 0) {
        forest.numbers.push_back({j, {}});
      } else {
        forest.categories.push_back({j, j, 0, {}, {}});
        if (levels[j] >= least_levels_to_pair) large.push_back(j);
      }
    }
    std::stable_sort(large.begin(), large.end(),
                     [&](Index a, Index b) { return levels[a] > levels[b]; });
    for (Index a = 0; a < lesser(count(large), most_paired); ++a) {
      for (Index b = 0; b < a; ++b) forest.categories.push_back({large[a], large[b], 0, {}, {}});
    }
  }

  std::vector<BinnedFeature> all_;
  std::vector<Indices> of_fold_;
};

/// Removes the cuts, numbers and categories that no split uses.
inline void drop_unused_features(Forest& forest, Index feature_count) {
  std::vector<std::vector<Bin>> used_cuts(feature_count);
  for (const TreeSplit& split : forest.splits) {
    std::vector<Bin>& used = used_cuts[split.feature];
    const auto place = std::lower_bound(used.begin(), used.end(), split.cut);
    if (place == used.end() || *place != split.cut) used.insert(place, split.cut);
  }
  std::vector<std::uint32_t> new_feature;
  std::uint32_t kept = 0;
  const Index numbers = count(forest.numbers);
  for (const NumberBins& number : std::exchange(forest.numbers, {})) {
    std::vector<Bin>& used = used_cuts[new_feature.size()];
    new_feature.push_back(kept);
    if (used.empty()) continue;
    ++kept;
    if (used[0] > 0) used.insert(used.begin(), 0);  // A cut's new number is its place in `used`.
    forest.numbers.push_back({number.column, {}});
    for (const Bin cut : used) {
      if (cut > 0 && cut <= number.cuts.size())
        forest.numbers.back().cuts.push_back(number.cuts[cut - 1]);
    }
  }
  for (LevelBins& category : std::exchange(forest.categories, {})) {
    const auto first = used_cuts.begin() + count(new_feature);
    const bool is_used =
        std::any_of(first, first + category.width, [](const auto& cuts) { return !cuts.empty(); });
    for (Index k = 0; k < category.width; ++k) new_feature.push_back(is_used ? kept++ : 0);
    if (is_used) forest.categories.push_back(std::move(category));
  }
  for (TreeSplit& split : forest.splits) {
    if (Index{split.feature} < numbers)
      split.cut = static_cast<Bin>(count_below(used_cuts[split.feature], split.cut));
    split.feature = new_feature[split.feature];
  }
}

}  // namespace discern::detail
