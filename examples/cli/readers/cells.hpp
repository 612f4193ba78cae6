#pragma once

// The cells of a file, as far as its layout and its labels depend on them. What a gap or an amount
// looks like is the library's rule, so that the two cannot differ.

#include <discern/table/cells.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace discern::cli {

using detail::is_gap;
using detail::is_gap_among_numbers;
using detail::spelled_number;
using detail::trimmed;

bool starts_with(std::string_view text, std::string_view start);

std::string lower_case(std::string_view text);

std::string joined(const std::vector<std::string>& items, std::string_view separator);

/// The first few items with commas between, and then how many more there are.
std::string short_list(const std::vector<std::string>& items, std::size_t most = 8);

/// The whole number that the text spells in digits alone.
std::optional<std::size_t> parse_count(std::string_view text);

/// The plain number that the cell spells with this decimal mark. This is the quick way.
std::optional<double> parse_number(std::string_view cell, char decimal_mark = '.');

/// The cell's number or amount by whichever marks give one. TRUE is 1, and FALSE is 0.
std::optional<double> parse_any_number(std::string_view cell);
bool is_number(std::string_view cell);

/// A label that is a whole number has one spelling: 1.0, +1 and 1e0 become 1.
std::string plain_number_label(std::string_view cell, char decimal_mark = '.');

}  // namespace discern::cli
