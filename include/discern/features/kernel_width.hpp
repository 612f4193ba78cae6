#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>

#include "discern/features/feature_map.hpp"
#include "discern/solvers/ridge_system.hpp"

namespace discern::detail {

/// exp(-gamma |a - b|^2) for each column a of `left`, down, and b of `right`, across.
template <typename Scalar>
void rbf_kernel(const Matrix<Scalar>& left, const Matrix<Scalar>& right, double gamma,
                Output<Scalar> out) {
  assign_product(out, left.transpose(), right);
  const Vector<Scalar> squares = left.colwise().squaredNorm();
  parallel_shares(out.cols(), size_product(10, out.size()), [&](Index first, Index size) {
    for (Index j = first; j < first + size; ++j) {
      const auto distances = squares.array() + right.col(j).squaredNorm() - 2 * out.col(j).array();
      // The upper bound keeps out subnormal numbers, which are slow.
      out.col(j) =
          (-(static_cast<Scalar>(gamma) * distances).cwiseMax(Scalar(0)).cwiseMin(Scalar(30)))
              .exp();
    }
  });
}

/// Up to about a thousand samples, with enough of each chosen class to validate on.
inline Indices width_sample(const Indices& classes, Index class_count, std::uint64_t seed) {
  constexpr Index most = 1024;
  const Index per_class = greater<Index>(8, most / class_count);
  Indices taken(class_count);
  Indices chosen;
  Index opened = 0;
  for (const Index i : Random(seed).choose(count(classes), count(classes))) {
    Index& so_far = taken[classes[i]];
    if (count(classes) > most &&
        (so_far == per_class || (so_far == 0 && opened * per_class >= most)))
      continue;
    opened += so_far++ == 0 ? 1 : 0;
    chosen.push_back(i);
  }
  return chosen;
}

/// The gamma, among powers of 2 over the total variance, at which kernel ridge regression has the
/// least leave-one-out error on a sample of the data.
template <typename Scalar>
double choose_gamma(const TrainingSet<Scalar>& data, const FeatureMoments<Scalar>& moments,
                    std::uint64_t seed) {
  const double variance = moments.variances.sum();
  if (!(variance > 0)) return 1;
  Matrix<Scalar> points;
  TrainingSet<Scalar> sample =
      data.subset(width_sample(data.classes, data.class_count, seed), points);
  points.colwise() -= moments.mean.template cast<Scalar>();

  // Equal points must still count as equal, whatever rounding does to their features.
  for (Index i = count(sample.groups); i < points.cols(); ++i)
    sample.groups.push_back(static_cast<Index>(hash_sample(&points(0, i), points.rows())));

  std::map<int, double> errors;
  Matrix<Scalar> kernel(points.cols(), points.cols());
  const auto error = [&](int power) {
    if (errors.count(power) == 0) {
      rbf_kernel<Scalar>(points, points, std::ldexp(1 / variance, power), kernel);
      const Cholesky<Scalar> root(kernel, 0);
      sample.samples = root.matrix().transpose();
      errors[power] = AutomaticPenalty<Scalar>::uniform(DenseDesign<Scalar>(sample, true)).error;
    }
    return errors[power];
  };
  const auto gains = [&](int power, int over) { return error(power) < 0.998 * error(over); };
  int best = 0;
  while (best < 8 && gains(best + 1, best)) ++best;
  while (best > -6 && best <= 0 && gains(best - 1, best)) --best;
  return std::ldexp(1 / variance, best);
}

}  // namespace discern::detail
