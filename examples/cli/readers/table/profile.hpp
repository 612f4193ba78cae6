#pragma once

#include <cstddef>
#include <vector>

#include "readers/table/records.hpp"

namespace discern::cli {

/// What the first rows of a column hold. Marks of a missing value are not counted.
struct Profile {
  std::size_t numbers = 0;
  std::size_t words = 0;
  std::size_t distinct_numbers = 0;
  std::size_t distinct_words = 0;
  std::size_t amounts = 0;  ///< Words such as $5 and 12%.
  bool is_blank = true;     ///< Every cell is empty.
  bool has_fractions = false;
  bool is_monotonic = false;  ///< Whole numbers that only rise, or only fall.
  bool counts_rows = false;   ///< Each whole number of a range once, in any order.

  Profile(const std::vector<Record>& rows, std::size_t column);

  std::size_t filled() const { return numbers + words; }
  std::size_t distinct() const { return distinct_numbers + distinct_words; }

  /// Whether it is a column of numbers, so that any words in it are strays.
  bool holds_numbers() const;
  /// As names and codes are, which say nothing about another row.
  bool is_nearly_all_different() const { return filled() >= 10 && 10 * distinct() >= 7 * filled(); }
};

}  // namespace discern::cli
