#pragma once

#include "discern/core/sparse_view.hpp"
#include "discern/core/view.hpp"

namespace discern::detail {

/// Memory for samples that were copied or mapped. They use one of the two members.
template <typename Scalar>
struct SampleStorage {
  Matrix<Scalar> dense;
  SparseSamples<Scalar> sparse;
};

/// Dense or sparse samples in someone else's memory, one a column.
template <typename Scalar>
struct SampleView {
  View<Scalar> dense;
  SparseView<Scalar> sparse = {};

  bool is_sparse() const { return sparse.starts != nullptr; }
  Index feature_count() const { return is_sparse() ? sparse.feature_count : dense.rows(); }
  Index sample_count() const { return is_sparse() ? sparse.sample_count : dense.cols(); }

  /// The `size` samples from `first` on.
  SampleView middleCols(Index first, Index size) const {
    if (is_sparse()) return {{}, sparse.middleCols(first, size)};
    return {dense.middleCols(first, size)};
  }

  /// The `chosen` samples, which are copied into `storage`.
  SampleView pick(const Indices& chosen, SampleStorage<Scalar>& storage) const {
    if (is_sparse()) {
      storage.sparse = SparseSamples<Scalar>::pick(sparse, chosen);
      return {{}, storage.sparse.view()};
    }
    storage.dense = dense.copy_columns(chosen);
    return {storage.dense};
  }

  Matrix<Scalar> to_dense() const { return is_sparse() ? sparse.to_dense() : dense.copy(); }
};

/// How many sparse samples may be made dense at a time.
constexpr Index dense_block(Index features) {
  return greater<Index>(1, lesser<Index>(4096, (Index{1} << 22) / features));
}

}  // namespace discern::detail

namespace discern {

/// Whether a sparse matrix with so many entries is better made dense. Dense data suits every method
/// and has exact solvers, so the sparse form must save a lot to be kept.
inline bool is_better_dense(Index rows, Index cols, Index entries) {
  const double size = detail::size_product(rows, cols);
  return (size <= 4e6 && cols <= 20'000) || detail::size_product(4, entries) >= size;
}

}  // namespace discern
