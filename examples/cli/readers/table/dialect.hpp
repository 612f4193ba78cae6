#pragma once

#include <string>
#include <vector>

#include "readers/readers.hpp"
#include "readers/table/records.hpp"

namespace discern::cli {

/// The opening of a table, split into cells.
struct Opening {
  Dialect dialect;              ///< Its separator and its quote.
  std::vector<Record> records;  ///< Those that are not blank.
  std::size_t width = 0;        ///< The most common number of cells.
};

/// Splits the lines by the dialect that makes the most sense of them.
Opening split_opening(const std::vector<std::string>& lines, const ReadOptions& options);

}  // namespace discern::cli
