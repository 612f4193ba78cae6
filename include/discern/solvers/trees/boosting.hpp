#pragma once

#include "discern/core/limits.hpp"
#include "discern/core/precompiled.hpp"
#include "discern/core/progress.hpp"
#include "discern/core/training_set.hpp"
#include "discern/solvers/trees/features.hpp"
#include "discern/solvers/trees/fold.hpp"

namespace discern::detail {

struct BoostingResult {
  Forest forest;
  Matrix<float> held_out;           ///< Classes x rows. NaN for a row that no fold holds out.
  std::vector<double> importances;  ///< Each column's share of the error that the trees removed.
  FitReport report;                 ///< Its objective is the held-out error after each round.
};

/// WCSDLSR's dragging, with one more tree in place of each new linear map:
///
///     minimise over F   1/2 sum of max(0, 1 - yf)^2 over the rows and the outputs
///
/// Each fold grows its own trees, and the forest is the mean of the folds. They stop together, when
/// the error of the rows that they hold out no longer falls.
template <int Width>
class DraggingByTrees {
 public:
  DraggingByTrees(const TreeFeatures& features, const TreeRows& rows, const TreeSettings& settings)
      : rows_(rows), settings_(settings), trees_(rows.fold_count) {
    for (Index k = 0; k < rows.fold_count; ++k)
      folds_.emplace_back(rows, k, features.all(), features.of_fold(k), settings);
  }

  /// Adds the trees, their scores of the held-out rows and their importances to `result`.
  void solve(Iterations iterations, BoostingResult& result) {
    const double work = size_product(200, rows_.size(), folds_.size());
    parallel_for(count(folds_), work, [&](Index k) { folds_[k].drag_targets(); });
    double error = 0;
    do {
      const double rate = settings_.rate_in(rounds_++);
      parallel_for(count(folds_), work, [&](Index k) {
        BoostedFold<Width>& fold = folds_[k];
        const double before = fold.error();
        GrownTree& tree = trees_[k].emplace_back(fold.grow_tree());  // on T - F
        fold.fit_leaves(tree, rate);
        fold.add_to_outputs(tree);  // F += tree
        fold.drag_targets();        // T = Y max(1, YF)
        credit(tree, before - fold.error());
      });
      error = held_out_error();
    } while (iterations.go_on(error, is_settled(error)));
    result.report = iterations.report();
    collect(result);
  }

 private:
  /// Shares out among a tree's splits what it took off the held-out error. Their own gains also
  /// count the noise that they fitted.
  static void credit(GrownTree& tree, double removed) {
    const double total = std::accumulate(tree.gains.begin(), tree.gains.end(), 0.0);
    for (float& gain : tree.gains) gain = static_cast<float>(gain / total * greater(removed, 0.0));
  }

  /// Without held-out rows, it is the error of the training rows.
  double held_out_error() const {
    double error = 0;
    double weight = 0;
    for (const BoostedFold<Width>& fold : folds_) {
      error += fold.error();
      weight += fold.judged_weight();
    }
    return error / weight;
  }

  bool is_settled(double error) {
    if (least_errors_.empty() || error < least_errors_.back()) best_round_ = rounds_;
    least_errors_.push_back(best_round_ == rounds_ ? error : least_errors_.back());
    constexpr int patience = 15;
    constexpr int most_rounds_unchecked = 50;
    if (rounds_ <= patience) return false;
    // The larger the forest already is, the more its latest trees must have gained.
    const double gained = least_errors_[rounds_ - 1 - patience] - least_errors_.back();
    return gained <= rounds_ * (3e-6 * error + 2e-7) ||
           (!rows_.holds_any_out && rounds_ >= most_rounds_unchecked);
  }

  void collect(BoostingResult& result) {
    // The mean of the folds overfits later than each of them does.
    const int kept = lesser(rounds_, best_round_ + best_round_ / 7);
    Forest& forest = result.forest;
    forest.base.assign(rows_.output_count(), 0);
    forest.unit = leaf_unit / as_double(folds_.size());
    forest.prepare();
    result.held_out.setConstant(rows_.class_count, rows_.size(), NAN);
    result.importances.assign(forest.column_count, 0);
    for (Index k = 0; k < count(folds_); ++k) {
      for (; count(trees_[k]) > kept; trees_[k].pop_back()) folds_[k].take_back(trees_[k].back());
      for (Index c = 0; c < rows_.output_count(); ++c) {
        forest.base[c] += folds_[k].base()[c] / as_double(folds_.size());
        for (Index i = 0; i < rows_.size(); ++i) {
          if (rows_.folds[i] == k) result.held_out(rows_.class_of(c), i) = folds_[k].output(i, c);
        }
      }
      for (const GrownTree& tree : std::exchange(trees_[k], {})) {
        forest.splits.insert(forest.splits.end(), tree.splits.begin(), tree.splits.end());
        forest.values.insert(forest.values.end(), tree.values.begin(), tree.values.end());
        forest.starts.push_back(count(forest.splits));
        for (Index s = 0; s < count(tree.splits); ++s) {
          for (const Index column : forest.columns_of(tree.splits[s].feature))
            result.importances[column] += tree.gains[s];
        }
      }
    }
    for (double& mean : forest.base) mean = std::clamp(mean, -1.0, 1.0);
    if (rows_.class_count == 2) result.held_out.row(0) = -result.held_out.row(1);
    const double total = std::accumulate(result.importances.begin(), result.importances.end(), 0.0);
    for (double& share : result.importances) share = total > 0 ? share / total : 0;
    result.report.chosen["rounds"] = as_double(kept);
  }

  const TreeRows& rows_;
  TreeSettings settings_;
  std::vector<BoostedFold<Width>> folds_;
  std::vector<std::vector<GrownTree>> trees_;  ///< Of each fold.
  int rounds_ = 0;
  int best_round_ = 0;
  std::vector<double> least_errors_;  ///< Up to each round.
};

template <typename Scalar>
struct Boosting {
  /// `data` is dense, with NaN for a gap. `levels` has each column's number of levels, or 0 for
  /// numbers, and may be empty if all are numbers. `folds` has the fold that holds each row out, or
  /// -1. No fold may hold every row out.
  static BoostingResult fit(const TrainingSet<Scalar>& data, const Indices& levels,
                            const Indices& folds, const TreeSettings& settings,
                            const ProgressCallback& progress = {});
};

template <typename Scalar>
BoostingResult Boosting<Scalar>::fit(const TrainingSet<Scalar>& data, const Indices& levels,
                                     const Indices& folds, const TreeSettings& settings,
                                     const ProgressCallback& progress) {
  const TreeRows rows(data.classes, data.class_count, data.weights, data.groups, folds);
  check_entries("the trees' outputs", rows.fold_count * rows.output_count(), rows.size());
  BoostingResult result;
  result.forest.column_count = data.feature_count();
  result.forest.class_count = data.class_count;
  const auto values_of = [&](Index column) {
    std::vector<double> values(rows.size());
    for (Index i = 0; i < rows.size(); ++i) values[i] = data.samples(column, i);
    return values;
  };
  const TreeFeatures features(values_of, levels, rows, settings.seed, result.forest);
  const Iterations iterations(
      lesser(settings.max_rounds, static_cast<int>(most_trees / rows.fold_count)), progress);
  if (data.class_count <= 2) {
    DraggingByTrees<2>(features, rows, settings).solve(iterations, result);
  } else if (data.class_count <= 3) {
    DraggingByTrees<4>(features, rows, settings).solve(iterations, result);
  } else {
    DraggingByTrees<8>(features, rows, settings).solve(iterations, result);
  }
  drop_unused_features(result.forest, count(features.all()));
  result.forest.prepare();
  return result;
}

DISCERN_COMPILE_ONCE(struct Boosting);

}  // namespace discern::detail
