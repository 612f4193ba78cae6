#pragma once

#include <optional>
#include <vector>

#include "readers/row_sink.hpp"
#include "readers/table/table.hpp"

namespace discern::cli {

enum class FeatureType {
  number,
  number_or_gap,  ///< Any word is a gap.
  category,
  undecided  ///< The first rows have only gaps, so the first value decides.
};

/// What each column of one table is for.
struct ColumnPlan {
  Places features;                 ///< In the model's order.
  std::vector<FeatureType> types;  ///< One for each feature.
  std::optional<std::size_t> label;
  std::optional<std::size_t> group;
  std::optional<std::size_t> label_id;  ///< Joins the rows to a file of labels.
  std::optional<std::size_t> group_id;  ///< Joins them to a file of groups.
  Places kept;
};

/// Plans a training table, or matches a later one to `options.expected`. It writes the names and
/// the roles into the sink's plan, and says there what it chose.
ColumnPlan plan_columns(const Table& table, const ReadOptions& options, RowSink& sink);

/// The two halves of that. `plan.features` comes in as the columns that no flag has taken, and
/// `marked` has the types that --categories and --numbers gave to columns.
using MarkedTypes = std::vector<std::optional<FeatureType>>;
void choose_columns(const Table& table, const MarkedTypes& marked, const ReadOptions& options,
                    ColumnPlan& plan, RowSink& sink);
void match_columns(const Table& table, const MarkedTypes& marked, const ReadOptions& options,
                   ColumnPlan& plan, RowSink& sink);

/// Removes the columns for which `is` holds, and returns them.
template <class Is>
Places remove_columns(Places& columns, const Is& is) {
  Places rest, removed;
  for (const std::size_t column : columns) (is(column) ? removed : rest).push_back(column);
  columns = rest;
  return removed;
}

}  // namespace discern::cli
