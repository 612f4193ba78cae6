#pragma once

// Arithmetic on runs of memory: vectors, columns and whole matrices. Each Eigen expression is a
// type of its own, and takes the compiler about a twentieth of a second. The solvers have hundreds
// of such steps, so they share these few loops.

#include <type_traits>

#include "discern/core/kernels/pack.hpp"
#include "discern/core/precompiled.hpp"

namespace discern::detail {

template <typename Scalar>
struct Runs {
  /// Added up in double from time to time, so that a long run of floats keeps its digits.
  static double dot(const Scalar* x, const Scalar* y, Index size);

  /// out = a x + b y
  static void combine(Scalar* out, double a, const Scalar* x, double b, const Scalar* y,
                      Index size);

  /// out = a x y, entry by entry.
  static void multiply(Scalar* out, double a, const Scalar* x, const Scalar* y, Index size);
};

template <typename Scalar>
EIGEN_DONT_INLINE double Runs<Scalar>::dot(const Scalar* x, const Scalar* y, Index size) {
  using P = Pack<Scalar>;
  constexpr Index step = 2 * P::lanes;
  double sum = 0;
  Index i = 0;
  while (i + step <= size) {
    P even = P::all(0), odd = even;
    for (const Index end = lesser(size, i + 1024); i + step <= end; i += step) {
      even = even.plus(P::load(x + i), P::load(y + i));
      odd = odd.plus(P::load(x + i + P::lanes), P::load(y + i + P::lanes));
    }
    sum += (even + odd).sum();
  }
  for (; i < size; ++i) sum += x[i] * y[i];
  return sum;
}

template <typename Scalar>
EIGEN_DONT_INLINE void Runs<Scalar>::combine(Scalar* out, double a, const Scalar* x, double b,
                                             const Scalar* y, Index size) {
  using P = Pack<Scalar>;
  const auto of_x = static_cast<Scalar>(a), of_y = static_cast<Scalar>(b);
  Index i = 0;
  for (; i + P::lanes <= size; i += P::lanes)
    (P::all(of_x) * P::load(x + i)).plus(P::all(of_y), P::load(y + i)).store(out + i);
  for (; i < size; ++i) out[i] = of_x * x[i] + of_y * y[i];
}

template <typename Scalar>
EIGEN_DONT_INLINE void Runs<Scalar>::multiply(Scalar* out, double a, const Scalar* x,
                                              const Scalar* y, Index size) {
  using P = Pack<Scalar>;
  const auto factor = static_cast<Scalar>(a);
  Index i = 0;
  for (; i + P::lanes <= size; i += P::lanes)
    (P::load(x + i) * P::load(y + i) * P::all(factor)).store(out + i);
  for (; i < size; ++i) out[i] = x[i] * y[i] * factor;
}

DISCERN_COMPILE_ONCE(struct Runs);

/// Entries that lie one after another. `Entry` is const for a run that is only read.
template <typename Entry>
struct Run {
  using Scalar = std::remove_const_t<Entry>;

  Entry* first;
  Index length;

  Entry* data() const { return first; }
  Index size() const { return length; }
  Entry& operator()(Index i) const { return first[i]; }
  Run part(Index start, Index entries) const { return {first + start, entries}; }
};

template <typename Scalar>
Run<Scalar> column(Matrix<Scalar>& matrix, Index j) {
  return {matrix.data() + j * matrix.rows(), matrix.rows()};
}

template <typename Scalar>
Run<const Scalar> column(const Matrix<Scalar>& matrix, Index j) {
  return {matrix.data() + j * matrix.rows(), matrix.rows()};
}

// The calls below take runs, vectors and whole matrices. The first one's size counts, and `out` may
// be an input too.

template <typename X, typename Y>
double dot(const X& x, const Y& y) {
  return Runs<typename X::Scalar>::dot(x.data(), y.data(), x.size());
}

template <typename X>
double squared_length(const X& x) {
  return dot(x, x);
}

/// out = a x + b y
template <typename Out, typename X, typename Y>
void combine(Out&& out, double a, const X& x, double b, const Y& y) {
  Runs<typename X::Scalar>::combine(out.data(), a, x.data(), b, y.data(), out.size());
}

/// out += a x
template <typename Out, typename X>
void add_scaled(Out&& out, double a, const X& x) {
  Runs<typename X::Scalar>::combine(out.data(), 1, out.data(), a, x.data(), out.size());
}

/// out = a x, for an x that is finite.
template <typename Out, typename X>
void set_scaled(Out&& out, double a, const X& x) {
  Runs<typename X::Scalar>::combine(out.data(), a, x.data(), 0, x.data(), out.size());
}

template <typename Out>
void scale(Out&& out, double a) {
  set_scaled(out, a, out);
}

/// out = a x y, entry by entry.
template <typename Out, typename X, typename Y>
void multiply(Out&& out, const X& x, const Y& y, double a = 1) {
  Runs<typename X::Scalar>::multiply(out.data(), a, x.data(), y.data(), out.size());
}

/// sums += a x, for sums in double.
template <typename Sums, typename X>
void add_in_double(Sums&& sums, double a, const X& x) {
  if constexpr (std::is_same_v<typename X::Scalar, double>) {
    add_scaled(sums, a, x);
  } else {
    for (Index i = 0; i < sums.size(); ++i) sums.data()[i] += a * x.data()[i];
  }
}

template <typename X>
double sum_of(const X& x) {
  double sum = 0;
  for (Index i = 0; i < x.size(); ++i) sum += x.data()[i];
  return sum;
}

}  // namespace discern::detail
