#pragma once

#include <memory>
#include <vector>

#include "discern/core/affine_map.hpp"
#include "discern/core/checks.hpp"
#include "discern/core/options.hpp"
#include "discern/samples/dense_design.hpp"
#include "discern/solvers/factored_ridge.hpp"
#include "discern/solvers/penalty/automatic_penalty.hpp"

namespace discern {
namespace detail {

/// The checked samples of a public solver, which takes them as columns.
template <typename Scalar>
TrainingSet<Scalar> solver_samples(const View<Scalar>& X, const std::vector<double>& weights = {}) {
  require(X.rows() > 0 && X.cols() > 0, "X is ", X.rows(), " x ", X.cols(),
          "; it must not be empty");
  check_values("X", X);
  check_weights(weights, X.cols());
  for (const double weight : weights) check_number("a sample weight", weight, Range::positive);
  return {X, {}, 0, weights};
}

template <typename Scalar>
void check_one_a_sample(const char* name, const View<Scalar>& matrix, Index samples) {
  require(matrix.rows() > 0, name, " has no rows");
  require(matrix.cols() == samples, name, " has ", matrix.cols(), " columns but X has ", samples,
          "; solvers take one sample a column");
  check_values(name, matrix);
}

}  // namespace detail

/// Ridge regression, with one sample a column of X and of the targets T:
///
///     minimise over W, b   sum_i weight_i |W x_i + b - t_i|^2 + penalty |W|^2
///
/// It works through XX' or X'X, whichever is smaller.
///
///     RidgeSystem<double> system(X);
///     AffineMap<double> fit = system.solve(T, system.best_penalty(T));
template <typename Scalar = double>
class RidgeSystem {
 public:
  /// X is features x samples, and is copied. Without an intercept b is 0. `weights` are positive;
  /// none stands for all ones.
  template <typename Derived>
  explicit RidgeSystem(const Eigen::DenseBase<Derived>& X, bool intercept = true,
                       const std::vector<double>& weights = {})
      : design_(std::make_shared<detail::DenseDesign<Scalar>>(
            detail::solver_samples(detail::Input<Scalar>(X).view(), weights), intercept)) {}

  /// W and b, for targets that are outputs x samples and a penalty above 0. Throws `InvalidInput`
  /// if T does not have a column for each sample, or is not finite.
  AffineMap<Scalar> solve(const Matrix<Scalar>& T, double penalty) const {
    detail::check_one_a_sample<Scalar>("T", T, design_->held().size());
    detail::check_number("penalty", penalty, detail::Range::positive);
    return detail::FactoredRidge<Scalar>(*design_, penalty).solve(T);
  }

  /// The penalty with the least leave-one-out error. Identical samples are left out together.
  double best_penalty(Matrix<Scalar> T) const {
    detail::check_one_a_sample<Scalar>("T", T, design_->held().size());
    detail::FactoredRidge<Scalar>::prepare(*design_, T);
    return detail::AutomaticPenalty<Scalar>::uniform(*design_, &T).value;
  }

 private:
  std::shared_ptr<const detail::Design<Scalar>> design_;
};

}  // namespace discern
