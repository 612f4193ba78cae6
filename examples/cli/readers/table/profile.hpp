#pragma once

#include <cstddef>
#include <vector>

#include "readers/table/records.hpp"

namespace discern::cli {

/// What the first rows of a column hold, for finding the labels and the ids. Gaps are not counted.
struct Profile {
  std::size_t numbers = 0;
  std::size_t words = 0;
  std::size_t distinct = 0;
  bool is_blank = true;  ///< Every cell is empty.
  bool has_fractions = false;
  bool counts_rows = false;  ///< Each whole number of a range once, in any order.

  Profile(const std::vector<Record>& rows, std::size_t column);

  std::size_t filled() const { return numbers + words; }
  bool holds_numbers() const { return numbers > 0 && numbers >= words; }
  bool is_nearly_all_different() const { return filled() >= 10 && 10 * distinct >= 7 * filled(); }
};

}  // namespace discern::cli
