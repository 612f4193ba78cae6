#pragma once

#include "discern/core/types.hpp"

namespace discern {

/// Row numbers, in rising order.
struct Split {
  Indices train;
  Indices test;
};

namespace detail {

/// Tests on the rows of one part, and trains on all the others.
inline Split split_at_part(const Indices& part_of_row, Index part) {
  Split split;
  for (Index row = 0; row < count(part_of_row); ++row)
    (part_of_row[row] == part ? split.test : split.train).push_back(row);
  return split;
}

}  // namespace detail
}  // namespace discern
