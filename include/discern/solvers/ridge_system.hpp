#pragma once

#include <optional>
#include <vector>

#include "discern/core/affine_map.hpp"
#include "discern/core/checks.hpp"
#include "discern/core/options.hpp"
#include "discern/solvers/penalty/leave_one_out.hpp"

namespace discern {
namespace detail {

/// Ridge regression on a design, factorised once for any number of targets.
/// Targets have one sample a column, as the user means them: neither centred nor weighted.
template <typename Scalar>
class FactoredRidge {
 public:
  FactoredRidge(const Design<Scalar>& design, double penalty)
      : design_(design), penalty_(penalty), cholesky_(design.gram, penalty) {}

  const Design<Scalar>& design() const { return design_; }
  const Cholesky<Scalar>& cholesky() const { return cholesky_; }
  double penalty() const { return penalty_; }

  AffineMap<Scalar> solve(const Matrix<Scalar>& targets) const;

  /// The fit to the one-hot labels, with its objective, |H - WX - b|^2 + penalty |W|^2.
  AffineMap<Scalar> solve_labels(double& objective) const;

  /// |H - WX - b|^2 of that fit.
  double label_residual() const;

  /// The fit's outputs on the training samples.
  void fit_outputs(const Matrix<Scalar>& targets, Matrix<Scalar>& outputs);

  /// X'(XX' + penalty I)^-1 X
  Matrix<Scalar> hat_matrix() const;

  /// Centres and weighs `targets` as the design's samples are, and returns their mean.
  static Vector<Scalar> prepare(const Design<Scalar>& design, Matrix<Scalar>& targets);

 private:
  /// The weights for prepared targets.
  Matrix<Scalar> weights_for(const Matrix<Scalar>& targets) const;
  Matrix<Scalar> label_weights() const;

  const Design<Scalar>& design_;
  double penalty_;
  Cholesky<Scalar> cholesky_;
  Matrix<Scalar> hat_;
  Matrix<Scalar> prepared_;
};

template <typename Scalar>
Vector<Scalar> FactoredRidge<Scalar>::prepare(const Design<Scalar>& design,
                                              Matrix<Scalar>& targets) {
  Vector<double> sum = Vector<double>::Zero(targets.rows());
  for (Index i = 0; design.centred && i < targets.cols(); ++i) {
    sum += (design.roots(i) * design.roots(i) * targets.col(i)).template cast<double>();
  }
  Vector<Scalar> mean = (sum / design.weight).template cast<Scalar>();
  for (Index i = 0; i < targets.cols(); ++i)
    targets.col(i) = (targets.col(i) - mean) * design.roots(i);
  return mean;
}

template <typename Scalar>
Matrix<Scalar> FactoredRidge<Scalar>::weights_for(const Matrix<Scalar>& targets) const {
  const auto Xt = design_.samples.transpose();
  return design_.dual ? product(cholesky_.solve_right(targets), Xt)
                      : cholesky_.solve_right(product(targets, Xt));
}

template <typename Scalar>
AffineMap<Scalar> FactoredRidge<Scalar>::solve(const Matrix<Scalar>& targets) const {
  Matrix<Scalar> prepared = targets;
  const Vector<Scalar> mean = prepare(design_, prepared);
  return design_.on_raw_samples(weights_for(prepared), mean);
}

template <typename Scalar>
Matrix<Scalar> FactoredRidge<Scalar>::label_weights() const {
  if (!design_.dual) return cholesky_.solve_right(design_.label_products);
  Matrix<Scalar> H = design_.labels(0, design_.sample_count());
  add_product(H, design_.priors(), design_.roots.transpose(), -1);
  return weights_for(H);
}

template <typename Scalar>
AffineMap<Scalar> FactoredRidge<Scalar>::solve_labels(double& objective) const {
  const Matrix<Scalar> W = label_weights();
  objective = design_.label_energy() - inner_product(W, design_.label_products);
  return design_.on_raw_samples(W, design_.priors());
}

template <typename Scalar>
double FactoredRidge<Scalar>::label_residual() const {
  const Matrix<Scalar> W = label_weights();
  return greater(0.0, design_.label_energy() - inner_product(W, design_.label_products) -
                          penalty_ * sum_of_squares(W));
}

template <typename Scalar>
void FactoredRidge<Scalar>::fit_outputs(const Matrix<Scalar>& targets, Matrix<Scalar>& outputs) {
  prepared_ = targets;
  const Vector<Scalar> mean = prepare(design_, prepared_);
  outputs.resize(targets.rows(), targets.cols());
  // With few samples, one product beats two and the triangular solves between them.
  if (design_.dual || targets.cols() <= lesser<Index>(3 * design_.feature_count(), 2048)) {
    if (hat_.size() == 0) hat_ = hat_matrix();
    assign_product(outputs, prepared_, hat_);
  } else {
    assign_product(outputs, weights_for(prepared_), design_.samples);
  }
  for (Index i = 0; i < outputs.cols(); ++i)
    outputs.col(i) = outputs.col(i) * (1 / design_.roots(i)) + mean;
}

template <typename Scalar>
Matrix<Scalar> FactoredRidge<Scalar>::hat_matrix() const {
  if (!design_.dual) {
    Matrix<Scalar> whitened = design_.samples;
    cholesky_.factor().solve(whitened);
    return gram(whitened.transpose());
  }
  Matrix<Scalar> hat = cholesky_.hat_matrix();
  const double lifted = design_.lift() / (design_.lift() + penalty_) / design_.weight;
  if (lifted > 0) add_product(hat, design_.roots, design_.roots.transpose(), -lifted);
  return hat;
}

DISCERN_COMPILE_ONCE(class FactoredRidge);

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
  /// Without an intercept b is 0. `weights` are positive; none stands for all ones.
  template <typename Derived>
  explicit RidgeSystem(const Eigen::DenseBase<Derived>& X, bool intercept = true,
                       const std::vector<double>& weights = {})
      : design_(detail::solver_samples(detail::Input<Scalar>(X).view(), weights), intercept) {}

  AffineMap<Scalar> solve(const Matrix<Scalar>& T, double penalty) const {
    detail::check_one_a_sample<Scalar>("T", T, design_.sample_count());
    detail::check_number("penalty", penalty, detail::Range::positive);
    return detail::FactoredRidge<Scalar>(design_, penalty).solve(T);
  }

  /// The penalty with the least leave-one-out error. Identical samples are left out together.
  double best_penalty(Matrix<Scalar> T) const {
    detail::check_one_a_sample<Scalar>("T", T, design_.sample_count());
    detail::FactoredRidge<Scalar>::prepare(design_, T);
    return detail::LeaveOneOut<Scalar>(design_, &T).best_penalty();
  }

 private:
  detail::Design<Scalar> design_;
};

}  // namespace discern
