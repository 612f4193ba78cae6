#include "readers/cells.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "readers/npy/elements.hpp"

namespace discern::cli {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// `text` has no sign. A number that is out of range gives 0 or infinity.
std::optional<double> parse_magnitude(std::string_view text, char decimal_mark) {
  if (text.empty() || (text[0] != decimal_mark && !is_digit(text[0]))) return std::nullopt;
  double value = 0;
  const char* const end = text.data() + text.size();
  const fast_float::parse_options format(fast_float::chars_format::general, decimal_mark);
  if (fast_float::from_chars_advanced(text.data(), end, value, format).ptr != end)
    return std::nullopt;
  return value;
}

/// A number whose whole part has `group_mark` before every three digits, counted from its end.
std::optional<double> parse_in_groups(std::string_view cell, char decimal_mark,
                                      std::string_view group_mark) {
  if (cell.find(group_mark) == std::string_view::npos) return std::nullopt;
  const std::size_t end = std::min(cell.find(decimal_mark), cell.size());
  std::string_view whole = cell.substr(0, end);
  std::string rest(cell.substr(end));
  const std::size_t group = group_mark.size() + 3;
  while (whole.size() > group && starts_with(whole.substr(whole.size() - group), group_mark)) {
    const std::string_view digits = whole.substr(whole.size() - 3);
    if (!std::all_of(digits.begin(), digits.end(), is_digit)) return std::nullopt;
    rest.insert(0, digits);
    whole.remove_suffix(group);
    if (rest.size() > 400) return std::nullopt;  // Longer than any double.
  }
  const std::string_view first =
      whole.substr(std::min(whole.find_first_of("123456789"), whole.size()));
  const bool sound = whole.size() < end && first.size() <= 3 && parse_count(first) &&
                     whole.find('0') > whole.size() - first.size();
  return sound ? parse_number(std::string(whole) + rest, decimal_mark) : std::nullopt;
}

}  // namespace

bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  while (!text.empty()) {
    if (text.front() == ' ' || text.front() == '\t') {
      text.remove_prefix(1);
    } else if (text.back() == ' ' || text.back() == '\t') {
      text.remove_suffix(1);
    } else if (starts_with(text, no_break_space)) {
      text.remove_prefix(2);
    } else if (text.size() >= 2 && text.substr(text.size() - 2) == no_break_space) {
      text.remove_suffix(2);
    } else {
      break;
    }
  }
  return text;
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

bool is_missing_among_words(std::string_view cell) {
  constexpr std::array<std::string_view, 10> marks = {"",    "?",    "na",   "n/a", "#n/a",
                                                      "nan", "null", "<na>", "\\n", "n.a."};
  return cell.size() <= 4 &&
         (cell == "None" || std::count(marks.begin(), marks.end(), lower_case(cell)) > 0);
}

bool is_missing(std::string_view cell) {
  return cell.size() <= 4 &&
         (is_missing_among_words(cell) || cell == "-" || cell == "." || lower_case(cell) == "none");
}

std::optional<double> parse_number(std::string_view cell, char decimal_mark) {
  double sign = 1;
  std::string_view digits = cell;
  constexpr std::string_view minus_sign = "\xE2\x88\x92";
  if (starts_with(cell, "-") || starts_with(cell, minus_sign)) {
    sign = -1;
    digits.remove_prefix(cell[0] == '-' ? 1 : minus_sign.size());
  } else if (starts_with(cell, "+")) {
    digits.remove_prefix(1);
  }
  if (const auto magnitude = parse_magnitude(digits, decimal_mark)) return sign * *magnitude;
  if (cell.size() > 5) return std::nullopt;
  const std::string word = lower_case(cell);
  if (word == "true" || word == "false") return word == "true" ? 1 : 0;
  return std::nullopt;
}

std::optional<double> parse_spaced_number(std::string_view cell, char decimal_mark) {
  if (cell.size() < 5 || !is_digit(cell.back())) return std::nullopt;
  // A plain, a no-break and a narrow space, and the two apostrophes.
  for (const std::string_view mark : {" ", "\xC2\xA0", "\xE2\x80\xAF", "'", "\xE2\x80\x99"}) {
    if (const auto value = parse_in_groups(cell, decimal_mark, mark)) return value;
  }
  return std::nullopt;
}

std::optional<double> parse_grouped_number(std::string_view cell, char decimal_mark) {
  return parse_in_groups(cell, decimal_mark, decimal_mark == '.' ? "," : ".");
}

std::optional<double> parse_any_number(std::string_view cell) {
  for (const auto parse : {parse_number, parse_grouped_number, parse_spaced_number}) {
    for (const char mark : {'.', ','}) {
      if (const std::optional<double> value = parse(cell, mark)) return value;
    }
  }
  return std::nullopt;
}

bool is_number(std::string_view cell) {
  return parse_any_number(cell).has_value();
}

bool is_amount(std::string_view cell) {
  for (const std::string_view sign : {"%", "$", "\xE2\x82\xAC", "\xC2\xA3", "\xC2\xA5"}) {
    const std::size_t at = cell.find(sign);
    if (at != std::string_view::npos)
      return is_number(trimmed(std::string(cell).erase(at, sign.size())));
  }
  return false;
}

std::string plain_number_label(std::string_view cell, char decimal_mark) {
  if (cell.find_first_of(".,+eE") == std::string_view::npos ||
      std::none_of(cell.begin(), cell.end(), is_digit))
    return std::string(cell);
  const std::optional<double> value = parse_number(cell, decimal_mark);
  const bool whole = value && *value == std::trunc(*value) && std::abs(*value) < 1e15;
  return whole ? number_text(*value) : std::string(cell);
}

}  // namespace discern::cli
