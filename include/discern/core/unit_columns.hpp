#pragma once

#include "discern/core/parallel.hpp"

namespace discern::detail {

/// Scales each column to length 1, and leaves zero columns alone.
template <typename Scalar>
Matrix<Scalar> unit_columns(Matrix<Scalar> matrix) {
  parallel_shares(matrix.cols(), size_product(2, matrix.size()), [&](Index first, Index size) {
    for (Index j = first; j < first + size; ++j) matrix.col(j).stableNormalize();
  });
  return matrix;
}

}  // namespace discern::detail
