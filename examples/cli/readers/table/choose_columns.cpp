// Chooses the label of a training table, and the columns that the library is to judge.

#include <algorithm>
#include <tuple>

#include "readers/cells.hpp"
#include "readers/table/column_plan.hpp"

namespace discern::cli {
namespace {

/// Why this column can hardly be the labels, or null.
const char* doubt_as_label(const Layout& table, std::size_t column) {
  const Profile& profile = table.profiles[column];
  if (is_label_name(table.name(column)) || table.declared[column] == Declared::category)
    return nullptr;
  if (profile.has_fractions && profile.holds_numbers()) return "holds measurements";
  if (table.is_row_id(column) && table.rows.size() >= 4) return "is an id";
  const std::size_t rows = table.rows.size();
  if (rows >= 20 && 10 * profile.distinct >= 9 * rows)
    return "has a value for each row, like a row id";
  const std::string name = loose_name(table.name(column));
  const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
  if (profile.holds_numbers() && profile.distinct > 20 && !name.empty() && name != "y" &&
      !parse_count(name) && !has("label") && !has("class") && !has("target"))
    return "holds many different numbers, as counts and ages do";
  return nullptr;
}

/// The column to suggest as the labels: one that is named so, or else has a few values and no gaps.
std::optional<std::size_t> likeliest_label(const Layout& table, const Places& columns) {
  std::optional<std::size_t> likeliest;
  const auto rank = [&](std::size_t c) {
    const Profile& profile = table.profiles[c];
    return std::make_tuple(!is_label_name(table.name(c)), profile.holds_numbers(), c);
  };
  for (const std::size_t column : columns) {
    const Profile& profile = table.profiles[column];
    // Few whole numbers may be counts as well as classes, so only the first column is offered.
    const bool is_fit =
        profile.distinct >= 2 && profile.filled() == table.rows.size() &&
        (profile.holds_numbers() ? column == columns.front() && profile.distinct <= 20 &&
                                       2 * profile.distinct <= profile.filled()
                                 : !profile.is_nearly_all_different());
    if (!is_label_name(table.name(column)) && (!is_fit || doubt_as_label(table, column) != nullptr))
      continue;
    if (!likeliest || rank(column) < rank(*likeliest)) likeliest = column;
  }
  return likeliest;
}

/// The column that the file declares as its labels, or else the last, if it can be.
std::size_t default_label(const Layout& table, const Places& columns) {
  for (const std::size_t column : columns) {
    if (column == table.declared_label) return column;
  }
  const std::size_t last = columns.back();
  const auto is_rival = [&](std::size_t c) {
    // Among counts of words, "class" and "target" are just words.
    return is_label_name(table.name(c)) &&
           (table.declared[c] != Declared::number || table.declared[last] == Declared::number);
  };
  const char* doubt = doubt_as_label(table, last);
  if (doubt == nullptr && !is_label_name(table.name(last)) &&
      std::any_of(columns.begin(), columns.end(), is_rival))
    doubt = "is not the one that is named like them";
  if (doubt == nullptr) return last;
  const std::optional<std::size_t> likeliest = likeliest_label(table, columns);
  std::vector<std::string> offers;
  if (!table.profiles[last].has_fractions && !table.profiles[last].is_nearly_all_different())
    offers.push_back("--label-column " + table.key(last));
  if (likeliest) offers.push_back("--label-column " + table.key(*likeliest));
  refuse("the labels would come from the last column, ", table.shown(last), ", but it ", doubt,
         "; name their column",
         offers.empty() ? " with --label-column" : ", as in " + joined(offers, " or "),
         ", or their file with --labels");
}

/// Whether the library need not see the column.
bool is_left_out(const Layout& table, std::size_t column, const ReadOptions& options) {
  const Declared declared = table.declared[column];
  if (declared == Declared::ignored) return true;
  // Sparse rows become a matrix, whose columns nothing judges.
  if (table.rows.front().omitted != nullptr) {
    return table.is_row_id(column) ||
           (declared == Declared::nothing && table.profiles[column].is_nearly_all_different());
  }
  if (!options.drops_rows()) return false;
  // Row numbers are harder to tell once some rows are gone.
  const Role role = judge_opening(table, column, {}, options).role;
  if (role == Role::left_out && table.rows_are_all && declared == Declared::nothing) return true;
  return options.drop_unusable && (declared == Declared::category ||
                                   (role != Role::number && table.profiles[column].words > 0));
}

}  // namespace

SchemaColumn judge_opening(const Layout& table, std::size_t column, std::optional<Role> role,
                           const ReadOptions& options) {
  Cells cells;
  for (const Record& row : table.rows) {
    const std::optional<double> number = parse_any_number(row[column]);
    const bool is_plain = number && detail::Amount(row[column]).unit.empty();
    is_plain ? cells.push(*number) : cells.push(row[column]);
  }
  Table opening;
  opening.not_missing = options.not_missing;
  opening.decimal_mark = '.';
  opening.add(std::string(table.name(column)), std::move(cells), role);
  opening.add(table.names.empty() ? "" : "other", std::vector<double>(table.rows.size()));
  try {
    return learn_schema(opening).columns()[0];
  } catch (const InvalidInput&) {
    if (role) throw;
    return judge_opening(table, column, Role::number, options);  // It has stray words.
  }
}

void choose_columns(const Layout& table, const ReadOptions& options, ColumnPlan& plan,
                    RowSink& sink) {
  Places& columns = plan.features;
  remove_columns(columns, [&](std::size_t c) { return c == plan.label_id || c == plan.group_id; });
  Places filled = columns;
  remove_columns(
      filled, [&](std::size_t c) { return table.profiles[c].is_blank && table.name(c).empty(); });
  if (options.labels_inside() && !plan.label && !filled.empty()) {
    plan.label = default_label(table, filled);
    remove_columns(columns, [&](std::size_t c) { return c == plan.label; });
  }
  const bool is_all_there_is = columns.size() == 1;
  const Places unused = remove_columns(columns, [&](std::size_t c) {
    return !plan.roles[c] && !is_all_there_is && is_left_out(table, c, options);
  });
  if (!unused.empty()) sink.remarks.push_back("left out " + table.listed(unused));
  if (columns.empty()) {
    refuse("it has no columns of features",
           table.width == 1 ? "; if its separator is unusual, pass --separator" : "");
  }
  for (const std::size_t column : columns) {
    if (sink.outside_labels && is_label_name(table.name(column)) && !plan.roles[column]) {
      refuse("the labels come from ", sink.outside_labels->origin, ", but column ",
             table.shown(column), " may hold them too; pass --drop-columns ", table.key(column),
             ", or make it a feature with --categories or --numbers");
    }
  }
}

}  // namespace discern::cli
