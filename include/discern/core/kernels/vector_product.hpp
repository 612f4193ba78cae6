#pragma once

// A matrix times one vector. Eigen's version allocates for a vector with a stride.

#include "discern/core/kernels/pack.hpp"
#include "discern/core/view.hpp"

namespace discern::detail {

/// out[i] += row i of `a` times x, for `Rows` rows of `size` entries.
template <int Rows, typename Scalar>
void add_row_products(const Scalar* a, Index stride, const Scalar* x, Index size, Scalar* out) {
  using P = Pack<Scalar>;
  P sums[Rows];
  DISCERN_UNROLL
  for (auto& sum : sums) sum = P::all(0);
  Index k = 0;
  for (; k + lanes<Scalar> <= size; k += lanes<Scalar>) {
    const P values = P::load(x + k);
    DISCERN_UNROLL
    for (Index i = 0; i < Rows; ++i) sums[i] = sums[i].plus(P::load(a + i * stride + k), values);
  }
  DISCERN_UNROLL
  for (Index i = 0; i < Rows; ++i) {
    Scalar sum = sums[i].sum();
    for (Index rest = k; rest < size; ++rest) sum += a[i * stride + rest] * x[rest];
    out[i] += sum;
  }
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
    Index i = 0;
    for (; i + 8 <= a.rows(); i += 8)
      add_row_products<8>(rows + i * stride, stride, part, size, out + i);
    for (; i + 4 <= a.rows(); i += 4)
      add_row_products<4>(rows + i * stride, stride, part, size, out + i);
    for (; i + 2 <= a.rows(); i += 2)
      add_row_products<2>(rows + i * stride, stride, part, size, out + i);
    if (i < a.rows()) add_row_products<1>(rows + i * stride, stride, part, size, out + i);
    first += size;
  }
}

}  // namespace discern::detail
