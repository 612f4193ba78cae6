#include "readers/table/profile.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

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
    } else if (!is_missing(cell)) {
      texts.push_back(cell);
      amounts += is_amount(cell) ? 1 : 0;
    }
  }
  numbers = values.size();
  words = texts.size();
  const bool is_sorted = std::is_sorted(values.begin(), values.end()) ||
                         std::is_sorted(values.begin(), values.end(), std::greater<>());
  distinct_numbers = count_distinct(values);
  distinct_words = count_distinct(texts);
  if (distinct_numbers < std::max<std::size_t>(rows.size(), 3) || has_fractions) return;
  is_monotonic = is_sorted;
  counts_rows = values.back() - values.front() + 1 == static_cast<double>(numbers);
}

bool Profile::holds_numbers() const {
  if (numbers == 0) return false;
  const bool words_are_few = 10 * words <= filled() || (words == 1 && numbers > 1);
  const bool is_measured = has_fractions && numbers >= words;
  // Such as ages, of which many are "unknown". Doors of 2, 3, 4 and "5more" are not like this.
  const bool words_stand_in =
      distinct_words <= 5 && distinct_numbers >= std::max<std::size_t>(8, 3 * distinct_words);
  return words_are_few || is_measured || words_stand_in;
}

}  // namespace discern::cli
