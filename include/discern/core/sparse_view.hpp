#pragma once

#include "discern/core/types.hpp"

namespace discern::detail {

/// Sparse samples in someone else's memory. Like a `View` of samples it has one sample a column, so
/// these are the CSR arrays of a matrix with one sample a row.
template <typename Scalar>
struct SparseView {
  Index feature_count = 0;
  Index sample_count = 0;
  const int* starts = nullptr;    ///< Sample i has the entries from starts[i] to starts[i + 1].
  const int* features = nullptr;  ///< The feature of each entry. None repeats within a sample.
  const Scalar* values = nullptr;

  /// The `size` samples from `first` on.
  SparseView middleCols(Index first, Index size) const {
    return {feature_count, size, starts + first, features, values};
  }
};

}  // namespace discern::detail
