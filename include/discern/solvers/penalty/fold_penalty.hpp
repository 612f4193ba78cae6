#pragma once

#include <numeric>
#include <vector>

#include "discern/linalg/cholesky.hpp"
#include "discern/samples/sums.hpp"
#include "discern/solvers/penalty/penalty_search.hpp"

namespace discern::detail {

/// The ridge penalty with the least cross-validated error on one-hot labels, from sums alone.
/// Sums hold no leverages, so leave-one-out is not to be had.
inline double fold_penalty(const std::vector<Sums>& folds, bool intercept) {
  Indices classes(folds.front().class_count());
  std::iota(classes.begin(), classes.end(), 0);
  Sums all;
  for (const Sums& fold : folds) all.merge(fold, classes);
  const double centre = intercept ? 1 : 0;

  Cholesky<double> cholesky;
  const auto error = [&](double penalty) {
    double sum = 0;
    for (const Sums& fold : folds) {
      if (fold.weight() == 0) continue;
      Sums rest = all;
      rest.merge(fold, classes, -1);
      const Vector<double> mean = centre * rest.mean();
      const Vector<double> priors = centre / rest.weight() * rest.class_weights;
      cholesky.compute(rest.scatter_about(mean), penalty);
      const Matrix<double> W = cholesky.solve_right(rest.label_products_about(mean));

      // The sum over the fold of |h - priors - W (x - mean)|^2, multiplied out.
      Matrix<double> products = fold.label_products_about(mean);
      const Vector<double> offset = products.colwise().sum().transpose();
      add_product(products, priors, offset.transpose(), -1);
      sum += fold.weight() * (1 + priors.squaredNorm()) - 2 * priors.dot(fold.class_weights) -
             2 * inner_product(W, products) +
             inner_product(W, product(W, fold.scatter_about(mean)));
    }
    return greater(sum, 0.0);
  };

  const Vector<double> energies = all.scatter_about(centre * all.mean()).diagonal();
  const double scale = energies.sum() / as_double(energies.size());
  Index used = 0;
  for (const Sums& fold : folds) used += fold.weight() > 0 ? 1 : 0;
  if (used < 2 || !(scale > 0)) return PenaltySearch::fallback(scale);
  // With fewer samples than features most eigenvalues are zero, and the rest are larger.
  const double spread = std::clamp(as_double(energies.size()) / all.weight(), 1.0, 1e3);
  return PenaltySearch(scale * spread, epsilon<double>, error)
      .run({energies.data(), energies.data() + energies.size()}, energies.size());
}

}  // namespace discern::detail
