#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "discern/core/types.hpp"
#include "discern/table/cells.hpp"

namespace discern::detail {

/// Finds a text in a list as it is spelled, or else in any letter case. It allocates nothing.
class NameIndex {
 public:
  struct Match {
    Index place = -1;  ///< -1 if there is none.
    bool has_rival = false;
  };

  NameIndex() = default;

  /// The characters in `ignored` count as little as letter case does.
  explicit NameIndex(std::vector<std::string> names, std::string_view ignored = {})
      : names_(std::move(names)), ignored_(ignored), order_(names_.size()) {
    for (Index i = 0; i < count(order_); ++i) order_[i] = i;
    sort_by(order_, [&](Index a, Index b) {
      const int order = compare(a, names_[b]);
      return order != 0 ? order < 0 : a < b;
    });
  }

  const std::vector<std::string>& names() const { return names_; }

  Match find(std::string_view name) const {
    Match similar, exact;
    auto next = std::partition_point(order_.begin(), order_.end(),
                                     [&](Index i) { return compare(i, name) < 0; });
    for (; next != order_.end() && compare(*next, name) == 0; ++next) {
      Match& match = names_[*next] == name ? exact : similar;
      match = match.place < 0 ? Match{*next} : Match{match.place, true};
    }
    return exact.place >= 0 ? exact : similar;
  }

 private:
  int compare(Index i, std::string_view name) const {
    return compare_in_any_case(names_[i], name, ignored_);
  }

  std::vector<std::string> names_;
  std::string_view ignored_;
  Indices order_;
};

}  // namespace discern::detail
