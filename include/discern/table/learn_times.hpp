#pragma once

// Whether a column holds times, and how they are written.

#include <optional>
#include <string>
#include <vector>

#include "discern/table/schema_column.hpp"

namespace discern::detail {

/// Whether nearly all of a column's cells are times, so that any others are strays among them.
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
  return rows[date] > 0 ? rows[date] >= 9 * rows[other] : rows[clock] > 0 && rows[other] == 0;
}

/// How the cells are written, without their range. `shown` names the column in a message.
inline Timeline style_of_times(const Cells& cells, std::optional<DateOrder> order,
                               const std::string& shown) {
  Timeline line;
  line.has_dates = cells.texts().empty();
  std::string doubtful;
  Index fitting[3] = {};  // For each order.
  double least_zone = infinity, most_zone = -infinity;
  for (const std::string& text : cells.texts()) {
    const std::optional<WrittenTime> time = WrittenTime::of(text);
    if (!time) continue;
    line.has_dates = line.has_dates || time->has_date();
    if (const std::optional<int> zone = time->zone()) {
      line.least_zone = least_zone = lesser<double>(least_zone, *zone);
      line.most_zone = most_zone = greater<double>(most_zone, *zone);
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

  const Index* const best = std::max_element(fitting, fitting + 3);
  const bool is_clear = std::count(fitting, fitting + 3, *best) == 1;
  line.order = order || !is_clear ? order : date_orders[best - fitting];
  require(line.order || doubtful.empty(), "column ", shown, " has dates such as ",
          quoted_text(doubtful), ", whose day and month could be swapped; give the order of its ",
          "dates: dmy, mdy or ymd");
  return line;
}

/// Whether the file is sorted by class and its times only follow the rows, as the times of an
/// export do. They would then give the class away in any test, and say nothing of a new row.
inline bool follows_sorted_classes(const std::vector<double>& times, const Indices& classes) {
  if (classes.size() < 20) return false;
  Index changes = 0, rises = 0, falls = 0;
  double last = not_a_number;
  for (Index row = 0; row < count(classes); ++row) {
    changes += row > 0 && classes[row] != classes[row - 1] ? 1 : 0;
    rises += times[row] > last ? 1 : 0;
    falls += times[row] < last ? 1 : 0;
    if (!std::isnan(times[row])) last = times[row];
  }
  const Index class_count = 1 + *std::max_element(classes.begin(), classes.end());
  return changes > 0 && changes < 2 * class_count && 5 * changes < count(classes) &&
         10 * lesser(rises, falls) < greater(rises, falls);
}

}  // namespace discern::detail
