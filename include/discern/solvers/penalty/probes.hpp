#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "discern/samples/design.hpp"

namespace discern::detail {

/// The samples that validation leaves out, group by group.
struct Probes {
  /// A distinct sample. Its copies count as one, with their weights added up.
  struct Point {
    Indices copies;  ///< Positions among the design's held samples.
    double weight = 0;
    bool judged = true;  ///< Nothing can predict a class that has only one group.
  };

  std::vector<Point> points;
  Indices group_starts;  ///< Group g is the points from group_starts[g] to group_starts[g + 1].
  bool sampled = false;  ///< Whether these are only some of the samples.
  double share = 1;      ///< Their part of the total weight.
  double judged_groups = 0;

  template <typename Scalar>
  Probes(const Design<Scalar>& design, bool by_labels);

  Index group_count() const { return count(group_starts) - 1; }
};

template <typename Scalar>
Probes::Probes(const Design<Scalar>& design, bool by_labels) {
  const std::vector<SampleKey>& keys = design.keys();
  const SampleBlock<Scalar>& held = design.held();
  Indices order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) { return keys[a] < keys[b]; });

  // Each probe costs a number for every class, so thousands of classes get fewer probes.
  const Index affordable =
      enough_probes * (design.feature_count() + 64) / greater<Index>(design.class_count(), 1);
  const Index wanted =
      design.is_wide() ? count(keys) : std::clamp<Index>(affordable, 128, enough_probes);

  // The groups that each class is in, then the weight of the probes, then the samples left over.
  const Index C = design.class_count();
  std::vector<double> totals(C + 2);
  Indices last_group(C, -1);
  for (Index k = 0; k < count(order); ++k) {
    const Index i = order[k];
    if (k == 0 || keys[i].group != keys[order[k - 1]].group) {
      if (count(points) >= wanted && count(group_starts) >= enough_probe_groups) {
        totals[C + 1] = as_double(count(order) - k);
        break;
      }
      group_starts.push_back(count(points));
    }
    if (k == 0 || !(keys[i] == keys[order[k - 1]])) points.emplace_back();
    points.back().copies.push_back(i);
    points.back().weight += size_product(held.roots(i), held.roots(i));
    totals[C] += size_product(held.roots(i), held.roots(i));
    if (!by_labels || last_group[held.classes[i]] == count(group_starts)) continue;
    last_group[held.classes[i]] = count(group_starts);
    ++totals[held.classes[i]];
  }
  group_starts.push_back(count(points));
  design.sum_over_shards(totals.data(), count(totals));
  share = totals[C] / design.weight;
  sampled = totals[C + 1] > 0 || share < 1 - 1e-5;

  for (Index g = 0; g < group_count(); ++g) {
    bool any = false;
    for (Index p = group_starts[g]; p < group_starts[g + 1]; ++p) {
      points[p].judged = !by_labels || sampled || totals[held.classes[points[p].copies[0]]] > 1;
      any = any || points[p].judged;
    }
    judged_groups += any ? 1 : 0;
  }
  design.sum_over_shards(&judged_groups, 1);
}

}  // namespace discern::detail
