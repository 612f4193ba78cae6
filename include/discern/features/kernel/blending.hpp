#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "discern/core/kernels/product.hpp"
#include "discern/core/random.hpp"

namespace discern::detail {

/// A kernel's landmarks, one a column.
template <typename Scalar>
struct Landmarks {
  Matrix<Scalar> points;
  Indices classes;
  std::vector<bool> is_sample;  ///< Not the mean of several.

  /// The points, of which each sample has become a random blend: about half of itself, and the rest
  /// from its two nearest neighbours, in its class if that has them.
  Matrix<Scalar> blended(std::uint64_t seed) const;
};

template <typename Scalar>
Matrix<Scalar> Landmarks<Scalar>::blended(std::uint64_t seed) const {
  const Index M = points.cols();
  // The shares follow from the samples, so the seed in the file does not give them away.
  seed ^= hash_sample(points.data(), points.size());
  Vector<Scalar> squares(M);
  for (Index j = 0; j < M; ++j) squares(j) = points.col(j).squaredNorm();

  Matrix<Scalar> result = points;
  parallel_blocks(M, 128, product_work(M, M, points.rows()), [&](Index first, Index size) {
    const Matrix<Scalar> products = product(points.transpose(), points.middleCols(first, size));
    for (Index j = first; j < first + size; ++j) {
      if (!is_sample[j]) continue;
      const auto distance = [&](Index k) {
        return std::pair(k == j ? 2 : classes[k] != classes[j],
                         squares(k) - 2 * products(k, j - first));
      };
      Index nearest = j, second = j;
      for (Index k = 0; k < M; ++k) {
        if (distance(k) < distance(second)) second = k;
        if (distance(second) < distance(nearest)) std::swap(nearest, second);
      }
      Random random(seed, j);
      const double own = 0.4 + 0.2 * random.uniform(), part = 0.25 + 0.5 * random.uniform();
      result.col(j) = static_cast<Scalar>(own) * points.col(j) +
                      static_cast<Scalar>((1 - own) * part) * points.col(nearest) +
                      static_cast<Scalar>((1 - own) * (1 - part)) * points.col(second);
    }
  });
  return result;
}

DISCERN_COMPILE_ONCE(struct Landmarks);

}  // namespace discern::detail
