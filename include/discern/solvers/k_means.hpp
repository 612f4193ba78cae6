#pragma once

#include <numeric>
#include <vector>

#include "discern/core/kernels/product.hpp"

namespace discern::detail {

/// Lloyd's algorithm on weighted points, one a column.
template <typename Scalar>
struct KMeans {
  Matrix<Scalar> centres;
  Indices cluster_of;  ///< The centre that each point is part of. Empty if each is its own.

  /// Starts from the first `k` points, which the caller has shuffled.
  KMeans(const Matrix<Scalar>& points, const std::vector<double>& weights, Index k, int rounds);

  /// The centre that is nearest to each point.
  Indices nearest(const Matrix<Scalar>& points) const;
};

template <typename Scalar>
KMeans<Scalar>::KMeans(const Matrix<Scalar>& points, const std::vector<double>& weights, Index k,
                       int rounds)
    : centres(points.leftCols(k)) {
  for (int round = 0; round < rounds && k < points.cols(); ++round) {
    const Indices clusters = nearest(points);
    if (clusters == cluster_of) break;
    std::vector<double> totals(k);
    for (Index i = 0; i < points.cols(); ++i) {
      // A running mean. Its first step lands on the point, and a centre with no point stays put.
      const auto share = static_cast<Scalar>(weights[i] / (totals[clusters[i]] += weights[i]));
      centres.col(clusters[i]) = (1 - share) * centres.col(clusters[i]) + share * points.col(i);
    }
    cluster_of = clusters;
  }
}

template <typename Scalar>
Indices KMeans<Scalar>::nearest(const Matrix<Scalar>& points) const {
  Vector<Scalar> squares(centres.cols());
  for (Index j = 0; j < centres.cols(); ++j) squares(j) = centres.col(j).squaredNorm();
  Indices clusters(points.cols());
  const double work = product_work(centres.cols(), points.cols(), points.rows() + 16);
  parallel_blocks(points.cols(), 256, work, [&](Index first, Index size) {
    Matrix<Scalar> distances(centres.cols(), size);  // Squared, less the point's own square.
    distances.colwise() = squares;
    add_product(distances, centres.transpose(), points.middleCols(first, size), -2);
    for (Index i = 0; i < size; ++i) {
      const Scalar least = distances.col(i).minCoeff();
      Index& cluster = clusters[first + i];
      while (distances(cluster, i) > least) ++cluster;
    }
  });
  return clusters;
}

DISCERN_COMPILE_ONCE(struct KMeans);

}  // namespace discern::detail
