#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <vector>

#include "discern/core/labels.hpp"
#include "discern/linalg/cholesky.hpp"
#include "discern/samples/design.hpp"
#include "discern/solvers/penalty/penalty_search.hpp"

namespace discern::detail {

/// The squared error of ridge regression when each sample in turn is left out of the fit.
///
/// A sample's held-out residual is e / (1 - h), with h its leverage. Identical samples leave
/// together, or each would be predicted by its twin. With many samples the error is the exact
/// training error plus the rise measured on a few thousand of them.
template <typename Scalar>
class LeaveOneOut {
 public:
  /// The targets are the design's labels, or else the rows of `targets`, one sample a column,
  /// centred and weighted as the design's samples are.
  explicit LeaveOneOut(const Design<Scalar>& design, const Matrix<Scalar>* targets = nullptr);

  double error(double penalty);
  double best_penalty();

  /// The least penalty from `penalty` up at which the mean of 1 - h is at least `slack`.
  double raise_to_slack(double penalty, double slack);

 private:
  static constexpr Index most_probes = 4096;

  void choose_probes(bool by_labels);
  Vector<double> dual_leverages(double penalty);

  const Design<Scalar>& design_;
  Index distinct_ = 0;
  bool sampled_ = false;
  std::vector<Indices> groups_;  // Of identical samples, as positions in `probes_`.
  Indices probes_;
  Matrix<Scalar> probe_targets_;
  Matrix<Scalar> target_products_;
  double target_energy_ = 0;
  std::map<double, double> slacks_;  // The mean of 1 - h at each penalty tried.
  Cholesky<Scalar> cholesky_;
  Matrix<Scalar> whitened_;
};

template <typename Scalar>
LeaveOneOut<Scalar>::LeaveOneOut(const Design<Scalar>& design, const Matrix<Scalar>* targets)
    : design_(design) {
  choose_probes(targets == nullptr);
  if (targets != nullptr) {
    probe_targets_ = View<Scalar>(*targets).copy_columns(probes_);
    target_energy_ = sum_of_squares(*targets);
    if (!design.dual) target_products_ = product(*targets, design.samples.transpose());
    return;
  }
  const Vector<Scalar> priors = design.priors();
  probe_targets_.resize(design.class_count(), count(probes_));
  for (Index j = 0; j < count(probes_); ++j) {
    probe_targets_.col(j) = -design.roots(probes_[j]) * priors;
    probe_targets_(design.classes[probes_[j]], j) += design.roots(probes_[j]);
  }
  target_energy_ = design.label_energy();
  target_products_ = design.label_products;
}

template <typename Scalar>
void LeaveOneOut<Scalar>::choose_probes(bool by_labels) {
  const auto& hashes = design_.hashes;
  Indices order(hashes.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](Index a, Index b) {
    return hashes[a] != hashes[b] ? hashes[a] < hashes[b] : a < b;
  });
  std::vector<Indices> groups;
  Indices groups_of_class(design_.class_count());
  for (const Index i : order) {
    if (groups.empty() || hashes[groups.back()[0]] != hashes[i]) {
      groups.emplace_back();
      if (by_labels) ++groups_of_class[design_.classes[i]];
    }
    groups.back().push_back(i);
  }
  distinct_ = count(groups);

  sampled_ = !design_.dual && distinct_ > most_probes;
  if (sampled_) groups.resize(most_probes);
  if (design_.dual) {
    probes_.resize(order.size());
    std::iota(probes_.begin(), probes_.end(), 0);
  }
  for (Indices& group : groups) {
    // Nothing can predict the only sample of a class, so its error says nothing of the penalty.
    if (by_labels && !sampled_ && groups_of_class[design_.classes[group[0]]] < 2) continue;
    if (!design_.dual) {
      probes_.insert(probes_.end(), group.begin(), group.end());
      std::iota(group.begin(), group.end(), count(probes_) - count(group));
    }
    groups_.push_back(std::move(group));
  }
}

template <typename Scalar>
Vector<double> LeaveOneOut<Scalar>::dual_leverages(double penalty) {
  const Vector<Scalar>& penalties = cholesky_.penalties();
  const Vector<Scalar> squares = cholesky_.factor().inverse_column_squares();
  Vector<double> leverages = 1 - penalties.cwiseProduct(squares).template cast<double>().array();

  // Identical samples make X'X singular, and a small penalty leaves their own leverages to
  // rounding. The group's total is sound when measured along the one direction that they share.
  std::vector<Indices> repeats;
  for (const Indices& group : groups_) {
    if (group.size() > 1) repeats.push_back(group);
  }
  whitened_.setZero(design_.sample_count(), count(repeats));
  for (Index g = 0; g < count(repeats); ++g) {
    for (const Index i : repeats[g]) whitened_(i, g) = design_.roots(i);
    whitened_.col(g) = whitened_.col(g).normalized().cwiseProduct(penalties.cwiseSqrt());
  }
  cholesky_.factor().solve(whitened_);
  for (Index g = 0; g < count(repeats); ++g) {
    const double total = 1 - static_cast<double>(whitened_.col(g).squaredNorm());
    for (const Index i : repeats[g]) leverages(i) = total / as_double(repeats[g].size());
  }

  const double lifted = design_.lift() / (design_.lift() + penalty) / design_.weight;
  return leverages - lifted * design_.roots.template cast<double>().cwiseAbs2();
}

template <typename Scalar>
double LeaveOneOut<Scalar>::error(double penalty) {
  cholesky_.compute(design_.gram, penalty);
  Matrix<Scalar> residuals = probe_targets_;
  Vector<double> leverages(count(probes_));  // Without the intercept's share.
  double training_error = 0;
  if (design_.dual) {
    residuals = cholesky_.solve_right(std::move(residuals)) * cholesky_.penalties().asDiagonal();
    leverages = dual_leverages(penalty);
  } else {
    whitened_.resize(design_.feature_count(), count(probes_));
    parallel_shares(count(probes_), as_double(whitened_.size()), [&](Index first, Index size) {
      for (Index j = first; j < first + size; ++j)
        whitened_.col(j) = design_.samples.col(probes_[j]);
    });
    const Matrix<Scalar> W = cholesky_.solve_right(target_products_);
    add_product(residuals, W, whitened_, -1);
    training_error =
        target_energy_ - inner_product(W, target_products_) - penalty * sum_of_squares(W);
    cholesky_.factor().solve(whitened_);
    for (Index j = 0; j < leverages.size(); ++j) leverages(j) = whitened_.col(j).squaredNorm();
  }

  double held_out = 0;
  double held_in = 0;
  double& mean_slack = slacks_[penalty] = 0;
  Vector<Scalar> residual(residuals.rows());
  for (const Indices& group : groups_) {
    residual.setZero();
    double weight = 0;
    double slack = 1;
    for (const Index j : group) {
      const Scalar root = design_.roots(probes_[j]);
      residual += root * residuals.col(j);
      weight += root * root;
      slack -= leverages(j);
    }
    if (design_.centred) slack -= weight / design_.weight;
    // Lost in rounding: such a penalty is too small to judge.
    if (!(slack > 256 * as_double(group.size()) * epsilon<Scalar>)) return infinity;
    mean_slack += slack / as_double(groups_.size());
    const double square = residual.squaredNorm() / weight;
    held_in += square;
    held_out += square / (slack * slack);
  }
  // The fit passes through every sample, so a smaller penalty would differ only by rounding.
  if (!groups_.empty() && mean_slack < std::sqrt(epsilon<Scalar>)) return infinity;
  if (!sampled_) return held_out;
  return greater(training_error, 0.0) + (held_out - held_in) * as_double(distinct_) / most_probes;
}

template <typename Scalar>
double LeaveOneOut<Scalar>::best_penalty() {
  const Index rank = lesser(design_.feature_count(), distinct_ - (design_.centred ? 1 : 0));
  const double scale = design_.energy / as_double(greater<Index>(rank, 1));
  if (count(groups_) < 2 || !(scale > 0)) return PenaltySearch::fallback(scale);
  Vector<Scalar> energies = Vector<Scalar>::Zero(design_.feature_count());
  if (design_.dual) {
    for (Index i = 0; i < design_.sample_count(); ++i)
      energies += design_.samples.col(i).cwiseAbs2();
  } else {
    energies = design_.gram.diagonal();
  }
  return PenaltySearch(scale, epsilon<Scalar>, [&](double penalty) { return error(penalty); })
      .run({energies.data(), energies.data() + energies.size()}, rank);
}

template <typename Scalar>
double LeaveOneOut<Scalar>::raise_to_slack(double penalty, double slack) {
  if (count(groups_) < 2) return penalty;
  const auto below = slacks_.upper_bound(penalty);
  if (below != slacks_.begin() && std::prev(below)->second >= slack) return penalty;
  error(penalty);
  // The answer lies on a fixed grid, so it does not depend on the start. The slack is concave in
  // the penalty, so no step passes the answer.
  while (slacks_[penalty] < slack && penalty < design_.energy) {
    const double shortfall = slack / greater(slacks_[penalty], slack * 1e-3);
    const double power = std::log2(penalty * greater(shortfall, 1.01) / design_.energy);
    penalty = design_.energy * std::exp2(std::ceil(power));
    error(penalty);
  }
  return penalty;
}

DISCERN_COMPILE_ONCE(class LeaveOneOut);

}  // namespace discern::detail
