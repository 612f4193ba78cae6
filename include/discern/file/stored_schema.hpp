#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "discern/file/sections.hpp"
#include "discern/table/schema.hpp"

namespace discern::detail {

using SchemaPointer = std::shared_ptr<const Schema>;

/// In the order of `Role`.
inline constexpr std::string_view role_names[] = {"number",   "category", "group",
                                                  "left out", "words",    "time"};

inline void write_schema(Writer& out, const Schema& schema) {
  out.section("schema", [&] {
    for (const SchemaColumn& column : schema.columns()) {
      out.section(role_names[static_cast<int>(column.role)], [&] {
        out.texts("texts", {column.name, column.reason, column.unit});
        out.numbers<double>(
            "numbers",
            std::vector<double>{column.typical, column.mean, column.spread, column.gap_share,
                                as_double(column.takes_gaps), as_double(column.words_are_gaps),
                                as_double(column.decimal_mark)});
        if (column.role != Role::category) return;
        out.texts("levels", column.levels());
        out.numbers<double>("shares", column.shares);
        out.texts("not_missing", column.not_missing);
      });
    }
  });
}

inline SchemaPointer read_schema(const Section& in, Index inputs) {
  std::vector<SchemaColumn> columns;
  in.for_each([&](std::string_view role, const Section& stored) {
    SchemaColumn& column = columns.emplace_back();
    const auto* const known = std::find(std::begin(role_names), std::end(role_names), role);
    if (known == std::end(role_names)) reject_unknown("column", role);
    column.role = static_cast<Role>(known - role_names);

    const Texts texts = stored["texts"].texts();
    const std::vector<double> numbers = stored["numbers"].numbers<double>();
    require_intact(texts.size() >= 3 && numbers.size() >= 7, "a column is not whole");
    column.name = texts[0];
    column.reason = texts[1];
    column.unit = texts[2];
    column.typical = numbers[0];
    column.mean = numbers[1];
    column.spread = numbers[2];
    column.gap_share = numbers[3];
    column.takes_gaps = numbers[4] != 0;
    column.words_are_gaps = numbers[5] != 0;
    column.decimal_mark = numbers[6] == '.' ? '.' : numbers[6] == ',' ? ',' : '\0';
    if (column.role != Role::category) return;
    column.set_levels(stored["levels"].texts());
    column.shares = stored["shares"].numbers<double>();
    column.not_missing = stored["not_missing"].texts();
  });
  auto schema = std::make_shared<const Schema>(std::move(columns));
  require_intact(schema->input_count() == inputs, "its columns do not fit its model");
  return schema;
}

/// Files of versions 1 and 2 describe their table in the metadata. Null if this one does not. Its
/// user may have had another use for a key, so whatever does not fit is passed over.
inline SchemaPointer schema_from_metadata(const std::map<std::string, Texts>& metadata,
                                          Index inputs) {
  const Texts nothing;
  const auto list = [&](const std::string& key) -> const Texts& {
    const auto found = metadata.find(key);
    return found == metadata.end() ? nothing : found->second;
  };
  const auto single = [&](const char* key) { return list(key).empty() ? "" : list(key)[0]; };
  const auto next_levels = metadata.lower_bound("levels_");
  const bool has_levels =
      next_levels != metadata.end() && next_levels->first.rfind("levels_", 0) == 0;
  const bool takes_gaps = has_levels || single("has_gaps") == "yes";
  const Texts &names = list("feature_names"), &means = list("feature_means"),
              &lenient = list("words_are_gaps");
  if ((!takes_gaps && count(names) != inputs && count(means) != inputs) || inputs > 1'000'000)
    return nullptr;

  std::string roles = single("column_roles");
  if (std::count(roles.begin(), roles.end(), 'f') != inputs) roles.assign(inputs, 'f');
  std::vector<SchemaColumn> columns;
  Index i = 0;
  for (const char role : roles) {
    if (role == 'l') continue;
    SchemaColumn& column = columns.emplace_back();
    column.role = role == 'f' ? Role::number : Role::left_out;
    if (role != 'f') continue;
    if (count(names) == inputs) column.name = names[i];
    if (count(means) == inputs) column.typical = column.mean = spelled_number(means[i]).value_or(0);
    column.takes_gaps = takes_gaps;
    column.words_are_gaps = std::find(lenient.begin(), lenient.end(), concat(i)) != lenient.end();
    column.decimal_mark = single("decimal_mark").c_str()[0];
    if (metadata.count(concat("levels_", i)) > 0) {
      column.role = Role::category;
      column.set_levels(list(concat("levels_", i)));
    }
    ++i;
  }
  return std::make_shared<const Schema>(std::move(columns));
}

}  // namespace discern::detail
