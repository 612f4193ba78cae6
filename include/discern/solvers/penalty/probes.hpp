#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "discern/core/order.hpp"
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
  const Indices order = order_of(keys);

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

/// Whether many probes have a near copy in another group, which predicts them when they are left
/// out. Sorting by a random mixture of some features brings near copies together.
template <typename Scalar>
bool has_near_copies(const Design<Scalar>& design, const Probes& probes) {
  const Index n = design.feature_count();
  // Among many samples of few features some are near by chance, and none has a say in the fit.
  if (n < 8 || 50 * n < count(probes.points)) return false;
  const SampleBlock<Scalar>& held = design.held();
  const Vector<Scalar> factors = design.standardising_factors();
  const Index used = lesser<Index>(n, 128);
  const Matrix<double> mixture = gaussian_matrix<double>(used, 1, 0);
  std::vector<double> mixed(probes.points.size());
  for (Index p = 0; p < count(mixed); ++p) {
    const Index i = probes.points[p].copies[0];
    double sum = 0;
    for (Index k = 0; k < used; ++k)
      sum += mixture(k) * factors(k * n / used) * held.X(k * n / used, i);
    mixed[p] = sum / held.roots(i);
  }
  const Indices order = order_of(mixed);

  Index pairs = 0;
  for (Index k = 1; k < count(order); ++k) {
    const Index a = probes.points[order[k - 1]].copies[0];
    const Index b = probes.points[order[k]].copies[0];
    bool near_copy = design.keys()[a].group != design.keys()[b].group;
    for (Index j = 0; near_copy && j < n; ++j)
      near_copy =
          std::abs(held.X(j, a) / held.roots(a) - held.X(j, b) / held.roots(b)) * factors(j) < 0.01;
    pairs += near_copy ? 1 : 0;
  }
  return 5 * pairs > count(order);
}

}  // namespace discern::detail
