#pragma once

// A forest's scores, straight from the description of its tables.

#include <Eigen/Core>
#include <cmath>
#include <discern/stages/forest.hpp>
#include <vector>

inline std::vector<int> plain_bins(const discern::detail::Forest& forest,
                                   const Eigen::VectorXd& x) {
  std::vector<int> bins;
  for (const auto& number : forest.numbers) {
    int bin = std::isnan(x(number.column)) ? 0 : 1;
    for (const double cut : number.cuts) bin += cut < x(number.column) ? 1 : 0;
    bins.push_back(bin);
  }
  for (const auto& category : forest.categories) {
    const auto key = discern::detail::LevelBins::key(x(category.column), x(category.other));
    Eigen::Index entry = 0;
    for (const auto known : category.keys) {
      if (known == key) break;
      ++entry;
    }
    for (int k = 0; k < category.width; ++k)
      bins.push_back(category.bins[entry * category.width + k]);
  }
  return bins;
}

inline int plain_leaf(const discern::detail::TreeSplit* splits, Eigen::Index split_count,
                      const std::vector<int>& bins) {
  int leaf = 0;
  for (int k = 1; k <= split_count; ++k) {
    const discern::detail::TreeSplit& split = splits[k - 1];
    const int bin = bins[split.feature];
    if (leaf == split.leaf && (bin > split.cut || (bin == 0 && split.gaps_move == 1))) leaf = k;
  }
  return leaf;
}

inline Eigen::VectorXd plain_forest_scores(const discern::detail::Forest& forest,
                                           const Eigen::VectorXd& x) {
  const std::vector<int> bins = plain_bins(forest, x);
  Eigen::VectorXd f = Eigen::VectorXd::Map(forest.base.data(), forest.output_count());
  for (Eigen::Index tree = 0; tree < forest.tree_count(); ++tree) {
    const Eigen::Index first = forest.starts[tree];
    const int leaf =
        plain_leaf(forest.splits.data() + first, forest.starts[tree + 1] - first, bins);
    for (Eigen::Index c = 0; c < f.size(); ++c)
      f(c) += forest.unit * forest.values[(first + tree + leaf) * f.size() + c];
  }
  if (forest.class_count == 2) return Eigen::Vector2d(-f(0), f(0));
  return f;
}
