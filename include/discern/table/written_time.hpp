#pragma once

// Dates and times as people write them. Nothing here allocates.

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "discern/table.hpp"

namespace discern::detail {

inline constexpr std::string_view month_names[] = {"January",   "February", "March",    "April",
                                                   "May",       "June",     "July",     "August",
                                                   "September", "October",  "November", "December"};
inline constexpr std::string_view weekday_names[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                                     "Friday", "Saturday", "Sunday"};
inline constexpr DateOrder date_orders[] = {DateOrder::ymd, DateOrder::dmy, DateOrder::mdy};

/// The first of a month from 1 to 13, in days since 1970. The year is at least 0.
constexpr int first_of_month(int year, int month) {
  constexpr int before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
  const int leap = year + 400 - (month <= 2 ? 1 : 0);
  return 365 * year + leap / 4 - leap / 100 + leap / 400 + before[month - 1] - 719'624;
}

/// The month, from 1, of a day since 1970.
constexpr int month_of(int day) {
  int year = greater(0, 1968 + static_cast<int>(day / 365.2425)), month = 12;
  while (first_of_month(year, 13) <= day) ++year;
  while (month > 1 && first_of_month(year, month) > day) --month;
  return month;
}

/// The weekday of a day since 1970. Monday is 0.
constexpr int weekday_of(int day) {
  return (day % 7 + 10) % 7;
}

/// A cell that has the shape of a date, of a time of day, or of both.
class WrittenTime {
 public:
  static constexpr int usual_first_year = 1969;

  /// A year of two digits is one of the hundred from `first_year` on.
  static std::optional<WrittenTime> of(std::string_view cell, int first_year = usual_first_year) {
    if (cell.size() < 3 || cell.size() > longest) return std::nullopt;
    if (cell.back() == ']') cell = cell.substr(0, cell.find('['));  // The name of a zone.
    if (WrittenTime time; time.is_clock(cell, false)) return time;
    std::optional<WrittenTime> time = with_date(cell);
    if (!time) time = with_year_last(cell);
    if (time) time->first_year_ = first_year;
    return time;
  }

  bool has_date() const { return digits_[0] >= 0; }
  /// Whether only an order can tell its day from its month, as in 03/04/2024.
  bool needs_order() const { return digits_[0] > 0 && digits_[0] < 4 && digits_[1] > 0; }
  /// How many minutes its clock is ahead of UTC, if it says.
  std::optional<int> zone() const { return zone_; }

  /// In days since 1970 by its own clock, or since midnight. Empty if there is no such date.
  std::optional<double> days(DateOrder order) const {
    if (!has_date()) return seconds_ / 86'400;
    order = own_order(order);
    const int y = order == DateOrder::ymd ? 0 : 2, m = order == DateOrder::mdy ? 0 : 1;
    const int d = 3 - y - m, month = fields_[m];
    const int year =
        digits_[y] == 4 ? fields_[y] : first_year_ + (fields_[y] + 2000 - first_year_) % 100;
    if ((digits_[y] != 2 && digits_[y] != 4) || digits_[m] > 2 || digits_[d] > 2 ||
        digits_[d] == 0 || month < 1 || month > 12 || fields_[d] < 1)
      return std::nullopt;
    const int day = first_of_month(year, month) + fields_[d] - 1;
    if (day >= first_of_month(year, month + 1)) return std::nullopt;
    return day + later_days_ + seconds_ / 86'400;
  }

  /// Its year under that order, if it has two digits.
  std::optional<int> short_year(DateOrder order) const {
    const int y = own_order(order) == DateOrder::ymd ? 0 : 2;
    return digits_[y] == 2 ? std::optional(fields_[y]) : std::nullopt;
  }

  /// Its days, under whichever order leaves no doubt.
  std::optional<double> days() const {
    if (!needs_order()) return days(DateOrder::dmy);
    std::optional<double> found;
    for (const DateOrder order : date_orders) {
      const std::optional<double> reading = days(order);
      if (reading && found && *reading != *found) return std::nullopt;
      if (reading) found = reading;
    }
    return found;
  }

 private:
  static constexpr std::size_t longest = 72;

  static std::optional<WrittenTime> with_date(std::string_view cell) {
    WrittenTime time;
    if (!time.take_date(cell)) return std::nullopt;
    if (cell.empty()) return time;
    const bool may_be_packed = take_start(cell, "T");
    if (!may_be_packed && !skip(cell, " ,:_")) return std::nullopt;
    take_start(cell, "at ");
    return time.is_clock(cell, may_be_packed) ? std::optional(time) : std::nullopt;
  }

  /// Such as Wed May 22 18:00:00 2024, as Unix writes it.
  static std::optional<WrittenTime> with_year_last(std::string_view cell) {
    const std::size_t year = cell.rfind(' '), clock = cell.rfind(' ', cell.find(':'));
    if (clock >= year || year + 5 != cell.size()) return std::nullopt;
    char moved[longest];
    cell.copy(moved, cell.size());
    std::rotate(moved + clock, moved + year, moved + cell.size());
    return with_date({moved, cell.size()});
  }

  /// `order`, unless the cell itself shows another.
  DateOrder own_order(DateOrder order) const {
    if (digits_[0] == 4) return DateOrder::ymd;
    if (digits_[0] == 0) return DateOrder::mdy;
    return digits_[1] == 0 && (order == DateOrder::mdy || digits_[2] == 4) ? DateOrder::dmy : order;
  }

  static bool skip(std::string_view& text, std::string_view marks) {
    const std::size_t size = lesser(text.find_first_not_of(marks), text.size());
    text.remove_prefix(size);
    return size > 0;
  }

  /// Returns how many digits it took.
  static int take_digits(std::string_view& text, int most, int& value) {
    int size = 0;
    for (value = 0; size < most && !text.empty() && is_digit(text[0]); ++size) {
      value = 10 * value + (text[0] - '0');
      text.remove_prefix(1);
    }
    return size;
  }

  /// Takes three or more letters that one of `names` starts with. Returns which, from 1, or 0.
  static int take_name(std::string_view& text, const std::string_view* names, int name_count) {
    std::size_t size = 0;
    while (size < text.size() && (text[size] | 32) >= 'a' && (text[size] | 32) <= 'z') ++size;
    for (int k = 0; size >= 3 && k < name_count; ++k) {
      if (compare_in_any_case(text.substr(0, size), names[k].substr(0, size)) != 0) continue;
      text.remove_prefix(size);
      return k + 1;
    }
    return 0;
  }

  bool take_date(std::string_view& text);
  bool take_week_or_quarter(std::string_view& text);
  bool is_clock(std::string_view text, bool may_be_packed);

  int fields_[3] = {};
  int digits_[3] = {-1, -1, -1};  // 0 for the name of a month.
  int first_year_ = usual_first_year;
  int later_days_ = 0;  // From the date of the fields to a day that is given by its week.
  double seconds_ = 0;
  std::optional<int> zone_;
};

inline bool WrittenTime::take_date(std::string_view& text) {
  if (take_name(text, weekday_names, 7) > 0) skip(text, " ,.");
  if (text.substr(0, 9).find_first_not_of("0123456789") == 8 ||
      (text.size() == 8 && parse<unsigned>(text))) {
    for (int k = 0; k < 3; ++k) digits_[k] = take_digits(text, k == 0 ? 4 : 2, fields_[k]);
    return true;
  }
  constexpr std::string_view units[] = {"\xE5\xB9\xB4", "\xE6\x9C\x88", "\xE6\x97\xA5"};  // 年月日
  char marks[2] = {};
  for (int k = 0; k < 3; ++k) {
    digits_[k] = take_digits(text, 4, fields_[k]);
    if (digits_[k] == 0 && (fields_[k] = take_name(text, month_names, 12)) == 0) return false;
    if (k == 0 && digits_[0] == 4 && take_week_or_quarter(text)) return true;
    for (const char* ending : {"st", "nd", "rd", "th"}) take_start(text, ending);
    if (take_start(text, units[k]) || k == 2) continue;
    if (k == 1 && text.empty()) {  // A whole month, as in 2024-05 or May 2024, is its first day.
      const bool is_named = digits_[0] == 0 && digits_[1] == 4;
      const bool is_numbered = digits_[0] == 4 && digits_[1] == 2 && marks[0] == '-';
      if (is_named) fields_[1] = std::exchange(fields_[0], fields_[1]);
      digits_[0] = 4;
      digits_[1] = digits_[2] = fields_[2] = 1;
      return is_named || is_numbered;
    }
    marks[k] = text.empty() ? '\0' : text[0];
    // A name needs no mark beside it, as in 01MAY2024.
    if (!skip(text, digits_[0] == 4 ? "-/., :_" : "-/., ")) marks[k] = ' ';
  }
  if (digits_[0] == 0 || digits_[1] == 0) return digits_[0] + digits_[1] > 0 && digits_[2] >= 2;
  if (marks[0] != marks[1] || marks[0] == ' ' || marks[0] == ',') return false;
  // 1.2.10 is a version.
  return digits_[0] == 4 || digits_[2] == 4 || marks[0] == '/' ||
         digits_[0] + digits_[1] + digits_[2] == 6;
}

/// What follows the year in 2024-W21-3, 2024-W21 or 2024-Q2. The last two are their first days.
inline bool WrittenTime::take_week_or_quarter(std::string_view& text) {
  std::string_view rest = text;
  int number = 0, weekday = 1;
  skip(rest, "- ");
  if (take_start(rest, "Q")) {
    if (take_digits(rest, 1, number) == 0 || number < 1 || number > 4) return false;
    fields_[1] = 3 * number - 2;
    fields_[2] = 1;
  } else {
    if (!take_start(rest, "W") || take_digits(rest, 2, number) != 2) return false;
    if (take_start(rest, "-") || (!rest.empty() && is_digit(rest[0])))
      take_digits(rest, 1, weekday);
    if (number < 1 || number > 53 || weekday < 1 || weekday > 7) return false;
    fields_[1] = 1;
    fields_[2] = 4;  // It is always in the first week.
    later_days_ = 7 * (number - 1) + weekday - 1 - weekday_of(first_of_month(fields_[0], 1) + 3);
  }
  digits_[1] = digits_[2] = 1;
  text = rest;
  return true;
}

inline bool WrittenTime::is_clock(std::string_view text, bool may_be_packed) {
  int hours = 0, minutes = 0, seconds = 0, fraction = 0;
  if (take_digits(text, 2, hours) == 0) return false;
  const bool has_minutes =
      take_start(text, ":") || (may_be_packed && !text.empty() && is_digit(text[0]));
  if (has_minutes && take_digits(text, 2, minutes) != 2) return false;
  if (take_start(text, ":") || (may_be_packed && !text.empty() && is_digit(text[0]))) {
    if (take_digits(text, 2, seconds) != 2) return false;
    if (take_start(text, ".") || take_start(text, ",")) {
      for (int size = take_digits(text, 6, fraction); size < 6; ++size) fraction *= 10;
      skip(text, "0123456789");
    }
  }
  skip(text, " \xE2\x80\xAF");  // Some systems put a narrow space here.
  if (const std::string_view half = text.substr(0, text.find(' '));
      is_one_of(half, {"am", "pm"}, ".")) {
    if (hours > 12 || !(has_minutes || has_date())) return false;
    hours = hours % 12 + ((half[0] | 32) == 'p' ? 12 : 0);
    text = trimmed(text.substr(half.size()));
  } else if (!has_minutes && !may_be_packed) {
    return false;
  }
  seconds_ = 3600 * hours + 60 * minutes + seconds + 1e-6 * fraction;
  if (seconds_ > 86'400 || minutes > 59 || seconds > 60) return false;

  if (take_start(text, "Z") || take_start(text, "UTC") || take_start(text, "GMT")) zone_ = 0;
  if (!text.empty() && (text[0] == '+' || text[0] == '-')) {
    const int sign = take_sign(text);
    if (take_digits(text, 2, hours) == 0 || hours > 14) return false;
    take_start(text, ":");
    take_digits(text, 2, minutes);
    zone_ = sign * (60 * hours + minutes);
  }
  // A zone's letters, such as EST, stand for different offsets in different countries.
  text = trimmed(text);
  return text.empty() || (text.size() >= 3 && text.size() <= 4 &&
                          skip(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") && text.empty());
}

}  // namespace discern::detail
