#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "discern/core/random.hpp"

namespace discern::detail {

/// Shares out whole groups of rows, so that the classes are spread as evenly as they can be.
class GroupedRows {
 public:
  /// `classes` and `groups` list the rows of each class and of each group.
  GroupedRows(const std::vector<Indices>& classes, std::vector<Indices> groups,
              std::uint64_t seed) {
    for (const Indices& rows : classes) {
      class_sizes_.push_back(count(rows));
      class_of_.resize(class_of_.size() + rows.size());
    }
    for (Index c = 0; c < count(classes); ++c) {
      for (const Index row : classes[c]) class_of_[row] = c;
    }
    Random random(seed);
    for (const Index g : random.choose(count(groups), count(groups))) {
      Group& group = groups_.emplace_back();
      group.rows = std::move(groups[g]);
      random.shuffle(group.rows);
      for (const Index row : group.rows) ++group.class_sizes[class_of_[row]];
      group.blurred_size = as_double(group.rows.size()) * (1 + random.uniform());
    }
  }

  Index group_count() const { return count(groups_); }

  /// The part of each row, for parts whose sizes should be in the ratio of `shares`. No part gets
  /// all of a class; a group that no part can take for that reason is given -1.
  Indices deal(const std::vector<double>& shares) const {
    // Large groups go first, so that the small ones can even out what they leave.
    std::vector<std::pair<double, Index>> order;
    order.reserve(groups_.size());
    for (Index g = 0; g < group_count(); ++g) order.emplace_back(-groups_[g].blurred_size, g);
    std::sort(order.begin(), order.end());

    std::vector<Part> parts;
    parts.reserve(shares.size());
    for (const double share : shares) parts.push_back({share, Indices(class_sizes_.size()), 0});
    Indices part_of_row(class_of_.size(), -1);
    for (const auto& next : order) {
      const Group& group = groups_[next.second];
      const Index best = best_part(parts, group);
      if (best < 0) continue;
      for (const Index row : group.rows) {
        part_of_row[row] = best;
        ++parts[best].class_sizes[class_of_[row]];
        ++parts[best].size;
      }
    }
    return part_of_row;
  }

  /// Takes `per_class` rows of each class from groups in random order. The groups that were not
  /// needed go to `untouched`.
  void take_per_class(Index per_class, Indices& taken, Indices& untouched) const {
    Indices wanted(class_sizes_.size(), per_class);
    for (const Group& group : groups_) {
      const Index before = count(taken);
      for (const Index row : group.rows) {
        if (wanted[class_of_[row]]-- > 0) taken.push_back(row);
      }
      if (count(taken) == before)
        untouched.insert(untouched.end(), group.rows.begin(), group.rows.end());
    }
  }

 private:
  struct Group {
    Indices rows;
    std::map<Index, Index> class_sizes;  // Of the classes that it has.
    double blurred_size = 0;             // With noise, so that another seed gives other splits.
  };

  struct Part {
    double share;
    Indices class_sizes;
    Index size;
  };

  /// The sum over parts and classes of (the part's fraction of the class)^2 / share is least when
  /// every class is divided as the shares are. This finds the part where `group` adds least to it,
  /// and the emptiest of those.
  Index best_part(const std::vector<Part>& parts, const Group& group) const {
    Index best = -1;
    std::pair<double, double> least = {infinity, 0};
    for (Index p = 0; p < count(parts); ++p) {
      double growth = 0;
      for (const auto& [c, added] : group.class_sizes) {
        const Index held = parts[p].class_sizes[c], all = class_sizes_[c];
        if (held + added == all) growth = infinity;
        growth += size_product(added, 2 * held + added) / size_product(all, all);
      }
      const std::pair<double, double> cost = {growth / parts[p].share,
                                              as_double(parts[p].size) / parts[p].share};
      if (cost < least) {
        least = cost;
        best = p;
      }
    }
    return best;
  }

  Indices class_of_;
  Indices class_sizes_;
  std::vector<Group> groups_;  // In random order.
};

}  // namespace discern::detail
