#pragma once

// Reads samples from CSV, TSV, ARFF, LIBSVM, .npy, .npz, IDX and .mat files. A file's content tells
// its format, not its name, and "-" is the standard input. Every fault is a DataError whose message
// names the file, the place and, where there is one, the flag that gets past it.

#include <functional>
#include <map>

#include "errors.hpp"
#include "readers/read_options.hpp"
#include "readers/samples.hpp"

namespace discern::cli {

/// What a file turned out to hold.
struct FileSummary {
  FilePlan plan;
  bool has_both_parts = false;          ///< Read it again with options_for_test for the rest.
  std::string features_variable;        ///< The array that was read, in a .mat or .npz file.
  std::vector<std::string> kept_names;  ///< One for each column of --keep.
  /// The line of each row of a table that is not on the line after the row before it. Rows that
  /// were left out count too. Empty for a stream.
  std::map<std::size_t, std::size_t> lines;
  /// One line, such as: iris.csv: 150 rows, 4 features, 3 classes; labels from column "species".
  std::string description;
  /// What may be wrong with the file, a line each. Each starts with the file's name.
  std::vector<std::string> warnings;
};

template <class Scalar>
struct Dataset {
  Samples<Scalar> samples;
  FileSummary summary;
};

/// Reads a whole file, which has at least one row and one feature. Scalar is float or double.
template <class Scalar>
Dataset<Scalar> read_dataset(const std::filesystem::path& file, const ReadOptions& options = {});

template <class Scalar>
using TakeBatch = std::function<void(const Samples<Scalar>& batch)>;

/// Reads a file in one pass, with memory that does not grow with its rows. Unless a width is
/// expected, a LIBSVM batch may be wider than those before it, whose missing columns are zeros.
/// A .mat file, and an array that is not stored sample by sample, are refused with the reason.
template <class Scalar>
FileSummary read_batches(const std::filesystem::path& file, const ReadOptions& options,
                         const TakeBatch<Scalar>& take);

/// The options for the test data of a comparison, whose training data was read with `options` and
/// gave `training`. `labels_file` is that of --test-labels, or empty.
template <class Scalar>
ReadOptions options_for_test(ReadOptions options, const Dataset<Scalar>& training,
                             const std::filesystem::path& labels_file) {
  options.labels_file = labels_file;
  options.labels_flag = "--test-labels";
  options.groups.clear();
  options.categories.clear();  // The schema has the roles.
  options.numbers.clear();
  options.text.clear();
  options.dates.clear();
  options.part = Part::test;
  options.follows_training = true;
  options.expected = training.summary.plan;
  options.known_labels = training.samples.names;
  return options;
}

}  // namespace discern::cli
