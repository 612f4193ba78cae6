#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "readers/row_sink.hpp"

namespace discern::cli {

/// Numbers the labels and the groups of a file's rows, wherever they come from.
class RowTagger {
 public:
  RowTagger(const ReadOptions& options, RowSink& sink);

  /// Whether the rows' labels or groups come in order from a list, and not with each row.
  bool labels_are_listed() const { return is_listed(sink_.outside_labels); }
  bool groups_are_listed() const { return is_listed(sink_.outside_groups); }

  /// Once the number of rows is known: settles whether each list has a header, unless rows have
  /// already been taken from it, and checks its length.
  void match_lists(std::size_t rows);

  /// Puts what the lists have for this row into `tags`. False if it lacks one, and so is dropped.
  bool take_from_lists(std::size_t row, RowTags& tags);

  std::uint32_t count_class(const std::string& label);
  int group_number(const std::string& group);
  void note_dropped(const std::string& label);
  const std::vector<std::string>& names() const { return names_.all(); }

  /// Adds to the sink's remarks and warnings.
  void report() const;

 private:
  static bool is_listed(const std::optional<LabelList>& list) { return list && !list->is_joined; }
  bool take_entry(const LabelList& list, std::size_t row, const char* what,
                  std::string& text) const;
  void check_odd_labels() const;

  const ReadOptions& options_;
  RowSink& sink_;
  LabelNames names_;
  std::vector<std::size_t> class_sizes_;
  std::size_t labelled_rows_ = 0;
  std::unordered_map<std::string, int> groups_;
  std::set<std::string> dropped_labels_;
  bool lists_are_in_use_ = false;
};

}  // namespace discern::cli
