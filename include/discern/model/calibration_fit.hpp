#pragma once

// Learns a `Calibration` from scores of samples that the model had not seen.

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "discern/core/progress.hpp"
#include "discern/model/calibration.hpp"

namespace discern::detail {

/// Scores, one sample a column, with each sample's true class and weight.
struct HeldOutScores {
  Matrix<double> scores;
  Indices classes;
  std::vector<double> weights;
  Index unseen_count = 0;  ///< The samples after these could not be held out, and were trained on.
};

/// Finds the slope a, which is 1 / temperature, and the offsets b at which softmax(a scores + b)
/// has the least log loss. The problem is convex, and Newton's method solves it.
///
/// Least-squares scores give a rare class far too little, which only an offset can mend. But free
/// offsets would also fit the noise of a few held-out errors. So the part of b that follows the
/// logarithm of the classes' sizes is nearly free, and the rest is shrunk towards 0 by as much as
/// the evidence asks (MacKay, 1992).
class LogLossFit {
 public:
  explicit LogLossFit(const HeldOutScores& held)
      : held_(held),
        C_(held.scores.rows()),
        N_(held.scores.cols()),
        trend_(Vector<double>::Zero(C_)) {
    for (Index i = 0; i < N_; ++i) {
      spread_ += (held.scores.col(i).maxCoeff() - held.scores.col(i).mean()) / as_double(N_);
      mean_weight_ += held.weights[i] / as_double(N_);
    }
    if (!(spread_ > 0)) spread_ = 1;
    for (Index i = 0; i < N_; ++i) trend_(held.classes[i]) += weight(i);
    for (double& size : trend_) size = std::log(size + 0.5);
    trend_.array() -= trend_.mean();
    trend_ /= std::sqrt(trend_.squaredNorm() + 0.1);  // It vanishes for classes of equal size.
  }

  void solve(Calibration& calibration) {
    Vector<double> x = Vector<double>::Unit(C_ + 1, C_);  // b, and then a times `spread_`.
    double loss = evaluate(x);
    for (int round = 0; round < 60; ++round) {
      const Vector<double> step = newton_step(x);
      const double before = loss + penalty(x);
      double length = step(C_) < 0 ? lesser(1.0, -0.9 * x(C_) / step(C_)) : 1.0;  // Keeps a > 0.
      Vector<double> next;
      for (int halvings = 0; halvings < 30; ++halvings, length /= 2) {
        next = x + length * step;
        loss = evaluate(next);
        if (loss + penalty(next) <= before) break;
      }
      x = next;
      if (before - loss - penalty(x) > 1e-3) continue;
      if (!adapt_shrinkage(x)) break;
    }
    calibration.temperature = spread_ / x(C_);
    calibration.offsets = x.head(C_);
  }

 private:
  // A faint prior on every unknown, so that the optimum exists whatever the scores are.
  static constexpr double faint = 0.01;

  double weight(Index i) const { return held_.weights[i] / mean_weight_; }

  /// Sample i's scores, about their mean and in units of `spread_`.
  void load(Index i, Vector<double>& scores) const {
    scores = (held_.scores.col(i).array() - held_.scores.col(i).mean()) / spread_;
  }

  /// The gradient of the offsets' penalty.
  Vector<double> shrink(const Vector<double>& b) const {
    return (shrinkage_ + faint) * b - shrinkage_ * trend_.dot(b) * trend_;
  }

  double penalty(const Vector<double>& x) const {
    return x.head(C_).dot(shrink(x.head(C_))) / 2 + faint * (x(C_) - std::log(x(C_)));
  }

  /// The log loss at x. It keeps the probabilities, the gradient and the Hessian's diagonal.
  double evaluate(const Vector<double>& x) {
    // As in Platt's method, a true class counts as slightly less than certain. Otherwise held-out
    // samples that are all right would drive the temperature to zero.
    const double doubt = 1 / (as_double(N_) + 2);
    probabilities_.resize(C_, N_);
    gradient_.setZero(C_ + 1);
    curvature_.setZero(C_ + 1);
    double loss = 0;
    Vector<double> s, logits, p;
    for (Index i = 0; i < N_; ++i) {
      load(i, s);
      logits = x(C_) * s + x.head(C_);
      logits.array() -= logits.maxCoeff();
      p = logits.array().exp();
      const double total = p.sum();
      probabilities_.col(i) = p /= total;
      const Index truth = held_.classes[i];
      const double expected = p.dot(s);
      loss += weight(i) * (std::log(total) - (1 - doubt) * logits(truth) - doubt * logits.mean());
      for (Index c = 0; c < C_; ++c) {
        const double error = p(c) - doubt / as_double(C_) - (c == truth ? 1 - doubt : 0);
        gradient_(c) += weight(i) * error;
        gradient_(C_) += weight(i) * error * s(c);
        curvature_(c) += weight(i) * p(c) * (1 - p(c));
        curvature_(C_) += weight(i) * p(c) * (s(c) - expected) * (s(c) - expected);
      }
    }
    return loss;
  }

  /// The Hessian at x, with the penalty's, times v.
  Vector<double> hessian_times(const Vector<double>& x, const Vector<double>& v) const {
    Vector<double> result(C_ + 1), s, change;
    result.head(C_) = shrink(v.head(C_));
    result(C_) = faint / (x(C_) * x(C_)) * v(C_);
    for (Index i = 0; i < N_; ++i) {
      load(i, s);
      change = v(C_) * s + v.head(C_);
      change.array() -= probabilities_.col(i).dot(change);
      change.array() *= weight(i) * probabilities_.col(i).array();
      result.head(C_) += change;
      result(C_) += change.dot(s);
    }
    return result;
  }

  /// By conjugate gradients, because a matrix of classes x classes may be too large to factorise.
  Vector<double> newton_step(const Vector<double>& x) const {
    Vector<double> residual = -gradient_;
    residual.head(C_) -= shrink(x.head(C_));
    residual(C_) -= faint * (1 - 1 / x(C_));
    Vector<double> diagonal = curvature_.array() + shrinkage_ + faint;
    diagonal(C_) = curvature_(C_) + faint / (x(C_) * x(C_));

    Vector<double> step = Vector<double>::Zero(C_ + 1);
    Vector<double> scaled = residual.cwiseQuotient(diagonal), direction = scaled;
    const double first_size = residual.dot(scaled);
    double size = first_size;
    for (int round = 0; round < 12 && size > 1e-4 * first_size; ++round) {
      const Vector<double> image = hessian_times(x, direction);
      const double length = size / direction.dot(image);
      step += length * direction;
      residual -= length * image;
      scaled = residual.cwiseQuotient(diagonal);
      const double last_size = std::exchange(size, residual.dot(scaled));
      direction = scaled + size / last_size * direction;
    }
    return step;
  }

  /// Sets the shrinkage to the number of offsets that the data determine, over their sum of
  /// squares. Returns whether it moved much.
  bool adapt_shrinkage(const Vector<double>& x) {
    double determined = 0;
    for (Index c = 0; c < C_; ++c) determined += curvature_(c) / (curvature_(c) + shrinkage_);
    determined *= (as_double(C_ - 1) - trend_.squaredNorm()) / as_double(C_);
    const double squares = x.head(C_).squaredNorm() - std::pow(trend_.dot(x.head(C_)), 2);
    const double wanted = std::clamp(determined / greater(squares, 1e-12), faint, 100.0);
    return std::abs(std::log(std::exchange(shrinkage_, wanted) / wanted)) > 0.1;
  }

  const HeldOutScores& held_;
  Index C_, N_;
  Vector<double> trend_;  // The centred logarithms of the classes' sizes, of length at most 1.
  double spread_ = 0;
  double mean_weight_ = 0;
  double shrinkage_ = 0.1;
  Matrix<double> probabilities_;
  Vector<double> gradient_, curvature_;
};

/// Each class's mean scores, and how similar the known samples are to those of their answer.
/// A sample's share in its own class's mean flatters it a little. That about makes up for its
/// scores coming from a model that had fewer samples than the final one.
inline StrangerGate fit_stranger_gate(const HeldOutScores& held) {
  const Index C = held.scores.rows();
  StrangerGate gate;
  Vector<double> sizes = Vector<double>::Zero(C);
  gate.means.setZero(C, C);
  for (Index i = 0; i < held.scores.cols(); ++i) {
    gate.means.col(held.classes[i]) += held.weights[i] * held.scores.col(i);
    sizes(held.classes[i]) += held.weights[i];
  }
  gate.centre = gate.means.rowwise().sum() / sizes.sum();
  for (Index c = 0; c < C; ++c) {
    if (sizes(c) > 0) gate.means.col(c) = gate.means.col(c) / sizes(c) - gate.centre;
  }
  if (C == 2) gate.lift = (gate.means.col(0) - gate.means.col(1)).norm() / 2;

  std::vector<std::pair<double, double>> ranked;  // Each sample's similarity and weight.
  double total = 0;
  for (Index i = 0; i < held.unseen_count; ++i) {
    const double* const scores = &held.scores(0, i);
    ranked.emplace_back(similarity(gate, scores, argmax(scores, C)), held.weights[i]);
    total += held.weights[i];
  }
  std::sort(ranked.begin(), ranked.end());
  const Index steps = lesser<Index>(1000, count(ranked));
  double below = 0;
  for (Index step = 0, i = 0; step <= steps; ++step) {
    const double wanted = total * as_double(step) / as_double(steps);
    while (i + 1 < count(ranked) && below + ranked[i].second < wanted) below += ranked[i++].second;
    gate.similarities.push_back(ranked[i].first - 1e-6);  // Rounding must not refuse its equals.
  }
  return gate;
}

/// Says when the gate will be weak.
inline FitReport remarks_on_strangers(const HeldOutScores& held, double accept) {
  const Index C = held.scores.rows();
  double right = 0, total = 0;
  for (Index i = 0; i < held.unseen_count; ++i) {
    right += argmax(&held.scores(0, i), C) == held.classes[i] ? held.weights[i] : 0;
    total += held.weights[i];
  }
  FitReport remarks;
  if (C < 10) {
    remarks.notes.push_back(
        concat("the scores of ", C, " classes say little about a sample, so strangers may pass"));
  }
  // To keep more samples than it gets right, the gate must pass some that it cannot place.
  if (right < accept * total) {
    remarks.warnings.push_back(concat("accept is ", accept, ", but only ",
                                      with_digits(100 * right / total, 3),
                                      "% of the held-out samples are classified rightly, so many "
                                      "strangers will pass; lower it, or train on more samples"));
  }
  return remarks;
}

}  // namespace discern::detail
