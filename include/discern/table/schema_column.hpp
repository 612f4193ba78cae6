#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "discern/table.hpp"
#include "discern/table/name_index.hpp"
#include "discern/table/timeline.hpp"
#include "discern/table/word_scores.hpp"

namespace discern {

/// What a model knows of one column of its training table.
class SchemaColumn {
 public:
  std::string name;
  Role role = Role::number;
  std::string reason;  ///< Why it is left out or is a group, unless that role was given.

  /// The median of numbers, or the code of the commonest level. NaN if it is not known.
  double typical = detail::not_a_number;
  double mean = 0;    ///< Of numbers, with each gap as `typical`.
  double spread = 0;  ///< Their standard deviation.

  /// Whether the model was trained to take a gap here. If not, a gap among numbers is `typical`.
  bool takes_gaps = false;
  double gap_share = 0;        ///< Of the training rows.
  std::vector<double> shares;  ///< Likewise of each level, and last of those that one row has.

  std::string unit;       ///< A sign of currency or per cent that its numbers may have.
  char decimal_mark = 0;  ///< Of numbers that are not plain; 0 if training did not show it.
  bool words_are_gaps = false;
  std::vector<std::string> not_missing;  ///< Levels, such as "NA", that look like gaps.

  /// The numbers and categories that stand for a time or a text. A time has its day number,
  /// those of weekday, month and hour that vary, and its days since the previous column of dates.
  /// A text has its score for each class, which is named by the words that speak most for it.
  std::vector<SchemaColumn> parts;
  detail::Timeline timeline;
  std::shared_ptr<const detail::WordScores> word_scores;  ///< Null until `fit` has learned them.

  /// How many codes stand for a cell.
  Index code_count() const { return parts.empty() ? 1 : detail::count(parts); }

  /// Whether it holds times, and they are more than times of day.
  bool has_dates() const { return role == Role::time && timeline.has_dates; }

  /// Whether the model reads this column.
  bool is_input() const { return role != Role::group && role != Role::left_out; }

  /// A level's code is its position here. Any other level has the code `levels().size()`.
  const std::vector<std::string>& levels() const { return levels_.names(); }

  /// Replaces the levels.
  void set_levels(std::vector<std::string> levels) {
    levels_ = detail::NameIndex(std::move(levels));
    values_.clear();
    numbered_.clear();
    for (const std::string& level : this->levels()) {
      const std::optional<double> value = level_number(level);
      if (value) numbered_.push_back(detail::count(values_));
      values_.push_back(value.value_or(0));
    }
    detail::sort_by(numbered_, [&](Index a, Index b) {
      return values_[a] != values_[b] ? values_[a] < values_[b] : a < b;
    });
  }

  /// What a cell is to the model: a number, a level's code, a time in days since 1970, a hash of a
  /// text, or NaN for a gap. Empty if the column cannot hold it.
  std::optional<double> read(double number) const {
    if (std::isnan(number)) return number;
    if (role == Role::time) return timeline.read(number);
    if (role == Role::words) return std::atan(number);
    if (role == Role::number) return std::isfinite(number) ? std::optional(number) : std::nullopt;
    return numbered_level(number, "");
  }

  /// The same for a trimmed text.
  std::optional<double> read(std::string_view cell) const {
    if (role == Role::category) return read_level(cell);
    if (role == Role::time) return read_time(cell);
    if (role == Role::words) return is_gap(cell) ? detail::not_a_number : hash_of(cell);
    if (detail::is_gap_among_numbers(cell)) return detail::not_a_number;
    if (const std::optional<double> number = detail::plain_number(cell)) return read(*number);
    const detail::Amount amount(cell);
    const std::optional<double> number = amount.value(decimal_mark);
    if (number && (amount.unit.empty() || amount.unit == unit)) return read(*number);
    const bool is_word = !amount.with_point && !amount.with_comma && !detail::WrittenTime::of(cell);
    return words_are_gaps && is_word ? std::optional(detail::not_a_number) : std::nullopt;
  }

  /// Calls `set(k, code)` for each of a cell's codes but an `interval`. `value` is from `read`, and
  /// `text` is needed only for words.
  template <typename Set>
  void encode(double value, std::string_view text, detail::WordScores::Scratch& scratch,
              const Set& set) const {
    if (parts.empty()) return set(0, filled(value));
    if (role == Role::words) word_scores->score(std::isnan(value) ? "" : text, scratch);
    for (Index k = 0; k < code_count() - (timeline.has_interval ? 1 : 0); ++k)
      set(k, role == Role::words ? scratch.scores[k] : time_code(k, value));
  }

  /// The last code of a date that has an interval. `earlier` is in the previous column of dates.
  double interval(double time, double earlier) const { return parts.back().filled(time - earlier); }

  /// A cell of a column of words, which is empty for a gap. A number is written into `digits`.
  std::string_view text_at(const Cells& cells, Index row, std::string& digits) const {
    const int place = cells.place(row);
    if (place != Cells::no_text)
      return is_gap(cells.texts()[place]) ? std::string_view() : cells.texts()[place];
    return digits =
               std::isnan(cells.numbers()[row]) ? "" : detail::exact_text(cells.numbers()[row]);
  }

  /// The code of every level that is not among `levels()`.
  double new_level() const { return detail::as_double(levels().size()); }

  /// `value` from `read`, with a gap filled if the model takes none.
  double filled(double value) const {
    return std::isnan(value) && role == Role::number && !takes_gaps ? typical : value;
  }

  /// The number by which a level is known, if it is one, so that 2.0 and 002 are the level 2.
  std::optional<double> level_number(std::string_view cell) const {
    const std::optional<double> number = detail::plain_number(cell);
    return number || decimal_mark != ',' ? number : detail::spelled_number(cell, ',');
  }

  /// Whether a trimmed text marks a missing value among levels.
  bool is_gap(std::string_view cell) const {
    return detail::is_gap(cell) &&
           std::find(not_missing.begin(), not_missing.end(), cell) == not_missing.end();
  }

 private:
  static double hash_of(std::string_view cell) {
    std::uint64_t hash = 0;
    for (const char c : cell) hash = (hash ^ static_cast<unsigned char>(c)) * detail::golden_step;
    return detail::Random(hash).uniform();
  }

  std::optional<double> read_time(std::string_view cell) const {
    if (const std::optional<double> time = timeline.read(cell)) return time;
    const bool is_word = std::none_of(cell.begin(), cell.end(), detail::is_digit);
    if (detail::is_gap_among_times(cell) || (words_are_gaps && is_word))
      return detail::not_a_number;
    return std::nullopt;
  }

  double time_code(Index k, double time) const {
    if (std::isnan(time)) return parts[k].filled(time);
    if (k == 0) return timeline.day_number(time);
    return parts[k].read_level(timeline.level_in(timeline.cycles[k - 1], time));
  }

  /// Long codes that round to the same number are told apart by `cell`.
  double numbered_level(double number, std::string_view cell) const {
    auto level = std::partition_point(numbered_.begin(), numbered_.end(),
                                      [&](Index other) { return values_[other] < number; });
    for (; level != numbered_.end() && values_[*level] == number; ++level) {
      const std::string& own = levels()[*level];
      if (!detail::is_long_code(cell) || !detail::is_long_code(own) || own == cell)
        return detail::as_double(*level);
    }
    return new_level();
  }

  double read_level(std::string_view cell) const {
    if (const std::optional<double> number = level_number(cell))
      return numbered_level(*number, cell);
    const Index place = levels_.find(cell).place;
    // A level that is spelled like a gap, as "none" is, does not capture "None".
    if (is_gap(cell) && (place < 0 || levels()[place] != cell)) return detail::not_a_number;
    return place < 0 ? new_level() : detail::as_double(place);
  }

  detail::NameIndex levels_;
  std::vector<double> values_;  // Of each level that is a number.
  Indices numbered_;            // Those levels, by their values.
};

}  // namespace discern
