#pragma once

// From data files to the matrices that the library takes.

#include <Eigen/SparseCore>
#include <discern/any_classifier.hpp>
#include <string>
#include <vector>

#include "arguments.hpp"

namespace discern::cli {

template <class Scalar>
using DenseRows = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Returns `use(X)`, where X maps the samples' own memory, as a dense or a sparse matrix.
template <class Scalar, class Use>
auto with_matrix(const Samples<Scalar>& samples, const Use& use) {
  const auto rows = static_cast<Index>(samples.rows), width = static_cast<Index>(samples.width);
  if (!samples.is_sparse())
    return use(Eigen::Map<const DenseRows<Scalar>>(samples.values.data(), rows, width));
  return use(Eigen::Map<const Eigen::SparseMatrix<Scalar, Eigen::RowMajor>>(
      rows, width, static_cast<Index>(samples.values.size()), samples.row_starts.data(),
      samples.columns.data(), samples.values.data()));
}

/// How many values the samples would have if they were dense.
template <class Scalar>
double dense_size(const Samples<Scalar>& samples) {
  return static_cast<double>(samples.rows) * static_cast<double>(samples.width);
}

template <class Scalar>
SampleInfo info_of(const Samples<Scalar>& samples) {
  return {{}, Indices(samples.groups.begin(), samples.groups.end())};
}

/// Says what a file held, and what may be wrong with it.
void tell(const FileSummary& summary);

/// Reads a file and tells of it. Sparse data stays sparse, unless it is small or mostly full.
template <class Scalar>
Dataset<Scalar> read_and_tell(const std::string& file, ReadOptions options);

/// Adds the rows of `more`, which has the same width, but not their labels.
template <class Scalar>
void append_rows(Samples<Scalar>& samples, Samples<Scalar> more);

/// Opens MODEL, and moves its thresholds to where --threshold and --accept put them.
AnyClassifier<double> load_model(const Arguments& arguments);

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
