#pragma once

// What the text of a cell means. These are the only such rules, and none of them allocates.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "discern/core/text.hpp"

namespace discern::detail {

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// Removes `start`, which is not empty, from the front of `text`, if it is there.
inline bool take_start(std::string_view& text, std::string_view start) {
  if (text.size() < start.size() || text[0] != start[0] ||
      text.compare(0, start.size(), start) != 0)
    return false;
  text.remove_prefix(start.size());
  return true;
}

inline bool take_end(std::string_view& text, std::string_view end) {
  if (text.size() < end.size() || text.substr(text.size() - end.size()) != end) return false;
  text.remove_suffix(end.size());
  return true;
}

/// Without the spaces, tabs, line breaks and no-break spaces at either end.
inline std::string_view trimmed(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  do {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  } while (take_start(text, "\xC2\xA0") || take_end(text, "\xC2\xA0"));
  return text;
}

/// The small form of a Latin, Greek or Cyrillic letter. Both have the same length in UTF-8.
constexpr unsigned small_letter(unsigned c) {
  const auto in = [c](unsigned first, unsigned last) { return c >= first && c <= last; };
  if (in('A', 'Z') || (in(0xC0, 0xDE) && c != 0xD7) || in(0x391, 0x3AB) || in(0x410, 0x42F))
    return c + 32;
  if (in(0x400, 0x40F)) return c + 80;
  if (in(0x100, 0x12F) || in(0x132, 0x137) || in(0x14A, 0x177)) return c | 1U;
  if (in(0x139, 0x148) || in(0x179, 0x17E)) return c + c % 2;
  return c;
}

/// Removes a letter of one or two bytes from `text`, and gives its small form. Any other byte
/// stands for itself, above all such letters.
inline unsigned take_small_letter(std::string_view& text) {
  const unsigned first = static_cast<unsigned char>(text[0]);
  const unsigned second = text.size() > 1 ? static_cast<unsigned char>(text[1]) : 0;
  const bool is_pair = first >> 5U == 6 && second >> 6U == 2;
  text.remove_prefix(is_pair ? 2 : 1);
  if (is_pair) return small_letter((first & 31U) << 6U | (second & 63U));
  return first < 128 ? small_letter(first) : 0x800 + first;
}

/// Negative, 0 or positive, as `a` sorts before, with or after `b` in any letter case. The
/// characters in `ignored` do not count.
inline int compare_in_any_case(std::string_view a, std::string_view b,
                               std::string_view ignored = {}) {
  while (true) {
    if (!ignored.empty()) {
      a.remove_prefix((std::min)(a.find_first_not_of(ignored), a.size()));
      b.remove_prefix((std::min)(b.find_first_not_of(ignored), b.size()));
    }
    if (a.empty() || b.empty()) return static_cast<int>(b.empty()) - static_cast<int>(a.empty());
    const unsigned left = take_small_letter(a), right = take_small_letter(b);
    if (left != right) return left < right ? -1 : 1;
  }
}

/// Two names of a column may differ in these, and in letter case.
inline constexpr std::string_view name_separators = " _-\n";

inline bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> words,
                      std::string_view ignored = {}) {
  for (const std::string_view word : words) {
    if (compare_in_any_case(cell, word, ignored) == 0) return true;
  }
  return false;
}

/// Whether a trimmed cell marks a missing value in any column.
inline bool is_gap(std::string_view cell) {
  return cell.size() <= 4 &&
         (cell == "None" ||
          is_one_of(cell, {"", "?", "na", "n/a", "#n/a", "nan", "null", "<na>", "\\n", "n.a."}));
}

/// The same among numbers. Among words, "none" and "-" are often real.
inline bool is_gap_among_numbers(std::string_view cell) {
  return is_gap(cell) || (cell.size() <= 4 && is_one_of(cell, {"-", ".", "none"}));
}

/// The digits of a number as they are read, and the power of ten that they are multiplied by.
class Digits {
 public:
  void add(char digit, bool in_fraction) {
    any_ = true;
    if (in_fraction) --power_;
    if (size_ == 0 && digit == '0') return;
    if (size_ == most) {
      ++power_;
      return;
    }
    text_[size_++] = digit;
    whole_ = 10 * whole_ + static_cast<unsigned>(digit - '0');
  }

  /// The nearest double, after multiplying by ten to the `exponent`. Empty without any digit.
  std::optional<double> value(long exponent) {
    if (!any_) return std::nullopt;
    const long power = size_ == 0 ? 0 : power_ + exponent;
    if (size_ <= 15 && std::labs(power) <= 22) {  // Both are exact, so there is one rounding.
      double scale = 1;
      for (long k = std::labs(power); k > 0; --k) scale *= 10;
      return power < 0 ? static_cast<double>(whole_) / scale : static_cast<double>(whole_) * scale;
    }
    text_[size_] = 'e';
    *std::to_chars(text_ + size_ + 1, text_ + sizeof text_ - 1, power).ptr = 0;
    return std::strtod(text_, nullptr);  // Without a decimal mark, the locale has no say.
  }

 private:
  static constexpr int most = 40;

  char text_[most + 24];
  int size_ = 0;
  std::uint64_t whole_ = 0;
  long power_ = 0;
  bool any_ = false;
};

/// Removes a mark that may set thousands apart.
inline bool take_group_mark(std::string_view& text, char decimal_mark) {
  for (const char* mark :
       {decimal_mark == '.' ? "," : ".", " ", "\xC2\xA0", "\xE2\x80\xAF", "'", "\xE2\x80\x99"}) {
    if (take_start(text, mark)) return true;
  }
  return false;
}

/// Removes a plus or a minus, and returns 1 or -1.
inline int take_sign(std::string_view& text) {
  if (text.empty() || is_digit(text[0]) || take_start(text, "+")) return 1;
  return take_start(text, "-") || take_start(text, "\xE2\x88\x92") ? -1 : 1;
}

/// The number that all of `text` spells, such as -1.5e3. If `grouped`, it may be 12,345.6 too.
inline std::optional<double> spelled_number(std::string_view text, char decimal_mark = '.',
                                            bool grouped = false) {
  const int sign = take_sign(text);
  Digits digits;
  const auto take_digits = [&](bool in_fraction) {
    std::size_t size = 0;
    while (size < text.size() && is_digit(text[size])) digits.add(text[size++], in_fraction);
    text.remove_prefix(size);
    return size;
  };
  grouped = grouped && !text.empty() && text[0] != '0';
  const std::size_t leading = take_digits(false);
  while (grouped && leading >= 1 && leading <= 3 && take_group_mark(text, decimal_mark)) {
    if (take_digits(false) != 3) return std::nullopt;
  }
  if (take_start(text, {&decimal_mark, 1})) take_digits(true);

  long exponent = 0;
  if (!text.empty()) {
    if (!take_start(text, "e") && !take_start(text, "E")) return std::nullopt;
    exponent = take_sign(text);
    // Longer ones are more often codes than numbers.
    const auto size = text.size() <= 3 ? parse<unsigned>(text) : std::nullopt;
    if (!size) return std::nullopt;
    exponent *= static_cast<long>(*size);
  }
  const std::optional<double> size = digits.value(exponent);
  return size && std::isfinite(*size) ? std::optional(sign * *size) : std::nullopt;
}

/// Whether a cell is a whole number from 2^53 on, such as that of an account. A double would make
/// one code of several, so it stays a text.
inline bool is_long_code(std::string_view cell) {
  constexpr std::string_view least = "9007199254740992";
  return cell.size() >= least.size() && (cell.size() > least.size() || cell >= least) &&
         cell[0] != '0' && std::all_of(cell.begin(), cell.end(), is_digit);
}

/// The number that a table holds in place of a text, if it does.
inline std::optional<double> held_number(std::string_view cell) {
  return is_long_code(cell) ? std::nullopt : spelled_number(cell);
}

/// A plain number, or 1 for TRUE and 0 for FALSE.
inline std::optional<double> plain_number(std::string_view cell) {
  if (const std::optional<double> number = spelled_number(cell)) return number;
  if (cell.size() > 5 || !is_one_of(cell, {"true", "false"})) return std::nullopt;
  return cell.size() == 4 ? 1 : 0;
}

/// A number as people write it: perhaps with a sign of currency or per cent, a decimal comma, or
/// thousands set apart.
struct Amount {
  std::string_view unit;
  std::optional<double> with_point, with_comma;  ///< Its value under each decimal mark.

  explicit Amount(std::string_view cell) {
    int sign = take_sign(cell);
    if (cell.size() > 2 && cell.front() == '(' && cell.back() == ')') {  // An accountant's minus.
      cell = cell.substr(1, cell.size() - 2);
      sign = -1;
    }
    for (const char* known : {"%", "$", "\xE2\x82\xAC", "\xC2\xA3", "\xC2\xA5", "\xE2\x82\xB9",
                              "\xE2\x82\xA9", "\xE2\x82\xBD"}) {
      if (unit.empty() && (take_start(cell, known) || take_end(cell, known))) unit = known;
    }
    with_point = spelled_number(trimmed(cell), '.', true);
    with_comma = spelled_number(trimmed(cell), ',', true);
    if (with_point) *with_point *= sign;
    if (with_comma) *with_comma *= sign;
  }

  /// Under `decimal_mark`, or if that is 0, under whichever leaves no doubt.
  std::optional<double> value(char decimal_mark) const {
    if (decimal_mark != 0) return decimal_mark == '.' ? with_point : with_comma;
    if (with_point && with_comma && *with_point != *with_comma) return std::nullopt;
    return with_point ? with_point : with_comma;
  }
};

/// A cell or a name in quotes, short and safe to show on a terminal.
inline std::string quoted_text(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (shown.size() > longest + (byte >> 6U == 2 ? 3 : 0)) return shown + "...\"";
    shown += byte < 0x20 || byte == 0x7F ? '?' : c;
  }
  return shown + '"';
}

}  // namespace discern::detail
