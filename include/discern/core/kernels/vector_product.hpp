#pragma once

// A matrix times one vector. Eigen's version allocates for a vector with a stride.

#include "discern/core/kernels/pack.hpp"
#include "discern/core/view.hpp"

namespace discern::detail {

/// out[i] += row i of `a` times x, for `Rows` rows of `size` entries.
template <int Rows, typename Form = PlainForm, typename Scalar>
DISCERN_INLINE void add_row_products(const Scalar* a, Index stride, const Scalar* x, Index size,
                                     Scalar* out) {
  using P = Pack<Scalar, Form>;
  P sums[Rows];
  DISCERN_UNROLL
  for (auto& sum : sums) sum = P::all(0);
  Index k = 0;
  for (; k + P::lanes <= size; k += P::lanes) {
    const P values = P::load(x + k);
    DISCERN_UNROLL
    for (Index i = 0; i < Rows; ++i) sums[i] = sums[i].plus(P::load(a + i * stride + k), values);
  }
  Scalar totals[Rows];
  DISCERN_UNROLL
  for (Index i = 0; i < Rows; ++i) totals[i] = sums[i].sum();
  for (; k < size; ++k) {
    DISCERN_UNROLL
    for (Index i = 0; i < Rows; ++i) totals[i] += a[i * stride + k] * x[k];
  }
  DISCERN_UNROLL
  for (Index i = 0; i < Rows; ++i) out[i] += totals[i];
}

/// out = a * x, for a matrix that is stored row by row and a vector with entries `step` apart.
template <typename Scalar>
void multiply_vector(const View<Scalar>& a, const Scalar* x, Index step, Scalar* out) {
  constexpr Index chunk = 1024;
  Scalar gathered[chunk];
  // A single row or column counts as stored by columns, whatever its type says.
  const Index stride = a.by_rows() ? a.stride() : 1;
  for (Index i = 0; i < a.rows(); ++i) out[i] = 0;
  for (Index first = 0; first < a.cols();) {
    const Index size = step == 1 ? a.cols() : lesser(chunk, a.cols() - first);
    for (Index k = 0; step != 1 && k < size; ++k) gathered[k] = x[(first + k) * step];
    const Scalar* const part = step == 1 ? x : gathered;
    const Scalar* const rows = a.data() + first;
    with_widest_vectors([&](auto form) DISCERN_KERNEL {
      using Form = decltype(form);
      Index i = 0;
      for (; i + 8 <= a.rows(); i += 8)
        add_row_products<8, Form>(rows + i * stride, stride, part, size, out + i);
      for (; i + 3 <= a.rows(); i += 3)
        add_row_products<3, Form>(rows + i * stride, stride, part, size, out + i);
      for (; i < a.rows(); ++i)
        add_row_products<1, Form>(rows + i * stride, stride, part, size, out + i);
    });
    first += size;
  }
}

}  // namespace discern::detail
