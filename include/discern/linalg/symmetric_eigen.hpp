#pragma once

#include <cmath>
#include <vector>

#include "discern/core/errors.hpp"
#include "discern/core/parallel.hpp"
#include "discern/core/precompiled.hpp"
#include "discern/linalg/tridiagonal.hpp"

namespace discern::detail {

/// A = V diag(values) V' for a symmetric A, in no particular order.
///
/// This is the implicit QR algorithm, as in Eigen, but its rotations are recorded rather than
/// applied. Each strip of rows of V then replays them on its own: in cache, and on its own thread.
template <typename Scalar>
class SymmetricEigen {
 public:
  Vector<Scalar> values;
  Matrix<Scalar> vectors;

  explicit SymmetricEigen(const Matrix<Scalar>& A);

 private:
  static constexpr Index registers = 4;  // That hold one column of a strip.

  struct Rotation {
    Scalar cosine, sine;
  };
  /// Rotations of the neighbouring columns from `first` to `last`.
  struct Sweep {
    Index first, last;
  };

  void diagonalise(Vector<Scalar>& off_diagonal);
  void sweep(Vector<Scalar>& off_diagonal, Index first, Index last);
  template <typename P>
  DISCERN_INLINE void reflect(const Tridiagonal<Scalar>& tridiagonal, Scalar* strip) const;
  template <typename P>
  DISCERN_INLINE void rotate(Scalar* strip) const;

  std::vector<Sweep> sweeps_;
  std::vector<Rotation> rotations_;
};

template <typename Scalar>
SymmetricEigen<Scalar>::SymmetricEigen(const Matrix<Scalar>& A) : vectors(A.rows(), A.rows()) {
  const Index size = A.rows();
  const Scalar largest = A.cwiseAbs().maxCoeff();
  const Scalar scale = std::isnormal(largest) ? largest : 1;
  Tridiagonal<Scalar> tridiagonal(A, 1 / scale);
  values = tridiagonal.diagonal;

  // Finding the rotations takes one thread, so the others apply the reflections meanwhile.
  const double work = size_product(size, size, size);
  const Index height = registers * widest_lanes<Scalar>();
  Scratch<Scalar> memory(round_up(size, height) * size);
  const auto strip_from = [&](Index row) {
    return memory.matrix(height).middleCols(row / height * size, size);
  };
  parallel_for(1 + ceil_divide(size, height), work, [&](Index task) {
    if (task == 0) return diagonalise(tridiagonal.subdiagonal);
    const Index first = (task - 1) * height;
    auto strip = strip_from(first);
    strip.setZero();
    for (Index i = 0; i < lesser(height, size - first); ++i) strip(i, first + i) = 1;
    with_widest_vectors([&](auto form) DISCERN_KERNEL {
      reflect<Pack<Scalar, decltype(form)>>(tridiagonal, strip.data());
    });
  });
  parallel_blocks(size, height, work, [&](Index first, Index rows) {
    auto strip = strip_from(first);
    with_widest_vectors([&](auto form)
                            DISCERN_KERNEL { rotate<Pack<Scalar, decltype(form)>>(strip.data()); });
    vectors.middleRows(first, rows) = strip.topRows(rows);
  });
  values *= scale;
}

template <typename Scalar>
void SymmetricEigen<Scalar>::diagonalise(Vector<Scalar>& off_diagonal) {
  const Index size = values.size();
  rotations_.reserve(size * size * 5 / 4);
  const auto negligible = [&](Index i) {
    const Scalar neighbours = std::abs(values(i)) + std::abs(values(i + 1));
    return !(std::abs(off_diagonal(i)) > epsilon<Scalar> * greater<Scalar>(neighbours, 0.0625) / 2);
  };
  for (Index last = size - 1; last > 0;) {
    if (negligible(last - 1)) {
      --last;
      continue;
    }
    Index first = last - 1;
    while (first > 0 && !negligible(first - 1)) --first;
    require(count(sweeps_) < 40 * size, "an eigenproblem did not converge; rescale X");
    sweep(off_diagonal, first, last);
  }
}

/// One QR step with Wilkinson's shift: chases a bulge from `first` down to `last`.
template <typename Scalar>
void SymmetricEigen<Scalar>::sweep(Vector<Scalar>& off_diagonal, Index first, Index last) {
  Vector<Scalar>& d = values;
  Vector<Scalar>& e = off_diagonal;
  // In double, so that the squares of a float problem cannot underflow.
  const double gap = (d(last - 1) - d(last)) / 2;
  const double end = e(last - 1);
  const double shift =
      d(last) - end * end / (gap + std::copysign(std::sqrt(gap * gap + end * end), gap));
  double x = d(first) - shift;
  double bulge = e(first);
  double top = d(first);
  double link = e(first);
  for (Index i = first; i < last; ++i) {
    const double radius = std::sqrt(x * x + bulge * bulge);
    const bool turns = radius > 1e-150;
    const double c = turns ? x / radius : 1;
    const double s = turns ? bulge / radius : 0;
    if (i > first) e(i - 1) = static_cast<Scalar>(radius);
    const double mix = (d(i + 1) - top) * s + 2 * c * link;
    d(i) = static_cast<Scalar>(top + s * mix);
    top = d(i + 1) - s * mix;
    x = c * mix - link;
    bulge = s * e(i + 1);
    link = c * e(i + 1);
    rotations_.push_back({static_cast<Scalar>(c), static_cast<Scalar>(s)});
  }
  d(last) = static_cast<Scalar>(top);
  e(last - 1) = static_cast<Scalar>(x);
  sweeps_.push_back({first, last});
}

/// Applies one reflection and measures the strip along the next in the same pass.
template <typename Scalar>
template <typename P>
DISCERN_INLINE void SymmetricEigen<Scalar>::reflect(const Tridiagonal<Scalar>& tridiagonal,
                                                    Scalar* strip) const {
  constexpr Index height = registers * P::lanes;
  const Index size = values.size();
  P along[registers];
  DISCERN_UNROLL
  for (auto& sum : along) sum = P::all(0);
  for (Index j = 0; j < size; ++j) {
    const Scalar* v = tridiagonal.reflection(greater<Index>(j - 1, 0));
    const Scalar* next = tridiagonal.reflection(j);
    P along_next[registers];
    DISCERN_UNROLL
    for (auto& sum : along_next) sum = P::all(0);
    for (Index i = j; i < size; ++i) {
      const P minus_v = P::all(-v[i]);
      const P weight = P::all(i > j ? next[i] : 0);
      DISCERN_UNROLL
      for (Index r = 0; r < registers; ++r) {
        Scalar* const at = strip + i * height + r * P::lanes;
        const P entry = P::load(at).plus(along[r], minus_v);
        entry.store(at);
        along_next[r] = along_next[r].plus(entry, weight);
      }
    }
    DISCERN_UNROLL
    for (Index r = 0; r < registers; ++r) along[r] = along_next[r];
  }
}

template <typename Scalar>
template <typename P>
DISCERN_INLINE void SymmetricEigen<Scalar>::rotate(Scalar* strip) const {
  constexpr Index height = registers * P::lanes;
  const Rotation* rotation = rotations_.data();
  for (const Sweep sweep : sweeps_) {
    Scalar* column = strip + sweep.first * height;
    P left[registers];
    DISCERN_UNROLL
    for (Index r = 0; r < registers; ++r) left[r] = P::load(column + r * P::lanes);
    for (Index i = sweep.first; i < sweep.last; ++i, ++rotation, column += height) {
      const P cosine = P::all(rotation->cosine);
      const P sine = P::all(rotation->sine);
      const P minus_sine = P::all(-rotation->sine);
      DISCERN_UNROLL
      for (Index r = 0; r < registers; ++r) {
        const P right = P::load(column + height + r * P::lanes);
        (right * sine).plus(left[r], cosine).store(column + r * P::lanes);
        left[r] = (right * cosine).plus(left[r], minus_sine);
      }
    }
    DISCERN_UNROLL
    for (Index r = 0; r < registers; ++r) left[r].store(column + r * P::lanes);
  }
}

DISCERN_COMPILE_ONCE(class SymmetricEigen);

}  // namespace discern::detail
