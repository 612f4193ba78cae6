#pragma once

#include <cmath>

#include "discern/core/kernels/pack.hpp"

namespace discern::detail {

/// A = Q T Q' with T tridiagonal, by Householder reflections. The entries of A are at most 1.
///
/// A reflection needs the product of the trailing matrix with its vector, and then changes that
/// matrix. One step's change and the next step's product share a single pass over the triangle.
template <typename Scalar>
class Tridiagonal {
 public:
  Vector<Scalar> diagonal;
  Vector<Scalar> subdiagonal;

  /// Q is the product of the reflections I - vv' for the columns v of this, from left to right.
  /// Column j counts from row j + 1 on.
  Matrix<Scalar> reflections;

  Tridiagonal(const Matrix<Scalar>& A, Scalar scale)
      : diagonal(A.rows()), subdiagonal(Vector<Scalar>::Zero(A.rows())) {
    // Zeros pad the matrix to whole registers, which spares the kernel every edge case.
    const Index size = A.rows();
    const Index padded = round_up(size, band);
    reflections.setZero(padded, padded);
    reflections.topLeftCorner(size, size) = A * scale;
    Vector<Scalar> v = Vector<Scalar>::Zero(padded);
    Vector<Scalar> w = v;
    Vector<Scalar> next = v;
    Vector<Scalar> image = v;
    for (Index j = 0; j < size; ++j) {
      const Index below = padded - j - 1;
      auto column = reflections.col(j).tail(below + 1);
      column -= v.tail(below + 1) * w(j) + w.tail(below + 1) * v(j);
      diagonal(j) = column(0);
      if (j + 1 == size) break;
      subdiagonal(j) = make_reflection(column.tail(below));
      next(j) = v(j) = w(j) = 0;
      next.tail(below) = column.tail(below);
      update_and_multiply(j + 1, v.data(), w.data(), next.data(), image);
      v = next;
      w.tail(below) =
          image.tail(below) - v.tail(below) * (image.tail(below).dot(v.tail(below)) / 2);
    }
  }

 private:
  static constexpr Index band = greater<Index>(4, lanes<Scalar>);
  static constexpr Index columns = vector_registers / 8;  // Updated together.

  /// Replaces x by the v for which (I - vv') x has one entry, and returns that entry.
  template <typename Column>
  static Scalar make_reflection(Column x) {
    const Scalar head = x(0);
    const Scalar rest = x.tail(x.size() - 1).squaredNorm();
    constexpr Scalar negligible = epsilon<Scalar> * epsilon<Scalar> * epsilon<Scalar>;
    if (rest <= negligible) {
      x.setZero();
      return head;
    }
    const Scalar entry = -std::copysign(std::sqrt(head * head + rest), head);
    x(0) -= entry;
    x /= std::sqrt(-entry * x(0));
    return entry;
  }

  /// From column `first` on: A -= vw' + wv', then image = Ax. Before `first` the vectors are zero.
  /// The square blocks on the diagonal are kept whole; of the rest, only the lower triangle.
  void update_and_multiply(Index first, const Scalar* v, const Scalar* w, const Scalar* x,
                           Vector<Scalar>& image) {
    using P = Pack<Scalar>;
    const Index size = reflections.rows();
    image.setZero();
    Scalar* y = image.data();
    for (Index j = first / columns * columns; j < size; j += columns) {
      P minus_v[columns], minus_w[columns], along[columns], sums[columns];
      DISCERN_UNROLL
      for (Index c = 0; c < columns; ++c) {
        minus_v[c] = P::all(-v[j + c]);
        minus_w[c] = P::all(-w[j + c]);
        along[c] = P::all(x[j + c]);
        sums[c] = P::all(0);
      }
      Scalar* const a = &reflections(0, j);
      const Index below_square = j / band * band + band;
      for (Index i = below_square - band; i < size; i += lanes<Scalar>) {
        const P vi = P::load(v + i), wi = P::load(w + i), xi = P::load(x + i);
        P yi = P::load(y + i);
        DISCERN_UNROLL
        for (Index c = 0; c < columns; ++c) {
          const P entry = P::load(a + c * size + i).plus(vi, minus_w[c]).plus(wi, minus_v[c]);
          entry.store(a + c * size + i);
          sums[c] = sums[c].plus(entry, xi);
          yi = yi.plus(entry, along[c]);
        }
        if (i >= below_square) yi.store(y + i);
      }
      DISCERN_UNROLL
      for (Index c = 0; c < columns; ++c) y[j + c] += sums[c].sum();
    }
  }
};

}  // namespace discern::detail
