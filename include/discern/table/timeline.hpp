#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "discern/table/written_time.hpp"

namespace discern::detail {

inline bool is_gap_among_times(std::string_view cell) {
  return is_gap_among_numbers(cell) || cell == "NaT" || take_start(cell, "0000-00-00");
}

/// How a column's times are read, and where training's lay. A time is in days since 1970.
struct Timeline {
  enum class Cycle { weekday, month, hour };
  static constexpr std::string_view cycle_names[] = {"weekday", "month", "hour"};

  std::optional<DateOrder> order;  ///< Empty if no date of training needed one.
  bool has_dates = true;           ///< If not, they are times of day.
  double first = 0, last = 0;
  std::vector<Cycle> cycles;  ///< Those that vary.
  /// The range of training's zones, in minutes. A time from beyond it is moved to the nearest.
  double least_zone = -1440, most_zone = 1440;
  int first_year = WrittenTime::usual_first_year;  ///< The earliest that two digits stand for.
  /// Whether the column's last part is its days since the table's previous column of dates.
  bool has_interval = false;

  /// NaN for a date such as 9999-12-31 or 0001-01-01, by which a database means that there is none.
  std::optional<double> read(const WrittenTime& time) const {
    if (time.has_date() != has_dates) return std::nullopt;
    const std::optional<double> days = order ? time.days(*order) : time.days();
    if (!days || !has_dates) return days;
    if (*days >= first_of_month(2999, 1) || *days < first_of_month(2, 1)) return not_a_number;
    if (!time.zone()) return days;
    const double zone = *time.zone();
    return *days + (std::clamp(zone, least_zone, most_zone) - zone) / 1440;
  }

  std::optional<double> read(std::string_view cell) const {
    const std::optional<WrittenTime> time = WrittenTime::of(cell, first_year);
    return time ? read(*time) : std::nullopt;
  }

  /// A date such as 20240501.
  std::optional<double> read(double number) const {
    if (!(number >= 1e7 && number < 1e8) || number != std::trunc(number)) return std::nullopt;
    char digits[8];
    std::to_chars(digits, digits + sizeof digits, static_cast<int>(number));
    return read(std::string_view(digits, sizeof digits));
  }

  /// The days since training's first time, up to its last.
  double day_number(double time) const { return std::clamp(time, first, last) - first; }

  /// Its weekday, month or hour, from 0. A cycle that training did not see come round again cannot
  /// be told from a trend, so it too stops at the ends of training.
  int place_in(Cycle cycle, double time) const {
    if (last - first < 1.1 * period_of(cycle)) time = std::clamp(time, first, last);
    const double hours = std::floor(24 * time + 1e-7);
    const auto day = static_cast<int>(std::floor(hours / 24));
    if (cycle == Cycle::hour) return static_cast<int>(hours - 24.0 * day);
    return cycle == Cycle::month ? month_of(day) - 1 : weekday_of(day);
  }

  /// In days.
  static int period_of(Cycle cycle) {
    return cycle == Cycle::weekday ? 7 : cycle == Cycle::month ? 365 : 1;
  }
  static int place_count(Cycle cycle) {
    return cycle == Cycle::weekday ? 7 : cycle == Cycle::month ? 12 : 24;
  }

  /// The name of a place, as a level.
  static std::string_view level_at(Cycle cycle, int place) {
    constexpr std::string_view hours = "000102030405060708091011121314151617181920212223";
    if (cycle == Cycle::hour) return hours.substr(2 * static_cast<std::size_t>(place), 2);
    return cycle == Cycle::month ? month_names[place] : weekday_names[place];
  }

  std::string_view level_in(Cycle cycle, double time) const {
    return level_at(cycle, place_in(cycle, time));
  }
};

}  // namespace discern::detail
