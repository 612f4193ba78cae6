#pragma once

// Reads samples from CSV, TSV, LIBSVM, .npy, .npz, IDX and .mat files. A file's content tells its
// format, not its name, and "-" is the standard input. Every fault is a DataError whose message
// names the file, the place and, where there is one, the flag that gets past it.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "errors.hpp"

namespace discern::cli {

/// The columns of a training file. They are kept with the model, to read later files the same way.
struct Columns {
  std::size_t width = 0;                   ///< The number of features.
  std::vector<std::string> feature_names;  ///< One for each feature, or none.
  std::string label_name;
  std::string roles;  ///< A letter for each column of a table: f(eature), l(abel) or d(ropped).
  std::optional<std::size_t> first_index;  ///< Of a LIBSVM file: 0 or 1.
};

enum class SamplesIn { rows, columns };
enum class LabelCase { keep, fold };
enum class Part { training, test };

/// Messages quote the flags as they are spelled here. What is not set is told from the file.
/// A flag that has no meaning for a file's format is ignored.
struct ReadOptions {
  std::filesystem::path labels_file;      ///< --labels FILE, or --test-labels FILE
  std::string labels_flag = "--labels";   ///< Which of those two the messages should name.
  std::string label_column;               ///< --label-column NAME, or a number from 1
  std::vector<std::string> drop_columns;  ///< --drop-columns A,B: names or numbers
  bool drop_incomplete = false;           ///< --drop-incomplete: skip rows that lack a value
  bool drop_unusable = false;             ///< --drop-unusable: those, and columns of text
  std::optional<bool> header;             ///< --header yes|no
  std::optional<char> separator;          ///< --separator comma|semicolon|tab|pipe|space
  std::optional<char> decimal_mark;       ///< --decimal point|comma, as '.' or ','
  std::optional<LabelCase> label_case;    ///< --label-case keep|fold
  std::vector<std::string> variables;     ///< --variables FEATURES[,LABELS], in .mat and .npz
  std::optional<SamplesIn> samples_in;    ///< --samples-in rows|columns, in arrays
  bool zero_based = false;                ///< --zero-based: LIBSVM indices start at 0

  /// Which part to take from a file that holds both. Any other file is read whole.
  Part part = Part::training;
  /// False for prediction: a label column may be there or not, and no labels are returned.
  bool needs_labels = true;
  /// The training file's columns, when reading for a model. The result has exactly this width:
  /// named columns are put in this order, and LIBSVM rows are padded. Only `width` is required.
  std::optional<Columns> expected;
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
  std::vector<Scalar> values;          ///< rows x width, row after row. All are finite.
  std::vector<std::uint32_t> classes;  ///< For each row, if labels are needed, a place in `names`.
  std::vector<std::string> names;      ///< The labels so far. 1.0 and +1 are given as "1".
  /// The rows that were left out, as ascending places among this batch's rows and themselves.
  std::vector<std::size_t> dropped_rows;

  std::vector<std::string> labels() const {
    std::vector<std::string> texts;
    texts.reserve(classes.size());
    for (const std::uint32_t place : classes) texts.push_back(names[place]);
    return texts;
  }
};

/// What a file turned out to hold.
struct FileSummary {
  Columns columns;
  bool has_both_parts = false;  ///< Read it again with the other Part for the rest.
  /// One line, such as: iris.csv: 150 rows, 4 features, 3 classes; labels from column "species"
  std::string description;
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

}  // namespace discern::cli
