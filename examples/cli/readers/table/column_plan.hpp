#pragma once

#include <map>
#include <optional>
#include <vector>

#include "readers/row_sink.hpp"
#include "readers/table/layout.hpp"

namespace discern::cli {

/// What each column of one table is for.
struct ColumnPlan {
  Places features;                         ///< In the model's order.
  std::vector<std::optional<Role>> roles;  ///< For each column, if a flag or the file gives one.
  std::map<std::size_t, DateOrder> date_orders;
  std::optional<std::size_t> label;
  std::optional<std::size_t> group;
  std::optional<std::size_t> label_id;  ///< Joins the rows to a file of labels.
  std::optional<std::size_t> group_id;  ///< Joins them to a file of groups.
  Places kept;
};

/// Plans a training table, or matches a later one to `options.expected`. It writes the names and
/// the roles into the sink's plan, and says there what it chose.
ColumnPlan plan_columns(const Layout& table, const ReadOptions& options, RowSink& sink);

/// The two halves of that. `plan` comes in with the flags' roles, and with the columns that no flag
/// has taken as its features.
void choose_columns(const Layout& table, const ReadOptions& options, ColumnPlan& plan,
                    RowSink& sink);
void match_columns(const Layout& table, const ReadOptions& options, ColumnPlan& plan,
                   RowSink& sink);

inline const SchemaColumn& plain_numbers() {
  static const SchemaColumn column;
  return column;
}

/// How a model reads one of its features. Without a schema, each is a number.
inline const SchemaColumn& input_of(const FilePlan& model, std::size_t feature) {
  return model.schema ? model.schema->input(static_cast<Index>(feature)) : plain_numbers();
}

/// What the library makes of one column's first rows. This serves to leave out rows as they come.
SchemaColumn judge_opening(const Layout& table, std::size_t column, std::optional<Role> role,
                           const ReadOptions& options);

/// Removes the columns for which `is` holds, and returns them.
template <class Is>
Places remove_columns(Places& columns, const Is& is) {
  Places rest, removed;
  for (const std::size_t column : columns) (is(column) ? removed : rest).push_back(column);
  columns = rest;
  return removed;
}

}  // namespace discern::cli
