#pragma once

// Whether a column holds times, and how they are written.

#include <algorithm>
#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "discern/table/schema_column.hpp"

namespace discern::detail {

/// Whether a column's cells are times, so that any others are strays among them.
inline bool holds_times(const Cells& cells) {
  enum Kind : char { gap, other, date, clock };
  std::vector<Kind> kinds;
  Index others = 0;
  for (const std::string& text : cells.texts()) {
    const std::optional<WrittenTime> time = WrittenTime::of(text);
    const auto is_real = [&](DateOrder order) { return time->days(order).has_value(); };
    const bool is_time = time && std::any_of(date_orders, date_orders + 3, is_real);
    kinds.push_back(is_time ? (time->has_date() ? date : clock)
                            : (is_gap_among_times(text) ? gap : other));
    if (kinds.back() == other && 10 * ++others > cells.size() + 10) return false;
  }
  Index rows[4] = {};
  for (Index row = 0; row < cells.size() && !kinds.empty(); ++row) {
    const int place = cells.place(row);
    ++rows[place != Cells::no_text ? kinds[place] : std::isnan(cells.numbers()[row]) ? gap : other];
  }
  // Scores and durations look like times of day, until one of them is 45:10.
  if (rows[date] == 0) return rows[clock] > 0 && rows[other] == 0;
  // A word such as "never" may stand in many rows.
  const bool words_stand_in = others > 0 && others <= 5 && count(kinds) >= others + 20;
  return rows[date] >= 9 * rows[other] || words_stand_in;
}

/// Whether a column's numbers are all dates such as 20240531, and too many to be so by chance.
inline bool holds_packed_dates(const Cells& cells) {
  std::vector<double> different;
  for (const double number : cells.numbers()) {
    if (std::isnan(number) || number == 99991231) continue;
    if (number < 19000101 || number > 21001231 || !Timeline().read(number)) return false;
    if (different.size() < 5 && std::count(different.begin(), different.end(), number) == 0)
      different.push_back(number);
  }
  return different.size() == 5;
}

/// The earliest year that two digits stand for, so that these lie close together. Births from 41 to
/// 03 must not be torn apart between 68 and 69.
inline int first_year_for(const std::bitset<100>& years) {
  int usual_run = 0, widest = 0, after_widest = 0;
  for (int year = 0; year < 100; ++year) {
    int run = 0;  // Of years before it that no date has.
    while (years[year] && !years[(year + 99 - run) % 100]) ++run;
    if (years[year] && (year + 2000 - WrittenTime::usual_first_year) % 100 <= run) usual_run = run;
    if (run > widest) after_widest = year;
    widest = greater(widest, run);
  }
  if (2 * usual_run >= widest) return WrittenTime::usual_first_year;
  return 1900 + (after_widest + 100 - widest / 4) % 100;
}

/// How the cells are written, without their range. `shown` names the column in a message.
inline Timeline style_of_times(const Cells& cells, std::optional<DateOrder> order,
                               const std::string& shown) {
  Timeline line;
  line.has_dates = cells.texts().empty();
  std::string doubtful;
  Index fitting[3] = {};  // For each order, as are the years of two digits.
  std::bitset<100> years[3];
  double least_zone = infinity, most_zone = -infinity;
  for (const std::string& text : cells.texts()) {
    const std::optional<WrittenTime> time = WrittenTime::of(text);
    if (!time) continue;
    line.has_dates = line.has_dates || time->has_date();
    if (const std::optional<int> zone = time->zone()) {
      line.least_zone = least_zone = lesser<double>(least_zone, *zone);
      line.most_zone = most_zone = greater<double>(most_zone, *zone);
    }
    for (int k = 0; k < 3; ++k) {
      if (const std::optional<int> year = time->short_year(date_orders[k])) years[k].set(*year);
    }
    if (!time->needs_order()) continue;
    int readings = 0;
    for (int k = 0; k < 3; ++k) {
      readings += time->days(date_orders[k]) ? 1 : 0;
      fitting[k] += time->days(date_orders[k]) ? 1 : 0;
    }
    if (doubtful.empty() && readings > 1 && !time->days()) doubtful = text;
  }
  for (const double number : cells.numbers()) line.has_dates = line.has_dates || number >= 1e7;

  // 14/07/23 could be in 2014, but not if the column would then have 28 years and few days.
  for (int k = 0; k < 2 && fitting[0] == fitting[1] && fitting[0] > fitting[2]; ++k) {
    if (years[k].count() >= 28 && years[1 - k].count() <= 14) fitting[k] = 0;
  }
  const Index* const best = std::max_element(fitting, fitting + 3);
  const bool is_clear = std::count(fitting, fitting + 3, *best) == 1;
  line.order = order || !is_clear ? order : date_orders[best - fitting];
  require(line.order || doubtful.empty(), "column ", shown, " has dates such as ",
          quoted_text(doubtful), ", whose day and ", fitting[2] < *best ? "year" : "month",
          " could be swapped; give the order of its dates: dmy, mdy or ymd");
  line.first_year = first_year_for(years[static_cast<int>(line.order.value_or(DateOrder::dmy))]);
  return line;
}

/// Whether the file is sorted by class and its times only follow the rows, as the times of an
/// export do. They would then give the class away in any test, and say nothing of a new row.
inline bool follows_sorted_classes(const std::vector<double>& times, const Indices& classes) {
  if (classes.size() < 20) return false;
  const Index class_count = 1 + *std::max_element(classes.begin(), classes.end());
  std::vector<std::vector<double>> runs;  // The times of each run of rows of one class.
  for (Index row = 0; row < count(classes); ++row) {
    if (row == 0 || classes[row] != classes[row - 1]) runs.emplace_back();
    if (count(runs) > 2 * class_count || 5 * count(runs) > count(classes)) return false;
    if (!std::isnan(times[row])) runs.back().push_back(times[row]);
  }

  Index rises = 0, falls = 0;
  std::vector<std::pair<double, double>> spans;  // Of the middle half of each run.
  for (std::vector<double>& run : runs) {
    // Rows some way apart are compared, so that a little disorder does not hide the trend.
    for (Index lag = 1 + count(run) / 3, i = lag; i < count(run); ++i) {
      rises += run[i] > run[i - lag] ? 1 : 0;
      falls += run[i] < run[i - lag] ? 1 : 0;
    }
    std::sort(run.begin(), run.end());
    if (!run.empty()) spans.emplace_back(run[run.size() / 4], run[3 * run.size() / 4]);
  }
  // A file may be sorted by class and then by true times. The classes then share their times.
  std::sort(spans.begin(), spans.end());
  Index apart = 0;
  for (Index k = 1; k < count(spans); ++k) apart += spans[k].first > spans[k - 1].second ? 1 : 0;
  return apart > 0 && 2 * apart >= count(spans) - 1 &&
         10 * lesser(rises, falls) <= greater(rises, falls);
}

}  // namespace discern::detail
