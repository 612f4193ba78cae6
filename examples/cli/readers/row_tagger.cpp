#include "readers/row_tagger.hpp"

#include <algorithm>

#include "readers/cells.hpp"
#include "readers/limits.hpp"

namespace discern::cli {
namespace {

std::size_t first_entry(const LabelList& list) {
  return list.may_have_header ? 1 : 0;
}

[[noreturn]] void refuse_list_length(const LabelList& list, const std::string& rows) {
  refuse("it has ", rows, " rows, but ", list.origin, " has ", list.size() - first_entry(list),
         " labels");
}

/// Ids that count the rows, as pandas writes its index, say that the order is right.
void check_order(const LabelList& list, const ReadOptions& options) {
  if (list.ids.empty() || options.in_order) return;
  const std::size_t first = std::min(first_entry(list), list.ids.size() - 1);
  const std::size_t start = list.ids[first] == "0" ? 0 : 1;
  for (std::size_t entry = first; entry < list.ids.size(); ++entry) {
    if (parse_count(list.ids[entry]) == start + entry - first) continue;
    refuse("it has no column with the ids of ", list.origin, ", such as ", cite(list.ids[entry]),
           ". If the two files have their rows in one order, pass --in-order");
  }
}

}  // namespace

RowTagger::RowTagger(const ReadOptions& options, RowSink& sink)
    : options_(options), sink_(sink), names_(options) {}

void RowTagger::match_lists(std::size_t rows) {
  for (std::optional<LabelList>* const slot : {&sink_.outside_labels, &sink_.outside_groups}) {
    if (!is_listed(*slot)) continue;
    LabelList& list = **slot;
    if (!lists_are_in_use_) {
      list.may_have_header =
          (list.may_have_header || options_.header == true) && list.size() == rows + 1;
    }
    if (list.size() != first_entry(list) + rows) refuse_list_length(list, concat(rows));
  }
}

bool RowTagger::take_entry(const LabelList& list, std::size_t row, const char* what,
                           std::string& text) const {
  const std::size_t entry = first_entry(list) + row;
  if (entry >= list.size()) refuse_list_length(list, concat("at least ", row + 1));
  if (!is_missing_label(list[entry], list.holds_numbers(), options_)) {
    text = list[entry];
    return true;
  }
  if (options_.drops_rows()) return false;
  refuse("row ", row + 1, " has no ", what, ": ", list.origin, " has ", cite(list[entry]),
         " for it; pass --drop-incomplete to leave out such rows", not_missing_advice(list[entry]));
}

bool RowTagger::take_from_lists(std::size_t row, RowTags& tags) {
  if (!std::exchange(lists_are_in_use_, true)) {
    if (labels_are_listed()) check_order(*sink_.outside_labels, options_);
    if (groups_are_listed()) check_order(*sink_.outside_groups, options_);
  }
  return (!labels_are_listed() || take_entry(*sink_.outside_labels, row, "label", tags.label)) &&
         (!groups_are_listed() || take_entry(*sink_.outside_groups, row, "group", tags.group));
}

std::uint32_t RowTagger::count_class(const std::string& label) {
  const std::uint32_t place = names_.place_of(label);
  class_sizes_.resize(names().size());
  ++class_sizes_[place];
  ++labelled_rows_;
  return place;
}

int RowTagger::group_number(const std::string& group) {
  return groups_.try_emplace(group, static_cast<int>(groups_.size())).first->second;
}

void RowTagger::note_dropped(const std::string& label) {
  if (!label.empty() && dropped_labels_.size() < most_classes) dropped_labels_.insert(label);
}

void RowTagger::report() const {
  if (sink_.outside_labels) {
    const LabelList& list = *sink_.outside_labels;
    sink_.remarks.insert(sink_.remarks.begin(),
                         "labels from " + list.origin + (list.is_joined ? ", joined by id" : ""));
  }
  if (!options_.groups.empty())
    sink_.remarks.push_back(concat(groups_.size(), " groups from ", cite(options_.groups)));
  if (!options_.expected) check_odd_labels();
}

void RowTagger::check_odd_labels() const {
  // Among larger classes, one with a single row is often a label that was mistyped.
  const auto lone = std::find(class_sizes_.begin(), class_sizes_.end(), 1);
  if (lone != class_sizes_.end() && 2 * labelled_rows_ >= 3 * class_sizes_.size()) {
    sink_.remarks.push_back("only one row has the label " +
                            cite(names()[lone - class_sizes_.begin()]));
  }
  for (const char* const mark : {"-", "."}) {
    if (!names_.has(mark) || names_.has("+") || !is_missing_label(mark, true, options_)) continue;
    refuse("the label ", cite(mark), " may say that a row has none; if so, leave those cells ",
           "empty and pass --drop-incomplete", not_missing_advice(mark));
  }
  std::vector<std::string> lost;
  for (const std::string& label : dropped_labels_) {
    if (!names_.has(label)) lost.push_back(cite(label));
  }
  if (!lost.empty())
    sink_.summary.warnings.push_back("every row was left out of the classes " + short_list(lost));
}

}  // namespace discern::cli
