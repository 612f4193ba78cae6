#include "readers/cells.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "readers/npy/elements.hpp"

namespace discern::cli {
namespace {

/// `text` has no sign.
std::optional<double> parse_magnitude(std::string_view text) {
  if (text.empty() || (text[0] != '.' && (text[0] < '0' || text[0] > '9'))) return std::nullopt;
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size()) return std::nullopt;
  if (error == std::errc()) return value;
  return text.find('-') != std::string_view::npos ? 0 : HUGE_VAL;  // Out of range at either end.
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

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 10> marks = {"",    "?",    "-",   ".",    "na",
                                                      "n/a", "#n/a", "nan", "null", "none"};
  return cell.size() <= 4 && std::count(marks.begin(), marks.end(), lower_case(cell)) > 0;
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
  std::string swapped;
  if (decimal_mark != '.') {
    if (digits.find('.') != std::string_view::npos) return std::nullopt;
    swapped = digits;
    std::replace(swapped.begin(), swapped.end(), decimal_mark, '.');
    digits = swapped;
  }
  if (const std::optional<double> magnitude = parse_magnitude(digits)) return sign * *magnitude;
  if (cell.size() > 5) return std::nullopt;
  const std::string word = lower_case(cell);
  if (word == "true" || word == "false") return word == "true" ? 1 : 0;
  return std::nullopt;
}

std::optional<double> parse_grouped_number(std::string_view cell, char decimal_mark) {
  const char group_mark = decimal_mark == '.' ? ',' : '.';
  const std::size_t first = cell.find_first_not_of("+-");
  const std::size_t end = std::min(cell.find(decimal_mark), cell.size());
  if (first >= end || end - first < 5 || (end - first) % 4 == 0 || cell[first] == '0')
    return std::nullopt;
  std::string plain(cell.substr(0, first));
  for (std::size_t i = first; i < end; ++i) {
    const bool between_groups = (end - i) % 4 == 0;
    if (between_groups ? cell[i] != group_mark : cell[i] < '0' || cell[i] > '9')
      return std::nullopt;
    if (!between_groups) plain += cell[i];
  }
  return parse_number(plain.append(cell.substr(end)), decimal_mark);
}

bool is_number(std::string_view cell) {
  return parse_number(cell, '.') || parse_number(cell, ',') || parse_grouped_number(cell, '.') ||
         parse_grouped_number(cell, ',');
}

std::string plain_number_label(std::string_view cell, char decimal_mark) {
  if (cell.find_first_of(".,+") == std::string_view::npos) return std::string(cell);
  const std::optional<double> value = parse_number(cell, decimal_mark);
  const bool whole = value && *value == std::trunc(*value) && std::abs(*value) < 1e15;
  return whole ? number_text(*value) : std::string(cell);
}

}  // namespace discern::cli
