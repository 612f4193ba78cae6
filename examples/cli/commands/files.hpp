#pragma once

// What the commands read and write.

#include <discern/any_classifier.hpp>
#include <string>

#include "arguments.hpp"

namespace discern::cli {

template <class Scalar>
auto matrix_of(const Samples<Scalar>& samples) {
  using Rows = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  return Eigen::Map<const Rows>(samples.values.data(), static_cast<Index>(samples.rows),
                                static_cast<Index>(samples.width));
}

/// Reads a file, and says what it held.
template <class Scalar>
Dataset<Scalar> read_and_tell(const std::string& file, const ReadOptions& options);

/// Reads DATA as the model's training file was read.
Dataset<double> read_for(const AnyClassifier<double>& model, const Arguments& arguments,
                         bool needs_labels);

/// Refuses, before any long work, an output that cannot be written or that is one of the inputs.
void check_output(const std::string& path, const Arguments& arguments);

/// The file is whole or untouched, whatever goes wrong.
void write_output(const std::string& path, const std::string& bytes);

}  // namespace discern::cli
