#pragma once

#include <array>
#include <cstring>
#include <numeric>

#include "discern/solvers/trees/bins.hpp"
#include "discern/solvers/trees/settings.hpp"

namespace discern::detail {

struct GrownTree {
  std::vector<TreeSplit> splits;
  std::vector<float> gains;          ///< Of each split.
  std::vector<std::int16_t> values;  ///< For each leaf, its outputs.
};

/// Chooses the splits of a tree from histograms, always splitting the leaf that gains most.
///
/// A row is a cell of `Width` numbers: its residuals, and then its curvature. With their sums G
/// and H over a leaf, the leaf lowers the loss by |G|^2 / (H + lambda).
///
/// Each tree merges a feature's bins into a few steps, at a random offset. So its histograms stay
/// in the fastest cache, and yet the trees together can cut anywhere. Features are taken eight at a
/// time, as a band, and the eight are searched side by side.
template <int Width>
class TreeGrower {
 public:
  using Cell = std::array<float, Width>;

  explicit TreeGrower(const TreeSettings& settings)
      : most_leaves_(settings.leaves),
        steps_wanted_(settings.steps),
        lambda_(static_cast<float>(settings.lambda)) {}

  /// Grows on the `rows` of `features`, which have the `cells`. The leaves get no values.
  GrownTree grow(const std::vector<const BinnedFeature*>& features,
                 const std::vector<std::uint32_t>& rows, const std::vector<Cell>& cells,
                 Random& random) {
    gather(features, rows, random);
    std::vector<Leaf> leaves{{0, count(rows), 0}};
    fill_histogram(leaves[0], cells);
    find_split(leaves[0], random);
    GrownTree tree;
    while (count(leaves) < most_leaves_) {
      const auto best =
          std::max_element(leaves.begin(), leaves.end(),
                           [](const Leaf& a, const Leaf& b) { return a.gain < b.gain; });
      if (best->gain <= 0) break;
      tree.splits.push_back(describe(*best, best - leaves.begin()));
      tree.gains.push_back(best->gain);

      const Index middle = partition(*best);
      Leaf moved{middle, best->end, count(leaves), ++best->depth};
      best->end = middle;
      if (count(leaves) + 1 < most_leaves_) {
        // Only the smaller side's rows are read. The larger has what is left of the histogram.
        const bool fewer_moved = moved.size() < best->size();
        if (!fewer_moved) std::swap(moved.slot, best->slot);
        fill_histogram(fewer_moved ? moved : *best, cells);
        subtract(fewer_moved ? *best : moved, fewer_moved ? moved : *best);
        find_split(*best, random);
        find_split(moved, random);
      }
      leaves.push_back(moved);
    }
    return tree;
  }

 private:
  static constexpr int band_size = 8;
  static constexpr int most_lines = TreeSettings::most_steps + 2;
  static constexpr int most_depth = 16;
  static constexpr int H = Width - 1;
  using Steps = std::array<std::uint8_t, band_size>;  ///< One row's, in a band. 0 is a gap.
  using Line = std::array<Cell, band_size>;           ///< One step of a band's histograms.

  /// Bin b, if it is no gap, is in step 1 + (b - 1 + offset) / stride.
  struct Merging {
    int stride = 1, offset = 0;
  };

  struct Band {
    Index first_line = 0;
    int lines = 1;
    bool has_gaps = false;
  };

  struct Leaf {
    Index first = 0, end = 0;  ///< Its part of `order_`.
    Index slot = 0;            ///< Where its histograms are.
    int depth = 0;
    float gain = 0;  ///< Of its best split, which follows.
    int feature = 0, step = 0;
    bool gaps_move = false;

    Index size() const { return end - first; }
  };

  Line* histogram(const Leaf& leaf) { return &histograms_[leaf.slot * lines_]; }

  void gather(const std::vector<const BinnedFeature*>& features,
              const std::vector<std::uint32_t>& rows, Random& random) {
    const Index size = count(rows);
    bands_.assign(ceil_divide(count(features), band_size), {});
    mergings_.resize(features.size());
    steps_.resize(bands_.size() * size);
    if (size > 0)
      std::memset(&steps_[steps_.size() - size], 0,
                  size * sizeof(Steps));  // It may have spare lanes.
    for (Index j = 0; j < count(features); ++j) {
      const BinnedFeature& feature = *features[j];
      const auto stride = static_cast<int>(ceil_divide(greater(feature.top, 1), steps_wanted_));
      const auto offset = static_cast<int>(random.below(stride));
      mergings_[j] = {stride, offset};
      std::array<std::uint8_t, 256> step_of{};
      for (int bin = 1, step = 1, filled = offset; bin <= feature.top; ++bin) {
        step_of[bin] = static_cast<std::uint8_t>(step);
        if (++filled == stride) ++step, filled = 0;
      }
      Band& band = bands_[j / band_size];
      band.lines = greater(band.lines, step_of[feature.top] + 1);
      band.has_gaps |= feature.has_gaps;
      Steps* out = steps_.data() + j / band_size * size;
      const Bin* bins = feature.bins.data();
      const Index lane = j % band_size;
      for (const std::uint32_t row : rows) (*out++)[lane] = step_of[bins[row]];
    }
    lines_ = 0;
    for (Band& band : bands_) band.first_line = std::exchange(lines_, lines_ + band.lines);
    histograms_.resize(greater(count(histograms_), most_leaves_ * lines_));
    order_.resize(size);
    spare_.resize(size);
    std::iota(order_.begin(), order_.end(), 0U);
  }

  static EIGEN_ALWAYS_INLINE void add(Cell& sum, const Cell& cell) {
    DISCERN_UNROLL
    for (int k = 0; k < Width; ++k) sum[k] += cell[k];
  }

  void fill_histogram(const Leaf& leaf, const std::vector<Cell>& cells) {
    std::memset(histogram(leaf), 0, lines_ * sizeof(Line));
    const Steps* steps = steps_.data();
    for (const Band& band : bands_) {
      Line* lines = histogram(leaf) + band.first_line;
      for (Index i = leaf.first; i < leaf.end; ++i) {
        const Cell cell = cells[order_[i]];
        const Steps own = steps[order_[i]];
        DISCERN_UNROLL
        for (int j = 0; j < band_size; ++j) add(lines[own[j]][j], cell);
      }
      steps += order_.size();
    }
  }

  void subtract(const Leaf& whole, const Leaf& part) {
    using Floats = Eigen::Map<Eigen::ArrayXf>;
    const Index size = lines_ * band_size * Width;
    Floats(histogram(whole)[0][0].data(), size) -= Floats(histogram(part)[0][0].data(), size);
  }

  /// The sum of a feature's cells in the steps before `end`.
  Cell sum_steps(const Leaf& leaf, int feature, int end) {
    const Line* lines = histogram(leaf) + bands_[feature / band_size].first_line;
    Cell sum{};
    for (int step = 0; step < end; ++step) add(sum, lines[step][feature % band_size]);
    return sum;
  }

  using Scores = Eigen::Array<float, band_size, 1>;

  /// Scores each cut of a band's features, with the gaps left out if they move. Returns their best.
  Scores score_cuts(const Line* lines, int size, const Cell& all, int first, Scores* scores) const {
    Eigen::Array<float, band_size, Width> stay = decltype(stay)::Zero();
    Scores best = Scores::Zero();
    for (int step = first; step < size; ++step) {
      for (int j = 0; j < band_size; ++j) {
        DISCERN_UNROLL
        for (int k = 0; k < Width; ++k) stay(j, k) += lines[step][j][k];
      }
      Scores staying = Scores::Zero();
      Scores moving = Scores::Zero();
      DISCERN_UNROLL
      for (int k = 0; k < H; ++k) {
        staying += stay.col(k).square();
        moving += (all[k] - stay.col(k)).square();
      }
      scores[step] = staying / (stay.col(H).max(0.F) + lambda_) +
                     moving / ((all[H] - stay.col(H)).max(0.F) + lambda_);
      best = best.max(scores[step]);
    }
    return best;
  }

  void find_split(Leaf& leaf, Random& random) {
    leaf.gain = 0;
    if (leaf.size() < 2 || leaf.depth >= most_depth) return;
    const Cell all = sum_steps(leaf, 0, bands_[0].lines);
    float before = 0;
    for (int k = 0; k < H; ++k) before += all[k] * all[k] / (greater(all[H], 0.F) + lambda_);
    before = before * 1.0001F + 1e-6F;  // Rounding errors are no gain.

    Scores scores[most_lines];
    float top = 0;
    for (int b = 0; b < count(bands_); ++b) {
      const Band& band = bands_[b];
      const std::uint64_t luck = random.bits();
      for (int gaps_move = 0; gaps_move <= int{band.has_gaps}; ++gaps_move) {
        const Scores best =
            score_cuts(histogram(leaf) + band.first_line, band.lines, all, gaps_move, scores);
        int winner = -1;
        // The last band's spare lanes hold only rounding errors.
        for (int j = 0; j < lesser<Index>(band_size, count(mergings_) - b * band_size); ++j) {
          // By chance, half of the features are only a last resort. That makes the trees differ.
          const float merit = (best(j) - before) * (((luck >> (j + 1)) & 1U) == 0 ? 0.01F : 1.F);
          if (merit > top) top = merit, winner = j;
        }
        if (winner < 0) continue;
        // Empty steps make equal cuts, and the middle one leaves most room.
        int low = gaps_move;
        while (low + 1 < band.lines && scores[low](winner) < best(winner)) ++low;
        int high = low;
        while (high + 1 < band.lines && scores[high + 1](winner) == best(winner)) ++high;
        leaf.gain = best(winner) - before;
        leaf.feature = b * band_size + winner;
        leaf.step = (low + high + static_cast<int>(luck & 1U)) / 2;
        leaf.gaps_move = gaps_move == 1;
      }
    }
  }

  TreeSplit describe(Leaf& leaf, Index number) {
    const auto curvature = [&](int end) { return sum_steps(leaf, leaf.feature, end)[H]; };
    const float all = curvature(bands_[leaf.feature / band_size].lines);
    // Where training had no gap, one goes with most of the rows.
    if (curvature(1) < 1e-5F * all)
      leaf.gaps_move = leaf.step > 0 && 2 * curvature(leaf.step + 1) < all;
    const auto [stride, offset] = mergings_[leaf.feature];
    const int cut = lesser(greater(leaf.step * stride - offset, 0), 255);
    return {static_cast<std::uint32_t>(leaf.feature), static_cast<std::uint8_t>(number),
            static_cast<Bin>(cut), static_cast<std::uint8_t>(leaf.gaps_move)};
  }

  /// Puts the rows that stay before those that move, and returns where the latter start.
  Index partition(const Leaf& leaf) {
    const Steps* steps = steps_.data() + leaf.feature / band_size * order_.size();
    const int lane = leaf.feature % band_size;
    const int shift = leaf.gaps_move ? 1 : 0;
    const int cut = leaf.step - shift;
    Index stayed = leaf.first;
    Index moved = 0;
    // In runs, because a load may have to wait for the address of any store before it.
    constexpr Index run = 16;
    for (Index first = leaf.first; first < leaf.end; first += run) {
      const Index size = lesser(run, leaf.end - first);
      std::uint32_t rows[run], moves[run];
      for (Index i = 0; i < size; ++i) {
        rows[i] = order_[first + i];
        moves[i] = static_cast<std::uint8_t>(steps[rows[i]][lane] - shift) > cut ? 1 : 0;
      }
      for (Index i = 0; i < size; ++i) {
        order_[stayed] = spare_[moved] = rows[i];
        stayed += 1 - moves[i];
        moved += moves[i];
      }
    }
    std::copy_n(spare_.begin(), moved, order_.begin() + stayed);
    return stayed;
  }

  Index most_leaves_, steps_wanted_;
  float lambda_;
  std::vector<Band> bands_;
  std::vector<Merging> mergings_;
  std::vector<Steps> steps_;  ///< Band after band.
  Index lines_ = 0;           ///< In one leaf's histograms.
  std::vector<Line> histograms_;
  std::vector<std::uint32_t> order_, spare_;
};

}  // namespace discern::detail
