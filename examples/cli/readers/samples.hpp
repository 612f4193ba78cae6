#pragma once

#include <cstddef>
#include <cstdint>
#include <discern/table/schema.hpp>
#include <string>
#include <vector>

namespace discern::cli {

/// The rows of a file, or one batch of them: a table, a dense matrix or a sparse one.
template <class Scalar>
struct Samples {
  std::size_t rows = 0;
  std::size_t width = 0;  ///< Of a table, the columns that are not given as left out.

  /// The cells of a file that has columns, or of an array that has gaps.
  Table table;
  /// Dense: rows x width, row after row. Sparse: those that are not zero. All are finite.
  std::vector<Scalar> values;
  std::vector<int> row_starts;  ///< If sparse, rows + 1 places in `values`, from 0. Else empty.
  std::vector<int> columns;     ///< If sparse, the column of each value, ascending in each row.

  std::vector<std::uint32_t> classes;  ///< For each row, if labels are needed, a place in `names`.
  std::vector<std::string> names;      ///< The labels so far. 1.0 and +1 are given as "1".
  std::vector<int> groups;             ///< For each row, with --groups: a number from 0.
  /// The rows that were left out, as ascending places among this batch's rows and themselves.
  std::vector<std::size_t> dropped_rows;
  /// The cells of --keep, row after row. Rows that were left out have theirs too.
  std::vector<std::string> kept;

  bool is_table() const { return table.cols() > 0; }
  bool is_sparse() const { return !row_starts.empty(); }

  std::vector<std::string> labels() const {
    std::vector<std::string> texts;
    texts.reserve(classes.size());
    for (const std::uint32_t place : classes) texts.push_back(names[place]);
    return texts;
  }

  /// Makes a sparse matrix dense, and leaves the others alone. Throws past the limit on values.
  void make_dense();

  /// Makes a matrix a table: of the schema's columns, or if that is null, of unnamed numbers.
  void make_table(const Schema* schema);

  /// Makes a table the dense matrix of its codes, and leaves a matrix alone.
  void encode(const Schema& schema);
};

/// A table of no rows, with the schema's columns.
Table outline_of(const Schema& schema);

/// A table with the columns of `outline`. Those that it does not leave out get `cells`, in order.
Table filled(const Table& outline, std::vector<Cells> cells);

}  // namespace discern::cli
