#pragma once

// The rows that trees learn from, and the bins of a column of numbers.

#include <algorithm>
#include <utility>
#include <vector>

#include "discern/core/random.hpp"
#include "discern/stages/forest.hpp"

namespace discern::detail {

/// The rows of a fit, apart from their features.
struct TreeRows {
  const Indices& classes;
  Index class_count;
  const Indices& groups;  ///< May be empty.
  const Indices& folds;   ///< The fold that holds each row out, or -1.
  bool holds_any_out;
  Index fold_count;
  std::vector<float> weights;  ///< Their mean is 1, so the scale of those given does not matter.

  TreeRows(const Indices& own_classes, Index own_class_count,
           const std::vector<double>& given_weights, const Indices& own_groups,
           const Indices& own_folds)
      : classes(own_classes),
        class_count(own_class_count),
        groups(own_groups),
        folds(own_folds),
        holds_any_out(*std::max_element(folds.begin(), folds.end()) >= 0),
        fold_count(holds_any_out ? *std::max_element(folds.begin(), folds.end()) + 1 : 1),
        weights(classes.size(), 1) {
    if (given_weights.empty()) return;
    const double heaviest = *std::max_element(given_weights.begin(), given_weights.end());
    double mean = 0;
    for (const double weight : given_weights) mean += weight / heaviest / as_double(size());
    for (Index i = 0; i < size(); ++i)
      weights[i] = static_cast<float>(greater(1e-12, given_weights[i] / heaviest / mean));
  }

  Index size() const { return count(classes); }
  Index padded_size() const { return round_up(size(), tree_block); }
  Index output_count() const { return class_count == 2 ? 1 : class_count; }

  /// The class whose label is +1 in an output.
  Index class_of(Index output) const { return class_count - output_count() + output; }
};

/// One feature of all the rows, in whole blocks.
struct BinnedFeature {
  std::vector<Bin> bins;
  int top = 0;  ///< The highest bin.
  bool has_gaps = false;

  /// Call this once `bins` has every row.
  void finish() {
    top = *std::max_element(bins.begin(), bins.end());
    has_gaps = std::find(bins.begin(), bins.end(), 0) != bins.end();
    bins.resize(round_up(count(bins), tree_block));
  }
};

/// Cuts that part `values` into at most `bins` runs of about equal length, between unequal values.
inline std::vector<double> find_cuts(std::vector<double> values, Index bins) {
  std::sort(values.begin(), values.end());
  Indices ends;  // Of the runs of equal values.
  for (Index i = 1; i <= count(values); ++i) {
    if (i == count(values) || values[i] > values[i - 1]) ends.push_back(i);
  }
  // A common value takes one bin, and the others share what is left.
  const Index common = ceil_divide(count(values), bins);
  const auto length = [&](Index run) {
    return lesser(common, ends[run] - (run > 0 ? ends[run - 1] : 0));
  };
  Index left = 0;
  for (Index run = 0; run < count(ends); ++run) left += length(run);

  std::vector<double> cuts;
  for (Index run = 0, filled = 0; run + 1 < count(ends) && bins > 1; ++run) {
    filled += length(run);
    const bool spare_bins = count(ends) - run <= bins;
    if (!spare_bins && (2 * filled + length(run + 1)) * bins < 2 * left) continue;
    const double below = values[ends[run] - 1];
    const double above = values[ends[run]];
    const double middle = below / 2 + above / 2;
    cuts.push_back(middle < above ? greater(middle, below) : below);
    left -= std::exchange(filled, 0);
    --bins;
  }
  return cuts;
}

/// Calls `use(row)` for all of `rows` rows, or for a fair sample of `most` of them.
template <typename Use>
void for_sample(Index rows, Index most, Random& random, const Use& use) {
  const Index size = lesser(rows, most);
  for (Index k = 0; k < size; ++k) {
    const Index first = k * rows / size;
    use(first + random.below((k + 1) * rows / size - first));
  }
}

/// Chooses the cuts of `number`, whose column has `values`, and returns the rows' bins.
inline BinnedFeature bin_numbers(const std::vector<double>& values, NumberBins& number,
                                 Random random) {
  std::vector<double> sample;
  for (const double value : values) {
    if (!std::isnan(value)) sample.push_back(value);
  }
  Index kept = 0;
  for_sample(count(sample), 30000, random, [&](Index i) { sample[kept++] = sample[i]; });
  sample.resize(kept);
  const auto bins = static_cast<Index>(4 * std::sqrt(as_double(kept)));
  number.cuts =
      find_cuts(std::move(sample), lesser(greater<Index>(bins, 1), NumberBins::most_cuts));

  BinnedFeature feature;
  feature.bins.reserve(round_up(count(values), tree_block));
  for (const double value : values) feature.bins.push_back(number.bin(value));
  feature.finish();
  return feature;
}

}  // namespace discern::detail
