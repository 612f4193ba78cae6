#pragma once

#include "discern/solvers/dragging/target_rule.hpp"
#include "discern/solvers/trees/grower.hpp"

namespace discern::detail {

/// A leaf's values are whole multiples of this.
inline constexpr float leaf_unit = 0x1p-13F;

/// The trees of one fold, and their outputs F for all rows: those that they learn from, and those
/// that are held out.
///
/// A tree's splits are chosen on a sample of the rows and the features, and on a sketch of the
/// residuals that has `Width` - 1 numbers however many classes there are. Its leaves are then
/// fitted to all the training rows and all the classes.
template <int Width>
class BoostedFold {
 public:
  BoostedFold(const TreeRows& rows, Index fold, const std::vector<BinnedFeature>& features,
              const Indices& usable, const TreeSettings& settings);

  /// Drags the targets T as far as F allows, and draws the next tree's sample of T - F.
  void drag_targets();

  /// Chooses the splits of a tree that fits the residuals.
  GrownTree grow_tree();

  /// Gives each leaf the share `rate` of the ridge fit to its rows' residuals.
  void fit_leaves(GrownTree& tree, double rate);

  /// Adds the tree whose leaves were last fitted to F.
  void add_to_outputs(const GrownTree& tree, float sign = 1);

  void take_back(const GrownTree& tree) {
    place_rows(tree);
    add_to_outputs(tree, -1);
  }

  /// The weighted squared error of the clipped outputs of the rows that judge the fit: those that
  /// are held out, or all if no fold holds any out.
  double error() const { return error_; }
  double judged_weight() const { return judged_weight_; }

  const std::vector<double>& base() const { return base_; }
  float output(Index row, Index c) const {
    return F_[row / tree_block * outputs_ + c](row % tree_block);
  }

 private:
  using Block = Eigen::Array<float, tree_block, 1>;
  using Cell = typename TreeGrower<Width>::Cell;

  struct Rows {
    Block classes = Block::Zero();
    Block training = Block::Zero();  ///< Weights, which are 0 for the rows of the other kind.
    Block judged = Block::Zero();
    BlockLeaves leaves;
  };

  Block labels(Index block, Index c) const {
    return 1 - 2 * (blocks_[block].classes - static_cast<float>(first_class_ + c)).abs().min(1.F);
  }

  /// T - F in one output, by WCSDLSR's rule for targets that may not fall short of their labels.
  Block residuals(Index block, Index c) const {
    using P = Pack<float>;
    const TargetRule<float> rule(infinity, 0);
    const float* f = F_[block * outputs_ + c].data();
    Block result = labels(block, c);
    for (Index i = 0; i < tree_block; i += lanes<float>)
      rule.move(P::load(f + i), P::load(&result(i)), P::all(0)).drag.store(&result(i));
    return result;
  }

  /// The loss's second derivative is 1 or 0. A floor shortens steps where few rows have a loss.
  Block curvatures(const Block& residuals) const {
    return (residuals.abs() * 1e9F).min(1.F).max(floor_);
  }

  template <typename Term>
  static void start_or_add(Block& sum, bool starts, const Term& term) {
    if (starts) {
      sum = term;
    } else {
      sum += term;
    }
  }

  void place_rows(const GrownTree& tree) {
    for (Index b = 0; b < count(blocks_); ++b) {
      blocks_[b].leaves = find_leaves(tree.splits.data(), count(tree.splits), [&](Index feature) {
        return features_[feature].bins.data() + b * tree_block;
      });
    }
  }

  /// For each leaf, the weighted sums of the residuals and the curvatures of output c, and then
  /// those of the next. Past the last output, they are the sums of the weights.
  Eigen::Array4Xf sum_by_leaf(Index leaves, Index c) const;

  /// Of the residuals, and then the curvature.
  using Sketch = std::array<Block, Width>;

  void add_to_sample(Index block, const Sketch& sketch, const Block& chances);
  Indices sample_features();

  const std::vector<BinnedFeature>& features_;
  const Indices& usable_;
  Index outputs_, first_class_;
  TreeSettings settings_;
  float floor_;
  Random random_;
  TreeGrower<Width> grower_;
  std::vector<Rows> blocks_;
  std::vector<Block> F_;  ///< For each block, its outputs.
  std::vector<double> base_;
  double error_ = 0;
  double judged_weight_ = 0;
  float chance_per_need_ = 0;
  std::vector<std::uint32_t> sample_;
  std::vector<Cell> cells_;
};

template <int Width>
BoostedFold<Width>::BoostedFold(const TreeRows& rows, Index fold,
                                const std::vector<BinnedFeature>& features, const Indices& usable,
                                const TreeSettings& settings)
    : features_(features),
      usable_(usable),
      outputs_(rows.output_count()),
      first_class_(rows.class_of(0)),
      settings_(settings),
      floor_(outputs_ == 1 ? 0.F : 0.1F),
      random_(settings.seed, -1 - fold),
      grower_(settings),
      blocks_(rows.padded_size() / tree_block) {
  std::vector<double> class_weights(rows.class_count);
  for (Index i = 0; i < rows.size(); ++i) {
    Rows& block = blocks_[i / tree_block];
    block.classes(i % tree_block) = static_cast<float>(rows.classes[i]);
    if (rows.folds[i] != fold) {
      block.training(i % tree_block) = rows.weights[i];
      class_weights[rows.classes[i]] += rows.weights[i];
    }
    if (rows.folds[i] == fold || !rows.holds_any_out) {
      block.judged(i % tree_block) = rows.weights[i];
      judged_weight_ += rows.weights[i];
    }
  }
  const double total = std::accumulate(class_weights.begin(), class_weights.end(), 0.0);
  for (Index c = 0; c < outputs_; ++c)
    base_.push_back(2 * class_weights[rows.class_of(c)] / total - 1);
  F_.resize(blocks_.size() * outputs_);
  for (Index k = 0; k < count(F_); ++k) F_[k].setConstant(static_cast<float>(base_[k % outputs_]));
  drag_targets();  // Only to set the scale of the chances.
}

/// A row's chance of being drawn follows its residuals, and its weight makes up for that chance. So
/// the search for splits never reads a row that has none.
template <int Width>
void BoostedFold<Width>::drag_targets() {
  // The outputs are dealt at random to the sketch's numbers, each with a random sign.
  const Indices order = random_.choose(outputs_, outputs_);
  const std::uint64_t signs = random_.bits();
  const float share = 1 / static_cast<float>(outputs_);
  Sketch sketch;
  for (Block& part : sketch) part.setZero();
  Block squares;
  double total_need = 0;
  double rows_in_need = 0;
  error_ = 0;
  sample_.clear();
  cells_.clear();
  for (Index b = 0; b < count(blocks_); ++b) {
    for (Index k = 0; k < outputs_; ++k) {
      const Block residual = residuals(b, order[k]);
      const float sign = (scramble(signs + k) & 1U) == 0 ? 1.F : -1.F;
      start_or_add(sketch[k % (Width - 1)], k < Width - 1, sign * residual);
      start_or_add(sketch[Width - 1], k == 0, share * curvatures(residual));
      start_or_add(squares, k == 0, residual.square().min(4.F));
    }
    const Block need = blocks_[b].training * (squares + (squares * 1e12F).min(0.1F)).sqrt();
    add_to_sample(b, sketch, (need * chance_per_need_).min(1.F));
    error_ += (blocks_[b].judged * squares).sum();
    total_need += need.sum();
    rows_in_need += (need * 1e12F).min(1.F).sum();
  }
  const double wanted = lesser(0.7 * rows_in_need, settings_.sample_size);
  chance_per_need_ = static_cast<float>(wanted / greater(total_need, 1e-20));
}

/// The chances are laid end to end, and a row is drawn if it covers a whole number.
template <int Width>
void BoostedFold<Width>::add_to_sample(Index block, const Sketch& sketch, const Block& chances) {
  constexpr std::uint32_t one = 1U << 20U;
  const Eigen::Array<int, tree_block, 1> lengths = (chances * one).cast<int>();
  auto position = static_cast<std::uint32_t>(random_.bits() % one);
  std::array<std::uint8_t, tree_block + 1> drawn;
  DISCERN_UNROLL
  for (Index i = 0; i < tree_block; ++i) {
    drawn[position / one] = static_cast<std::uint8_t>(i);
    position += lengths(i);
  }
  const Block weights = blocks_[block].training / chances.max(1e-9F);
  std::uint32_t rows[tree_block];
  Cell cells[tree_block];
  const Index size = position / one;
  for (Index k = 0; k < size; ++k) {
    const Index i = drawn[k];
    rows[k] = static_cast<std::uint32_t>(block * tree_block + i);
    DISCERN_UNROLL
    for (int part = 0; part < Width; ++part) cells[k][part] = weights(i) * sketch[part](i);
  }
  sample_.insert(sample_.end(), rows, rows + size);
  cells_.insert(cells_.end(), cells, cells + size);
}

/// Half of the features, in whole bands.
template <int Width>
Indices BoostedFold<Width>::sample_features() {
  Indices chosen = random_.choose(round_up(ceil_divide(count(usable_), 2), 8), count(usable_));
  for (Index& j : chosen) j = usable_[j];
  // Neighbours share a band, whose search takes as long as that of its slowest feature.
  const auto cost = [&](Index j) {
    return lesser<Index>(features_[j].top, settings_.steps) + (features_[j].has_gaps ? 256 : 0);
  };
  std::stable_sort(chosen.begin(), chosen.end(),
                   [&](Index a, Index b) { return cost(a) > cost(b); });
  return chosen;
}

template <int Width>
GrownTree BoostedFold<Width>::grow_tree() {
  if (usable_.empty()) return {};
  const Indices chosen = sample_features();
  std::vector<const BinnedFeature*> features(chosen.size());
  for (Index k = 0; k < count(chosen); ++k) features[k] = &features_[chosen[k]];
  GrownTree tree = grower_.grow(features, sample_, cells_, random_);
  for (TreeSplit& split : tree.splits)
    split.feature = static_cast<std::uint32_t>(chosen[split.feature]);
  return tree;
}

template <int Width>
Eigen::Array4Xf BoostedFold<Width>::sum_by_leaf(Index leaves, Index c) const {
  // Neighbouring rows often share a leaf. Each of four has its own sums, so that none must wait.
  Eigen::Array4Xf sums = Eigen::Array4Xf::Zero(4, 4 * leaves);
  Eigen::Array<float, tree_block, 4> terms;
  for (Index b = 0; b < count(blocks_); ++b) {
    const Rows& rows = blocks_[b];
    for (Index k = 0; k < 2; ++k) {
      if (c + k >= outputs_) {
        terms.col(2 * k) = terms.col(2 * k + 1) = rows.training;
        continue;
      }
      const Block residual = residuals(b, c + k);
      terms.col(2 * k) = rows.training * residual;
      terms.col(2 * k + 1) = rows.training * curvatures(residual);
    }
    float* first = sums.data();
    for (Index i = 0; i < tree_block; i += 4) {
      Eigen::Matrix4f four = terms.middleRows<4>(i);
      four.transposeInPlace();
      DISCERN_UNROLL
      for (Index k = 0; k < 4; ++k)
        Eigen::Vector4f::Map(first + 4 * (4 * Index{rows.leaves[i + k]} + k)) += four.col(k);
    }
  }
  for (Index leaf = 0; leaf < leaves; ++leaf)
    sums.col(leaf) = sums.middleCols<4>(4 * leaf).rowwise().sum().eval();
  return sums;
}

template <int Width>
void BoostedFold<Width>::fit_leaves(GrownTree& tree, double rate) {
  place_rows(tree);
  const Index leaves = count(tree.splits) + 1;
  tree.values.resize(leaves * outputs_);
  Eigen::Array4Xf sums;
  for (Index c = 0; c <= outputs_; ++c) {
    if (c % 2 == 0) sums = sum_by_leaf(leaves, c);
    for (Index leaf = 0; leaf < leaves && c < outputs_; ++leaf) {
      const double step = sums(c % 2 * 2, leaf) / (sums(c % 2 * 2 + 1, leaf) + settings_.lambda);
      tree.values[leaf * outputs_ + c] =
          static_cast<std::int16_t>(std::clamp(rate * step / leaf_unit, -32767.0, 32767.0));
    }
  }
  auto weights = sums.row(3);
  for (Index k = leaves - 1; k > 0; --k) {
    TreeSplit& split = tree.splits[k - 1];
    weights(split.leaf) += weights(k);
    const double share = weights(k) / greater(weights(split.leaf), 1e-30F);
    split.share = static_cast<std::uint16_t>(lesser(65535L, std::lround(65536 * share)));
  }
}

template <int Width>
void BoostedFold<Width>::add_to_outputs(const GrownTree& tree, float sign) {
  std::array<float, most_tree_leaves> values{};
  for (Index c = 0; c < outputs_; ++c) {
    for (Index leaf = 0; leaf <= count(tree.splits); ++leaf)
      values[leaf] = sign * leaf_unit * static_cast<float>(tree.values[leaf * outputs_ + c]);
    for (Index b = 0; b < count(blocks_); ++b) {
      Block& f = F_[b * outputs_ + c];
      const BlockLeaves& leaves = blocks_[b].leaves;
      DISCERN_UNROLL
      for (Index i = 0; i < tree_block; ++i) f(i) += values[leaves[i]];
    }
  }
}

}  // namespace discern::detail
