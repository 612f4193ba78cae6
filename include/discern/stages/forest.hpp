#pragma once

// Boosted trees as flat tables. A row is scored in two steps.
//
// 1. Its values become features of one byte each, called bins. Each of `numbers` gives one feature.
//    After those, each of `categories` gives `width` of them.
// 2. It starts in leaf 0 of each tree and meets the tree's splits in order. Split k, counting from
//    1, moves some of the rows of one leaf to the new leaf k. The row's outputs are `base`, plus
//    `unit` times the sum of its leaves' values.
//
// The values are whole numbers, so every way of adding them up gives the same score.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

#include "discern/core/parallel.hpp"
#include "discern/core/view.hpp"

namespace discern::detail {

using Bin = std::uint8_t;

/// How many of the `sorted` items are below `value`. It has no branch to mispredict.
template <typename Item>
std::size_t count_below(const std::vector<Item>& sorted, Item value) {
  if (sorted.empty()) return 0;
  std::size_t first = 0;
  for (std::size_t size = sorted.size(); size > 1; size -= size / 2)
    first += sorted[first + size / 2 - 1] < value ? size / 2 : 0;
  return first + (sorted[first] < value ? 1 : 0);
}

/// A column of numbers. A gap has bin 0, and a value has 1 plus the number of cuts below it.
struct NumberBins {
  static constexpr Index most_cuts = 254;

  Index column = 0;
  std::vector<double> cuts;  ///< Rising.

  Bin bin(double value) const {
    return std::isnan(value) ? Bin{0} : static_cast<Bin>(1 + count_below(cuts, value));
  }
};

/// A category, or a pair of them. Its bins are looked up by a key that is made of the two levels.
struct LevelBins {
  Index column = 0;
  Index other = 0;                  ///< The pair's second column, or else `column` again.
  Index width = 0;                  ///< The features that it gives.
  std::vector<std::uint64_t> keys;  ///< Rising.
  std::vector<Bin> bins;            ///< `width` for each key, and then for any other key.

  /// 1 plus a level's number, or 0 for a gap.
  static std::uint64_t place(double level) {
    return level >= 0 && level < 2e9 ? static_cast<std::uint32_t>(level) + 1 : 0;
  }
  static std::uint64_t key(double level, double other_level) {
    return place(level) << 32U | place(other_level);
  }

  const Bin* find(double level, double other_level) const {
    const std::uint64_t wanted = key(level, other_level);
    const std::size_t at = count_below(keys, wanted);
    return bins.data() + (at < keys.size() && keys[at] == wanted ? at : keys.size()) * width;
  }
};

/// A row of `leaf` moves if its bin is above `cut`, or if its bin is 0 and `gaps_move` is 1.
struct TreeSplit {
  std::uint32_t feature = 0;
  std::uint8_t leaf = 0;
  Bin cut = 0;                 ///< At least `gaps_move`.
  std::uint8_t gaps_move = 0;  ///< 0 or 1.
  std::uint16_t share = 0;     ///< Of the leaf's training rows, those that moved, in 65536ths.
};

inline constexpr Index most_tree_leaves = 128;
inline constexpr Index most_trees = 65535;  ///< The sum of their values fits 32 bits.

/// Rows go through a tree in blocks of this many.
inline constexpr Index tree_block = 256;
using BlockLeaves = std::array<std::uint8_t, tree_block>;

/// `Size` bytes that one instruction serves, or one byte if the compiler has no such type.
template <typename Byte, int Size>
struct ByteLanes {
#if defined(__GNUC__)
  using Type [[gnu::vector_size(Size)]] = Byte;
#else
  using Type = Byte;
#endif
};

/// The leaf of each row of a block, whose bins of a feature start at `bins_of(feature)`. Every row
/// meets every split. That beats following each row's path, as an instruction serves many rows.
template <typename BinsOf>
BlockLeaves find_leaves(const TreeSplit* splits, Index split_count, const BinsOf& bins_of) {
  BlockLeaves result;
  with_widest_vectors([&](auto form) DISCERN_KERNEL {
    constexpr int size = Pack<float, decltype(form)>::lanes >= 8 ? 32 : 16;
    using Bytes = typename ByteLanes<std::uint8_t, size>::Type;
    using SignedBytes = typename ByteLanes<std::int8_t, size>::Type;
    Bytes leaves[tree_block / sizeof(Bytes)] = {};
    for (Index k = 1; k <= split_count; ++k) {
      const TreeSplit split = splits[k - 1];
      const Bin* next = bins_of(split.feature);
      // The shift makes bins signed, and wraps a gap around to the top if gaps move.
      const auto shift = static_cast<std::uint8_t>(128 - split.gaps_move);
      const auto cut = static_cast<std::int8_t>(split.cut + shift);
      const auto step = static_cast<std::uint8_t>(k - split.leaf);
      DISCERN_UNROLL
      for (Bytes& leaf : leaves) {
        Bytes bins;
        std::memcpy(&bins, next, sizeof bins);
        next += sizeof bins;
        const auto moves = Bytes(SignedBytes(bins + shift) > cut) & Bytes(leaf == split.leaf);
        leaf += sizeof(Bytes) > 1 ? moves & step : moves * step;  // True is 255 in a vector.
      }
    }
    std::memcpy(result.data(), leaves, sizeof leaves);
  });
  return result;
}

struct Forest {
  Index column_count = 0;
  Index class_count = 0;
  std::vector<NumberBins> numbers;
  std::vector<LevelBins> categories;
  Indices starts = {0};  ///< Tree t has the splits from starts[t] to before starts[t + 1].
  std::vector<TreeSplit> splits;
  std::vector<std::int16_t>
      values;                ///< For each leaf, its outputs. Tree t's first is starts[t] + t.
  std::vector<double> base;  ///< For each output.
  double unit = 0;

  /// Two classes have one output f, and their scores are -f and f. More have one output each.
  Index output_count() const { return count(base); }
  Index tree_count() const { return count(starts) - 1; }
  Index feature_count() const { return count(feature_columns_); }

  /// The two columns that a feature is made of, which are the same unless it is a pair's.
  const std::array<Index, 2>& columns_of(Index feature) const { return feature_columns_[feature]; }

  /// About how many operations a row takes.
  double work() const { return as_double(count(values) / 8 + 10 * feature_count()); }

  /// Call this once the tables above are filled.
  void prepare();

  /// `samples` and `scores` have one sample a column.
  template <typename Scalar>
  void score(View<Scalar> samples, Output<Scalar> scores) const;

  /// Writes the `class_count` scores of a row whose values are `stride` apart.
  template <typename Scalar>
  void score_row(const Scalar* row, Scalar* scores, Index stride = 1) const;

  /// Writes each column's effect on one class's score, and returns the mean of that score in
  /// training. The effects add up to the row's score less that mean.
  template <typename Scalar>
  double explain(const Scalar* row, Index of_class, double* effects, Index stride = 1) const;

 private:
  /// A split as one row meets it. `next` is for a row that stays, and for one that moves: the
  /// number of a later split of the tree, from 0, or `at_leaf` plus the number of a leaf.
  struct Node {
    std::uint32_t feature = 0;
    Bin shift = 0;
    Bin cut = 0;
    std::array<std::uint8_t, 2> next = {};
  };
  static constexpr unsigned at_leaf = most_tree_leaves;

  template <typename Scalar>
  void find_bins(const Scalar* row, Index stride, Bin* bins, Index bin_stride) const;

  /// Calls `use(tree, leaf)` for each tree.
  template <typename Scalar, typename Use>
  void walk(const Scalar* row, Index stride, const Use& use) const;

  const std::int16_t* values_of(Index tree, Index leaf = 0) const {
    return values.data() + (starts[tree] + tree + leaf) * output_count();
  }

  template <typename Scalar>
  void write_scores(const std::int32_t* sums, Scalar* scores) const {
    for (Index c = 0; c < output_count(); ++c)
      scores[class_count - output_count() + c] = static_cast<Scalar>(base[c] + unit * sums[c]);
    if (output_count() < class_count) scores[0] = -scores[1];
  }

  std::vector<Node> nodes_;  ///< One for each split, and a spare one.
  std::vector<std::array<Index, 2>> feature_columns_;
};

/// Working memory that is on the stack unless it is large.
template <typename Item, std::size_t Small>
class SmallBuffer {
 public:
  explicit SmallBuffer(Index size) : large_(size > Index{Small} ? size : 0) {}
  Item* data() { return large_.empty() ? small_ : large_.data(); }

 private:
  Item small_[Small] = {};
  std::vector<Item> large_;
};

inline void Forest::prepare() {
  feature_columns_.clear();
  for (const NumberBins& number : numbers)
    feature_columns_.push_back({number.column, number.column});
  for (const LevelBins& category : categories)
    feature_columns_.resize(feature_count() + category.width, {category.column, category.other});

  nodes_.assign(splits.size() + 1, {});
  for (Index tree = 0; tree < tree_count(); ++tree) {
    std::array<std::uint8_t, most_tree_leaves> next_of_leaf{};
    std::iota(next_of_leaf.begin(), next_of_leaf.end(), std::uint8_t{at_leaf});
    for (Index k = starts[tree + 1] - starts[tree]; k > 0; --k) {
      const TreeSplit& split = splits[starts[tree] + k - 1];
      nodes_[starts[tree] + k - 1] = {split.feature,
                                      split.gaps_move,
                                      static_cast<Bin>(split.cut - split.gaps_move),
                                      {next_of_leaf[split.leaf], next_of_leaf[k]}};
      next_of_leaf[split.leaf] = static_cast<std::uint8_t>(k - 1);
    }
  }
}

template <typename Scalar>
void Forest::find_bins(const Scalar* row, Index stride, Bin* bins, Index bin_stride) const {
  Index feature = 0;
  for (const NumberBins& number : numbers)
    bins[feature++ * bin_stride] = number.bin(row[number.column * stride]);
  for (const LevelBins& category : categories) {
    const Bin* found = category.find(row[category.column * stride], row[category.other * stride]);
    for (Index k = 0; k < category.width; ++k) bins[feature++ * bin_stride] = found[k];
  }
}

template <typename Scalar, typename Use>
void Forest::walk(const Scalar* row, Index stride, const Use& use) const {
  SmallBuffer<Bin, 1024> buffer(feature_count());
  Bin* bins = buffer.data();
  find_bins(row, stride, bins, 1);
  constexpr Index together =
      8;  // Each step waits for memory, so several trees take theirs at once.
  for (Index first = 0; first < tree_count(); first += together) {
    const Node* roots[together];
    unsigned at[together];
    for (Index k = 0; k < together; ++k) {
      const Index tree = lesser(first + k, tree_count() - 1);
      roots[k] = &nodes_[starts[tree]];
      at[k] = starts[tree] < starts[tree + 1] ? 0 : at_leaf;
    }
    for (unsigned all_there = 0; all_there == 0;) {
      all_there = at_leaf;
      DISCERN_UNROLL
      for (Index k = 0; k < together; ++k) {
        const unsigned walking = at[k] / at_leaf - 1;  // All ones, or else 0. A branch costs more.
        const Node& node = roots[k][at[k] & walking];
        const bool moves = static_cast<Bin>(bins[node.feature] - node.shift) > node.cut;
        at[k] ^= (at[k] ^ node.next[moves ? 1 : 0]) & walking;
        all_there &= at[k];
      }
    }
    for (Index k = 0; k < lesser(together, tree_count() - first); ++k)
      use(first + k, Index{at[k] - at_leaf});
  }
}

/// Adds a leaf's values to `sums`, in runs of a length that compilers turn into vector code.
inline void add_leaf_values(const std::int16_t* values, Index size, std::int32_t* sums) {
  constexpr Index run = 8;
  Index c = 0;
  for (; c + run <= size; c += run) {
    for (Index k = 0; k < run; ++k) sums[c + k] += values[c + k];
  }
  for (; c < size; ++c) sums[c] += values[c];
}

template <typename Scalar>
void Forest::score_row(const Scalar* row, Scalar* scores, Index stride) const {
  SmallBuffer<std::int32_t, 128> buffer(output_count());
  std::int32_t* sums = buffer.data();
  walk(row, stride, [&](Index tree, Index leaf) {
    add_leaf_values(values_of(tree, leaf), output_count(), sums);
  });
  write_scores(sums, scores);
}

template <typename Scalar>
void Forest::score(View<Scalar> samples, Output<Scalar> scores) const {
  const Index outputs = output_count();
  const Index stride = samples.by_rows() ? samples.stride() : 1;
  const auto row = [&](Index i) { return samples.middleCols(i, 1).data(); };
  parallel_blocks(samples.cols(), tree_block, work() * as_double(samples.cols()),
                  [&](Index first, Index size) {
                    if (size < tree_block / 4) {
                      for (Index i = first; i < first + size; ++i)
                        score_row(row(i), &scores(0, i), stride);
                      return;
                    }
                    std::vector<Bin> bins(feature_count() * tree_block + tree_block);
                    std::vector<std::int32_t> sums(outputs * tree_block);
                    for (Index i = 0; i < size; ++i)
                      find_bins(row(first + i), stride, &bins[i], tree_block);
                    for (Index tree = 0; tree < tree_count(); ++tree) {
                      const BlockLeaves leaves =
                          find_leaves(splits.data() + starts[tree], starts[tree + 1] - starts[tree],
                                      [&](Index feature) { return &bins[feature * tree_block]; });
                      const std::int16_t* own = values_of(tree);
                      if (outputs == 1) {
                        for (Index i = 0; i < size; ++i) sums[i] += own[leaves[i]];
                        continue;
                      }
                      for (Index i = 0; i < size; ++i)
                        add_leaf_values(own + leaves[i] * outputs, outputs, &sums[i * outputs]);
                    }
                    for (Index i = 0; i < size; ++i)
                      write_scores(&sums[i * outputs], &scores(0, first + i));
                  });
}

/// Undoes each tree's splits from the last to the first. Where the row's leaf is merged with
/// another, the change in its mean value is the effect of that split.
template <typename Scalar>
double Forest::explain(const Scalar* row, Index of_class, double* effects, Index stride) const {
  const Index output = lesser(of_class, output_count() - 1);
  const double sign = output_count() < class_count && of_class == 0 ? -1 : 1;
  double mean = sign * base[output];
  std::fill_n(effects, column_count, 0.0);
  std::array<double, most_tree_leaves> means{};
  walk(row, stride, [&](Index tree, Index leaf) {
    const Index split_count = starts[tree + 1] - starts[tree];
    for (Index k = 0; k <= split_count; ++k) means[k] = sign * unit * values_of(tree, k)[output];
    for (Index k = split_count; k > 0; --k) {
      const TreeSplit& split = splits[starts[tree] + k - 1];
      const double own = means[leaf];
      means[split.leaf] += (means[k] - means[split.leaf]) * (split.share * 0x1p-16);
      if (leaf != k && leaf != split.leaf) continue;
      leaf = split.leaf;
      for (const Index column : columns_of(split.feature))
        effects[column] += (own - means[leaf]) / 2;
    }
    mean += means[0];
  });
  return mean;
}

}  // namespace discern::detail
