#include "readers/table/column_plan.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "readers/cells.hpp"

namespace discern::cli {
namespace {

using Places = std::vector<std::size_t>;

/// Names match whatever their case, and whether their words are joined by spaces, - or _.
std::string loose(std::string_view name) {
  std::string key;
  for (const char c : lower_case(name)) {
    if (c != ' ' && c != '_' && c != '-' && c != '\n') key += c;
  }
  return key;
}

class NameIndex {
 public:
  explicit NameIndex(const Table& table) {
    for (std::size_t column = 0; column < table.names.size(); ++column) {
      exact_[table.names[column]].push_back(column);
      loose_[loose(table.names[column])].push_back(column);
    }
  }

  std::optional<std::size_t> find(const std::string& name) const {
    const auto exact = exact_.find(name);
    const auto near = loose_.find(loose(name));
    if (name.empty() || near == loose_.end()) return std::nullopt;
    const Places& found = exact != exact_.end() ? exact->second : near->second;
    if (found.size() > 1)
      refuse("columns ", found[0] + 1, " and ", found[1] + 1, " are both named ", cite(name));
    return found[0];
  }

 private:
  std::unordered_map<std::string, Places> exact_, loose_;
};

std::string listed(const Table& table, const Places& columns) {
  constexpr std::size_t most = 20;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(columns.size(), most); ++i)
    names.push_back(table.shown(columns[i]));
  return joined(names, ", ") + (columns.size() > most ? ", ..." : "");
}

Places all_columns(const Table& table) {
  Places columns(table.width);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

std::size_t flagged_column(const Table& table, const NameIndex& index, const std::string& key,
                           const char* flag) {
  if (const auto named = index.find(key)) return *named;
  const double number = parse_number(key).value_or(0);
  if (number >= 1 && number <= static_cast<double>(table.width) && number == std::trunc(number)) {
    return static_cast<std::size_t>(number) - 1;
  }
  refuse(flag, " names ", cite(key), ", which is neither a number from 1 to ", table.width, " nor ",
         table.names.empty() ? "a name: the file has no header"
                             : "one of " + listed(table, all_columns(table)));
}

template <class Is>
Places remove_columns(Places& columns, const Is& is) {
  const auto rest =
      std::stable_partition(columns.begin(), columns.end(), [&](std::size_t c) { return !is(c); });
  Places removed(rest, columns.end());
  columns.erase(rest, columns.end());
  return removed;
}

bool is_row_id(const Table& table, std::size_t column) {
  if (table.names.empty()) return false;
  const std::string name = loose(table.names[column]);
  const bool named_so =
      name == "id" || name == "rowid" || name == "index" || name == "unnamed:0" || name == "#";
  return (named_so || (name.empty() && column == 0)) &&
         table.distinct_values(column) == table.rows.size();
}

bool is_blank(const Table& table, std::size_t column) {
  return (table.names.empty() || table.names[column].empty()) &&
         std::all_of(table.rows.begin(), table.rows.end(),
                     [&](const Record& row) { return row[column].empty(); });
}

bool is_fractional(const Table& table, std::size_t column) {
  return !table.is_text[column] &&
         std::any_of(table.rows.begin(), table.rows.end(), [&](const Record& row) {
           const double value =
               parse_number(row[column]).value_or(parse_number(row[column], ',').value_or(0));
           return value != std::trunc(value);
         });
}

/// The last column is the label unless a flag says otherwise. This refuses one that cannot be.
void check_default_label(const Table& table, std::size_t label, const Places& others) {
  if (!table.names.empty() && is_label_name(table.names[label])) return;
  const auto is_named = [&](std::size_t c) {
    return !table.names.empty() && is_label_name(table.names[c]);
  };
  const std::size_t rows = table.rows.size();
  const std::size_t distinct = table.distinct_values(label);
  const char* doubt = nullptr;
  if (std::any_of(others.begin(), others.end(), is_named))
    doubt = "is not the one that is named like them";
  if (rows >= 20 && 10 * distinct >= 9 * rows) doubt = "has a value for each row, like a row id";
  if (is_fractional(table, label)) doubt = "holds measurements";
  if (doubt == nullptr) return;

  const auto rank = [&](std::size_t c) {
    const std::size_t values = table.distinct_values(c);
    return std::make_tuple(!is_named(c), values < 2 || is_fractional(table, c), !table.is_text[c],
                           values);
  };
  std::size_t likeliest = label;
  auto best = std::make_tuple(true, true, true, rows + 1);
  for (const std::size_t column : others) {
    const auto merit = rank(column);
    if (merit >= best) continue;
    best = merit;
    likeliest = column;
  }
  refuse("the labels would come from the last column, ", table.shown(label), ", but it ", doubt,
         "; name their column, as in --label-column ", table.key(likeliest),
         ", or their file with --labels");
}

void plan_training(const Table& table, const ReadOptions& options, ColumnPlan& plan) {
  if (options.labels_inside() && !plan.label && !plan.features.empty()) {
    plan.label = plan.features.back();
    plan.features.pop_back();
    check_default_label(table, *plan.label, plan.features);
  }
  remove_columns(plan.features, [&](std::size_t c) { return is_row_id(table, c); });
  const Places text =
      remove_columns(plan.features, [&](std::size_t c) { return table.is_text[c]; });
  if (!text.empty() && !options.drop_unusable) {
    const Record& row = table.rows.front();
    refuse(
        "line ", row.line, ", column ", table.shown(text[0]), " holds ", cite(row[text[0]]),
        ", and features must be numbers. Pass --drop-unusable to leave out incomplete rows and the "
        "columns without numbers (",
        listed(table, text), "). If one of those has the labels, name it with --label-column");
  }
  if (plan.features.empty()) refuse("it has no columns of features");
}

void plan_by_name(const Table& table, const NameIndex& index, const ReadOptions& options,
                  ColumnPlan& plan) {
  Places spare = std::move(plan.features);
  plan.features.clear();
  std::vector<bool> used(table.width);
  for (const std::string& name : options.expected->feature_names) {
    const std::optional<std::size_t> column = index.find(name);
    if (!column || used[*column]) {
      refuse("it has no column ", cite(name), ", which the model needs; its columns are ",
             listed(table, all_columns(table)));
    }
    plan.features.push_back(*column);
    used[*column] = true;
  }
  if (!options.labels_inside() || plan.label) return;
  plan.label = index.find(options.expected->label_name);
  remove_columns(spare, [&](std::size_t c) { return used[c] || is_row_id(table, c); });
  const auto& roles = options.expected->roles;
  if (!plan.label && spare.size() == 1 && roles.find('d') == std::string::npos)
    plan.label = spare[0];
}

/// Without names, the columns are those of the training file, with or without its label and the
/// columns that it dropped.
void plan_by_place(const Table& table, const ReadOptions& options, ColumnPlan& plan) {
  const FilePlan& model = *options.expected;
  const auto keep = [&](std::string_view letters) {
    std::string roles = model.roles.empty() ? std::string(model.width, 'f') : model.roles;
    if (roles.find('l') == std::string::npos) roles += 'l';
    roles.erase(std::remove_if(roles.begin(), roles.end(),
                               [&](char c) { return letters.find(c) == std::string_view::npos; }),
                roles.end());
    return roles;
  };
  if (model.roles.find('d') == std::string::npos)
    remove_columns(plan.features, [&](std::size_t c) { return is_row_id(table, c); });
  const bool wants_label = options.labels_inside() && !plan.label;
  std::vector<std::string> fits;
  for (const char* letters : {"fld", "fl", "fd", "f"}) {
    const std::string roles = keep(letters);
    const bool has_label = roles.find('l') != std::string::npos;
    if (roles.size() != plan.features.size() || (has_label && plan.label)) continue;
    if (fits.empty() || (fits[0] != roles && !wants_label)) fits.push_back(roles);
  }
  if (fits.empty())
    refuse("it has ", plan.features.size(), " columns but the model takes ", model.width,
           " features");
  if (fits.size() > 1) {
    refuse("it has one column more than the model's ", model.width,
           " features; name that one with --drop-columns");
  }
  const Places columns = std::exchange(plan.features, {});
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (fits[0][i] == 'f') plan.features.push_back(columns[i]);
    if (fits[0][i] == 'l') plan.label = columns[i];
  }
}

}  // namespace

ColumnPlan plan_columns(const Table& table, const ReadOptions& options) {
  const NameIndex index(table);
  ColumnPlan plan{all_columns(table), std::nullopt};
  std::vector<bool> flagged(table.width);
  for (const std::string& key : options.drop_columns)
    flagged[flagged_column(table, index, key, "--drop-columns")] = true;
  if (!options.label_column.empty())
    plan.label = flagged_column(table, index, options.label_column, "--label-column");
  remove_columns(plan.features, [&](std::size_t c) {
    return flagged[c] || c == plan.label || is_blank(table, c);
  });

  if (!options.expected) {
    plan_training(table, options, plan);
  } else if (!options.expected->feature_names.empty() && !table.names.empty()) {
    plan_by_name(table, index, options, plan);
  } else {
    plan_by_place(table, options, plan);
  }
  if (options.labels_inside() && !plan.label) {
    refuse("it has no column of labels; name one with --label-column, or a file with ",
           options.labels_flag);
  }
  return plan;
}

}  // namespace discern::cli
