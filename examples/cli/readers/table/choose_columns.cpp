// Chooses the label of a training table, its features, and their types.

#include <algorithm>
#include <map>
#include <tuple>

#include "readers/cells.hpp"
#include "readers/table/column_plan.hpp"

namespace discern::cli {
namespace {

/// Why this column can hardly be the labels, or null.
const char* doubt_as_label(const Table& table, std::size_t column) {
  const Profile& profile = table.profiles[column];
  if (is_label_name(table.name(column)) || table.declared[column] == Declared::category)
    return nullptr;
  if (profile.has_fractions && profile.holds_numbers()) return "holds measurements";
  if (table.is_row_id(column) && table.rows.size() >= 4) return "is an id";
  const std::size_t rows = table.rows.size();
  if (rows >= 20 && 10 * profile.distinct() >= 9 * rows)
    return "has a value for each row, like a row id";
  const std::string name = loose_name(table.name(column));
  const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
  if (profile.distinct_numbers > 20 && !name.empty() && name != "y" && !parse_count(name) &&
      !has("label") && !has("class") && !has("target"))
    return "holds many different numbers, as counts and ages do";
  return nullptr;
}

/// The column to suggest as the labels: one that is named so, or else has a few values and no gaps.
std::optional<std::size_t> likeliest_label(const Table& table, const Places& columns) {
  std::optional<std::size_t> likeliest;
  const auto rank = [&](std::size_t c) {
    const Profile& profile = table.profiles[c];
    return std::make_tuple(!is_label_name(table.name(c)), profile.holds_numbers(), c);
  };
  for (const std::size_t column : columns) {
    const Profile& profile = table.profiles[column];
    // Few whole numbers may be counts as well as classes, so only the first column is offered.
    const bool is_fit =
        profile.distinct() >= 2 && profile.filled() == table.rows.size() &&
        (profile.holds_numbers() ? column == columns.front() && profile.distinct() <= 20 &&
                                       2 * profile.distinct() <= profile.filled()
                                 : !profile.is_nearly_all_different());
    if (!is_label_name(table.name(column)) && (!is_fit || doubt_as_label(table, column) != nullptr))
      continue;
    if (!likeliest || rank(column) < rank(*likeliest)) likeliest = column;
  }
  return likeliest;
}

/// The column that the file declares as its labels, or else the last, if it can be.
std::size_t default_label(const Table& table, const Places& columns) {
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

FeatureType evident_type(const Table& table, std::size_t column) {
  const Profile& profile = table.profiles[column];
  if (table.declared[column] == Declared::category) return FeatureType::category;
  if (table.declared[column] == Declared::number || profile.holds_numbers())
    return FeatureType::number;
  return profile.filled() == 0 ? FeatureType::undecided : FeatureType::category;
}

/// Why the column is left out, or null.
const char* reason_to_leave_out(const Table& table, std::size_t column,
                                const ReadOptions& options) {
  const Profile& profile = table.profiles[column];
  const FeatureType type = evident_type(table, column);
  if (table.declared[column] == Declared::ignored) return "as the file says";
  if (table.is_row_id(column)) return "ids";
  if (profile.counts_rows && table.rows.size() >= 10) return "row numbers";
  if (profile.filled() == 0 && table.rows_are_all) return "empty";
  if (type != FeatureType::number && options.drop_unusable) return "not numbers";
  if (type != FeatureType::category || table.declared[column] == Declared::category) return nullptr;
  if (2 * profile.amounts > profile.filled() && profile.distinct() > 10) {
    refuse("column ", table.shown(column),
           " holds numbers with a sign of currency or per cent; save them as plain numbers, or "
           "pass --drop-columns ",
           table.key(column));
  }
  return profile.is_nearly_all_different() ? "nearly all different" : nullptr;
}

void warn_of_ids(const Table& table, const Places& numbers, RowSink& sink) {
  Places ordered, named;
  for (const std::size_t column : numbers) {
    if (table.profiles[column].is_monotonic && table.rows.size() >= 20) {
      ordered.push_back(column);
    } else if (is_id_name(table.name(column)) && !table.profiles[column].has_fractions &&
               table.rows.front().omitted == nullptr) {
      named.push_back(column);
    }
  }
  if (!ordered.empty()) {
    sink.summary.warnings.push_back(
        concat(table.listed(ordered), " follows the order of the rows, as a row number does. ",
               "If it is no feature, pass --drop-columns ", table.key(ordered[0])));
  }
  if (!named.empty()) {
    sink.summary.warnings.push_back(
        concat(table.listed(named), " is named like an id, but its values repeat, so it ",
               "is taken as a number; see --groups, --categories and --drop-columns"));
  }
}

}  // namespace

void choose_columns(const Table& table, const MarkedTypes& marked, const ReadOptions& options,
                    ColumnPlan& plan, RowSink& sink) {
  Places columns = std::exchange(plan.features, {});
  std::map<std::string, Places> left_out;  // By the reason.
  remove_columns(columns, [&](std::size_t c) { return c == plan.label_id || c == plan.group_id; });
  const Places spacers = remove_columns(columns, [&](std::size_t c) {
    return table.profiles[c].is_blank && table.name(c).empty() && !marked[c];
  });
  if (!spacers.empty())
    left_out[table.rows_are_all ? "empty" : "empty in the first rows"] = spacers;
  if (options.labels_inside() && !plan.label && !columns.empty()) {
    plan.label = default_label(table, columns);
    remove_columns(columns, [&](std::size_t c) { return c == plan.label; });
  }

  Places numbers;
  for (const std::size_t column : columns) {
    const bool is_all_there_is = columns.size() == 1 && table.profiles[column].counts_rows;
    const char* const reason =
        marked[column] || is_all_there_is ? nullptr : reason_to_leave_out(table, column, options);
    if (reason != nullptr) {
      left_out[reason].push_back(column);
      continue;
    }
    if (sink.outside_labels && is_label_name(table.name(column)) && !marked[column]) {
      refuse("the labels come from ", sink.outside_labels->origin, ", but column ",
             table.shown(column), " may hold them too; pass --drop-columns ", table.key(column),
             ", or make it a feature with --categories or --numbers");
    }
    plan.features.push_back(column);
    plan.types.push_back(marked[column].value_or(evident_type(table, column)));
    if (plan.types.back() == FeatureType::number) numbers.push_back(column);
  }
  std::vector<std::string> parts;
  parts.reserve(left_out.size());
  for (const auto& [reason, places] : left_out)
    parts.push_back(concat(table.listed(places), " (", reason, ")"));
  if (!parts.empty()) sink.remarks.push_back("left out " + joined(parts, ", "));
  if (plan.features.empty()) {
    refuse("it has no columns of features", table.width == 1
                                                ? "; if its separator is unusual, pass --separator"
                                            : parts.empty() ? ""
                                                            : " but " + joined(parts, ", "));
  }
  warn_of_ids(table, numbers, sink);
}

}  // namespace discern::cli
