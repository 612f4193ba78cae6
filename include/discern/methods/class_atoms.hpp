#pragma once

// How the dictionary methods come by their first atoms.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "discern/core/random.hpp"
#include "discern/core/training_set.hpp"
#include "discern/solvers/ksvd.hpp"

namespace discern::detail {

/// Atoms that each belong to a class, class by class.
template <typename Scalar>
struct ClassAtoms {
  Matrix<Scalar> atoms;
  Indices classes;
  Indices rows;       ///< The sample that each atom started as.
  FitReport choices;  ///< What was chosen and adjusted.

  /// Up to `per_class` random, distinct samples of each class, at unit length.
  ClassAtoms(const TrainingSet<Scalar>& data, Index per_class, std::uint64_t seed);

  /// The start of a learned dictionary. The automatic size is two thirds of a class's samples,
  /// within bounds that keep the cost moderate.
  static ClassAtoms for_learning(const TrainingSet<Scalar>& data, std::optional<int> per_class,
                                 std::uint64_t seed) {
    const Index two_thirds = ceil_divide(2 * data.sample_count(), 3 * data.class_count);
    const Index automatic = std::clamp<Index>(lesser(two_thirds, 1500 / data.class_count), 1, 30);
    ClassAtoms start(data, per_class ? *per_class : automatic, seed);
    check_system_size("the number of atoms", start.atoms.cols());
    return start;
  }

  /// Moves each class's atoms to the centres of its samples, by k-means on their directions.
  void centre(const TrainingSet<Scalar>& data);
};

template <typename Scalar>
ClassAtoms<Scalar>::ClassAtoms(const TrainingSet<Scalar>& data, Index per_class,
                               std::uint64_t seed) {
  Index short_classes = 0;
  for (const Indices& members : class_members(data.classes, data.class_count)) {
    // Repeats and zeros add nothing as atoms, and K-SVD would fit labels by their differences.
    Vector<Scalar> sample = Vector<Scalar>::Zero(data.feature_count());
    std::set<std::uint64_t> seen = {hash_sample(sample.data(), sample.size())};
    Indices picked;
    // Each class draws from the same stream, so that renaming the labels changes nothing.
    for (const Index i : pick(members, Random(seed).choose(count(members), count(members)))) {
      if (count(picked) == per_class) break;
      data.samples.middleCols(i, 1).copy_to(sample);
      if (seen.insert(hash_sample(sample.data(), sample.size())).second) picked.push_back(i);
    }
    if (picked.empty()) picked.push_back(members[0]);
    std::sort(picked.begin(), picked.end());
    rows.insert(rows.end(), picked.begin(), picked.end());
    short_classes += count(picked) < per_class ? 1 : 0;
  }
  atoms = unit_columns(data.samples.copy_columns(rows));
  classes = pick(data.classes, rows);
  choices.chosen["atoms_per_class"] = as_double(per_class);
  if (short_classes == 0) return;
  choices.notes.push_back(concat(short_classes, " of the classes have fewer than ", per_class,
                                 " distinct samples, and get one atom for each"));
}

template <typename Scalar>
void ClassAtoms<Scalar>::centre(const TrainingSet<Scalar>& data) {
  constexpr int rounds = 20;
  const std::vector<Indices> members = class_members(data.classes, data.class_count);
  const std::vector<Indices> atoms_of_class = class_members(classes, data.class_count);
  parallel_for(data.class_count, size_product(rounds, data.feature_count(), data.sample_count()),
               [&](Index c) {
                 auto own = atoms.middleCols(atoms_of_class[c].front(), count(atoms_of_class[c]));
                 const Matrix<Scalar> signals = unit_columns(data.samples.copy_columns(members[c]));
                 // With one atom a sample, K-SVD is k-means.
                 own = Ksvd<Scalar>::run(signals, own, 1, 1e-3, Iterations(rounds)).dictionary;
               });
}

DISCERN_COMPILE_ONCE(struct ClassAtoms);

/// The non-zeros of a code: as asked, or else up to `usual`, and no more than can be independent.
inline Index choose_sparsity(std::optional<int> asked, Index features, Index atoms,
                             FitReport& choices, Index usual = 30) {
  const Index most = lesser(features, atoms);
  const Index sparsity = asked ? lesser<Index>(*asked, most)
                               : std::clamp<Index>(lesser(features / 4, atoms / 2), 1, usual);
  if (asked && *asked > most) {
    choices.notes.push_back(concat("sparsity is lowered from ", *asked, " to ", most,
                                   ", the most atoms that can be independent"));
  }
  choices.chosen["sparsity"] = as_double(sparsity);
  return sparsity;
}

}  // namespace discern::detail
