#pragma once

#include <cmath>

#include "discern/core/errors.hpp"
#include "discern/linalg/gram.hpp"
#include "discern/linalg/triangular.hpp"

namespace discern::detail {

/// LL' = G + penalty I, for a positive semidefinite G.
///
/// A penalty below the rounding error of G cannot make it definite, so each diagonal entry gets at
/// least that error. The floor follows each entry, so features may be on very different scales.
template <typename Scalar>
class Cholesky {
 public:
  Cholesky() = default;
  Cholesky(const Matrix<Scalar>& G, double penalty) { compute(G, penalty); }

  /// Reads the lower triangle of G, and reuses this object's memory.
  void compute(const Matrix<Scalar>& G, double penalty);

  /// L, with zeros above the diagonal.
  const Matrix<Scalar>& matrix() const { return L_; }
  Triangular<Scalar> factor() const { return Triangular<Scalar>(L_); }

  /// What was added to each diagonal entry.
  const Vector<Scalar>& penalties() const { return penalties_; }

  /// b (LL')^-1
  Matrix<Scalar> solve_right(Matrix<Scalar> b) const;

  /// I - penalty (LL')^-1, which is G (G + penalty I)^-1.
  Matrix<Scalar> hat_matrix() const;

  /// log det L
  double log_determinant() const;

 private:
  static constexpr Index panel = 96;

  static bool factorise(Output<Scalar> A);

  Matrix<Scalar> L_;
  Vector<Scalar> penalties_;
};

template <typename Scalar>
void Cholesky<Scalar>::compute(const Matrix<Scalar>& G, double penalty) {
  const Index size = G.rows();
  L_.resize(size, size);
  penalties_.resize(size);
  const double mean = size > 0 ? G.diagonal().template cast<double>().mean() : 0;
  const double rounding = 2 * std::sqrt(as_double(size)) * epsilon<Scalar>;
  const double least = greater<double>(mean * rounding * rounding, 1e-30 * (mean > 0 ? mean : 1));
  for (int attempt = 0; attempt < 24; ++attempt) {
    const double margin = std::pow(4, attempt);
    // The last attempts stop trusting small diagonal entries, which may be rounding error.
    const double floor = greater(penalty, attempt < 4 ? least : margin * rounding * mean / 256);
    parallel_blocks(size, panel, size_product(size, size), [&](Index first, Index width) {
      for (Index j = first; j < first + width; ++j) {
        penalties_(j) = static_cast<Scalar>(greater(floor, margin * rounding * G(j, j)));
        L_.col(j).head(j).setZero();
        L_.col(j).tail(size - j) = G.col(j).tail(size - j);
        L_(j, j) += penalties_(j);
      }
    });
    if (factorise(L_)) return;
  }
  reject(
      "a linear system left the range of the scalar type; rescale X, or use less extreme "
      "penalties and weights");
}

template <typename Scalar>
bool Cholesky<Scalar>::factorise(Output<Scalar> A) {
  const Index size = A.rows();
  if (size > 48) {
    const Index half = (size / 2 + 11) / 24 * 24;
    const Index rest = size - half;
    if (!factorise(A.topLeftCorner(half, half))) return false;
    auto corner = A.bottomLeftCorner(rest, half);
    Triangular<Scalar>(A.topLeftCorner(half, half)).solve_right_transposed(corner);
    add_lower_product(A.bottomRightCorner(rest, rest), corner, corner, -1);
    return factorise(A.bottomRightCorner(rest, rest));
  }
  for (Index j = 0; j < size; ++j) {
    auto column = A.col(j).tail(size - j);
    column.noalias() -= A.bottomLeftCorner(size - j, j) * A.row(j).head(j).transpose();
    const Scalar pivot = column(0);
    if (!(pivot > 0 && std::isfinite(pivot))) return false;
    column /= std::sqrt(pivot);
  }
  return true;
}

template <typename Scalar>
Matrix<Scalar> Cholesky<Scalar>::solve_right(Matrix<Scalar> b) const {
  factor().solve_right_transposed(b);
  factor().solve_right(b);
  return b;
}

template <typename Scalar>
Matrix<Scalar> Cholesky<Scalar>::hat_matrix() const {
  const Index size = L_.rows();
  Matrix<Scalar> root = factor().inverse();
  for (Index j = 0; j < size; ++j) root.col(j).tail(size - j) *= std::sqrt(penalties_(j));
  Matrix<Scalar> result(size, size);
  parallel_blocks(size, panel, product_work(size, size, size / 6), [&](Index first, Index height) {
    auto rows = result.block(first, 0, height, first + height);
    rows.setZero();
    rows.rightCols(height).setIdentity();
    add_product(rows, root.block(first, first, size - first, height).transpose(),
                root.block(first, 0, size - first, first + height), -1);
  });
  mirror_lower(result);
  return result;
}

template <typename Scalar>
double Cholesky<Scalar>::log_determinant() const {
  double sum = 0;
  for (Index j = 0; j < L_.rows(); ++j) sum += std::log(static_cast<double>(L_(j, j)));
  return sum;
}

DISCERN_COMPILE_ONCE(class Cholesky);

}  // namespace discern::detail
