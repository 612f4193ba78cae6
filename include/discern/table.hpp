#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "discern/core/errors.hpp"
#include "discern/core/types.hpp"
#include "discern/table/cells.hpp"
#include "discern/table/text_set.hpp"

namespace discern {

/// What a column is to a model.
enum class Role {
  number,    ///< If you give this role, any word in the column is a gap.
  category,  ///< Each different cell is a level, even if it is a number.
  group,     ///< No feature. Rows with the same cell are held out together.
  left_out,
  words,  ///< Free text, which is read by its words.
  time,   ///< Dates, dates with times, or times of day.
};

/// The order of day, month and year in a date such as 03/04/05.
enum class DateOrder { ymd, dmy, mdy };

/// The cells of one column, each a number or a text. Text that spells a plain number is held as
/// that number, and any other is held once however many cells have it.
class Cells {
 public:
  Cells() = default;

  /// NaN is a gap, which is a missing value.
  explicit Cells(std::vector<double> numbers) : numbers_(std::move(numbers)) {}

  /// Makes room for so many rows.
  void reserve(Index rows) { numbers_.reserve(rows); }

  /// Adds a number at the end.
  void push(double number) {
    numbers_.push_back(number);
    if (!places_.empty()) places_.push_back(no_text);
  }

  /// Adds a text at the end, without the spaces around it.
  void push(std::string_view text) {
    text = detail::trimmed(text);
    if (text.empty()) return push(detail::not_a_number);
    int place = texts_.find(text);
    if (place == no_text) {
      if (const std::optional<double> number = detail::held_number(text)) return push(*number);
      place = texts_.add(text);
    }
    places_.resize(numbers_.size(), no_text);
    places_.push_back(place);
    numbers_.push_back(detail::not_a_number);
  }

  /// Adds a cell of another column at the end.
  void push(const Cells& other, Index row) {
    const int place = other.place(row);
    place == no_text ? push(other.numbers_[row]) : push(other.texts()[place]);
  }

  /// The number of rows.
  Index size() const { return detail::count(numbers_); }

  /// Each row's number, which is NaN for a text and for an empty cell.
  const std::vector<double>& numbers() const { return numbers_; }

  /// The different texts.
  const std::vector<std::string>& texts() const { return texts_.all(); }

  /// The position of a row's text in `texts()`, or `no_text`.
  int place(Index row) const { return places_.empty() ? no_text : places_[row]; }

  static constexpr int no_text = detail::TextSet::absent;

 private:
  std::vector<double> numbers_;
  std::vector<int> places_;  // Empty until there is a text.
  detail::TextSet texts_;
};

/// Named columns of numbers or of text, which any classifier fits and predicts on. Copies share
/// their cells.
///
///     Table table;
///     table.add("age", ages);    // NaN is a gap.
///     table.add("plan", plans);  // Text, which may turn out to be numbers.
///     model.fit(table, y);
class Table {
 public:
  struct Column {
    std::string name;          ///< If no column has one, they are matched by their places.
    std::optional<Role> role;  ///< Empty to have it told from the cells.
    std::shared_ptr<const Cells> cells;
    std::optional<DateOrder> date_order = {};  ///< Empty to have it told from the cells.
  };

  /// Words such as "NA" that are real levels here, and no gaps.
  std::vector<std::string> not_missing;

  /// '.' or ',', for text such as "1,234". With 0 it is told from each column's cells.
  char decimal_mark = 0;

  /// Adds a column, which must be as long as the others. Throws `InvalidInput`.
  void add(std::string name, Cells cells, std::optional<Role> role = {}) {
    add({std::move(name), role, std::make_shared<Cells>(std::move(cells))});
  }

  /// The same, for a column that may share its cells with another.
  void add(Column column) {
    detail::require(columns_.empty() || column.cells->size() == rows(), "column ",
                    detail::quoted_text(column.name), " has ", column.cells->size(),
                    " rows but the table has ", rows());
    columns_.push_back(std::move(column));
  }

  /// The same, from a std::vector or an Eigen vector of numbers, or a std::vector of strings.
  template <typename Values, typename Value = typename Values::value_type>
  void add(std::string name, const Values& values, std::optional<Role> role = {}) {
    Cells cells;
    cells.reserve(detail::count(values));
    for (const auto& value : values) {
      if constexpr (std::is_arithmetic_v<Value>) {
        const auto number = static_cast<double>(value);
        std::is_integral_v<Value>&& number >= 0x1p53 ? cells.push(std::to_string(value))
                                                     : cells.push(number);
      } else {
        cells.push(std::string_view(value));
      }
    }
    add(std::move(name), std::move(cells), role);
  }

  /// The same, from numbers or texts in braces.
  void add(std::string name, std::initializer_list<double> values, std::optional<Role> role = {}) {
    add<decltype(values)>(std::move(name), values, role);
  }
  void add(std::string name, std::initializer_list<std::string_view> values,
           std::optional<Role> role = {}) {
    add<decltype(values)>(std::move(name), values, role);
  }

  /// The numbers of rows and of columns.
  Index rows() const { return columns_.empty() ? 0 : columns_.back().cells->size(); }
  Index cols() const { return detail::count(columns_); }

  /// The columns, in the order in which they were added.
  const std::vector<Column>& columns() const { return columns_; }

  /// Gives the column at a place from 0 its role, or its name.
  void set_role(Index column, std::optional<Role> role) { columns_.at(column).role = role; }
  void set_name(Index column, std::string name) { columns_.at(column).name = std::move(name); }

  /// Says how a column's dates are written, where its cells would allow more than one order.
  /// In a later table it takes the place of the order that training had.
  void set_date_order(Index column, std::optional<DateOrder> order) {
    columns_.at(column).date_order = order;
  }

  /// A table of the rows with these numbers.
  Table take(const Indices& chosen) const {
    for (const Index row : chosen)
      detail::require(row >= 0 && row < rows(), "there is no row ", row, " among ", rows());
    Table part = *this;
    for (Column& column : part.columns_) {
      Cells cells;
      cells.reserve(detail::count(chosen));
      for (const Index row : chosen) cells.push(*column.cells, row);
      column.cells = std::make_shared<Cells>(std::move(cells));
    }
    return part;
  }

  /// Adds the rows of a table that has the same columns in the same order. It copies both.
  void append(const Table& more) {
    detail::require(more.cols() == cols(), "a table of ", more.cols(),
                    " columns cannot follow one of ", cols());
    std::vector<Column> longer = columns_;
    for (Index j = 0; j < cols(); ++j) {
      Cells cells = *columns_[j].cells;
      for (Index row = 0; row < more.rows(); ++row) cells.push(*more.columns_[j].cells, row);
      longer[j].cells = std::make_shared<Cells>(std::move(cells));
    }
    columns_ = std::move(longer);
  }

  /// Gives up the columns, so that each one's memory can be freed once it has been read.
  std::vector<Column> release() && { return std::move(columns_); }

 private:
  std::vector<Column> columns_;
};

}  // namespace discern
