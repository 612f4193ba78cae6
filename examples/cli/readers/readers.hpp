#pragma once

// Reads samples from CSV, TSV, ARFF, LIBSVM, .npy, .npz, IDX and .mat files. A file's content tells
// its format, not its name, and "-" is the standard input. Every fault is a DataError whose message
// names the file, the place and, where there is one, the flag that gets past it.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "errors.hpp"
#include "readers/file_plan.hpp"

namespace discern::cli {

enum class SamplesIn { rows, columns };
enum class LabelCase { keep, fold };
enum class Part { training, test };

/// Messages quote the flags as they are spelled here. What is not set is told from the file.
/// A column is given by its name, or by its number from 1.
struct ReadOptions {
  std::filesystem::path labels_file;     ///< --labels FILE, or --test-labels FILE
  std::string labels_flag = "--labels";  ///< Which of those two the messages should name.
  bool in_order = false;     ///< --in-order: pair rows with labels whose ids the data lacks
  std::string label_column;  ///< --label-column COLUMN
  std::vector<std::string> drop_columns;    ///< --drop-columns A,B
  bool drop_incomplete = false;             ///< --drop-incomplete: skip rows that lack a value
  bool drop_unusable = false;               ///< --drop-unusable: those, and columns of text
  std::optional<bool> header;               ///< --header yes|no
  std::optional<char> separator;            ///< --separator comma|semicolon|tab|pipe|space
  std::optional<char> decimal_mark;         ///< --decimal point|comma, as '.' or ','
  std::optional<LabelCase> label_case;      ///< --label-case keep|fold
  std::vector<std::string> variables;       ///< --variables FEATURES[,LABELS], in .mat and .npz
  std::optional<SamplesIn> samples_in;      ///< --samples-in rows|columns, in arrays
  bool zero_based = false;                  ///< --zero-based: LIBSVM indices start at 0
  bool one_based = false;                   ///< --one-based: they start at 1
  std::string encoding;                     ///< --encoding NAME, as iconv has it
  std::vector<std::string> categories;      ///< --categories A,B: these hold codes
  std::vector<std::string> numbers;         ///< --numbers A,B: these hold numbers; words are gaps
  std::vector<std::string> not_missing;     ///< --not-missing NA,None: real labels or levels
  std::vector<std::string> test_variables;  ///< --test-variables FEATURES[,LABELS]
  std::string groups;                       ///< --groups COLUMN, or a file like that of labels
  std::vector<std::string> keep_columns;    ///< --keep A,B: also give these as text

  /// Whether the rows of a sparse format are given as they are. If not, they are made dense.
  bool keep_sparse = false;
  /// Which part to take from a file that holds both. Any other file is read whole.
  Part part = Part::training;
  /// `variables` named the training arrays, so the test arrays are to be preferred to them.
  bool follows_training = false;
  /// False for prediction: a label column may be there or not, and no labels are returned.
  bool needs_labels = true;
  /// The training file's plan, when reading for a model. The result has exactly this width: named
  /// columns are put in this order, and LIBSVM rows are padded. Only `width` is required.
  std::optional<FilePlan> expected;
  /// The model's classes. A label that differs from one only in case is given as that one.
  std::vector<std::string> known_labels;

  bool labels_inside() const { return needs_labels && labels_file.empty(); }
  bool drops_rows() const { return drop_incomplete || drop_unusable; }
};

/// The rows of a file, or one batch of them.
template <class Scalar>
struct Samples {
  std::size_t rows = 0;
  std::size_t width = 0;
  /// Dense: rows x width, row after row; a gap is NaN, and a category is its level's place.
  /// Sparse: the values that are not zero, row after row, all finite.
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

  /// The file has a category, or has had a gap so far. At its end this is FilePlan::needs_steps.
  bool needs_steps = false;

  bool is_sparse() const { return !row_starts.empty(); }

  std::vector<std::string> labels() const {
    std::vector<std::string> texts;
    texts.reserve(classes.size());
    for (const std::uint32_t place : classes) texts.push_back(names[place]);
    return texts;
  }
};

/// Makes sparse samples dense, and leaves dense ones alone. Throws past the limit on values.
template <class Scalar>
void make_dense(Samples<Scalar>& samples);

/// What a file turned out to hold.
struct FileSummary {
  FilePlan plan;
  bool has_both_parts = false;          ///< Read it again with options_for_test for the rest.
  std::string features_variable;        ///< The array that was read, in a .mat or .npz file.
  std::vector<std::string> kept_names;  ///< One for each column of --keep.
  std::size_t rows_with_gaps = 0;
  std::size_t rows_with_new_levels = 0;  ///< Levels that the expected plan lacks.
  /// One line, such as: iris.csv: 150 rows, 4 features, 3 classes; labels from column "species".
  /// It also names the categories and the columns left out, and gives the two counts above.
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
/// Levels are numbered as they come, so the plan is known only at the end. A .mat file, and an
/// array that is not stored sample by sample, are refused with the reason.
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
  options.categories.clear();  // The plan has the types.
  options.numbers.clear();
  options.part = Part::test;
  options.follows_training = true;
  options.expected = training.summary.plan;
  options.known_labels = training.samples.names;
  return options;
}

}  // namespace discern::cli
