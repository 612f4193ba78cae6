#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "discern/linalg/cholesky.hpp"
#include "discern/solvers/penalty/probes.hpp"

namespace discern::detail {

/// The squared error of ridge regression when each group of samples in turn is left out of the fit.
///
/// With the fit's residuals E and its hat matrix P, a group's residuals when it is left out are
/// E (I - P)^-1 over its own samples. For one sample that is e / (1 - h), with h its leverage.
/// No sample counts for more than a confident wrong answer would, so a wild one cannot choose the
/// penalty. With many samples, the error is the training error plus the rise on a few thousand.
template <typename Scalar>
class LeaveOneOut {
 public:
  /// `gram` is the design's own, or a scaled one. The targets are the design's labels, or else the
  /// rows of `targets`, one sample a column, centred and weighted as the design's samples are.
  LeaveOneOut(const Design<Scalar>& design, const Gram<Scalar>& gram, const Probes& probes,
              const Matrix<Scalar>* targets = nullptr);

  double error(double penalty);

  /// The least penalty from `penalty` up at which the mean leverage is at most `most`.
  double raise_to_leverage(double penalty, double most);

 private:
  void gather_targets(const Matrix<Scalar>* targets);

  // These fill in `residuals_`, `whitened_` and `unexplained_`. The first returns the training
  // error.
  double fit_tall(double penalty);
  void fit_wide(double penalty);

  /// Turns the residuals of a group's points into their residuals when it is left out, and returns
  /// 1 - h for the group's mean.
  double leave_out(Index first, Index size);

  const Probes::Point& point(Index p) const { return probes_.points[p]; }

  const Design<Scalar>& design_;
  const Gram<Scalar>& gram_;
  const Probes& probes_;
  Vector<Scalar> roots_;    // Of each point's weight.
  Matrix<Scalar> targets_;  // Each point's mean target, times that root.
  Matrix<Scalar> target_products_;
  double target_energy_ = 0;
  double worst_error_ = 2;  // Between two one-hot labels.

  Cholesky<Scalar> cholesky_;
  Matrix<Scalar> residuals_;
  // I - P is I - Z'Z for a tall design and Z'Z for a wide one, less `intercept_part_` roots roots'.
  Matrix<Scalar> whitened_;  // Z. A wide design has it only for the points in `columns_`.
  Indices columns_;
  double intercept_part_ = 0;
  Vector<double> unexplained_;                    // 1 - h for each point.
  std::vector<double> tried_, mean_unexplained_;  // Each penalty so far, and the mean 1 - h there.
};

template <typename Scalar>
LeaveOneOut<Scalar>::LeaveOneOut(const Design<Scalar>& design, const Gram<Scalar>& gram,
                                 const Probes& probes, const Matrix<Scalar>* targets)
    : design_(design),
      gram_(gram),
      probes_(probes),
      roots_(count(probes.points)),
      columns_(probes.points.size(), -1),
      unexplained_(count(probes.points)) {
  Index used = 0;
  for (Index g = 0; g < probes.group_count(); ++g) {
    const bool alone = probes.group_starts[g + 1] == probes.group_starts[g] + 1;
    for (Index p = probes.group_starts[g]; p < probes.group_starts[g + 1]; ++p) {
      roots_(p) = static_cast<Scalar>(std::sqrt(point(p).weight));
      if (!design.is_wide() || !alone || point(p).copies.size() > 1) columns_[p] = used++;
    }
  }
  whitened_.resize(gram.matrix.rows(), used);
  gather_targets(targets);
  if (design.is_wide()) return;
  target_products_ = targets != nullptr ? design.correlations(*targets) : design.label_products;
  for (Index j = 0; j < gram.factors.size(); ++j)
    scale(column(target_products_, j), gram.factors(j));
}

template <typename Scalar>
void LeaveOneOut<Scalar>::gather_targets(const Matrix<Scalar>* targets) {
  const SampleBlock<Scalar>& held = design_.held();
  const Vector<Scalar> priors = design_.priors();
  targets_ =
      Matrix<Scalar>::Zero(targets != nullptr ? targets->rows() : priors.size(), roots_.size());
  target_energy_ = targets != nullptr ? squared_length(*targets) : design_.label_energy();
  if (targets != nullptr) worst_error_ = 0;
  for (Index p = 0; p < roots_.size(); ++p) {
    if (targets == nullptr) set_scaled(column(targets_, p), -roots_(p), priors);
    for (const Index i : point(p).copies) {
      const Scalar share = held.roots(i) / roots_(p);
      if (targets == nullptr) {
        targets_(held.classes[i], p) += share * held.roots(i);
      } else {
        add_scaled(column(targets_, p), share, column(*targets, i));
      }
    }
    if (targets != nullptr)
      worst_error_ =
          greater(worst_error_, 4 * squared_length(column(targets_, p)) / point(p).weight);
  }
}

template <typename Scalar>
double LeaveOneOut<Scalar>::fit_tall(double penalty) {
  const SampleBlock<Scalar>& held = design_.held();
  const Matrix<Scalar> W = cholesky_.solve_right(target_products_);
  intercept_part_ = design_.centred ? 1 / design_.weight : 0;
  residuals_ = targets_;
  const double work = product_work(W.cols(), W.cols() / 2 + W.rows(), roots_.size());
  parallel_shares(roots_.size(), work, [&](Index first, Index size) {
    auto Z = whitened_.middleCols(first, size);
    for (Index p = first; p < first + size; ++p) {
      const Index i = point(p).copies[0];
      const Run<Scalar> z = column(whitened_, p);
      set_scaled(z, roots_(p) / held.roots(i), column(held.X, i));
      if (gram_.factors.size() > 0) multiply(z, z, gram_.factors);
    }
    add_product(residuals_.middleCols(first, size), W, Z, -1);
    cholesky_.factor().solve(Z);
    for (Index p = first; p < first + size; ++p)
      unexplained_(p) =
          1 - squared_length(column(whitened_, p)) - intercept_part_ * point(p).weight;
  });
  return target_energy_ - dot(W, target_products_) - penalty * squared_length(W);
}

/// Copies make X'X singular, and a small penalty leaves each one's own leverage to rounding. So a
/// point is measured along the one direction that its copies share.
template <typename Scalar>
void LeaveOneOut<Scalar>::fit_wide(double penalty) {
  const SampleBlock<Scalar>& held = design_.held();
  const Vector<Scalar>& penalties = cholesky_.penalties();
  Matrix<Scalar> by_sample(targets_.rows(), held.size());
  whitened_.setZero();
  for (Index p = 0; p < roots_.size(); ++p) {
    for (const Index i : point(p).copies) {
      const Scalar share = held.roots(i) / roots_(p);
      set_scaled(column(by_sample, i), share, column(targets_, p));
      if (columns_[p] >= 0) whitened_(i, columns_[p]) = share * std::sqrt(penalties(i));
    }
  }
  by_sample = cholesky_.solve_right(std::move(by_sample));
  cholesky_.factor().solve(whitened_);
  Vector<Scalar> inverse_diagonal;
  if (whitened_.cols() < roots_.size())
    inverse_diagonal = cholesky_.factor().inverse_column_squares();

  intercept_part_ =
      design_.centred ? penalty / (gram_.intercept_eigenvalue + penalty) / design_.weight : 0;
  residuals_.setZero(targets_.rows(), targets_.cols());
  for (Index p = 0; p < roots_.size(); ++p) {
    for (const Index i : point(p).copies)
      add_scaled(column(residuals_, p), held.roots(i) / roots_(p) * penalties(i),
                 column(by_sample, i));
    const Index i = point(p).copies[0];
    unexplained_(p) = columns_[p] >= 0 ? squared_length(column(whitened_, columns_[p]))
                                       : penalties(i) * inverse_diagonal(i);
    unexplained_(p) -= intercept_part_ * point(p).weight;
  }
}

template <typename Scalar>
double LeaveOneOut<Scalar>::leave_out(Index first, Index size) {
  // A tall design finds 1 - h by a subtraction, which leaves nothing of a smaller value.
  const double least =
      design_.is_wide() ? epsilon<Scalar> * epsilon<Scalar> : 256 * epsilon<Scalar>;
  if (size == 1) {
    scale(column(residuals_, first),
          unexplained_(first) > least ? 1 / unexplained_(first) : infinity);
    return unexplained_(first);
  }

  const Index rank = whitened_.rows();
  const View<Scalar> roots = View<Scalar>(roots_).middleRows(first, size);
  Matrix<Scalar> Z(rank + 1, size);  // The intercept is one more feature.
  double weight = 0;
  for (Index k = 0; k < size; ++k) {
    set_scaled(column(Z, k).part(0, rank), 1, column(whitened_, columns_[first] + k));
    Z(rank, k) = roots(k, 0) * static_cast<Scalar>(std::sqrt(intercept_part_));
    weight += point(first + k).weight;
  }
  Matrix<Scalar> along_mean = product(View<Scalar>(Z), roots);
  scale(along_mean, 1 / std::sqrt(weight));
  const double spanned = squared_length(column(along_mean, 0).part(0, rank));

  const bool large = size > rank + 1;  // Then (I - Z'Z)^-1 is I + Z'(I - ZZ')^-1 Z.
  const View<Scalar> rows = large ? View<Scalar>(Z) : View<Scalar>(Z).transpose();
  Matrix<Scalar> system = Matrix<Scalar>::Zero(rows.rows(), rows.rows());
  add_lower_product(system, rows, rows, design_.is_wide() ? 1 : -1);
  if (design_.is_wide()) add_lower_product(system, roots, roots, -2 * intercept_part_);
  for (Index k = 0; k < system.rows(); ++k)
    system(k, k) = greater(system(k, k) + (design_.is_wide() ? 0 : 1), static_cast<Scalar>(least));
  const Cholesky<Scalar> inverse(system, least);
  const View<Scalar> E = View<Scalar>(residuals_).middleCols(first, size);
  const Matrix<Scalar> solved =
      inverse.solve_right(large ? product(E, rows.transpose()) : E.copy());
  if (large) {
    add_product(residuals_.middleCols(first, size), View<Scalar>(solved), rows);
  } else {
    std::copy_n(solved.data(), solved.size(), &residuals_(0, first));
  }
  return (design_.is_wide() ? spanned : 1 - spanned) - along_mean(rank) * along_mean(rank);
}

template <typename Scalar>
double LeaveOneOut<Scalar>::error(double penalty) {
  cholesky_.compute(gram_.matrix, penalty);
  double training_error = 0;
  if (design_.is_wide()) {
    fit_wide(penalty);
  } else {
    training_error = fit_tall(penalty);
  }

  double sums[] = {0, 0, 0};
  auto& [held_in, held_out, unexplained] = sums;
  for (Index g = 0; g < probes_.group_count(); ++g) {
    const Index first = probes_.group_starts[g];
    const Index size = probes_.group_starts[g + 1] - first;
    for (Index p = first; p < first + size; ++p) held_in += squared_length(column(residuals_, p));
    const double of_group = leave_out(first, size);
    bool judged = false;
    for (Index p = first; p < first + size; ++p) {
      if (!point(p).judged) continue;
      judged = true;
      // In this order a NaN counts as the worst too.
      held_out +=
          lesser<double>(worst_error_ * point(p).weight, squared_length(column(residuals_, p)));
    }
    if (judged) unexplained += of_group;
  }
  design_.sum_over_shards(sums, 3);

  tried_.push_back(penalty);
  mean_unexplained_.push_back(unexplained / probes_.judged_groups);
  // The fit passes through every sample, so a smaller penalty would differ only by rounding.
  if (!(mean_unexplained_.back() >= std::sqrt(epsilon<Scalar>))) return infinity;
  if (!probes_.sampled) return held_out;
  return greater(greater(training_error, 0.0) + (held_out - held_in) / probes_.share, 0.0);
}

template <typename Scalar>
double LeaveOneOut<Scalar>::raise_to_leverage(double penalty, double most) {
  const double wanted = 1 - most;
  for (Index k = 0; k < count(tried_); ++k) {
    if (tried_[k] <= penalty && mean_unexplained_[k] >= wanted) return penalty;
  }
  error(penalty);
  // The answer lies on a fixed grid, so it does not depend on the start. 1 - h is concave in the
  // penalty, so no step passes the answer.
  while (mean_unexplained_.back() < wanted && penalty < gram_.energy) {
    const double shortfall = wanted / greater(mean_unexplained_.back(), wanted * 1e-3);
    const double power = std::log2(penalty * greater(shortfall, 1.01) / gram_.energy);
    penalty = gram_.energy * std::exp2(std::ceil(power));
    error(penalty);
  }
  return penalty;
}

DISCERN_COMPILE_ONCE(class LeaveOneOut);

}  // namespace discern::detail
