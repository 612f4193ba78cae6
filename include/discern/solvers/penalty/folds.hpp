#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "discern/samples/summed_design.hpp"

namespace discern::detail {

/// The cross-validated squared error of ridge regression onto one-hot labels, from sums alone.
/// Sums hold no leverages, so leave-one-out is not to be had.
///
/// Nor can one row's error be bounded. Instead, a feature that is far larger in the held-out fold
/// than in the rest is shrunk there, and each fold's error is bounded.
class FoldValidation {
 public:
  /// Each feature is first multiplied by its factor. `folds` must outlive this.
  FoldValidation(const std::vector<Sums>& folds, bool intercept, const Vector<double>& factors) {
    Indices classes(folds.front().class_count());
    std::iota(classes.begin(), classes.end(), 0);
    for (const Sums& fold : folds) {
      if (fold.weight() == 0) continue;
      // Taking the fold from the total would leave the rounding errors of its wild values behind.
      Sums rest;
      for (const Sums& other : folds) {
        if (&other != &fold) rest.merge(other, classes);
      }
      if (rest.weight() > 0) splits_.push_back(split(fold, rest, intercept ? 1 : 0, factors));
    }
  }

  bool can_validate() const { return !splits_.empty(); }

  double error(double penalty) const {
    double sum = 0;
    Cholesky<double> cholesky;
    for (const Split& split : splits_) {
      cholesky.compute(split.gram, penalty);
      Matrix<double> W = cholesky.solve_right(split.label_products);
      for (Index j = 0; j < W.cols(); ++j) W.col(j) *= split.test_factors(j);
      // The sum over the fold of |h - priors - W (x - mean)|^2, multiplied out.
      const double error = split.error_of_priors - 2 * inner_product(W, split.test_products) +
                           inner_product(W, product(W, split.test->scatter_about(split.mean)));
      sum += lesser(2 * split.error_of_priors, greater(error, 0.0));
    }
    return sum;
  }

 private:
  struct Split {
    const Sums* test;
    Vector<double> mean;  // This and the next two are of the other folds.
    Matrix<double> gram;
    Matrix<double> label_products;
    Vector<double> test_factors;
    Matrix<double> test_products;  // The sum of (h - priors)(x - mean)'.
    double error_of_priors;
  };

  static Split split(const Sums& test, const Sums& rest, double centre,
                     const Vector<double>& factors) {
    const Vector<double> mean = centre * rest.mean();
    const Vector<double> priors = centre / rest.weight() * rest.class_weights;
    Split result{&test,
                 mean,
                 rest.scatter_about(mean),
                 rest.label_products_about(mean),
                 factors,
                 test.label_products_about(mean),
                 test.weight() * (1 + priors.squaredNorm()) - 2 * priors.dot(test.class_weights)};
    const Vector<double> test_energies = test.scatter_about(mean).diagonal();
    for (Index j = 0; j < mean.size(); ++j) {
      const double allowed = 4 * greater(result.gram(j, j), 0.0) * test.weight() / rest.weight();
      if (test_energies(j) > allowed)
        result.test_factors(j) *= std::sqrt(allowed / test_energies(j));
      result.gram.col(j) = result.gram.col(j).cwiseProduct(factors) * factors(j);
      result.label_products.col(j) *= factors(j);
      result.test_products.col(j) -= result.test_products.col(j).sum() * priors;
    }
    return result;
  }

  std::vector<Split> splits_;
};

/// The design of an accumulator, whose folds of sums stand in for the samples.
template <typename Scalar>
class FoldedDesign final : public SummedDesign<Scalar> {
 public:
  FoldedDesign(FoldedSums sums, bool centre)
      : SummedDesign<Scalar>(sums.total, centre), folds_(std::move(sums.folds)) {}

  bool has_folds() const override { return true; }
  std::function<double(double)> fold_error(const Vector<Scalar>& factors) const override;

 private:
  std::vector<Sums> folds_;
};

template <typename Scalar>
std::function<double(double)> FoldedDesign<Scalar>::fold_error(
    const Vector<Scalar>& factors) const {
  Vector<double> whole = this->scales.template cast<double>();
  for (Index j = 0; j < factors.size(); ++j) whole(j) *= factors(j);
  const auto folds = std::make_shared<FoldValidation>(folds_, this->centred, whole);
  if (!folds->can_validate()) return {};
  return [folds](double penalty) { return folds->error(penalty); };
}

DISCERN_COMPILE_ONCE(class FoldedDesign);

}  // namespace discern::detail
