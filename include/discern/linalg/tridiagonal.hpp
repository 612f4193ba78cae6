#pragma once

#include <cmath>

#include "discern/core/kernels/pack.hpp"
#include "discern/core/kernels/scratch.hpp"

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

  /// Q is the product of the reflections I - vv' for these v, from left to right. The one for j
  /// counts from entry j + 1 on.
  const Scalar* reflection(Index j) const { return matrix_.data() + j * padded_; }

  Tridiagonal(const Matrix<Scalar>& A, Scalar scale)
      : diagonal(A.rows()),
        subdiagonal(Vector<Scalar>::Zero(A.rows())),
        padded_(round_up(A.rows(), greater<Index>(4, widest_lanes<Scalar>()))),
        matrix_(padded_ * (padded_ + 4)) {
    const Index size = A.rows();
    auto columns = matrix_.matrix(padded_);
    columns.setZero();
    columns.topLeftCorner(size, size) = A * scale;
    auto v = columns.col(padded_), w = columns.col(padded_ + 1);
    auto next = columns.col(padded_ + 2), image = columns.col(padded_ + 3);
    for (Index j = 0; j < size; ++j) {
      const Index below = padded_ - j - 1;
      auto column = columns.col(j).tail(below + 1);
      column -= v.tail(below + 1) * w(j) + w.tail(below + 1) * v(j);
      diagonal(j) = column(0);
      if (j + 1 == size) break;
      subdiagonal(j) = make_reflection(column.tail(below));
      next(j) = v(j) = w(j) = 0;
      next.tail(below) = column.tail(below);
      image.setZero();
      with_widest_vectors([&](auto form) DISCERN_KERNEL {
        update_and_multiply(form, j + 1, v.data(), w.data(), next.data(), image.data());
      });
      v = next;
      w.tail(below) =
          image.tail(below) - v.tail(below) * (image.tail(below).dot(v.tail(below)) / 2);
    }
  }

 private:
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

  /// From column `first` on: A -= vw' + wv', then y += Ax. Before `first` the vectors are zero.
  /// The square blocks on the diagonal are kept whole; of the rest, only the lower triangle.
  template <typename Form>
  DISCERN_INLINE void update_and_multiply(Form, Index first, const Scalar* v, const Scalar* w,
                                          const Scalar* x, Scalar* y) {
    using P = Pack<Scalar, Form>;
    constexpr Index band = greater<Index>(4, P::lanes);
    constexpr Index columns = Form::registers / 8;  // Updated together.
    const Index size = padded_;
    Scalar* const matrix = matrix_.data();
    for (Index j = first / columns * columns; j < size; j += columns) {
      P minus_v[columns], minus_w[columns], along[columns], sums[columns];
      DISCERN_UNROLL
      for (Index c = 0; c < columns; ++c) {
        minus_v[c] = P::all(-v[j + c]);
        minus_w[c] = P::all(-w[j + c]);
        along[c] = P::all(x[j + c]);
        sums[c] = P::all(0);
      }
      Scalar* const a = matrix + j * size;
      const Index below_square = j / band * band + band;
      for (Index i = below_square - band; i < size; i += P::lanes) {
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

  Index padded_;  // Zeros pad A to whole registers, which spares the kernel every edge case.
  Scratch<Scalar> matrix_;  // A, which turns into the reflections, and then four vectors.
};

}  // namespace discern::detail
