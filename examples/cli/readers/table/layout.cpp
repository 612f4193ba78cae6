#include "readers/table/layout.hpp"

#include <algorithm>
#include <numeric>

#include "readers/cells.hpp"

namespace discern::cli {

void Layout::profile_columns() {
  if (rows.empty()) refuse("it has no rows of data");
  declared.resize(width, Declared::nothing);
  profiles.reserve(width);
  for (std::size_t column = 0; column < width; ++column) profiles.emplace_back(rows, column);
}

bool Layout::is_aside(const Record& row) const {
  const bool data_has_hashes = !rows.empty() && starts_with(rows[0][0], "#");  // As colours do.
  if (starts_with(row[0], "#") && !data_has_hashes &&
      (row.size() < least_cells || row.extent() > width))
    return true;
  // A header such as 0,1,2 could be a row of data too.
  return std::any_of(heading.begin(), heading.end(), [&](const Record& above) {
    if (!row.repeats(above)) return false;
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (!parse_count(row[column])) return true;
    }
    return false;
  });
}

Places Layout::all_columns() const {
  Places columns(width);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

std::string_view Layout::name(std::size_t column) const {
  return names.empty() ? std::string_view() : names[column];
}

std::string Layout::shown(std::size_t column) const {
  return name(column).empty() ? key(column) : cite(names[column]);
}

std::string Layout::listed(const Places& columns, std::size_t most) const {
  std::vector<std::string> items(columns.size());
  for (std::size_t i = 0; i < std::min(columns.size(), most); ++i) {
    const bool needs_word = name(columns[i]).empty() && (i == 0 || !names.empty());
    const char* const word = names.empty() && columns.size() > 1 ? "columns " : "column ";
    items[i] = (needs_word ? word : "") + shown(columns[i]);
  }
  return short_list(items, most);
}

std::string Layout::key(std::size_t column) const {
  const std::string lower = lower_case(name(column));
  const bool plain =
      !lower.empty() && lower[0] != '-' &&
      lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.-") == std::string::npos &&
      std::count(names.begin(), names.end(), names[column]) == 1;
  return plain ? names[column] : concat(column + 1);
}

std::vector<std::string> Layout::unique_names() const {
  std::vector<std::string> unique;
  std::unordered_map<std::string, std::size_t> uses;
  for (const std::string& given : names) {
    const std::string stem = given.empty() ? "unnamed" : given;
    std::string candidate = stem;
    if (uses[stem]++ > 0) {
      while (uses[candidate = concat(stem, " (", uses[stem], ")")]++ > 0) ++uses[stem];
    }
    unique.push_back(candidate);
  }
  return unique;
}

bool Layout::is_row_id(std::size_t column) const {
  if (names.empty()) return false;
  const Profile& profile = profiles[column];
  const bool all_differ = profile.distinct == rows.size();
  if (names[column].empty()) return column == 0 && all_differ;
  return is_id_name(names[column]) && !profile.has_fractions &&
         (all_differ || profile.is_nearly_all_different());
}

bool is_label_name(std::string_view name) {
  const std::string word = lower_case(name);
  return word == "label" || word == "labels" || word == "class" || word == "target" ||
         word == "@@class@@";
}

std::pair<std::string, std::optional<DateOrder>> dated_column(const std::string& item) {
  const std::size_t colon = std::min(item.rfind(':'), item.size());
  for (const auto& [ending, order] :
       {std::pair(":ymd", DateOrder::ymd), {":dmy", DateOrder::dmy}, {":mdy", DateOrder::mdy}}) {
    if (lower_case(item.substr(colon)) == ending) return {item.substr(0, colon), order};
  }
  return {item, std::nullopt};
}

std::string loose_name(std::string_view name) {
  std::string key;
  for (const char c : lower_case(name)) {
    if (c != ' ' && c != '_' && c != '-' && c != '\n') key += c;
  }
  return key;
}

NameIndex::NameIndex(const std::vector<std::string>& names) {
  for (std::size_t column = 0; column < names.size(); ++column) {
    exact_[names[column]].push_back(column);
    loose_[loose_name(names[column])].push_back(column);
  }
}

std::optional<std::size_t> NameIndex::find(const std::string& name) const {
  const auto exact = exact_.find(name);
  const auto near = loose_.find(loose_name(name));
  if (name.empty() || near == loose_.end()) return std::nullopt;
  const Places& found = exact != exact_.end() ? exact->second : near->second;
  if (found.size() > 1)
    refuse("columns ", found[0] + 1, " and ", found[1] + 1, " are both named ", cite(name));
  return found[0];
}

}  // namespace discern::cli
