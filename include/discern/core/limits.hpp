#pragma once

// Past these sizes a fit is refused at once, instead of running out of memory or of patience.

#include <type_traits>

#include "discern/core/errors.hpp"
#include "discern/core/types.hpp"

namespace discern::detail {

inline constexpr Index max_classes = 20'000;

/// The side of any square matrix that is factorised: min(samples, features), atoms, landmarks.
inline constexpr Index max_system_size = 40'000;

/// The columns of a sparse matrix. Those that hold no value cost a bit each, for a moment.
inline constexpr Index max_sparse_features = Index{1} << 28;

/// The entries of any one working matrix.
inline constexpr double max_entries = 4e9;

/// Past so many test rows times classes, a validation measures the predicted labels alone.
inline constexpr double max_measured_scores = 1e8;

/// Squares of values beyond this, or wholly below its inverse, leave the range of `Scalar`.
template <typename Scalar>
inline constexpr double max_magnitude = std::is_same_v<Scalar, float> ? 1e15 : 1e100;

inline void check_class_count(Index classes) {
  require(classes <= max_classes, "there are ", classes, " classes; the limit is ", max_classes,
          ". Are the labels row numbers or measurements?");
}

inline void check_system_size(const char* what, Index size) {
  require(size <= max_system_size, what, " is ", size, "; the limit is ", max_system_size);
}

inline void check_entries(const char* what, Index rows, Index cols) {
  require(size_product(rows, cols) <= max_entries, what, " would be a ", rows, " x ", cols,
          " matrix; the limit is ", max_entries, " entries");
}

}  // namespace discern::detail
