#pragma once

#include "discern/linalg/cholesky.hpp"
#include "discern/samples/design.hpp"

namespace discern::detail {

/// Ridge regression on a design, factorised once for any number of targets.
/// Targets have a column for each held sample, as the user means them: not centred or weighted.
template <typename Scalar>
class FactoredRidge {
 public:
  FactoredRidge(const Design<Scalar>& design, double penalty)
      : design_(design), penalty_(penalty), cholesky_(design.gram.matrix, penalty) {}

  const Design<Scalar>& design() const { return design_; }
  const Cholesky<Scalar>& cholesky() const { return cholesky_; }
  double penalty() const { return penalty_; }

  AffineMap<Scalar> solve(const Matrix<Scalar>& targets) const;

  /// The fit to the one-hot labels, with its objective, |H - WX - b|^2 + penalty |W|^2.
  /// It needs only the design's sums.
  AffineMap<Scalar> solve_labels(double& objective) const;

  /// |H - WX - b|^2 of that fit.
  double label_residual() const;

  /// The outputs WX + b of the fit to `targets`.
  void fit_outputs(const Matrix<Scalar>& targets, Matrix<Scalar>& outputs);

  /// X'(XX' + penalty I)^-1 X, which turns targets into outputs.
  Matrix<Scalar> hat_matrix() const;

  /// The mean leverage of the samples, if `fit_outputs` has had to find it, and otherwise 0.
  double known_leverage() const {
    if (hat_.size() == 0) return 0;
    double sum = design_.centred ? 1 : 0;  // The intercept's part.
    for (Index i = 0; i < hat_.rows(); ++i) sum += hat_(i, i);
    return sum / as_double(hat_.rows());
  }

  /// Centres and weighs `targets` as the design's samples are, and returns their mean.
  static Vector<Scalar> prepare(const Design<Scalar>& design, Matrix<Scalar>& targets);

 private:
  /// The weights for prepared targets.
  Matrix<Scalar> weights_for(const Matrix<Scalar>& targets) const;

  /// The centred and weighted labels of a wide design.
  Matrix<Scalar> prepared_labels() const;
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
  const Vector<Scalar>& roots = design.held().roots;
  Vector<double> sum = Vector<double>::Zero(targets.rows());
  for (Index i = 0; design.centred && i < targets.cols(); ++i)
    add_in_double(sum, roots(i) * roots(i), column(targets, i));
  Vector<Scalar> mean(sum.size());
  for (Index c = 0; c < sum.size(); ++c) mean(c) = static_cast<Scalar>(sum(c) / design.weight);
  for (Index i = 0; i < targets.cols(); ++i) {
    add_scaled(column(targets, i), -1, mean);
    if (roots(i) != 1) scale(column(targets, i), roots(i));
  }
  return mean;
}

template <typename Scalar>
Matrix<Scalar> FactoredRidge<Scalar>::weights_for(const Matrix<Scalar>& targets) const {
  return design_.is_wide() ? design_.correlations(cholesky_.solve_right(targets))
                           : cholesky_.solve_right(design_.correlations(targets));
}

template <typename Scalar>
AffineMap<Scalar> FactoredRidge<Scalar>::solve(const Matrix<Scalar>& targets) const {
  Matrix<Scalar> prepared = targets;
  const Vector<Scalar> mean = prepare(design_, prepared);
  return design_.on_raw_samples(weights_for(prepared), mean);
}

template <typename Scalar>
Matrix<Scalar> FactoredRidge<Scalar>::prepared_labels() const {
  const SampleBlock<Scalar>& held = design_.held();
  Matrix<Scalar> H = held.labels(design_.class_count(), 0, held.size());
  add_product(H, design_.priors(), View<Scalar>(held.roots).transpose(), -1);
  return H;
}

template <typename Scalar>
Matrix<Scalar> FactoredRidge<Scalar>::label_weights() const {
  return design_.is_wide() ? weights_for(prepared_labels())
                           : cholesky_.solve_right(design_.label_products);
}

template <typename Scalar>
AffineMap<Scalar> FactoredRidge<Scalar>::solve_labels(double& objective) const {
  const Matrix<Scalar> W = label_weights();
  objective = design_.label_energy() - dot(W, design_.label_products);
  return design_.on_raw_samples(W, design_.priors());
}

template <typename Scalar>
double FactoredRidge<Scalar>::label_residual() const {
  if (design_.is_wide())
    return squared_length(cholesky_.solve_right(prepared_labels())) * penalty_ * penalty_;
  const Matrix<Scalar> W = label_weights();
  return greater(
      0.0, design_.label_energy() - dot(W, design_.label_products) - penalty_ * squared_length(W));
}

template <typename Scalar>
void FactoredRidge<Scalar>::fit_outputs(const Matrix<Scalar>& targets, Matrix<Scalar>& outputs) {
  prepared_ = targets;
  const Vector<Scalar> mean = prepare(design_, prepared_);
  outputs.resize(targets.rows(), targets.cols());
  // With few samples, one product beats two and the triangular solves between them.
  if (design_.is_wide() || targets.cols() <= lesser<Index>(3 * design_.feature_count(), 2048)) {
    if (hat_.size() == 0) hat_ = hat_matrix();
    assign_product(outputs, prepared_, hat_);
  } else {
    design_.held().outputs(weights_for(prepared_), 0, outputs);
  }
  const Vector<Scalar>& roots = design_.held().roots;
  for (Index i = 0; i < outputs.cols(); ++i)
    combine(column(outputs, i), 1 / roots(i), column(outputs, i), 1, mean);
}

template <typename Scalar>
Matrix<Scalar> FactoredRidge<Scalar>::hat_matrix() const {
  if (!design_.is_wide())
    return gram(View<Scalar>(design_.outputs(cholesky_.factor().inverse())).transpose());
  Matrix<Scalar> hat = cholesky_.hat_matrix();
  const double added = design_.gram.intercept_eigenvalue;
  const Vector<Scalar>& roots = design_.held().roots;
  if (added > 0)
    add_product(hat, roots, View<Scalar>(roots).transpose(),
                -added / (added + penalty_) / design_.weight);
  return hat;
}

DISCERN_COMPILE_ONCE(class FactoredRidge);

}  // namespace discern::detail
