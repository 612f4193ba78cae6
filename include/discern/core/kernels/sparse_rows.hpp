#pragma once

// One sparse sample against a matrix that has a column of a few registers for each feature.

#include "discern/core/kernels/pack.hpp"
#include "discern/core/sparse_view.hpp"

namespace discern::detail {

template <typename P, int Registers>
struct SparseRows {
  static constexpr Index height = Registers * P::lanes;

  /// out = W x, for the sample x with this number.
  template <typename Scalar>
  static DISCERN_INLINE void multiply(const Scalar* W, const SparseView<Scalar>& X, Index sample,
                                      Scalar* out) {
    P sums[Registers];
    DISCERN_UNROLL
    for (P& sum : sums) sum = P::all(0);
    for (Index k = X.starts[sample], end = X.starts[sample + 1]; k < end; ++k) {
      const Scalar* const column = W + X.features[k] * height;
      const P value = P::all(X.values[k]);
      DISCERN_UNROLL
      for (Index r = 0; r < Registers; ++r)
        sums[r] = sums[r].plus(P::load(column + r * P::lanes), value);
    }
    DISCERN_UNROLL
    for (Index r = 0; r < Registers; ++r) sums[r].store(out + r * P::lanes);
  }

  /// Asks for the first columns that this sample will need. The processor looks ahead for the rest.
  template <typename Scalar>
  static DISCERN_INLINE void send_for(const Scalar* W, const SparseView<Scalar>& X, Index sample) {
    const Index end = lesser<Index>(X.starts[sample + 1], Index{X.starts[sample]} + 32);
    for (Index k = X.starts[sample]; k < end; ++k) {
      DISCERN_UNROLL
      for (Index i = 0; i < height; i += 64 / sizeof(Scalar))
        prefetch(W + X.features[k] * height + i);
    }
  }

  /// W += a x'
  template <typename Scalar>
  static DISCERN_INLINE void add(Scalar* W, const SparseView<Scalar>& X, Index sample,
                                 const Scalar* a) {
    P factors[Registers];
    DISCERN_UNROLL
    for (Index r = 0; r < Registers; ++r) factors[r] = P::load(a + r * P::lanes);
    const int* const features = X.features;
    const Scalar* const values = X.values;
    for (Index k = X.starts[sample], end = X.starts[sample + 1]; k < end; ++k) {
      Scalar* const column = W + features[k] * height;
      const P value = P::all(values[k]);
      DISCERN_UNROLL
      for (Index r = 0; r < Registers; ++r)
        P::load(column + r * P::lanes).plus(factors[r], value).store(column + r * P::lanes);
    }
  }
};

inline constexpr Index most_sparse_registers = 4;

/// Calls `use(SparseRows<P, registers>())`.
template <typename P, typename Use>
DISCERN_INLINE void with_sparse_rows(Index registers, const Use& use) {
  if (registers == 4) return use(SparseRows<P, 4>());
  if (registers == 3) return use(SparseRows<P, 3>());
  if (registers == 2) return use(SparseRows<P, 2>());
  use(SparseRows<P, 1>());
}

}  // namespace discern::detail
