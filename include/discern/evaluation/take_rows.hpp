#pragma once

#include <type_traits>

#include "discern/core/sample_input.hpp"

namespace Eigen {

// Only a caller who has a sparse matrix need pay for including its definition.
template <typename, int, typename>
class SparseMatrix;

}  // namespace Eigen

namespace discern::detail {

/// Some rows of the caller's X, as an Eigen matrix over their copy in `storage`. It is dense or
/// sparse as `Derived`, the type of X, is.
template <typename Derived, typename Scalar>
auto take_rows(const SampleView<Scalar>& all, const Indices& rows, SampleStorage<Scalar>& storage) {
  const SampleView<Scalar> taken = all.pick(rows, storage);
  if constexpr (std::is_same_v<typename Derived::StorageKind, Eigen::Dense>) {
    using Rows = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    return Eigen::Map<const Rows>(storage.dense.data(), count(rows), taken.feature_count());
  } else {
    const SparseView<Scalar>& csr = taken.sparse;
    return Eigen::Map<const Eigen::SparseMatrix<Scalar, Eigen::RowMajor, int>>(
        count(rows), csr.feature_count, csr.starts[count(rows)], csr.starts, csr.features,
        csr.values);
  }
}

}  // namespace discern::detail
