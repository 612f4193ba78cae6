#pragma once

#include <discern/table/learn_schema.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "readers/table/profile.hpp"

namespace discern::cli {

using Places = std::vector<std::size_t>;

/// What a file says of one of its columns, as those of Weka and Orange do.
enum class Declared { nothing, number, category, ignored };

/// What is known of a table before its rows are read: its heading, and its first rows of data.
struct Layout {
  Dialect dialect;
  std::size_t width = 0;
  std::size_t least_cells = 0;     ///< A row may lack the empty columns at the right.
  std::vector<std::string> names;  ///< One for each column, or none.
  std::vector<Declared> declared;  ///< One for each column.
  std::optional<std::size_t> declared_label;
  std::vector<Record> heading;  ///< The header, and the rows under it that are not data.
  std::size_t title_lines = 0;
  std::size_t first_line = 1;  ///< Where the data starts.
  std::vector<Record> rows;    ///< The first rows of data; at least one.
  bool rows_are_all = false;
  std::vector<Profile> profiles;  ///< Of those rows, for each column.

  /// Makes the profiles, once the rows are there.
  void profile_columns();

  /// Whether a record among the data is a comment, or part of the heading once more.
  bool is_aside(const Record& row) const;

  Places all_columns() const;
  std::string_view name(std::size_t column) const;

  /// The column as messages name it: "petal length", or 3.
  std::string shown(std::size_t column) const;
  std::string listed(const Places& columns, std::size_t most = 8) const;

  /// The column as a flag takes it.
  std::string key(std::size_t column) const;

  /// The names, with none empty and no two alike: a second "width" is "width (2)".
  std::vector<std::string> unique_names() const;

  /// Whether the column is named like an id, and its values bear that out.
  bool is_row_id(std::size_t column) const;
};

/// Whether a column of this name can hardly be anything but the labels.
bool is_label_name(std::string_view name);

using detail::is_id_name;

/// An item of --dates, such as "sold:dmy", as its column and its order.
std::pair<std::string, std::optional<DateOrder>> dated_column(const std::string& item);

/// A name without its case, and without the spaces, - and _ that may join its words.
std::string loose_name(std::string_view name);

/// Finds a column by its exact name, or else by its loose one.
class NameIndex {
 public:
  explicit NameIndex(const std::vector<std::string>& names);

  /// Throws if two columns fit.
  std::optional<std::size_t> find(const std::string& name) const;

 private:
  std::unordered_map<std::string, Places> exact_, loose_;
};

}  // namespace discern::cli
