#pragma once

// The plan of a data file: how it is written, and where its features and labels stand. It is made
// from the training file, and kept in the model. Later files are read by it.

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace discern {
class Schema;
}

namespace discern::cli {

/// How the text of a table is written.
struct Dialect {
  std::string encoding;              ///< As iconv names it. Empty for UTF-8.
  std::optional<char> separator;     ///< Not set for a file that is not a table.
  bool merges_separators = false;    ///< A run of tabs is one separator.
  char quote = '"';                  ///< 0 if cells have none.
  std::optional<char> decimal_mark;  ///< Not set if no number had one.
  bool groups_thousands = false;     ///< The other mark sets thousands apart.

  static constexpr char no_separator = '\x1F';  ///< Text has none of these, so a line is one cell.
};

/// Such as "separated by semicolons, with decimal commas". The separator must be set.
std::string describe(const Dialect& dialect);

struct FilePlan {
  std::size_t width = 0;                   ///< The number of features. A category counts as one.
  std::vector<std::string> feature_names;  ///< One for each feature, or none without a header.
  std::string label_name;
  std::string roles;  ///< A letter for each column of a table: f(eature), l(abel) or d(ropped).
  std::optional<std::size_t> first_index;  ///< Of a LIBSVM file: 0 or 1.
  bool first_index_is_assumed = false;     ///< It is 1 only because no index was 0.
  /// Images are flattened as MATLAB's reshape does it, and not as NumPy's.
  bool first_axis_is_fastest = false;
  Dialect dialect;

  /// What the library made of the columns. Null for a matrix, and until it has been learned.
  std::shared_ptr<const Schema> schema;

  /// Keeps the schema that was learned from this file, and drops the features that it leaves out.
  void adopt(const Schema& learned);

  bool takes_only_numbers() const;
  bool takes_free_text() const;

  /// The feature's name in the header, or else "column 3" in a table and "feature 3" elsewhere.
  std::string feature_name(std::size_t feature) const;
};

/// The type of a model's metadata.
using StoredPlan = std::map<std::string, std::vector<std::string>>;

StoredPlan stored_form(const FilePlan& plan);

/// The plan of a model that takes `width` features. A model from a user's own program may lack any
/// entry, or hold something else under its name; such an entry is passed over.
FilePlan plan_from(const StoredPlan& stored, std::size_t width, const Schema* schema = nullptr);

/// The plan in a few lines, for a person to read.
std::vector<std::string> describe(const FilePlan& plan);

}  // namespace discern::cli
