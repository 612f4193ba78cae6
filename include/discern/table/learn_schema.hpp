#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "discern/core/labels.hpp"
#include "discern/core/parallel.hpp"
#include "discern/core/random.hpp"
#include "discern/table/roles.hpp"
#include "discern/table/schema.hpp"

namespace discern {
namespace detail {

inline void learn_numbers(const Cells& cells, SchemaColumn& column) {
  std::vector<double> of_text, values;
  for (const std::string& text : cells.texts())
    of_text.push_back(column.read(text).value_or(not_a_number));
  values.reserve(cells.size());
  for (Index row = 0; row < cells.size(); ++row) {
    const int place = cells.place(row);
    const double value = place == Cells::no_text ? cells.numbers()[row] : of_text[place];
    if (std::isfinite(value)) values.push_back(value);
  }
  const Index gaps = cells.size() - count(values);
  column.takes_gaps = gaps > 0;
  column.gap_share = as_double(gaps) / as_double(cells.size());
  column.typical = 0;
  if (values.empty()) return;

  // A few thousand values give the median well enough to fill a gap.
  constexpr Index most = 4096;
  std::vector<double> few(lesser(count(values), most));
  Random random(0);
  for (Index i = 0; i < count(few); ++i)
    few[i] = values[count(values) > most ? random.below(count(values)) : i];
  const auto at_rank = [&](Index rank) {
    std::nth_element(few.begin(), few.begin() + rank, few.end());
    return few[rank];
  };
  const Index last = count(few) - 1, tail = last < 20 ? 0 : last / 100 + 3;
  column.typical = at_rank(last / 2);

  // A few wild values count as if they lay just outside the rest.
  const double range = at_rank(last - tail) - at_rank(tail);
  const double reach = range > 0 ? 4 * range : infinity;
  double sum = 0, squares = 0;
  for (const double value : values) {
    const double distance = std::clamp(value - column.typical, -reach, reach);
    sum += distance;
    squares += distance * distance;
  }
  sum /= as_double(cells.size());
  column.mean = column.typical + sum;
  column.spread = std::sqrt(greater(0.0, squares / as_double(cells.size()) - sum * sum));
}

/// A level that one row has would teach nothing, and may well name a person, so it is not kept.
inline void learn_levels(const Cells& cells, SchemaColumn& column) {
  const Kinds kinds(cells, column, true);
  const double rows = as_double(cells.size());
  std::vector<std::string> levels;
  Index filled = 0, rare = 0;
  for (Index k = 0; k < kinds.size(); ++k) {
    filled += kinds.sizes[k];
    rare += kinds.sizes[k] == 1 ? 1 : 0;
    if (kinds.sizes[k] == 1) continue;
    levels.push_back(kinds.names[k]);
    column.shares.push_back(as_double(kinds.sizes[k]) / rows);
  }
  column.shares.push_back(as_double(rare) / rows);
  column.set_levels(std::move(levels));
  column.takes_gaps = true;
  column.gap_share = as_double(cells.size() - filled) / rows;
  column.typical = as_double(std::max_element(column.shares.begin(), column.shares.end()) -
                             column.shares.begin());
}

inline void refuse_words_among_times(const Cells& cells, const std::string& shown) {
  for (Index row = 0; row < cells.size(); ++row) {
    if (cells.place(row) == Cells::no_text) continue;
    const std::string& text = cells.texts()[cells.place(row)];
    if (std::any_of(text.begin(), text.end(), is_digit) || is_gap_among_times(text)) continue;
    reject("column ", shown, " has ", quoted_text(text), " at row ", row,
           ", among dates; give it the role of times to make such words gaps");
  }
}

inline void learn_times(const Table::Column& given, Index place, const Indices& classes,
                        SchemaColumn& column) {
  const std::string shown = shown_column(column.name, place);
  if (!given.role) refuse_words_among_times(*given.cells, shown);
  Timeline& line = column.timeline = style_of_times(*given.cells, given.date_order, shown);
  column.words_are_gaps = given.role.has_value();
  const std::vector<double> times = values_in(*given.cells, column);
  line.first = infinity;
  line.last = -infinity;
  for (const double time : times) {
    if (std::isnan(time)) continue;
    line.first = lesser(line.first, time);
    line.last = greater(line.last, time);
  }
  if (line.first > line.last) line.first = line.last = 0;
  if (follows_sorted_classes(times, classes)) {
    column.role = Role::left_out;
    column.reason = RoleJudge::sorted_times;
    return;
  }

  Cells days;
  for (const double time : times) days.push(std::isnan(time) ? time : line.day_number(time));
  column.parts.emplace_back().name = "time";
  learn_numbers(days, column.parts[0]);
  column.takes_gaps = column.parts[0].takes_gaps;
  column.gap_share = column.parts[0].gap_share;
  for (const auto cycle :
       {Timeline::Cycle::weekday, Timeline::Cycle::month, Timeline::Cycle::hour}) {
    Cells levels;
    for (const double time : times) levels.push(std::isnan(time) ? "" : line.level_in(cycle, time));
    SchemaColumn part;
    part.name = Timeline::cycle_names[static_cast<int>(cycle)];
    part.role = Role::category;
    learn_levels(levels, part);
    if (part.levels().size() < 2) continue;
    line.cycles.push_back(cycle);
    column.parts.push_back(std::move(part));
  }
}

/// What matters of two dates is often the time between them. Trees could not find that, and it
/// stays true after the end of training, where each date alone stops.
inline void learn_intervals(const Table& table, std::vector<SchemaColumn>& columns) {
  const auto has_dates = [](const SchemaColumn& column) { return column.has_dates(); };
  if (std::count_if(columns.begin(), columns.end(), has_dates) < 2) return;
  std::vector<double> earlier;
  std::string earlier_name;
  for (Index j = 0; j < table.cols(); ++j) {
    if (!columns[j].has_dates()) continue;
    std::vector<double> times = values_in(*table.columns()[j].cells, columns[j]);
    if (!earlier.empty()) {
      for (Index row = 0; row < table.rows(); ++row) earlier[row] = times[row] - earlier[row];
      SchemaColumn part;
      part.name = "days since " + earlier_name;
      learn_numbers(Cells(std::move(earlier)), part);
      columns[j].timeline.has_interval = part.spread > 1e-7;
      if (columns[j].timeline.has_interval) columns[j].parts.push_back(std::move(part));
    }
    earlier = std::move(times);
    earlier_name = columns[j].name.empty() ? concat("column ", j + 1) : columns[j].name;
  }
}

inline void learn_gaps_among_words(const Cells& cells, SchemaColumn& column) {
  double gaps = 0;
  std::string digits;
  for (Index row = 0; row < cells.size(); ++row)
    gaps += column.text_at(cells, row, digits).empty() ? 1 : 0;
  column.takes_gaps = true;
  column.gap_share = gaps / as_double(cells.size());
}

inline SchemaColumn learn_column(const Table& table, Index place, const Indices& classes,
                                 std::optional<Role> role) {
  const Table::Column& given = table.columns()[place];
  SchemaColumn column;
  column.name = given.name;
  column.role = role.value_or(Role::number);
  column.not_missing = table.not_missing;
  column.decimal_mark = table.decimal_mark;
  if (column.role == Role::number) {
    const Profile profile(*given.cells, table.decimal_mark);
    RoleJudge judge(table, place, profile, column, classes);
    if (!role) {
      const RoleJudge::Verdict verdict = judge.judge();
      column.role = verdict.role;
      column.reason = verdict.reason;
    }
    if (column.role == Role::number) {
      require(profile.doubtful.empty(), "column ", judge.shown(), " has ",
              quoted_text(profile.doubtful),
              ", whose mark may set apart either thousands or decimals; give the decimal mark");
      column.unit = profile.unit;
      column.decimal_mark = profile.decimal_mark;
      column.words_are_gaps = given.role.has_value();
      learn_numbers(*given.cells, column);
    }
  }
  if (column.role == Role::category) learn_levels(*given.cells, column);
  if (column.role == Role::time) learn_times(given, place, classes, column);
  if (column.role == Role::words) learn_gaps_among_words(*given.cells, column);
  return column;
}

/// The role that a column which was left out has after all, if the table has no other feature.
inline std::optional<Role> last_resort(const Table::Column& given, const SchemaColumn& column) {
  if (column.reason == RoleJudge::row_numbers || column.reason == RoleJudge::serial_numbers)
    return Role::number;
  if (column.reason == RoleJudge::sorted_times) return given.role;
  if (column.reason == RoleJudge::nearly_all_different && !is_personal_name(column.name) &&
      Prose(*given.cells).has_varied_phrases())
    return Role::words;
  return std::nullopt;
}

/// Such as: "id", "key" (ids), "name" (nearly all different). Empty if no role has a reason.
inline std::string list_with_reasons(const std::vector<SchemaColumn>& columns, Role role) {
  constexpr std::size_t most = 8;
  std::map<std::string, std::vector<std::string>> by_reason;
  for (Index j = 0; j < count(columns); ++j) {
    if (columns[j].role != role || columns[j].reason.empty()) continue;
    std::vector<std::string>& names = by_reason[columns[j].reason];
    if (names.size() == most) names.emplace_back("...");
    if (names.size() > most) continue;
    names.push_back(columns[j].name.empty() ? concat("column ", j + 1)
                                            : quoted_text(columns[j].name));
  }
  std::vector<std::string> parts;
  parts.reserve(by_reason.size());
  for (const auto& [reason, names] : by_reason)
    parts.push_back(concat(comma_list(names), " (", reason, ")"));
  return comma_list(parts);
}

inline Schema schema_for_classes(const Table& table, const Indices& classes) {
  require(table.cols() > 0, "the table has no columns; fitting needs at least one feature");
  require(table.rows() > 0, "the table has no rows; fitting needs at least one sample");
  std::vector<SchemaColumn> columns(table.cols());
  std::vector<std::string> faults(table.cols());  // So that the first is told on any thread.
  parallel_for(table.cols(), size_product(10, table.rows(), table.cols()), [&](Index j) {
    try {
      columns[j] = learn_column(table, j, classes, table.columns()[j].role);
    } catch (const InvalidInput& error) {
      faults[j] = error.what();
    }
  });
  for (const std::string& fault : faults) require(fault.empty(), fault);
  learn_intervals(table, columns);

  Schema schema(columns);
  if (schema.input_count() > 0) return schema;
  Indices usable;
  for (Index j = 0; j < table.cols(); ++j) {
    if (last_resort(table.columns()[j], columns[j])) usable.push_back(j);
  }
  const std::string unused = list_with_reasons(columns, Role::left_out);
  require(usable.size() == 1, "the table has no columns of features", unused.empty() ? "" : " but ",
          unused);
  const Index j = usable[0];
  columns[j] = learn_column(table, j, {}, last_resort(table.columns()[j], columns[j]));
  return Schema(std::move(columns));
}

}  // namespace detail

/// The schema that `fit` would learn from a table and its labels. Without labels, ids that repeat
/// very often are always taken for a category. Throws `InvalidInput`.
template <typename Labels = Indices>
Schema learn_schema(const Table& table, const Labels& y = {}) {
  if (y.size() == 0) return detail::schema_for_classes(table, {});
  detail::require(detail::count(y) == table.rows(), "the table has ", table.rows(),
                  " rows but y has ", y.size(), " labels");
  const auto labels = detail::to_labels<std::remove_cv_t<typename Labels::value_type>>(y);
  return detail::schema_for_classes(table,
                                    detail::class_indices(labels, detail::sorted_classes(labels)));
}

/// `table` with the roles that `schema`, which was learned from it, found. Any part of its rows is
/// then read as the whole was.
inline Table with_roles(Table table, const Schema& schema) {
  for (Index j = 0; j < table.cols(); ++j) {
    table.set_role(j, schema.columns().at(j).role);
    table.set_date_order(j, schema.columns()[j].timeline.order);
  }
  return table;
}

}  // namespace discern
