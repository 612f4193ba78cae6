#pragma once

// Products whose result is symmetric, at half the cost. Eigen runs these on one thread.

#include "discern/core/kernels/product.hpp"

namespace discern::detail {

/// Copies the lower triangle onto the upper one.
template <typename Scalar>
void mirror_lower(Matrix<Scalar>& matrix) {
  parallel_blocks(matrix.cols(), 32, as_double(matrix.size()), [&](Index first, Index size) {
    const View<Scalar> left = View<Scalar>(matrix).block(first, 0, size, first);
    left.transpose().copy_to(matrix.block(0, first, first, size));
    for (Index j = first; j < first + size; ++j) {
      for (Index i = first; i < j; ++i) matrix(i, j) = matrix(j, i);
    }
  });
}

/// The lower triangle of out += factor * a * b'.
template <typename A, typename B, typename Scalar = typename A::Scalar>
void add_lower_product(Output<typename A::Scalar> out, const A& a, const B& b, double factor = 1) {
  Product<Scalar>::run(out,
                       {a, View<Scalar>(b).transpose(), static_cast<Scalar>(factor), true, true});
}

/// a * b', which the caller knows to be symmetric.
template <typename A, typename B, typename Scalar = typename A::Scalar>
Matrix<Scalar> symmetric_product(const A& a, const B& b) {
  Matrix<Scalar> result(a.rows(), a.rows());
  Output<Scalar> out(result);
  Product<Scalar>::run(out, {a, View<Scalar>(b).transpose(), 1, false, true});
  mirror_lower(result);
  return result;
}

/// a * a'
template <typename A>
Matrix<typename A::Scalar> gram(const A& a) {
  return symmetric_product(a, a);
}

}  // namespace discern::detail
