#pragma once

// What the text of one cell means, whatever the locale.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace discern::cli {

bool starts_with(std::string_view text, std::string_view start);

std::string lower_case(std::string_view text);

/// Without the spaces, tabs and no-break spaces at either end.
std::string_view trimmed(std::string_view text);

std::string joined(const std::vector<std::string>& items, std::string_view separator);

/// The first few items with commas between, and then how many more there are.
std::string short_list(const std::vector<std::string>& items, std::size_t most = 8);

/// The whole number that the text spells in digits alone.
std::optional<std::size_t> parse_count(std::string_view text);

/// Whether the cell is empty, or one of the usual marks of a missing value, such as NA.
bool is_missing(std::string_view cell);

/// Whether it is such a mark even among words, where "none" and "-" are often real.
bool is_missing_among_words(std::string_view cell);

/// The number that the cell spells with this decimal mark. TRUE is 1, and FALSE is 0.
std::optional<double> parse_number(std::string_view cell, char decimal_mark = '.');

/// The same, for a number whose thousands are set apart by a space or an apostrophe.
std::optional<double> parse_spaced_number(std::string_view cell, char decimal_mark);

/// The same, for a number whose thousands are set apart by the other mark, as in 12,345.6.
std::optional<double> parse_grouped_number(std::string_view cell, char decimal_mark);

/// The cell's number by whichever marks give one, for telling what kind of column it is in.
std::optional<double> parse_any_number(std::string_view cell);
bool is_number(std::string_view cell);

/// Whether the cell is a number with a sign of currency or per cent.
bool is_amount(std::string_view cell);

/// A label that is a whole number has one spelling: 1.0, +1 and 1e0 become 1.
std::string plain_number_label(std::string_view cell, char decimal_mark = '.');

}  // namespace discern::cli
