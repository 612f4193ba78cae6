#include "readers/label_list.hpp"

#include <algorithm>

#include "readers/cells.hpp"
#include "readers/limits.hpp"

namespace discern::cli {
namespace {

void check_new_label(const std::string& label, std::size_t earlier) {
  if (earlier >= most_classes) {
    refuse("it has more than the limit of ", most_classes,
           " classes. Are the labels row numbers or measurements?");
  }
  if (label.size() > longest_label)
    refuse("the label ", cite(label), " is longer than the limit of ", longest_label, " bytes");
  if (label.find_first_of(std::string("\n\r\0", 3)) != std::string::npos) {
    refuse("the label ", cite(label), " holds a line break or a zero byte. Is a quote left open?");
  }
}

}  // namespace

bool is_missing_label(std::string_view text, bool among_numbers, const ReadOptions& options) {
  if (!(among_numbers ? is_gap_among_numbers(text) : is_gap(text))) return false;
  const auto has = [&](const std::vector<std::string>& words) {
    return std::find(words.begin(), words.end(), text) != words.end();
  };
  return text.empty() || !(has(options.not_missing) || has(options.known_labels));
}

std::string not_missing_advice(std::string_view text) {
  return text.empty() ? "" : concat(". If that is a real label, pass --not-missing '", text, "'");
}

LabelNames::LabelNames(const ReadOptions& options) : options_(options) {
  for (const std::string& known : options.known_labels) {
    const auto [entry, fresh] = spellings_.emplace(lower_case(known), known);
    if (!fresh) entry->second.clear();
    known_numbers_.emplace(plain_number_label(known), known);
  }
  for (const std::string& known : options.known_labels) known_numbers_[known] = known;
}

std::uint32_t LabelNames::place_of(const std::string& label) {
  if (const auto known = places_.find(label); known != places_.end()) return known->second;
  check_new_label(label, places_.size());
  std::string name = label;
  // Single letters in both cases are classes of their own, as in handwriting sets.
  const bool keeps_case =
      options_.label_case ? *options_.label_case == LabelCase::keep : label.size() < 2;
  const std::string& first = spellings_.emplace(lower_case(label), label).first->second;
  if (const auto known = known_numbers_.find(label); known != known_numbers_.end()) {
    name = known->second;
  } else if (!keeps_case && !first.empty() && first != label) {
    if (!options_.label_case && options_.known_labels.empty()) {
      refuse("the labels ", cite(first), " and ", cite(label),
             " differ only in case; pass --label-case fold "
             "to make them one class, or --label-case keep");
    }
    name = first;
  }
  const auto [entry, fresh] = places_.emplace(name, names_.size());
  if (fresh) names_.push_back(name);
  const std::uint32_t place = entry->second;
  return places_[label] = place;
}

void LabelList::add(const std::string& label) {
  const auto [entry, fresh] = known_.try_emplace(label, texts_.size());
  if (fresh) {
    texts_.push_back(label);
    numbers_ += is_number(label) ? 1 : 0;
  }
  first_recurs_ = first_recurs_ || (!fresh && entry->second == 0);
  places_.push_back(entry->second);
  check_rows(places_.size());
}

void LabelList::index_ids() {
  for (std::size_t entry = 0; entry < ids.size(); ++entry) {
    std::optional<std::size_t>& first = entries_.try_emplace(ids[entry], entry).first->second;
    if (first && places_[*first] != places_[entry]) first.reset();
  }
}

std::optional<std::size_t> LabelList::entry_of(const std::string& id, std::size_t row) const {
  const auto found = entries_.find(id);
  if (found == entries_.end()) return std::nullopt;
  if (found->second) return found->second;
  // An id may be a subject's, with many rows. Then the two files must have one order.
  const std::size_t entry = row + (may_have_header ? 1 : 0);
  if (entry < ids.size() && ids[entry] == id) return entry;
  refuse(origin, " has the id ", cite(id), " more than once, and not in the order of the rows");
}

}  // namespace discern::cli
