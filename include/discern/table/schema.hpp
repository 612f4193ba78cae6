#pragma once

#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "discern/table/schema_column.hpp"

namespace discern {

/// The cells of one column of a new table or row that the model has no value for.
struct ColumnNote {
  std::string column;    ///< As messages name it.
  Index new_levels = 0;  ///< Cells with a level that the model does not know.
  Index gaps = 0;
  std::string example;      ///< One of the new levels.
  bool is_unusual = false;  ///< Whether there are clearly more of either than training had.

  /// All that in a sentence.
  std::string text() const {
    using detail::concat;
    std::string parts;
    if (new_levels > 0) {
      parts =
          concat(new_levels, new_levels == 1 ? " cell" : " cells",
                 " with a level that the model does not know", example.empty() ? "" : ", such as ",
                 example.empty() ? "" : detail::quoted_text(example));
    }
    if (gaps > 0)
      parts += concat(parts.empty() ? "" : ", and ", gaps, gaps == 1 ? " gap" : " gaps");
    return concat("column ", column, " has ", parts);
  }
};

/// How a model reads a table: each column's role, and its levels. `fit` learns it, and it is saved
/// with the model. The columns that the model reads are its inputs. Each becomes one number, its
/// code, or several if it holds times or words.
class Schema {
 public:
  /// `learn_schema` makes one from a table.
  explicit Schema(std::vector<SchemaColumn> columns) : columns_(std::move(columns)) {
    std::vector<std::string> names;
    for (Index j = 0; j < detail::count(columns_); ++j) {
      const SchemaColumn& column = columns_[j];
      names.push_back(column.name);
      input_of_.push_back(column.is_input() ? input_count() : no_input);
      if (column.is_input()) inputs_.push_back(j);
      has_names_ = has_names_ || (column.is_input() && !column.name.empty());
      forgot_names_ = forgot_names_ || (!column.is_input() && column.name.empty());
    }
    names_ = detail::NameIndex(std::move(names), detail::name_separators);
    list_codes();
  }

  static constexpr Index no_input = -1;

  /// Every column of the training table.
  const std::vector<SchemaColumn>& columns() const { return columns_; }

  /// The place in `columns()` of each input. Importances and codes are in this order.
  const Indices& inputs() const { return inputs_; }
  Index input_count() const { return detail::count(inputs_); }
  const SchemaColumn& input(Index i) const { return columns_[inputs_[i]]; }

  /// The schema of the codes, which are all numbers and categories. It is this one unless an input
  /// has `parts`.
  const Schema& codes() const { return codes_ ? *codes_ : *this; }
  Index code_count() const { return first_codes_.back(); }
  bool has_parts() const { return codes_ != nullptr; }

  /// The place of an input's first code, and the input that a code belongs to.
  Index first_code(Index i) const { return first_codes_[i]; }
  Index input_of_code(Index code) const {
    return std::upper_bound(first_codes_.begin(), first_codes_.end(), code) - first_codes_.begin() -
           1;
  }

  /// The first input that has this role, or `no_input`.
  Index first_with(Role role) const {
    for (Index i = 0; i < input_count(); ++i) {
      if (input(i).role == role) return i;
    }
    return no_input;
  }

  /// Whether columns are matched by name, and not by place.
  bool has_names() const { return has_names_; }

  /// An input's name, or "column 3", counted from 1, if it has none.
  std::string name_of(Index i) const {
    return input(i).name.empty() ? detail::concat("column ", inputs_[i] + 1) : input(i).name;
  }

  /// Whether every input is a number without gaps, so that its codes are an ordinary matrix.
  bool is_plain() const {
    return std::all_of(inputs_.begin(), inputs_.end(), [&](Index j) {
      return columns_[j].role == Role::number && !columns_[j].takes_gaps;
    });
  }

  /// The input for a column's name, in any letter case, or `no_input` if training left it out.
  /// A name that training did not have throws `InvalidInput`.
  Index find(std::string_view name) const {
    const Index place = names_.find(detail::trimmed(name)).place;
    if (place >= 0) return input_of_[place];
    if (has_names_ && forgot_names_) return no_input;
    detail::reject("the model has no column ", detail::quoted_text(name),
                   has_names_ ? "" : "; its columns have no names, so give their places");
  }

  /// The same for a column's place in the training table.
  Index find(Index place) const {
    detail::require(place >= 0 && place < detail::count(columns_), "there is no column ", place,
                    " among the model's ", columns_.size());
    return input_of_[place];
  }

  /// The column of `table` for each input. Throws `InvalidInput` if one is missing.
  Indices match(const Table& table) const;

  /// The table as a matrix of `code_count()` columns: a number as it is, a level's code, or NaN for
  /// a gap that the model takes. Throws `InvalidInput` for a cell that does not fit its column.
  template <typename Scalar = double>
  Matrix<Scalar> encode(Table table) const;

  /// A note for each input that has gaps or new levels in `table`.
  std::vector<ColumnNote> inspect(const Table& table) const;

  /// The note for an input that has so many new levels and gaps among `rows` cells.
  ColumnNote note(Index i, Index new_levels, Index gaps, Index rows, std::string example) const {
    const auto is_many = [&](Index found, double share) {
      const double expected = share * detail::as_double(rows);
      return detail::as_double(found) >
             (share > 0 ? 2 * expected + 3 * std::sqrt(expected) + 2 : 0);
    };
    const SchemaColumn& column = input(i);
    return {shown(i), new_levels, gaps, std::move(example),
            is_many(gaps, column.gap_share) ||
                is_many(new_levels, column.shares.empty() ? 0 : column.shares.back())};
  }

  /// Throws for a cell that an input cannot hold. `where` follows the cell in the message.
  [[noreturn]] void reject_cell(Index i, std::string_view cell, std::string_view where) const {
    if (input(i).role == Role::time) reject_time(i, cell, where);
    detail::reject("column ", shown(i), " has ", detail::quoted_text(cell), where,
                   ", but it must hold finite numbers",
                   input(i).unit.empty() ? "" : " or amounts in ", input(i).unit,
                   detail::WrittenTime::of(cell) ? ", and no times" : "");
  }

 private:
  void list_codes() {
    for (Index i = 0; i < input_count(); ++i)
      first_codes_.push_back(first_codes_.back() + input(i).code_count());
    const auto is_whole = [&](Index j) { return columns_[j].parts.empty(); };
    if (std::all_of(inputs_.begin(), inputs_.end(), is_whole)) return;
    std::vector<SchemaColumn> codes;
    for (Index i = 0; i < input_count(); ++i) {
      if (input(i).parts.empty()) codes.emplace_back(input(i)).name = name_of(i);
      for (const SchemaColumn& part : input(i).parts)
        codes.emplace_back(part).name = detail::concat(name_of(i), " (", part.name, ")");
    }
    codes_ = std::make_shared<const Schema>(std::move(codes));
  }

  [[noreturn]] void reject_time(Index i, std::string_view cell, std::string_view where) const {
    const detail::Timeline& line = input(i).timeline;
    const char* const examples[] = {"24/05/31 or ", "31/05/2024 or ", "05/31/2024 or "};
    detail::reject("column ", shown(i), " has ", detail::quoted_text(cell), where,
                   ", but it must hold ", line.has_dates ? "dates" : "times of day", " such as ",
                   line.order ? examples[static_cast<int>(*line.order)] : "",
                   line.has_dates ? "2024-05-31" : "14:30");
  }

  std::string shown(Index i) const {
    return input(i).name.empty() ? detail::concat(inputs_[i] + 1)
                                 : detail::quoted_text(input(i).name);
  }

  /// Calls `use(row, value)` with what each cell is to input `i`. Each text is read once.
  template <typename Use>
  void read(Index i, const Table::Column& given, const Use& use) const {
    std::optional<SchemaColumn> reordered;
    if (given.date_order && input(i).has_dates())
      reordered.emplace(input(i)).timeline.order = given.date_order;
    const SchemaColumn& column = reordered ? *reordered : input(i);
    const Cells& cells = *given.cells;
    std::vector<std::optional<double>> of_text;
    of_text.reserve(cells.texts().size());
    for (const std::string& text : cells.texts()) of_text.push_back(column.read(text));
    for (Index row = 0; row < cells.size(); ++row) {
      const int place = cells.place(row);
      const std::optional<double> value =
          place == Cells::no_text ? column.read(cells.numbers()[row]) : of_text[place];
      if (!value) reject_cell(i, text_at(cells, row), detail::concat(" at row ", row));
      use(row, *value);
    }
  }

  static std::string text_at(const Cells& cells, Index row) {
    const int place = cells.place(row);
    return place == Cells::no_text ? detail::exact_text(cells.numbers()[row])
                                   : cells.texts()[place];
  }

  std::vector<SchemaColumn> columns_;
  Indices inputs_;
  Indices input_of_;
  Indices first_codes_ = {0};
  std::shared_ptr<const Schema> codes_;  // Null if each input is its own code.
  detail::NameIndex names_;
  bool has_names_ = false;
  bool forgot_names_ = false;  // Any name may then be that of a column that was left out.
};

inline Indices Schema::match(const Table& table) const {
  std::vector<std::string> names;
  bool is_named = false, is_the_same = table.cols() == detail::count(columns_);
  for (const Table::Column& column : table.columns()) {
    is_the_same = is_the_same && column.name == columns_[names.size()].name;
    is_named = is_named || !column.name.empty();
    names.emplace_back(detail::trimmed(column.name));
  }
  if (is_the_same) return inputs_;

  Indices places(inputs_.size());
  if (!is_named || !has_names_) {
    if (table.cols() == detail::count(columns_)) return inputs_;
    detail::require(table.cols() == input_count(), "the table has ", table.cols(),
                    " columns but the model reads ", input_count(),
                    "; without names they are matched by place");
    for (Index i = 0; i < input_count(); ++i) places[i] = i;
    return places;
  }
  const detail::NameIndex index(std::move(names), detail::name_separators);
  std::vector<bool> is_taken(table.cols());
  for (Index i = 0; i < input_count(); ++i) {
    const auto [place, has_rival] = index.find(detail::trimmed(input(i).name));
    if (place < 0 || is_taken[place]) detail::reject("the table has no column ", shown(i));
    if (has_rival) detail::reject("the table has more than one column named ", shown(i));
    is_taken[places[i] = place] = true;
  }
  return places;
}

template <typename Scalar>
Matrix<Scalar> Schema::encode(Table table) const {
  const Indices places = match(table);
  Matrix<Scalar> codes(table.rows(), code_count());
  std::vector<Table::Column> given = std::move(table).release();
  std::vector<double> earlier;  // The previous column of dates.
  for (Index i = 0; i < input_count(); ++i) {
    const SchemaColumn& column = input(i);
    const Cells& cells = *given[places[i]].cells;
    Scalar* const own = codes.data() + first_code(i) * codes.rows();
    detail::WordScores::Scratch scratch;
    std::string digits;
    if (column.has_dates()) earlier.resize(codes.rows(), detail::not_a_number);
    read(i, given[places[i]], [&](Index row, double value) {
      const auto set = [&](Index k, double code) {
        own[k * codes.rows() + row] = static_cast<Scalar>(code);
      };
      column.encode(value, column.word_scores ? column.text_at(cells, row, digits) : "", scratch,
                    set);
      if (!column.has_dates()) return;
      if (column.timeline.has_interval)
        set(column.code_count() - 1, column.interval(value, earlier[row]));
      earlier[row] = value;
    });
    given[places[i]].cells.reset();
  }
  return codes;
}

inline std::vector<ColumnNote> Schema::inspect(const Table& table) const {
  const Indices places = match(table);
  std::vector<ColumnNote> notes;
  for (Index i = 0; i < input_count(); ++i) {
    const Cells& cells = *table.columns()[places[i]].cells;
    const double unknown =
        input(i).role == Role::category ? input(i).new_level() : detail::infinity;
    Index new_levels = 0, gaps = 0;
    std::string example;
    read(i, table.columns()[places[i]], [&](Index row, double value) {
      gaps += std::isnan(value) ? 1 : 0;
      if (value == unknown && new_levels++ == 0) example = text_at(cells, row);
    });
    if (new_levels + gaps > 0) notes.push_back(note(i, new_levels, gaps, table.rows(), example));
  }
  return notes;
}

}  // namespace discern
