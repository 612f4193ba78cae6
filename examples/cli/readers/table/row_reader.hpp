#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "readers/table/column_plan.hpp"

namespace discern::cli {

/// Plans a table's columns, and then turns its records into rows for the sink.
class RowReader {
 public:
  RowReader(const Table& table, const ReadOptions& options, RowSink& sink);

  void read(const Record& row);

  /// Completes the sink's plan with what only the rows could tell: the levels, and the marks.
  void finish();

 private:
  /// Why a row cannot be used.
  struct Fault {
    std::string cause;   // It follows "line 7".
    std::string remedy;  // Sentences to follow the advice to drop the row.
  };
  using Outcome = std::optional<Fault>;

  struct Category {
    std::vector<std::string> levels;
    std::unordered_map<std::string, std::size_t> places;  // By every spelling that was seen.
  };

  Outcome convert(const Record& row);
  Outcome read_tags(const Record& row);
  Outcome read_tag(const Record& row, std::size_t column, const char* what, std::string& tag) const;
  Outcome look_up(const Record& row, std::size_t column, const LabelList& list, const char* what,
                  std::string& tag) const;
  Outcome read_sparse_features(const Record& row);
  Outcome read_cell(std::size_t feature, std::string_view cell, double& value);
  Outcome read_gap(std::size_t feature, std::string_view cell, double& value) const;
  Outcome read_level(std::size_t feature, std::string_view cell, double& value);
  Fault stray_word(std::size_t feature, std::string_view cell) const;
  std::string place(std::size_t column, std::string_view cell) const;

  [[noreturn]] void refuse_row(const Record& row, const Fault& fault);
  bool dropping_loses_a_class();
  void report_categories();

  const Table& table_;
  const ReadOptions& options_;
  RowSink& sink_;
  ColumnPlan plan_;
  Dialect dialect_;
  double largest_;
  std::unordered_map<std::size_t, Category> categories_;  // By feature.
  std::vector<std::optional<std::uint32_t>> feature_of_;  // By column, if rows stay sparse.

  std::size_t rows_ = 0;
  std::size_t line_ = 0;
  std::optional<std::size_t> totals_line_;  // The line that starts with Total; 0 if several do.
  bool has_new_level_ = false;
  std::string new_level_;  // The first, with its column.
  std::vector<double> values_;
  SparseRow entries_;
  RowTags tags_;
};

}  // namespace discern::cli
