#pragma once

// Past these a file is refused as soon as that is known. docs/limits.md lists them.

#include <cstddef>
#include <cstdint>

#include "errors.hpp"

namespace discern::cli {

inline constexpr std::size_t most_features = 1'000'000;
inline constexpr std::size_t most_sparse_features = std::size_t{1} << 24U;
inline constexpr std::size_t most_classes = 20'000;
inline constexpr std::size_t longest_label = 1'000;
inline constexpr std::size_t longest_line = std::size_t{32} << 20U;
// In a row. A spreadsheet has half as many.
inline constexpr std::size_t most_empty_lines = 2'000'000;
inline constexpr std::size_t most_variables = 1'000;

// These hold for a file that is read whole, and not for a stream.
inline constexpr std::size_t most_rows = 100'000'000;
inline constexpr std::uint64_t most_values = 2'000'000'000;
inline constexpr std::uint64_t most_unpacked_bytes = std::uint64_t{32} << 30U;

/// Deflate packs by no more than this, so a header that promises more is wrong.
inline constexpr std::uint64_t best_packing = 1100;

inline void check_features(std::size_t features, std::size_t most = most_features) {
  if (features > most) refuse("it has ", features, " features; the limit is ", most);
}

inline void check_rows(std::size_t rows) {
  if (rows > most_rows)
    refuse("it has more than the limit of ", most_rows, " rows; train --stream has no such limit");
}

inline void check_table_size(std::size_t rows, std::size_t width) {
  check_features(width);
  check_rows(rows);
  if (std::uint64_t{rows} * width > most_values) {
    refuse(rows, " rows of ", width, " features pass the limit of ", most_values,
           " values in memory");
  }
}

}  // namespace discern::cli
