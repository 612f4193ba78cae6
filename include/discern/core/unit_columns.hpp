#pragma once

#include "discern/core/parallel.hpp"

namespace discern::detail {

/// Leaves zeros alone.
template <typename Scalar>
void scale_to_unit_length(Scalar* values, Index size) {
  if (size > 0) Eigen::Map<Vector<Scalar>>(values, size).stableNormalize();
}

/// Scales each column to length 1, and leaves zero columns alone.
template <typename Scalar>
Matrix<Scalar> unit_columns(Matrix<Scalar> matrix) {
  parallel_shares(matrix.cols(), size_product(2, matrix.size()), [&](Index first, Index size) {
    for (Index j = first; j < first + size; ++j)
      scale_to_unit_length(matrix.col(j).data(), matrix.rows());
  });
  return matrix;
}

}  // namespace discern::detail
