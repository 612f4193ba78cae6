#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "readers/readers.hpp"

namespace discern::cli {

/// Whether this text, in a column of labels or of groups, says that the row has none.
bool is_missing_label(std::string_view text, bool among_numbers, const ReadOptions& options);

/// The end of a message about such a text: how to say that it is real. It may be empty.
std::string not_missing_advice(std::string_view text);

/// Numbers the distinct labels of a file as they come.
class LabelNames {
 public:
  explicit LabelNames(const ReadOptions& options);

  std::uint32_t place_of(const std::string& label);
  const std::vector<std::string>& all() const { return names_; }
  bool has(const std::string& label) const { return places_.count(label) > 0; }

 private:
  const ReadOptions& options_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::uint32_t> places_;
  std::unordered_map<std::string, std::string> spellings_;      // By lower case; empty for several.
  std::unordered_map<std::string, std::string> known_numbers_;  // By their plain spelling.
};

/// Labels or groups that come apart from their samples: from another file, or another variable.
class LabelList {
 public:
  std::string origin;            ///< For messages.
  bool may_have_header = false;  ///< The first entry may be a header; the count of rows decides.
  bool is_joined = false;        ///< The table's reader finds each row's entry, by its id.
  std::vector<std::string> ids;  ///< One for each entry, or none.

  void add(const std::string& label);
  std::size_t size() const { return places_.size(); }
  const std::string& operator[](std::size_t entry) const { return texts_[places_[entry]]; }

  std::size_t distinct() const { return texts_.size(); }
  bool first_recurs() const { return first_recurs_; }
  bool holds_numbers() const { return 2 * numbers_ > texts_.size(); }

  /// Call this once the ids are complete, and before `entry_of`.
  void index_ids();
  bool has_id(const std::string& id) const { return entries_.count(id) > 0; }
  /// The entry of data row `row`, which has this id. Throws if several with other labels have it.
  std::optional<std::size_t> entry_of(const std::string& id, std::size_t row) const;

 private:
  std::vector<std::string> texts_;     // The distinct ones.
  std::vector<std::uint32_t> places_;  // In `texts_`, for each entry.
  std::unordered_map<std::string, std::uint32_t> known_;
  std::unordered_map<std::string, std::optional<std::size_t>> entries_;  // Empty if in doubt.
  std::size_t numbers_ = 0;
  bool first_recurs_ = false;
};

}  // namespace discern::cli
