#pragma once

// What each feature says about the labels on its own. Among very many idle features a kernel sees
// too little to learn from, so this gives it a first guess.

#include <algorithm>
#include <array>
#include <cmath>

#include "discern/core/parallel.hpp"

namespace discern::detail {

/// Pearson's chi-squared for a table of counts, less its mean and three standard deviations by
/// chance.
inline double dependence_beyond_chance(const Matrix<double>& counts) {
  Vector<double> row_sums = Vector<double>::Zero(counts.rows());
  for (Index j = 0; j < counts.cols(); ++j) row_sums += counts.col(j);
  const double total = row_sums.sum();
  double statistic = 0;
  double freedom = -as_double(counts.rows() - 1);
  for (Index j = 0; j < counts.cols(); ++j) {
    const double share = counts.col(j).sum() / total;
    if (share > 0) freedom += as_double(counts.rows() - 1);
    for (Index i = 0; i < counts.rows(); ++i) {
      const double expected = share * row_sums(i);
      if (expected > 0) statistic += std::pow(counts(i, j) - expected, 2) / expected;
    }
  }
  return greater(0.0, statistic - freedom - 3 * std::sqrt(2 * freedom));
}

/// A weight of at least 1 for each feature, since it may matter only together with others.
/// `samples` has one sample a column, and `sorted` is its `sorted_features`.
template <typename Scalar>
Vector<float> screen_features(const Matrix<Scalar>& samples, const Matrix<Scalar>& sorted,
                              const Indices& classes, Index class_count) {
  constexpr Index cut_count = 5;
  Vector<float> strengths(samples.rows());
  parallel_for(samples.rows(), size_product(20, samples.size()), [&](Index j) {
    std::array<Scalar, cut_count> cuts{};
    for (Index k = 0; k < cut_count; ++k)
      cuts[k] = sorted((k + 1) * sorted.rows() / (cut_count + 1), j);
    Matrix<double> counts = Matrix<double>::Zero(class_count, 2 * cut_count + 1);
    for (Index i = 0; i < samples.cols(); ++i) {
      // A value that many samples share is several cuts at once, and gets a bin of its own.
      const auto [first, last] = std::equal_range(cuts.begin(), cuts.end(), samples(j, i));
      const Index below = first - cuts.begin();
      ++counts(classes[i], 2 * below + (last - first > 1 ? 1 : 0));
    }
    strengths(j) = static_cast<float>(std::sqrt(dependence_beyond_chance(counts)));
  });
  const float mean = strengths.mean();
  for (Index j = 0; j < strengths.size(); ++j)
    strengths(j) = 1 + (mean > 0 ? strengths(j) / (2 * mean) : 0);
  return strengths;
}

}  // namespace discern::detail
