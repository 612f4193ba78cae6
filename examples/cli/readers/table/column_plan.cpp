// The part of the plan that flags and other files give, for a training table or a later one.

#include "readers/table/column_plan.hpp"

#include <algorithm>

#include "readers/cells.hpp"

namespace discern::cli {
namespace {

std::size_t flagged_column(const Layout& table, const NameIndex& index, const std::string& key,
                           std::string_view flag) {
  if (const auto named = index.find(key)) return *named;
  const std::size_t number = parse_count(key).value_or(0);
  if (number >= 1 && number <= table.width) return number - 1;
  refuse(flag, " names ", cite(key), ", which is neither ", flag == "--groups" ? "a file, " : "",
         "a number from 1 to ", table.width, " nor ",
         table.names.empty() ? "a name: the file has no header"
                             : "one of " + table.listed(table.all_columns(), 20));
}

/// The column that has the list's ids, if there is one. The list is then marked as joined.
std::optional<std::size_t> join(const Layout& table, const NameIndex& index,
                                std::optional<LabelList>& list) {
  if (!list || list->ids.empty()) return std::nullopt;
  list->index_ids();
  std::optional<std::size_t> found =
      list->may_have_header ? index.find(list->ids[0]) : std::nullopt;
  for (std::size_t column = 0; column < table.width && !found; ++column) {
    const Profile& profile = table.profiles[column];
    // A feature's numbers may be among the ids by chance, so numbers need a second sign.
    const bool may_be_id =
        is_id_name(table.name(column)) ||
        (10 * profile.distinct >= 9 * table.rows.size() &&
         (column == 0 || profile.words > 0 || profile.is_nearly_all_different()));
    if (!may_be_id || profile.has_fractions) continue;
    const auto shared = std::count_if(table.rows.begin(), table.rows.end(), [&](const Record& row) {
      return list->has_id(plain_number_label(row[column]));
    });
    if (10 * static_cast<std::size_t>(shared) >= 9 * table.rows.size()) found = column;
  }
  list->is_joined = found.has_value();
  return found;
}

/// pandas heads a table of unnamed columns 0,1,2, and a lone column of labels 0.
void expect_pandas_header(const Layout& table, std::optional<LabelList>& list) {
  if (list && list->size() > 0 && (*list)[0] == "0" && table.name(0) == "0")
    list->may_have_header = true;
}

void record_plan(const Layout& table, const ColumnPlan& plan, const ReadOptions& options,
                 RowSink& sink) {
  FilePlan& stored = sink.summary.plan;
  const std::vector<std::string> names = table.unique_names();
  stored.roles.assign(table.width, 'd');
  for (const std::size_t column : plan.features) {
    stored.roles[column] = 'f';
    if (!names.empty()) stored.feature_names.push_back(names[column]);
  }
  if (plan.label) {
    stored.roles[*plan.label] = 'l';
    if (!names.empty()) stored.label_name = names[*plan.label];
    if (options.labels_inside())
      sink.remarks.insert(sink.remarks.begin(), "labels from column " + table.shown(*plan.label));
  }
  for (const std::size_t column : plan.kept)
    sink.summary.kept_names.push_back(names.empty() ? concat("column ", column + 1)
                                                    : names[column]);
}

}  // namespace

ColumnPlan plan_columns(const Layout& table, const ReadOptions& options, RowSink& sink) {
  const NameIndex index(table.names);
  ColumnPlan plan;
  std::vector<bool> dropped(table.width);
  plan.roles.resize(table.width);
  // --drop-columns also reaches the test file of a comparison, which need not have every such
  // column.
  const auto for_each_flagged = [&](const auto& keys, const char* flag, const auto& visit) {
    for (const std::string& key : keys) {
      if (options.follows_training && !parse_count(key) && !index.find(key)) continue;
      visit(flagged_column(table, index, key, flag));
    }
  };
  for_each_flagged(options.drop_columns, "--drop-columns",
                   [&](std::size_t c) { dropped[c] = true; });
  const auto give_role = [&](const auto& keys, const char* flag, Role role) {
    for_each_flagged(keys, flag, [&](std::size_t c) {
      if (plan.roles[c].value_or(role) != role)
        refuse(flag, " names column ", table.shown(c), ", to which another flag gives a role");
      plan.roles[c] = role;
    });
  };
  give_role(options.categories, "--categories", Role::category);
  give_role(options.numbers, "--numbers", Role::number);
  give_role(options.text, "--text", Role::words);
  for (const std::string& given : options.dates) {
    const auto [key, order] = dated_column(given);
    give_role(std::vector{key}, "--dates", Role::time);
    if (order) plan.date_orders[flagged_column(table, index, key, "--dates")] = *order;
  }
  for_each_flagged(options.keep_columns, "--keep", [&](std::size_t c) { plan.kept.push_back(c); });
  if (!options.label_column.empty())
    plan.label = flagged_column(table, index, options.label_column, "--label-column");
  if (!options.groups.empty() && !sink.outside_groups)
    plan.group = flagged_column(table, index, options.groups, "--groups");
  plan.label_id = join(table, index, sink.outside_labels);
  plan.group_id = join(table, index, sink.outside_groups);
  expect_pandas_header(table, sink.outside_labels);
  expect_pandas_header(table, sink.outside_groups);

  plan.features = table.all_columns();
  const Places flagged = remove_columns(plan.features, [&](std::size_t c) { return dropped[c]; });
  if (!flagged.empty()) sink.remarks.push_back("left out " + table.listed(flagged));
  remove_columns(plan.features, [&](std::size_t c) { return c == plan.label || c == plan.group; });
  (options.expected ? match_columns : choose_columns)(table, options, plan, sink);
  if (options.labels_inside() && !plan.label) {
    refuse("it has no column of labels; name one with --label-column, or a file with ",
           options.labels_flag);
  }
  record_plan(table, plan, options, sink);
  return plan;
}

}  // namespace discern::cli
