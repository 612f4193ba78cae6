#include "readers/table/profile.hpp"

#include <algorithm>
#include <cmath>

#include "readers/cells.hpp"

namespace discern::cli {
namespace {

/// Sorts the items.
template <class Item>
std::size_t count_distinct(std::vector<Item>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
  return items.size();
}

}  // namespace

Profile::Profile(const std::vector<Record>& rows, std::size_t column) {
  std::vector<double> values;
  std::vector<std::string_view> texts;
  for (const Record& row : rows) {
    const std::string_view cell = row[column];
    is_blank = is_blank && cell.empty();
    if (const std::optional<double> value = parse_any_number(cell)) {
      values.push_back(*value);
      has_fractions = has_fractions || *value != std::trunc(*value);
    } else if (!is_gap_among_numbers(cell)) {
      texts.push_back(cell);
    }
  }
  numbers = values.size();
  words = texts.size();
  distinct = count_distinct(values) + count_distinct(texts);
  counts_rows = values.size() >= std::max<std::size_t>(rows.size(), 3) && !has_fractions &&
                values.back() - values.front() + 1 == static_cast<double>(numbers);
}

}  // namespace discern::cli
