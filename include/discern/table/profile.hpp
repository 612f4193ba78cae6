#pragma once

// What one whole column holds, before it has a role.

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "discern/table/schema_column.hpp"

namespace discern::detail {

/// What `column` reads in each cell. One that it cannot hold counts as a gap here, and is refused
/// when the table is encoded.
inline std::vector<double> values_in(const Cells& cells, const SchemaColumn& column) {
  std::vector<double> of_text, values;
  for (const std::string& text : cells.texts())
    of_text.push_back(column.read(text).value_or(not_a_number));
  for (Index row = 0; row < cells.size(); ++row) {
    values.push_back(cells.place(row) != Cells::no_text
                         ? of_text[cells.place(row)]
                         : column.read(cells.numbers()[row]).value_or(not_a_number));
  }
  return values;
}

/// A column's different cells, by the rule for levels.
struct Kinds {
  std::vector<std::string> names;  ///< The commonest spelling of each: numbers rising, then words.
  Indices sizes;
  Indices of_row;     ///< -1 for a gap.
  Index numeric = 0;  ///< How many of them are numbers.

  Kinds(const Cells& cells, const SchemaColumn& column, bool with_names);

  Index size() const { return count(sizes); }
};

inline Kinds::Kinds(const Cells& cells, const SchemaColumn& column, bool with_names)
    : of_row(cells.size(), -1) {
  const std::vector<std::string>& texts = cells.texts();
  Indices uses(texts.size()), words, of_text(texts.size(), -1);
  std::vector<double> values, text_values(texts.size(), not_a_number);
  for (Index row = 0; row < cells.size(); ++row) {
    if (cells.place(row) != Cells::no_text) ++uses[cells.place(row)];
    if (!std::isnan(cells.numbers()[row])) values.push_back(cells.numbers()[row]);
  }
  for (Index t = 0; t < count(texts); ++t) {
    if (const auto value = column.level_number(texts[t]); value && !is_long_code(texts[t])) {
      values.push_back(text_values[t] = *value);
    } else if (!column.is_gap(texts[t])) {
      words.push_back(t);
    }
  }

  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  const auto kind_of = [&](double value) {
    return std::lower_bound(values.begin(), values.end(), value) - values.begin();
  };
  numeric = count(values);
  names.resize(numeric);
  for (Index t = 0; t < count(texts); ++t) {
    if (!std::isnan(text_values[t])) names[of_text[t] = kind_of(text_values[t])] = texts[t];
  }
  for (Index k = 0; with_names && k < numeric; ++k) {
    if (names[k].empty()) names[k] = exact_text(values[k]);
    if (is_long_code(names[k])) names[k] += ".0";  // It stands for every code that rounds to it.
  }

  sort_by(words, [&](Index a, Index b) {
    if (const int order = compare_in_any_case(texts[a], texts[b]); order != 0) return order < 0;
    return uses[a] != uses[b] ? uses[a] > uses[b] : texts[a] < texts[b];
  });
  for (const Index t : words) {
    // Codes of one letter often tell a from A.
    if (count(names) == numeric || texts[t].size() == 1 ||
        compare_in_any_case(texts[t], names.back()) != 0)
      names.push_back(texts[t]);
    of_text[t] = count(names) - 1;
  }

  sizes.resize(names.size());
  for (Index row = 0; row < cells.size(); ++row) {
    if (cells.place(row) != Cells::no_text) of_row[row] = of_text[cells.place(row)];
    if (!std::isnan(cells.numbers()[row])) of_row[row] = kind_of(cells.numbers()[row]);
    if (of_row[row] >= 0) ++sizes[of_row[row]];
  }
}

/// A column read as numbers, with what does not fit counted apart.
struct Profile {
  std::string unit;
  char decimal_mark = 0;
  std::string doubtful;  ///< A cell whose value depends on a decimal mark that nothing shows.

  Index numbers = 0;
  Index words = 0;
  Index distinct_words = 0;
  Index first_word = -1;  ///< Its row.

  double least = infinity, most = -infinity;
  bool has_fractions = false;
  bool only_rises = true, only_falls = true;

  Profile(const Cells& cells, char known_mark);

  Index filled() const { return numbers + words; }

 private:
  /// Settles the unit and the decimal mark, which all of a column's amounts must share.
  void read_style(const Cells& cells);
};

inline void Profile::read_style(const Cells& cells) {
  Index points = 0, commas = 0;
  bool units_differ = false;
  for (const std::string& text : cells.texts()) {
    const Amount amount(text);
    if (!amount.with_point && !amount.with_comma) continue;
    if (unit.empty()) unit = amount.unit;
    units_differ = units_differ || (!amount.unit.empty() && amount.unit != unit);
    points += amount.with_comma ? 0 : 1;
    commas += amount.with_point ? 0 : 1;
    if (doubtful.empty() && !amount.value(0)) doubtful = text;
  }
  if (decimal_mark == 0 && !cells.texts().empty()) {
    for (const double number : cells.numbers()) {
      if (std::isnan(number) || number == std::trunc(number)) continue;
      // Beside 2.500,75, a cell of 1.250 is no fraction, but it has been read as one.
      if (commas > 0) doubtful = exact_text(number);
      if (commas > 0) return;
      ++points;
    }
    const bool unit_shows_point = !unit.empty() && unit != "%" && unit != "\xE2\x82\xAC";
    if (points + commas > 0 || unit_shows_point) decimal_mark = commas > points ? ',' : '.';
  }
  if (decimal_mark != 0) doubtful.clear();
  if (units_differ) unit.clear();
}

inline Profile::Profile(const Cells& cells, char known_mark) : decimal_mark(known_mark) {
  read_style(cells);
  SchemaColumn reader;
  reader.unit = unit;
  reader.decimal_mark = doubtful.empty() ? decimal_mark : ',';
  std::vector<std::optional<double>> of_text;
  for (const std::string& text : cells.texts())
    distinct_words += of_text.emplace_back(reader.read(text)) ? 0 : 1;

  for (Index row = 0; row < cells.size(); ++row) {
    const int place = cells.place(row);
    if (place != Cells::no_text && !of_text[place]) {
      if (words++ == 0) first_word = row;
      continue;
    }
    const double value = place == Cells::no_text ? cells.numbers()[row] : *of_text[place];
    if (std::isnan(value)) continue;
    ++numbers;
    only_rises = only_rises && value > most;
    only_falls = only_falls && value < least;
    least = lesser(least, value);
    most = greater(most, value);
    has_fractions = has_fractions || value != std::trunc(value);
  }
}

}  // namespace discern::detail
