#pragma once

#include <cmath>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "discern/table/schema.hpp"

namespace discern {

/// One row for a model to answer, from its `row()`. It starts as all gaps, and can be used again:
/// setting a cell allocates nothing, except for a longer text or time than it has held. Give each
/// thread its own.
class Row {
 public:
  explicit Row(std::shared_ptr<const Schema> schema)
      : schema_(std::move(schema)),
        cells_(schema_->input_count()),
        texts_(schema_->has_parts() ? cells_.size() : 0),
        doubles_(schema_->code_count()),
        floats_(doubles_.size()) {
    clear();
  }

  /// Sets a cell to a text or a number. `column` is a name, in any letter case, or a place from 0
  /// in the training table. A column that training left out is ignored. One that it did not have,
  /// or a word among numbers, throws `InvalidInput` and leaves the row as it was.
  template <typename Key, typename Cell>
  void set(const Key& column, const Cell& cell) {
    const Index input = schema_->find(column);
    if (input == Schema::no_input) return;
    if constexpr (std::is_integral_v<Cell> && sizeof(Cell) >= 8) {  // A double may not hold it.
      char digits[48];
      const char* const end = std::to_chars(digits, digits + sizeof digits, cell).ptr;
      set_text(input, {digits, static_cast<std::size_t>(end - digits)});
    } else if constexpr (std::is_arithmetic_v<Cell>) {
      const std::optional<double> value = schema_->input(input).read(static_cast<double>(cell));
      if (!value) schema_->reject_cell(input, detail::concat(cell), "");
      keep_number(input, *value, static_cast<double>(cell));
    } else {
      set_text(input, detail::trimmed(cell));
    }
  }

  /// Makes every cell a gap.
  void clear() {
    for (Index i = 0; i < detail::count(cells_); ++i) keep(i, detail::not_a_number, "");
  }

  /// A note for each cell that is a gap, or a level that the model does not know.
  std::vector<ColumnNote> inspect() const {
    std::vector<ColumnNote> notes;
    for (Index i = 0; i < detail::count(cells_); ++i) {
      const SchemaColumn& column = schema_->input(i);
      const bool is_new = column.role == Role::category && cells_[i] == column.new_level();
      if (is_new || std::isnan(cells_[i]))
        notes.push_back(schema_->note(i, is_new ? 1 : 0, is_new ? 0 : 1, 1, ""));
    }
    return notes;
  }

  /// Whether the cell of one of the schema's inputs is a gap.
  bool is_gap(Index input) const { return std::isnan(cells_.at(input)); }

  /// The cell of an input that holds times or words.
  const std::string& text(Index input) const { return texts_.at(input); }

  /// The schema that it was made for.
  const Schema& schema() const { return *schema_; }

  /// The row as `Schema::encode` would give it.
  template <typename Scalar>
  Eigen::Map<const Vector<Scalar>> codes() const {
    if constexpr (std::is_same_v<Scalar, float>) {
      return {floats_.data(), detail::count(floats_)};
    } else {
      return {doubles_.data(), detail::count(doubles_)};
    }
  }

 private:
  void set_text(Index input, std::string_view cell) {
    const SchemaColumn& column = schema_->input(input);
    // A table holds a text that spells a number as that number.
    const auto number = column.parts.empty() ? std::nullopt : detail::held_number(cell);
    const std::optional<double> value = number ? column.read(*number) : column.read(cell);
    if (!value) schema_->reject_cell(input, cell, "");
    number ? keep_number(input, *value, *number) : keep(input, *value, cell);
  }

  void keep_number(Index input, double value, double number) {
    const bool has_text = !schema_->input(input).parts.empty() && !std::isnan(number);
    has_text ? keep(input, value, detail::exact_text(number)) : keep(input, value, "");
  }

  void keep(Index input, double value, std::string_view text) {
    const SchemaColumn& column = schema_->input(input);
    const Index first = schema_->first_code(input);
    cells_[input] = value;
    if (!column.parts.empty()) texts_[input] = text;
    column.encode(value, text, scratch_, [&](Index k, double code) { keep_code(first + k, code); });
    if (column.has_dates()) keep_intervals();
  }

  void keep_intervals() {
    double earlier = detail::not_a_number;
    for (Index i = 0; i < detail::count(cells_); ++i) {
      const SchemaColumn& column = schema_->input(i);
      if (!column.has_dates()) continue;
      if (column.timeline.has_interval)
        keep_code(schema_->first_code(i + 1) - 1, column.interval(cells_[i], earlier));
      earlier = cells_[i];
    }
  }

  void keep_code(Index place, double code) {
    doubles_[place] = code;
    floats_[place] = static_cast<float>(code);
  }

  std::shared_ptr<const Schema> schema_;
  std::vector<double> cells_;  // Before gaps are filled.
  std::vector<std::string> texts_;
  std::vector<double> doubles_;
  std::vector<float> floats_;
  detail::WordScores::Scratch scratch_;
};

}  // namespace discern
