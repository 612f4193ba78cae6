#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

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
  std::vector<std::string> drop_columns;  ///< --drop-columns A,B
  bool drop_incomplete = false;           ///< --drop-incomplete: skip rows that lack a value
  bool drop_unusable = false;             ///< --drop-unusable: those, and columns of text
  std::optional<bool> header;             ///< --header yes|no
  std::optional<char> separator;          ///< --separator comma|semicolon|tab|pipe|space
  std::optional<char> decimal_mark;       ///< --decimal point|comma, as '.' or ','
  std::optional<LabelCase> label_case;    ///< --label-case keep|fold
  std::vector<std::string> variables;     ///< --variables FEATURES[,LABELS], in .mat and .npz
  std::optional<SamplesIn> samples_in;    ///< --samples-in rows|columns, in arrays
  bool zero_based = false;                ///< --zero-based: LIBSVM indices start at 0
  bool one_based = false;                 ///< --one-based: they start at 1
  std::string encoding;                   ///< --encoding NAME, as iconv has it
  std::vector<std::string> categories;    ///< --categories A,B: these hold codes
  std::vector<std::string> numbers;       ///< --numbers A,B: these hold numbers; words are gaps
  std::vector<std::string> text;          ///< --text A,B: these hold free text
  std::vector<std::string> dates;  ///< --dates A,B:dmy: these hold times, perhaps in this order
  std::vector<std::string> not_missing;     ///< --not-missing NA,None: real labels or levels
  std::vector<std::string> test_variables;  ///< --test-variables FEATURES[,LABELS]
  std::string groups;                       ///< --groups COLUMN, or a file like that of labels
  std::vector<std::string> keep_columns;    ///< --keep A,B: also give these as text

  /// Which part to take from a file that holds both. Any other file is read whole.
  Part part = Part::training;
  /// `variables` named the training arrays, so the test arrays are to be preferred to them.
  bool follows_training = false;
  /// False for prediction: a label column may be there or not, and no labels are returned.
  bool needs_labels = true;
  /// The training file's plan, when reading for a model. A table gets the columns of its schema,
  /// and a matrix exactly its width. Only `width` is required.
  std::optional<FilePlan> expected;
  /// The model's classes. A label that differs from one only in case is given as that one.
  std::vector<std::string> known_labels;

  bool labels_inside() const { return needs_labels && labels_file.empty(); }
  bool drops_rows() const { return drop_incomplete || drop_unusable; }
};

}  // namespace discern::cli
