#include "readers/row_tagger.hpp"

#include <algorithm>

#include "readers/cells.hpp"
#include "readers/encoding.hpp"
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
  lists_are_in_use_ = true;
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
  for (const std::optional<LabelList>* list : {&sink_.outside_labels, &sink_.outside_groups}) {
    if (!is_listed(*list) || (*list)->ids.empty()) continue;
    sink_.summary.warnings.push_back(concat("it has no column with the ids of ", (*list)->origin,
                                            ", so rows are paired in order"));
  }
  if (!options_.expected) warn_of_odd_labels();
  warn_of_encoding();
}

void RowTagger::warn_of_odd_labels() const {
  // Among larger classes, one with a single row is often a label that was mistyped.
  const auto lone = std::find(class_sizes_.begin(), class_sizes_.end(), 1);
  if (lone != class_sizes_.end() && 2 * labelled_rows_ >= 3 * class_sizes_.size()) {
    sink_.remarks.push_back("only one row has the label " +
                            cite(names()[lone - class_sizes_.begin()]));
  }
  std::vector<std::string>& warnings = sink_.summary.warnings;
  for (const std::string& name : names()) {
    if (is_missing_label(name, true, options_) && !is_missing_among_words(name) &&
        !(name == "-" && names_.has("+")))
      warnings.push_back("the label " + cite(name) + " is taken as a class, and not as missing");
  }
  std::vector<std::string> lost;
  for (const std::string& label : dropped_labels_) {
    if (!names_.has(label)) lost.push_back(cite(label));
  }
  if (!lost.empty())
    warnings.push_back("every row was left out of the classes " + short_list(lost));
}

void RowTagger::warn_of_encoding() const {
  const auto warn = [&](const std::vector<std::string>& texts, const char* message) {
    const bool sound =
        std::all_of(texts.begin(), texts.end(), [](const auto& text) { return is_utf8(text); });
    if (!sound) sink_.summary.warnings.emplace_back(message);
    return !sound;
  };
  const char* const own = "its text is not UTF-8; name its encoding, as in --encoding cp1252";
  const FilePlan& plan = sink_.summary.plan;
  if (warn(names(), own) || warn(plan.feature_names, own)) return;
  for (const auto& category : plan.levels) {
    if (warn(category.second, own)) return;
  }
  if (options_.needs_labels) {
    warn(options_.known_labels,
         "the model's labels are not UTF-8, so they may not match these; train it with --encoding");
  }
}

}  // namespace discern::cli
