#pragma once

// From data files to the tables and matrices that the library takes.

#include <Eigen/SparseCore>
#include <discern/any_classifier.hpp>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "readers/readers.hpp"

namespace discern::cli {

template <class Scalar>
using DenseRows = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Returns `use(X)`, where X is the samples' table, or maps their memory as a dense or sparse
/// matrix.
template <class Scalar, class Use>
auto with_rows(const Samples<Scalar>& samples, const Use& use) {
  if (samples.is_table()) return use(samples.table);
  const auto rows = static_cast<Index>(samples.rows), width = static_cast<Index>(samples.width);
  if (!samples.is_sparse())
    return use(Eigen::Map<const DenseRows<Scalar>>(samples.values.data(), rows, width));
  return use(Eigen::Map<const Eigen::SparseMatrix<Scalar, Eigen::RowMajor>>(
      rows, width, static_cast<Index>(samples.values.size()), samples.row_starts.data(),
      samples.columns.data(), samples.values.data()));
}

/// Some neighbouring rows of such an X.
template <class Derived>
auto rows_of(const Eigen::EigenBase<Derived>& X, Index first, Index count) {
  return X.derived().middleRows(first, count);
}
Table rows_of(const Table& table, Index first, Index count);

template <class Scalar>
SampleInfo info_of(const Samples<Scalar>& samples) {
  return {{}, Indices(samples.groups.begin(), samples.groups.end())};
}

/// Says what a file held, and what may be wrong with it.
void tell(const FileSummary& summary);

/// Reads a file and tells of it. Sparse data stays sparse, unless the library does better without.
template <class Scalar>
Dataset<Scalar> read_and_tell(const std::string& file, const ReadOptions& options);

/// A message of the library's, with flags for its advice.
std::string with_flags(std::string text);

/// Throws such a message again. If it is about a table's cell, it gets the file and the line.
[[noreturn]] void rethrow_for_file(const InvalidInput& error, const std::string& file,
                                   const FileSummary& summary,
                                   const std::vector<std::size_t>& dropped_rows);

/// Puts the schema of a table into its plan, for work that needs it before a fit.
template <class Scalar>
void learn_columns(const std::string& file, Dataset<Scalar>& data);

/// Tells of the gaps and the new levels of a later table.
template <class Scalar>
void tell_of_cells(const std::string& file, const Dataset<Scalar>& data, const Schema& schema);

FilePlan plan_of(const AnyClassifier<double>& model);

/// Reads DATA as the model's training file was read.
Dataset<double> read_for(const AnyClassifier<double>& model, const Arguments& arguments,
                         bool needs_labels);

/// For each row of the file, its place among the samples, or -1 if it was left out.
Indices places_of_rows(const Samples<double>& samples);

/// For each label, whether it is among the `classes`.
std::vector<bool> are_known(const std::vector<std::string>& labels,
                            const std::vector<std::string>& classes);

/// Refuses a test file that has none of the `classes`, and tells of rows that have another label.
void check_test_labels(const std::string& file, const std::vector<std::string>& labels,
                       const std::vector<std::string>& classes);

}  // namespace discern::cli
