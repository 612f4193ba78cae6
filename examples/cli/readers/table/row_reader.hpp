#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "readers/table/column_plan.hpp"

namespace discern::cli {

/// Plans a table's columns, and then hands its records to the sink. It reads the numbers that are
/// in the file's dialect, and leaves every other cell as text for the library.
class RowReader {
 public:
  RowReader(const Layout& table, const ReadOptions& options, RowSink& sink);

  void read(const Record& row);

  /// Completes the sink's plan with the marks that only the rows could tell.
  void finish();

 private:
  /// Why a row cannot be used.
  struct Fault {
    std::string cause;   // It follows "line 7".
    std::string remedy;  // Sentences to follow the advice to drop the row.
  };
  using Outcome = std::optional<Fault>;

  struct Feature {
    std::size_t column;
    bool is_numeric;
    const SchemaColumn* judge;  // Set if a cell that does not fit must be found in its row.
  };

  void plan_training_features();
  void plan_later_features(const FilePlan& model);
  void find_sparse_form();

  Outcome convert(const Record& row);
  Outcome read_tags(const Record& row);
  Outcome read_tag(const Record& row, std::size_t column, const char* what, std::string& tag) const;
  Outcome look_up(const Record& row, std::size_t column, const LabelList& list, const char* what,
                  std::string& tag) const;
  Outcome read_sparse_features(const Record& row);
  Outcome read_cell(std::size_t feature, std::string_view cell, double& value);
  Outcome read_text(std::size_t feature, std::string_view cell, double& value);
  std::string place(std::size_t column, std::string_view cell) const;

  const Layout& table_;
  const ReadOptions& options_;
  RowSink& sink_;
  ColumnPlan plan_;
  Dialect dialect_;
  double largest_;
  std::vector<Feature> features_;
  std::deque<SchemaColumn> judges_;
  std::vector<std::optional<std::uint32_t>> feature_of_;  // By column, if rows stay sparse.

  std::size_t rows_ = 0;
  std::optional<std::size_t> totals_line_;  // The line that starts with Total; 0 if several do.
  std::vector<double> values_;
  RowTexts texts_;
  SparseRow entries_;
  RowTags tags_;
};

}  // namespace discern::cli
