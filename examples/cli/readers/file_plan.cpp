#include "readers/file_plan.hpp"

#include <algorithm>
#include <discern/table/schema.hpp>
#include <utility>

#include "errors.hpp"
#include "readers/cells.hpp"

namespace discern::cli {
namespace {

std::string separator_name(char separator) {
  const std::map<char, const char*> names = {
      {',', "commas"}, {';', "semicolons"}, {'\t', "tabs"}, {'|', "pipes"}, {' ', "spaces"}};
  return names.count(separator) > 0 ? names.at(separator) : cite({&separator, 1});
}

}  // namespace

std::string describe(const Dialect& dialect) {
  std::string text = dialect.separator == Dialect::no_separator
                         ? "one text a line"
                         : concat("separated by ", dialect.merges_separators ? "runs of " : "",
                                  separator_name(*dialect.separator));
  if (dialect.quote == '\'') text += ", with single quotes";
  if (dialect.decimal_mark == ',') text += ", with decimal commas";
  if (dialect.groups_thousands)
    text += dialect.decimal_mark == ',' ? ", thousands as in 1.000" : ", thousands as in 1,000";
  if (!dialect.encoding.empty()) text += ", in " + cite(dialect.encoding);
  return text;
}

void FilePlan::adopt(const Schema& learned) {
  schema = std::make_shared<const Schema>(learned);
  width = learned.inputs().size();
  const std::vector<std::string> names = std::exchange(feature_names, {});
  for (std::size_t column = 0, feature = 0; column < roles.size(); ++column) {
    if (roles[column] != 'f') continue;
    if (!learned.columns()[column].is_input()) roles[column] = 'd';
    if (!names.empty() && roles[column] == 'f') feature_names.push_back(names[feature]);
    ++feature;
  }
}

bool FilePlan::takes_only_numbers() const {
  const auto is_number = [&](Index j) { return schema->columns()[j].role == Role::number; };
  return !schema || std::all_of(schema->inputs().begin(), schema->inputs().end(), is_number);
}

bool FilePlan::takes_free_text() const {
  return schema && schema->first_with(Role::words) != Schema::no_input;
}

std::string FilePlan::feature_name(std::size_t feature) const {
  if (!feature_names.empty()) return feature_names[feature];
  if (roles.empty()) return concat("feature ", feature + first_index.value_or(1));
  std::size_t column = roles.find('f');
  for (; feature > 0; --feature) column = roles.find('f', column + 1);
  return concat("column ", column + 1);
}

StoredPlan stored_form(const FilePlan& plan) {
  StoredPlan stored;
  const auto put = [&](const char* key, const std::string& text) {
    if (!text.empty()) stored[key].push_back(text);
  };
  const auto put_flag = [&](const char* key, bool holds) { put(key, holds ? "yes" : ""); };
  if (!plan.feature_names.empty()) stored["feature_names"] = plan.feature_names;
  put("label_name", plan.label_name);
  put("column_roles", plan.roles);
  if (plan.first_index) put("first_index", std::to_string(*plan.first_index));
  put_flag("first_index_is_assumed", plan.first_index_is_assumed);
  put_flag("first_axis_is_fastest", plan.first_axis_is_fastest);

  const Dialect& dialect = plan.dialect;
  put("encoding", dialect.encoding);
  if (dialect.separator) put("separator", {*dialect.separator});
  put_flag("merges_separators", dialect.merges_separators);
  put_flag("single_quotes", dialect.quote == '\'');
  if (dialect.decimal_mark) put("decimal_mark", {*dialect.decimal_mark});
  put_flag("groups_thousands", dialect.groups_thousands);
  return stored;
}

FilePlan plan_from(const StoredPlan& stored, std::size_t width, const Schema* schema) {
  const auto list = [&](const char* key) {
    return stored.count(key) > 0 ? stored.at(key) : std::vector<std::string>();
  };
  const auto single = [&](const char* key) { return list(key).empty() ? "" : list(key)[0]; };
  const auto mark = [&](const char* key, std::string_view allowed) {
    const std::string text = single(key);
    return text.size() == 1 && allowed.find(text[0]) != std::string_view::npos
               ? std::optional(text[0])
               : std::nullopt;
  };
  FilePlan plan;
  plan.width = width;
  if (list("feature_names").size() == width) plan.feature_names = list("feature_names");
  plan.label_name = single("label_name");
  const std::string roles = single("column_roles");
  if (static_cast<std::size_t>(std::count(roles.begin(), roles.end(), 'f')) == width)
    plan.roles = roles;
  if (!single("first_index").empty()) plan.first_index = single("first_index") == "0" ? 0 : 1;
  plan.first_index_is_assumed = single("first_index_is_assumed") == "yes";
  plan.first_axis_is_fastest = single("first_axis_is_fastest") == "yes";

  plan.dialect = {single("encoding"),
                  mark("separator", ",;\t| "),
                  single("merges_separators") == "yes",
                  single("single_quotes") == "yes" ? '\'' : '"',
                  mark("decimal_mark", ".,"),
                  single("groups_thousands") == "yes"};

  if (schema == nullptr) return plan;
  plan.schema = std::make_shared<const Schema>(*schema);
  if (plan.feature_names.empty() && schema->has_names()) {
    for (const Index j : schema->inputs()) plan.feature_names.push_back(schema->columns()[j].name);
  }
  if (plan.roles.empty()) {
    for (const SchemaColumn& column : schema->columns())
      plan.roles += column.is_input() ? 'f' : 'd';
  }
  return plan;
}

std::vector<std::string> describe(const FilePlan& plan) {
  std::vector<std::string> lines;
  if (plan.dialect.separator) {
    lines.push_back(concat("Table: ", describe(plan.dialect), "; ",
                           plan.feature_names.empty() ? "no header" : "a header"));
  }
  if (plan.first_index) lines.push_back(concat("LIBSVM: indices from ", *plan.first_index));
  for (Index feature = 0; plan.schema && feature < plan.schema->input_count(); ++feature) {
    if (plan.schema->input(feature).role != Role::category) continue;
    const std::vector<std::string>& levels = plan.schema->input(feature).levels();
    std::vector<std::string> cited(levels.size());
    std::transform(levels.begin(), levels.end(), cited.begin(), cite);
    lines.push_back(concat("Category ", cite(plan.feature_name(feature)), ": ", short_list(cited)));
  }
  return lines;
}

}  // namespace discern::cli
