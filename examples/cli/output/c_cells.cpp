// The tables by which an exported header reads the text of a cell.

#include <algorithm>

#include "output/c_cell_code.hpp"
#include "output/c_header.hpp"

namespace discern::cli {
namespace {

/// A level as a number or as a word, with its code.
struct Spelling {
  Index code;
  std::optional<double> number;
  std::string word;

  /// The order in which the C code searches.
  bool operator<(const Spelling& other) const {
    if (number.has_value() != other.number.has_value()) return number.has_value();
    return number ? *number < *other.number : detail::compare_in_any_case(word, other.word) < 0;
  }
};

std::vector<Spelling> spellings_of(const SchemaColumn& column) {
  std::vector<Spelling> spellings;
  if (column.role != Role::category) return spellings;
  for (const std::string& level : column.levels())
    spellings.push_back({static_cast<Index>(spellings.size()), column.level_number(level), level});
  for (const std::string& word : column.not_missing)
    spellings.push_back({static_cast<Index>(*column.read(word)), column.level_number(word), word});
  std::stable_sort(spellings.begin(), spellings.end());
  return spellings;
}

}  // namespace

void add_c_cells(const Schema& schema, CWriter& out) {
  std::vector<std::string> rules, spellings;
  bool has_categories = false;
  for (Index i = 0; i < schema.input_count(); ++i) {
    const SchemaColumn& column = schema.input(i);
    const bool is_category = column.role == Role::category;
    has_categories = has_categories || is_category;
    const std::size_t first = spellings.size();
    std::size_t first_word = first;
    for (const Spelling& level : spellings_of(column)) {
      const bool needs_word = !level.number || detail::is_long_code(level.word);
      spellings.push_back(c_braces(level.code, level.number ? c_double(*level.number) : "0",
                                   needs_word ? c_string(level.word) : "NULL"));
      first_word += level.number ? 1 : 0;
    }
    rules.push_back(c_braces(is_category                 ? "'c'"
                             : column.role == Role::time ? "'t'"
                                                         : "'n'",
                             column.decimal_mark == 0 ? "0" : concat("'", column.decimal_mark, "'"),
                             column.words_are_gaps ? 1 : 0, c_string(column.unit),
                             column.levels().size(), first, first_word, spellings.size()));
  }
  out.add(c_code::rule_type);
  out.add_array("@_rule", "rules", rules);
  out.add(c_code::texts, c_code::numbers);
  if (has_categories) {
    out.add(c_code::level_type);
    out.add_array("@_spelling", "spellings", spellings, "{0, 0, NULL}");
    out.add(c_code::levels);
  }
  if (schema.has_parts()) add_c_time_cells(schema, out);
  out.add(c_code::read_start,
          schema.has_parts() ? "rule->role == 't' ? @_read_time(feature, cell, &number) : " : "",
          has_categories ? "rule->role == 'c' ? @_read_level(rule, cell, &number) : " : "",
          c_code::read_end);
}

}  // namespace discern::cli
