#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "discern/solvers/transform_problem.hpp"

namespace discern::detail {

/// The ridge fit W from a transform's outputs TX to the labels H.
///
/// Leave-one-out cannot choose its penalty, because T has seen the labels. So the automatic
/// penalty makes the training residual equal that of `ridge`, or as near as a positive one gets.
template <typename Scalar>
class MatchedHead {
 public:
  MatchedHead(const TransformProblem<Scalar>& problem, const FactoredRidge<Scalar>& ridge,
              std::optional<double> penalty)
      : problem_(problem),
        label_energy_(ridge.design().label_energy()),
        penalty_(penalty.value_or(0)),
        wanted_residual_(penalty ? -1 : ridge.label_residual()) {}

  using Transform = typename TransformProblem<Scalar>::Transform;

  /// W for the transform T.
  const Matrix<Scalar>& solve(const Transform& T);

  /// The penalty of the last W.
  double penalty() const { return penalty_; }

  /// Whether the training scores WTX differ from those at the last call by less than `fraction` of
  /// their size. A fraction of 0 costs nothing.
  bool scores_moved_less_than(double fraction, const Transform& T);

 private:
  /// Searches for the penalty that leaves the wanted residual.
  void match(const Matrix<Scalar>& gram, const Matrix<Scalar>& products);

  const TransformProblem<Scalar>& problem_;
  double label_energy_;
  double penalty_;
  double wanted_residual_;             // Negative if the penalty is given.
  std::optional<double> solved_cost_;  // Tells the transform that W_ is for from the others.
  Matrix<Scalar> W_;
  Matrix<Scalar> WT_;
};

template <typename Scalar>
const Matrix<Scalar>& MatchedHead<Scalar>::solve(const Transform& T) {
  if (std::exchange(solved_cost_, T.cost) == T.cost) return W_;
  const auto outputs = problem_.outputs(T);
  const Matrix<Scalar> products = outputs.with_labels.transpose();
  if (wanted_residual_ < 0) {
    W_ = Cholesky<Scalar>(outputs.gram, penalty_).solve_right(products);
  } else {
    match(outputs.gram, products);
  }
  return W_;
}

template <typename Scalar>
bool MatchedHead<Scalar>::scores_moved_less_than(double fraction, const Transform& T) {
  if (fraction == 0) return false;
  const Matrix<Scalar> before = std::exchange(WT_, product(solve(T), T.matrix));
  if (before.size() == 0) return false;
  const double change = problem_.output_energy(WT_ - before);
  return !(change > 0) || change < fraction * fraction * problem_.output_energy(WT_);
}

template <typename Scalar>
void MatchedHead<Scalar>::match(const Matrix<Scalar>& gram, const Matrix<Scalar>& products) {
  const double trace = gram.diagonal().template cast<double>().sum();
  const double scale = trace > 0 ? trace / as_double(gram.rows()) : 1;
  const double least = scale * greater<double>(1e-9, 100 * epsilon<Scalar>);
  const double enough =
      greater<double>(1e-3 * lesser(wanted_residual_, label_energy_ - wanted_residual_),
                      16 * epsilon<Scalar> * label_energy_);
  double low = 0;
  double high = scale * 1e4;
  penalty_ = std::clamp(penalty_ > 0 ? penalty_ : scale / 16, least, high);
  Cholesky<Scalar> cholesky;
  for (int round = 1;; ++round) {
    cholesky.compute(gram, penalty_);
    W_ = cholesky.solve_right(products);
    const double residual =
        label_energy_ - inner_product(W_, products) - penalty_ * sum_of_squares(W_);
    const double excess = residual - wanted_residual_;
    if (!(std::abs(excess) > enough) || (excess > 0 && penalty_ <= least) || round == 20) return;
    (excess > 0 ? high : low) = penalty_;

    // Newton's step on log residual against log penalty, kept between the bounds found so far.
    Matrix<Scalar> whitened = W_;
    cholesky.factor().solve_right_transposed(whitened);
    const double slope =
        2 * penalty_ * penalty_ * sum_of_squares(whitened) / greater(residual, enough);
    const double step = std::log(greater(wanted_residual_, enough) / greater(residual, enough)) /
                        greater(slope, 1e-12);
    const double proposal = greater(least, penalty_ * std::exp(std::clamp(step, -5.0, 3.0)));
    penalty_ = proposal > low && proposal < high ? proposal : std::sqrt(greater(low, least) * high);
  }
}

DISCERN_COMPILE_ONCE(class MatchedHead);

}  // namespace discern::detail
