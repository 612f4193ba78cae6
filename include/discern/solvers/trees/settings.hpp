#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "discern/stages/forest.hpp"

namespace discern::detail {

struct TreeSettings {
  static constexpr int most_steps = 64;

  double rate = 0.1;       ///< The share of its full step that the first tree takes.
  Index leaves = 0;        ///< The most in a tree.
  double lambda = 0;       ///< The ridge penalty on a leaf's values, in rows.
  Index steps = 0;         ///< The places at which one tree may cut a feature.
  double sample_size = 0;  ///< The most rows on which a tree's splits are chosen.
  Index parts = 4;         ///< The rows are dealt into so many.
  Index folds =
      4;  ///< So many of the parts are held out, each by a fold that learns from the rest.
  int max_rounds = 1000;
  std::uint64_t seed = 0;

  /// The defaults for data of this size.
  static TreeSettings suited_to(Index rows, Index classes) {
    const double N = as_double(rows);
    const double outputs = classes == 2 ? 1 : as_double(classes);
    TreeSettings settings;
    settings.rate = 0.1;
    const auto leaves = static_cast<Index>(std::sqrt(N * lesser(outputs, 9.0)) / 3);
    settings.leaves = std::clamp<Index>(leaves, 6, most_tree_leaves);
    settings.lambda = lesser<double>(20, N / 20);
    settings.steps = rows < 20'000 ? most_steps / 2 : most_steps;
    settings.sample_size = 80 * std::sqrt(N);
    if (rows > 250'000) {  // There are rows to spare, and little to gain from a mean.
      settings.parts = 10;
      settings.folds = 2;
    }
    // With very many classes, this keeps the values of four folds within about 200 MB.
    const double rounds = 2.5e7 / (outputs * as_double(settings.leaves));
    settings.max_rounds = static_cast<int>(std::clamp(rounds, 20.0, 1000.0));
    return settings;
  }

  /// A fit that goes on for long has little noise, and can take longer steps.
  double rate_in(int round) const {
    return lesser(1.0, rate * lesser<double>(1 + round * 0.01, 4));
  }
};

}  // namespace discern::detail
