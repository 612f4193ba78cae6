#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "discern/core/progress.hpp"
#include "discern/samples/design.hpp"
#include "discern/samples/distinct_samples.hpp"
#include "discern/solvers/k_means.hpp"

namespace discern::detail {

/// Gives each sample an atom of its own: k-means splits each class into a group for each atom.
template <typename Scalar>
struct OwnAtoms {
  Indices own;     ///< The atom of each sample.
  Indices starts;  ///< Class c has the atoms from starts[c] to starts[c + 1].
  FitReport choices;

  /// Distances are those of `design`, which was made from `data`.
  OwnAtoms(const TrainingSet<Scalar>& data, const Design<Scalar>& design,
           std::optional<int> per_class, std::uint64_t seed);

 private:
  /// Enough to follow the shape of a class, but with a few samples for each and about 600 in all.
  static Index automatic_count(Index samples, Index classes) {
    const Index affordable = std::clamp<Index>(600 / classes, 3, 30);
    return std::clamp<Index>(samples / (3 * classes), 1, affordable);
  }

  /// The design's samples without their weights.
  static Matrix<Scalar> points(const Design<Scalar>& design, const Indices& rows) {
    Matrix<Scalar> result = View<Scalar>(design.held().X).copy_columns(rows);
    for (Index j = 0; j < count(rows); ++j) result.col(j) *= 1 / design.held().roots(rows[j]);
    return result;
  }
};

template <typename Scalar>
OwnAtoms<Scalar>::OwnAtoms(const TrainingSet<Scalar>& data, const Design<Scalar>& design,
                           std::optional<int> per_class, std::uint64_t seed)
    : own(data.sample_count()), starts{0} {
  const DistinctSamples<Scalar> distinct(data);
  const Index k = per_class ? *per_class : automatic_count(distinct.size(), data.class_count);
  const std::vector<Indices> members = class_members(data.classes, data.class_count);

  // The different samples of each class, with the weight that they have in it.
  std::vector<Indices> firsts(data.class_count);
  std::vector<double> weights(data.sample_count());
  Indices first_of_kind(distinct.size(), -1);
  for (Index c = 0; c < data.class_count; ++c) {
    for (const Index i : members[c]) {
      Index& first = first_of_kind[distinct.kinds[i]];
      if (first < 0 || data.classes[first] != c) firsts[c].push_back(first = i);
      weights[first] += data.weight(i);
    }
    starts.push_back(starts.back() + lesser(k, count(firsts[c])));
  }
  check_system_size("the number of atoms", starts.back());
  check_entries("the transform", starts.back(), data.feature_count());
  choices.chosen["atoms_per_class"] = as_double(k);
  if (per_class && starts.back() < k * data.class_count)
    choices.notes.push_back(
        concat("a class with fewer than ", k, " distinct samples has one atom for each"));

  const double work = size_product(k, data.sample_count(), data.feature_count());
  parallel_for(data.class_count, work, [&](Index c) {
    const Indices rows = pick(firsts[c], Random(seed).choose(100 * k, count(firsts[c])));
    const KMeans<Scalar> groups(points(design, rows), pick(weights, rows),
                                starts[c + 1] - starts[c], 10);
    const Indices nearest = groups.nearest(points(design, members[c]));
    for (Index j = 0; j < count(nearest); ++j) own[members[c][j]] = starts[c] + nearest[j];
  });
}

DISCERN_COMPILE_ONCE(struct OwnAtoms);

}  // namespace discern::detail
