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

inline void write_timeline(Writer& out, const Timeline& line) {
  out.numbers<double>("timeline",
                      std::vector<double>{line.first, line.last, line.least_zone, line.most_zone,
                                          as_double(line.has_dates), as_double(line.first_year),
                                          as_double(line.has_interval)});
  if (line.order) out.real("order", 1 + static_cast<int>(*line.order));
  out.numbers<std::int64_t>("cycles", line.cycles);
}

inline Timeline read_timeline(const Section& in) {
  const std::vector<double> numbers = in["timeline"].numbers<double>();
  const auto is_range = [&](Index k, double bound) {
    return -bound <= numbers[k] && numbers[k] <= numbers[k + 1] && numbers[k + 1] <= bound;
  };
  require_intact(numbers.size() >= 7 && is_range(0, 3e6) && is_range(2, 1440) &&
                     numbers[5] >= 1900 && numbers[5] < 2000,
                 "a range of times is impossible");
  Timeline line{{}, numbers[4] != 0, numbers[0], numbers[1], {}, numbers[2], numbers[3]};
  line.first_year = static_cast<int>(numbers[5]);
  line.has_interval = line.has_dates && numbers[6] != 0;
  if (const auto order = in.find("order")) line.order = date_orders[order->size(3) - 1];
  for (const Index cycle : in["cycles"].indices(Section::any, 3))
    line.cycles.push_back(static_cast<Timeline::Cycle>(cycle));
  return line;
}

inline void write_word_scores(Writer& out, const WordScores& words) {
  out.numbers<std::uint64_t>("terms", words.terms.keys());
  out.numbers<float>("rarities", words.rarities);
  out.matrix("weights", words.weights);
}

inline std::shared_ptr<const WordScores> read_word_scores(const Section& in, Index scores) {
  const auto words = std::make_shared<WordScores>();
  const std::vector<TermKey> keys = in["terms"].numbers<TermKey>();
  for (const TermKey key : keys) words->terms.add(key);
  words->rarities = in["rarities"].numbers<float>();
  require_intact(words->terms.keys().size() == keys.size() && words->rarities.size() == keys.size(),
                 "its terms do not fit each other");
  for (const float rarity : words->rarities)
    require_intact(rarity > 0 && rarity < 100, "a term's rarity is out of range");
  words->weights = in["weights"].matrix<float>(scores, count(keys) + 1);
  return words;
}

inline void write_columns(Writer& out, std::string_view tag,
                          const std::vector<SchemaColumn>& columns) {
  out.section(tag, [&] {
    for (const SchemaColumn& column : columns) {
      out.section(role_names[static_cast<int>(column.role)], [&] {
        out.texts("texts", {column.name, column.reason, column.unit});
        out.numbers<double>(
            "numbers",
            std::vector<double>{column.typical, column.mean, column.spread, column.gap_share,
                                as_double(column.takes_gaps), as_double(column.words_are_gaps),
                                as_double(column.decimal_mark)});
        if (!column.parts.empty()) write_columns(out, "parts", column.parts);
        if (column.role == Role::time) write_timeline(out, column.timeline);
        if (column.word_scores) write_word_scores(out, *column.word_scores);
        if (column.role == Role::category) {
          out.texts("levels", column.levels());
          out.numbers<double>("shares", column.shares);
        }
        if (column.role == Role::category || column.role == Role::words)
          out.texts("not_missing", column.not_missing);
      });
    }
  });
}

inline void write_schema(Writer& out, const Schema& schema) {
  write_columns(out, "schema", schema.columns());
}

inline std::vector<SchemaColumn> read_columns(const Section& in, bool are_parts) {
  std::vector<SchemaColumn> columns;
  in.for_each([&](std::string_view role, const Section& stored) {
    SchemaColumn& column = columns.emplace_back();
    const auto* const known = std::find(std::begin(role_names), std::end(role_names), role);
    if (known == std::end(role_names)) reject_unknown("column", role);
    column.role = static_cast<Role>(known - role_names);
    require_intact(!are_parts || column.role == Role::number || column.role == Role::category,
                   "a part of a column is neither a number nor a category");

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
    if (const auto words = stored.find("not_missing")) column.not_missing = words->texts();
    if (column.role == Role::category) {
      column.set_levels(stored["levels"].texts());
      column.shares = stored["shares"].numbers<double>();
    } else if (column.role == Role::time) {
      column.parts = read_columns(stored["parts"], true);
      column.timeline = read_timeline(stored);
      require_intact(column.parts.size() ==
                         column.timeline.cycles.size() + (column.timeline.has_interval ? 2 : 1),
                     "the parts of a time do not fit its cycles");
    } else if (column.role == Role::words) {
      column.parts = read_columns(stored["parts"], true);
      column.word_scores = read_word_scores(stored, count(column.parts));
    }
  });
  return columns;
}

/// `codes` is how many its model takes.
inline SchemaPointer read_schema(const Section& in, Index codes) {
  auto schema = std::make_shared<const Schema>(read_columns(in, false));
  require_intact(schema->code_count() == codes, "its columns do not fit its model");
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
