#pragma once

#include <cmath>

#include "discern/core/kernels/distances.hpp"
#include "discern/features/kernel/kernel_ridge.hpp"
#include "discern/linalg/symmetric_eigen.hpp"

namespace discern::detail {

/// The distances between all pairs of some points, scaled to the mean that suits a Laplace kernel.
template <typename Scalar>
struct PairDistances {
  Matrix<Scalar> values;
  Scalar factor = 1;  ///< What they were multiplied by.

  void measure(const View<Scalar>& points, Norm norm) {
    const Index size = points.cols();
    values.resize(size, size);
    Vector<double> sums(size);
    const double work = product_work(size, size, points.rows() + 8);
    parallel_blocks(size, kernel_block, work, [&](Index first, Index width) {
      auto panel = values.block(first, first, size - first, width);
      panel.setZero();
      Distances<Scalar>::add(norm, points.middleCols(first, size - first),
                             points.middleCols(first, width), panel);
      for (Index j = first; j < first + width; ++j) sums(j) = values.col(j).tail(size - j).sum();
    });
    const double mean = 2 * sums.sum() / size_product(size, size);
    const double wanted = norm == Norm::euclidean ? 0.75 : 1.5;
    factor = static_cast<Scalar>(mean > 1e-20 ? wanted / mean : 1);
    for (Index j = 0; j < size; ++j) values.col(j).tail(size - j) *= factor;
    mirror_lower(values);
  }
};

/// Learns the metric of a Laplace kernel from the gradients of its own fit, as recursive feature
/// machines do: fit kernel ridge, stretch the space along the directions in which the fit changes,
/// and repeat. M stands for the sum of the gradients' outer products.
template <typename Scalar>
class MetricLearner {
 public:
  struct Metric {
    Matrix<float> map;        ///< S, or the diagonal of D as one column.
    Vector<float> relevance;  ///< The diagonal of M, scaled to a sum of 1; all 0 for a flat fit.
  };

  explicit MetricLearner(KernelRidge<Scalar>& ridge) : ridge_(ridge) {}

  /// S = M^(1/4) for the distance |S (a - a')|_2. The points are
  /// the ridge's rows, one a column, and `relevance` is what `learn_axes` found.
  Metric learn_directions(const Matrix<float>& points, const Vector<float>& relevance);

  /// D = diag(M)^(3/4), or ^(1/2) with few rows, for the distance |D (r - r')|_1, starting from
  /// `first_weights`.
  Metric learn_axes(const Matrix<float>& points, const Vector<float>& first_weights);

 private:
  static constexpr int rounds = 2;

  /// With few rows the gradients are noisy, so they are followed less boldly.
  bool has_many_rows() const { return ridge_.rows().size() >= 500; }

  /// Fits the kernel exp(-distances). Returns the coefficients, and sets `probed_`.
  Matrix<float> fit(double penalty);

  Matrix<float> direction_products(const Matrix<float>& mapped);
  Vector<float> axis_squares(const Matrix<float>& mapped);

  KernelRidge<Scalar>& ridge_;
  PairDistances<float> distances_;
  Matrix<float> kernel_;
  Matrix<float>
      probed_;  // The kernel's first columns: those of the rows where gradients are taken.
};

template <typename Scalar>
Matrix<float> MetricLearner<Scalar>::fit(double penalty) {
  const Index size = distances_.values.cols();
  kernel_.resize(size, size);
  parallel_shares(size, size_product(4, size, size), [&](Index first, Index width) {
    kernel_.middleCols(first, width) = distances_.values.middleCols(first, width);
    Distances<float>::decay(kernel_.middleCols(first, width));
  });
  probed_ = kernel_.leftCols(lesser<Index>(size, 500));
  return ridge_.coefficients(kernel_, penalty);
}

/// M in the mapped space, where the gradient of output c at z is sum_j A_cj k_j (z_j - z) / d_j.
template <typename Scalar>
Matrix<float> MetricLearner<Scalar>::direction_products(const Matrix<float>& mapped) {
  const Matrix<float> A = fit(0.1);
  Matrix<float>& pulls = probed_;
  for (Index i = 0; i < pulls.cols(); ++i) {
    // The kernel has a cusp at distance 0, where it pulls in no direction.
    const auto d = distances_.values.col(i).array();
    pulls.col(i) = (d > 5e-4F).select(pulls.col(i).array() / d, 0);
  }
  const Matrix<float> totals = product(A, pulls);
  const Index n = mapped.rows();
  Matrix<float> M = Matrix<float>::Zero(n, n);
  // The outputs add up to a constant, so of two classes the second repeats the first.
  const Index outputs = A.rows() == 2 ? 1 : A.rows();
  for_blocks(outputs, greater<Index>(1, 512 / n), [&](Index first, Index classes) {
    Matrix<float> weighted(classes * n, mapped.cols());
    for (Index j = 0; j < mapped.cols(); ++j) {
      for (Index c = 0; c < classes; ++c)
        weighted.col(j).segment(c * n, n) = A(first + c, j) * mapped.col(j);
    }
    Matrix<float> gradients = product(weighted, pulls);
    for (Index i = 0; i < pulls.cols(); ++i) {
      for (Index c = 0; c < classes; ++c)
        gradients.col(i).segment(c * n, n) -= totals(first + c, i) * mapped.col(i);
    }
    gradients.resize(n, classes * pulls.cols());  // The same memory, as one gradient a column.
    add_product(M, gradients, gradients.transpose());
  });
  return M;
}

/// The diagonal of M in the mapped space, where the slope of output c along feature f at z is
/// sum_j A_cj k_j sign(z_jf - z_f).
template <typename Scalar>
Vector<float> MetricLearner<Scalar>::axis_squares(const Matrix<float>& mapped) {
  const Matrix<float> A = fit(0.3);
  const Matrix<float> features = View<float>(mapped).transpose().copy();
  Vector<float> squares = Vector<float>::Zero(features.cols());
  const double work = product_work(A.rows() + 16, probed_.size(), features.cols());
  parallel_for(features.cols(), work, [&](Index f) {
    Matrix<float> signs(probed_.rows(), kernel_block);
    for_blocks(probed_.cols(), kernel_block, [&](Index first, Index size) {
      for (Index i = 0; i < size; ++i) {
        // A steep ramp is the sign, in vector instructions.
        const auto gaps = (features.col(f).array() - features(first + i, f)) * 1e20F;
        signs.col(i) = probed_.col(first + i).array() * gaps.cwiseMax(-1.0F).cwiseMin(1.0F);
      }
      squares(f) += static_cast<float>(sum_of_squares(product(A, signs.leftCols(size))));
    });
  });
  return squares;
}

template <typename Scalar>
auto MetricLearner<Scalar>::learn_directions(const Matrix<float>& points,
                                             const Vector<float>& relevance) -> Metric {
  const Index n = points.rows();
  Metric metric{Matrix<float>::Identity(n, n), Vector<float>::Zero(n)};
  if (has_many_rows() && relevance.sum() > 0) {
    for (Index f = 0; f < n; ++f) metric.map(f, f) = std::pow(relevance(f), 0.25F);
  }
  for (int round = 0; round < rounds; ++round) {
    const Matrix<float> mapped = product(metric.map, points);
    distances_.measure(mapped, Norm::euclidean);
    const Matrix<float> pulled_back = product(metric.map.transpose(), direction_products(mapped));
    const Matrix<float> M = symmetric_product(pulled_back, metric.map.transpose());
    if (!std::isnormal(M.trace())) break;
    metric.relevance = M.diagonal() / M.trace();
    SymmetricEigen<float> eigen(M);
    for (Index j = 0; j < n; ++j)
      eigen.vectors.col(j) *= std::pow(greater(eigen.values(j) / M.trace(), 0.0F), 0.25F);
    metric.map = View<float>(eigen.vectors).transpose().copy();
  }
  return metric;
}

template <typename Scalar>
auto MetricLearner<Scalar>::learn_axes(const Matrix<float>& points,
                                       const Vector<float>& first_weights) -> Metric {
  const Index n = points.rows();
  Metric metric{first_weights, Vector<float>::Zero(n)};
  for (int round = 0; round < rounds; ++round) {
    const Matrix<float> mapped = metric.map.col(0).asDiagonal() * points;
    distances_.measure(mapped, Norm::manhattan);
    Vector<float> M = axis_squares(mapped);
    for (Index f = 0; f < n; ++f) M(f) *= metric.map(f) * metric.map(f);
    if (!std::isnormal(M.sum())) break;
    metric.relevance = M / M.sum();
    for (Index f = 0; f < n; ++f)
      metric.map(f) = std::pow(metric.relevance(f), has_many_rows() ? 0.75F : 0.5F);
  }
  return metric;
}

DISCERN_COMPILE_ONCE(class MetricLearner);

}  // namespace discern::detail
