#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "readers/readers.hpp"
#include "readers/table/records.hpp"

namespace discern::cli {

/// Settles the dialect's decimal mark, and whether the other mark sets thousands apart: by the
/// flag, by the numbers in these columns, or by the model's plan. Refuses if it stays in doubt.
void settle_marks(const std::vector<Record>& rows, const std::vector<std::size_t>& columns,
                  const ReadOptions& options, Dialect& dialect);

/// The cell's number in this dialect. If it has no decimal mark yet, a number may give it one.
std::optional<double> read_number(std::string_view cell, Dialect& dialect);

}  // namespace discern::cli
