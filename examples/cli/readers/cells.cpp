#include "readers/cells.hpp"

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>

#include "readers/npy/elements.hpp"

namespace discern::cli {

bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items)
    text.append(&item == items.data() ? "" : separator).append(item);
  return text;
}

std::string short_list(const std::vector<std::string>& items, std::size_t most) {
  if (items.size() <= most) return joined(items, ", ");
  return joined({items.begin(), items.begin() + static_cast<std::ptrdiff_t>(most)}, ", ") +
         " and " + std::to_string(items.size() - most) + " more";
}

std::optional<std::size_t> parse_count(std::string_view text) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return count;
}

std::optional<double> parse_number(std::string_view cell, char decimal_mark) {
  const double sign = detail::take_sign(cell);
  if (cell.empty() || (cell[0] != decimal_mark && !detail::is_digit(cell[0]))) return std::nullopt;
  double value = 0;  // One that is out of range gives 0 or infinity.
  const char* const end = cell.data() + cell.size();
  const fast_float::parse_options format(fast_float::chars_format::general, decimal_mark);
  if (fast_float::from_chars_advanced(cell.data(), end, value, format).ptr != end)
    return std::nullopt;
  return sign * value;
}

std::optional<double> parse_any_number(std::string_view cell) {
  if (const std::optional<double> value = detail::plain_number(cell)) return value;
  const detail::Amount amount(cell);
  return amount.with_point ? amount.with_point : amount.with_comma;
}

bool is_number(std::string_view cell) {
  return parse_any_number(cell).has_value();
}

std::string plain_number_label(std::string_view cell, char decimal_mark) {
  if (cell.find_first_of(".,+eE") == std::string_view::npos) return std::string(cell);
  const std::optional<double> value = parse_number(cell, decimal_mark);
  const bool whole = value && *value == std::trunc(*value) && std::abs(*value) < 1e15;
  return whole ? number_text(*value) : std::string(cell);
}

}  // namespace discern::cli
