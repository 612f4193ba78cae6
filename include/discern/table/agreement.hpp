#pragma once

// Whether rows that share an id or a word also share their class.

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "discern/table/profile.hpp"

namespace discern::detail {

/// How far two rows with the same key agree in their class, whatever the order of the rows.
struct Agreement {
  using Use = std::pair<TermKey, Index>;  ///< A key, and the class of a row that has it.

  double share = 0;  ///< 0 is by chance, and 1 is always.
  double noise = 1;  ///< About how far chance moves that.

  explicit Agreement(std::vector<Use> uses) {
    std::sort(uses.begin(), uses.end());
    std::map<Index, double> class_sizes;
    double rows = 0, agreeing = 0, by_chance = 0;
    for (Index first = 0, end = 0; first < count(uses); first = end) {
      while (end < count(uses) && uses[end].first == uses[first].first) ++end;
      for (Index i = first, alike = 0; i < end && end - first > 1; ++i) {
        alike = i > first && uses[i] == uses[i - 1] ? alike + 1 : 0;
        agreeing += 2 * as_double(alike) / as_double(end - first - 1);
        ++class_sizes[uses[i].second];
        ++rows;
      }
    }
    for (const auto& [c, size] : class_sizes) by_chance += std::pow(size / rows, 2);
    if (class_sizes.size() < 2) return;
    share = (agreeing / rows - by_chance) / (1 - by_chance);
    noise = 1 / std::sqrt(rows * (1 - by_chance));
  }
};

inline double agreement_within(const Kinds& ids, const Indices& classes) {
  std::vector<Agreement::Use> uses;
  for (Index row = 0; row < count(classes); ++row) {
    if (ids.of_row[row] >= 0) uses.emplace_back(ids.of_row[row], classes[row]);
  }
  return Agreement(std::move(uses)).share;
}

/// Whether different cells that share a word clearly tend to share their class.
inline bool words_tell_classes(const Cells& cells, const Kinds& kinds, const Indices& classes) {
  std::vector<Agreement::Use> uses;
  std::vector<bool> is_read(kinds.size());
  std::vector<TermKey> words;
  for (Index row = 0; row < count(classes); row += 1 + count(classes) / 20'000) {
    if (cells.place(row) == Cells::no_text || kinds.of_row[row] < 0 || is_read[kinds.of_row[row]])
      continue;
    is_read[kinds.of_row[row]] = true;
    words.clear();
    for (TermReader reader(cells.texts()[cells.place(row)]);
         words.size() < 20 && !reader.next().empty();) {
      if (std::count(words.begin(), words.end(), reader.word()) == 0)
        words.push_back(reader.word());
    }
    for (const TermKey word : words) uses.emplace_back(word, classes[row]);
  }
  const Agreement agreement(std::move(uses));
  return agreement.share > greater(0.05, 3 * agreement.noise);
}

}  // namespace discern::detail
