#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "readers/label_list.hpp"

namespace discern::cli {

/// What a row has beside its features. A part that is not needed is ignored.
struct RowTags {
  std::size_t line = 0;
  std::string label;
  std::string group;
  std::vector<std::string> kept;
};

/// The columns and values of a sparse row.
using SparseRow = std::vector<std::pair<std::uint32_t, double>>;

/// The features of a row that are text, in ascending order.
using RowTexts = std::vector<std::pair<std::size_t, std::string_view>>;

/// Where a format's reader puts its rows.
class RowSink {
 public:
  RowSink() = default;
  RowSink(const RowSink&) = delete;
  RowSink& operator=(const RowSink&) = delete;
  virtual ~RowSink() = default;

  virtual bool is_stream() const = 0;

  /// The largest size of a value that can be kept.
  virtual double largest() const = 0;

  /// A promise of dense rows to come, so that their memory is taken once.
  virtual void reserve(std::size_t rows, std::size_t width) = 0;

  /// A gap is NaN. A file's rows all come by the same one of these three calls.
  virtual void add(const std::vector<double>& row, const RowTags& tags) = 0;

  /// A row of the table that has `outline`. Each of `texts` stands in place of a number.
  virtual void add_cells(const std::vector<double>& row, const RowTexts& texts,
                         const RowTags& tags) = 0;

  /// The columns of `row` ascend, and the file is at least `width` wide.
  virtual void add_sparse(const SparseRow& row, std::size_t width, const RowTags& tags) = 0;

  /// `tags` may lack the label.
  virtual void drop_row(const RowTags& tags) = 0;

  /// If set, these belong to the file's rows in order, dropped ones included, unless joined.
  std::optional<LabelList> outside_labels;
  std::optional<LabelList> outside_groups;

  /// The names and roles of a table's columns. Those that are not left out are a row's features.
  Table outline;

  /// The reader fills in what it knows. The warnings get the file's name at the end.
  FileSummary summary;
  std::vector<std::string> remarks;  ///< For the description, after the sizes.
};

/// Whether a dense row may have a gap. Only a model with a schema has a value for one.
inline bool allows_gaps(const ReadOptions& options) {
  return !options.drops_rows() && (!options.expected || options.expected->schema);
}

}  // namespace discern::cli
