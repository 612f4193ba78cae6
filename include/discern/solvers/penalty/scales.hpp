#pragma once

// How widely the sizes of a design's features and eigenvalues differ.

#include <vector>

#include "discern/core/order.hpp"
#include "discern/linalg/cholesky.hpp"
#include "discern/samples/design.hpp"
#include "discern/solvers/penalty/search.hpp"

namespace discern::detail {

/// Up to this size a Gram matrix is cheap to factorise, so a search can afford to try everything.
inline constexpr Index cheap_system_size = 128;

/// How small the features are that tell the classes apart: the energy below which a fifth of the
/// evidence lies, over the mean energy. Pixels at the edge of an image are small too, but say
/// little, and so do not count.
template <typename Scalar>
double relative_size_of_evidence(const Design<Scalar>& design) {
  std::vector<double> energies, evidence;
  double total = 0;
  for (Index j = 0; j < design.feature_count(); ++j) {
    if (!(design.energies(j) > 0)) continue;
    double between_classes = 0;
    for (Index c = 0; c < design.class_count(); ++c) {
      const double sum = design.label_products(c, j);
      between_classes += sum * sum / design.class_weights(c);
    }
    // Squared, so that many chance correlations do not outweigh a few real ones.
    const double share = design.class_count() > 0 ? between_classes / design.energies(j) : 1;
    energies.push_back(design.energies(j));
    evidence.push_back(share * share);
    total += evidence.back();
  }
  double below = 0;
  for (const Index j : order_of(energies)) {
    below += evidence[j];
    if (below >= total / 5)
      return energies[j] * as_double(energies.size()) / sum_of(design.energies);
  }
  return 1;
}

/// The range of a Gram matrix with `rank` eigenvalues that are not zero.
///
/// The pivots of a Cholesky factor are about as widely spread as the eigenvalues, whether a wild
/// row, a huge column or an offset is the cause, and those of a small part of the matrix will do.
template <typename Scalar>
PenaltyRange penalty_range(const Gram<Scalar>& gram, Index rank) {
  const Index size = gram.matrix.rows();
  const Index part_size = lesser(size, cheap_system_size);
  Matrix<Scalar> part(part_size, part_size);
  for (Index j = 0; j < part_size; ++j) {
    for (Index i = j; i < part_size; ++i)
      part(i, j) = gram.matrix(i * size / part_size, j * size / part_size);
  }
  const Cholesky<Scalar> factor(part, 0);
  std::vector<double> pivots;
  for (Index j = 0; j < part_size; ++j) {
    const double pivot = size_product(factor.matrix()(j, j), factor.matrix()(j, j));
    if (pivot > 64 * factor.penalties()(j)) pivots.push_back(pivot);  // Else it is rounding.
  }
  const double mean = gram.energy / as_double(greater<Index>(rank, 1));
  if (pivots.empty()) return {mean, mean};
  return {mean, pivots[order_of(pivots)[size > cheap_system_size ? pivots.size() / 4 : 0]]};
}

}  // namespace discern::detail
