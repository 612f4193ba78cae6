#pragma once

// Learns a `ScoreCurve` from the scores of samples that the model had not seen.

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "discern/core/labels.hpp"
#include "discern/core/precompiled.hpp"
#include "discern/model/held_out_scores.hpp"
#include "discern/stages/score_curve.hpp"

namespace discern::detail {

/// Finds the a, s, slopes and offsets at which the logits
///
///     (a + slopes_c) f_c + s stretched(f_c) + offsets_c
///
/// have the least log loss. The problem is convex, and Newton's method solves it.
///
/// Least squares squeezes a rare class's scores, which only a slope and an offset of its own can
/// mend. But free ones would also fit the noise of a few held-out errors. So the part of each that
/// follows the logarithm of the classes' sizes is nearly free, and the rest is shrunk towards 0 by
/// as much as the evidence asks (MacKay, 1992).
///
/// It is a template only so that it can be precompiled.
template <typename Scalar>
class CurveFit {
 public:
  /// Logits are left as they are.
  static ScoreCurve fit(const HeldOutScores& held, Index classes, ScoreScale scale);

 private:
  using Unknowns = Vector<double>;  // The slopes, the offsets, a and s.

  static constexpr double faint = 0.05;     // A prior, so that the optimum exists for any scores.
  static constexpr double usual_slope = 2;  // What a is without any evidence.

  CurveFit(const HeldOutScores& held, const ScoreCurve& curve, bool stretches);

  Unknowns solve();
  /// Writes the change in sample i's logits that `x` makes.
  void logits(const Unknowns& x, Index i, double* out) const;
  /// Adds the gradient that sample i has if that of its logits is `errors`.
  void add_gradient(Index i, const double* errors, Unknowns& gradient) const;
  /// The Hessian of the priors that are Gaussian, times v.
  Unknowns shrink(const Unknowns& v) const;
  double penalty(const Unknowns& x) const {
    return x.dot(shrink(x)) / 2 + x(a_) / usual_slope - std::log(x(a_));
  }
  /// The log loss at x. It keeps the probabilities, the gradient and the Hessian's diagonal.
  double evaluate(const Unknowns& x);
  Unknowns hessian_times(const Unknowns& x, const Unknowns& v) const;
  Unknowns newton_step(const Unknowns& x) const;
  bool adapt_shrinkage(const Unknowns& x);

  Index C_, a_, s_;
  Matrix<double> f_, stretched_;
  Indices classes_;
  std::vector<double> weights_;  // They add up to the number of samples.
  double doubt_;
  Vector<double> trend_;  // The centred logarithms of the classes' sizes, of length at most 1.
  std::array<double, 2> shrinkage_ = {1, 1};  // Of the slopes, and of the offsets.
  Matrix<double> probabilities_;
  Unknowns gradient_, curvature_;
};

template <typename Scalar>
ScoreCurve CurveFit<Scalar>::fit(const HeldOutScores& held, Index classes, ScoreScale scale) {
  ScoreCurve curve = ScoreCurve::identity(classes);
  if (scale == ScoreScale::logits) return curve;
  curve.bound = 3;
  if (scale == ScoreScale::one_hot) {
    curve.scale = 2;
    curve.shift = -1;
  } else if (scale == ScoreScale::relative && !held.rows.empty()) {
    std::vector<double> leads;
    for (Index i = 0; i < held.scores.cols(); ++i)
      leads.push_back(held.scores.col(i).maxCoeff() - held.scores.col(i).mean());
    std::sort(leads.begin(), leads.end());
    curve.centred = true;
    if (const double median = leads[leads.size() / 2]; median > 1e-100) curve.scale = 1 / median;
  }
  const Unknowns x = CurveFit(held, curve, scale != ScoreScale::relative).solve();
  curve.slopes = x.head(classes);
  curve.offsets = x.segment(classes, classes);
  curve.temperature = 1 / x(2 * classes);
  curve.stretch = x(2 * classes + 1);
  return curve;
}

template <typename Scalar>
CurveFit<Scalar>::CurveFit(const HeldOutScores& held, const ScoreCurve& curve, bool stretches)
    : C_(curve.offsets.size()),
      a_(2 * C_),
      s_(a_ + 1),
      // As in Platt's method, a true class counts as slightly less than certain. Otherwise samples
      // that are all right would drive the temperature to zero.
      doubt_(1 / (as_double(held.rows.size()) + 2)),
      trend_(Vector<double>::Zero(C_)) {
  double mean_weight = 0;
  for (const double weight : held.weights) mean_weight += weight / as_double(held.weights.size());

  // Some thousands of a large class's samples stand for all of them.
  const Index most = std::clamp<Index>(2'000'000 / C_ / C_, 8, 20'000);
  Indices chosen;
  for (const Indices& own : class_members(held.classes, C_)) {
    const Index kept = lesser(count(own), most);
    for (Index k = 0; k < kept; ++k) {
      const Index i = chosen.emplace_back(own[k * count(own) / kept]);
      classes_.push_back(held.classes[i]);
      weights_.push_back(held.weights[i] / mean_weight * as_double(own.size()) / as_double(kept));
      trend_(held.classes[i]) += weights_.back();
    }
  }
  f_.resize(C_, count(chosen));
  stretched_.setZero(C_, count(chosen));
  for (Index i = 0; i < count(chosen); ++i)
    curve.on_label_scale(&held.scores(0, chosen[i]), &f_(0, i));
  for (Index k = 0; stretches && k < f_.size(); ++k) stretched_(k) = ScoreCurve::stretched(f_(k));

  for (double& size : trend_) size = std::log(size + 0.5);
  trend_.array() -= trend_.mean();
  trend_ /= std::sqrt(trend_.squaredNorm() + 0.1);  // It vanishes for classes of equal size.
}

template <typename Scalar>
auto CurveFit<Scalar>::solve() -> Unknowns {
  Unknowns x = Unknowns::Zero(s_ + 1);
  x(a_) = usual_slope;
  double loss = evaluate(x);
  for (int round = 0; round < 60; ++round) {
    const Unknowns step = newton_step(x);
    const double before = loss + penalty(x);
    double length = step(a_) < 0 ? lesser(1.0, -0.9 * x(a_) / step(a_)) : 1.0;  // Keeps a > 0.
    Unknowns next;
    for (int halvings = 0; halvings < 30; ++halvings, length /= 2) {
      next = x + length * step;
      next(s_) = greater(next(s_), 0.0);
      loss = evaluate(next);
      if (loss + penalty(next) <= before) break;
    }
    x = next;
    if (before - loss - penalty(x) > 1e-2 + 1e-5 * loss) continue;
    if (!adapt_shrinkage(x)) break;
  }
  return x;
}

template <typename Scalar>
void CurveFit<Scalar>::logits(const Unknowns& x, Index i, double* out) const {
  for (Index c = 0; c < C_; ++c)
    out[c] = (x(a_) + x(c)) * f_(c, i) + x(s_) * stretched_(c, i) + x(C_ + c);
}

template <typename Scalar>
void CurveFit<Scalar>::add_gradient(Index i, const double* errors, Unknowns& gradient) const {
  double of_a = 0, of_s = 0;
  for (Index c = 0; c < C_; ++c) {
    const double error = weights_[i] * errors[c];
    gradient(c) += error * f_(c, i);
    gradient(C_ + c) += error;
    of_a += error * f_(c, i);
    of_s += error * stretched_(c, i);
  }
  gradient(a_) += of_a;
  gradient(s_) += of_s;
}

template <typename Scalar>
auto CurveFit<Scalar>::shrink(const Unknowns& v) const -> Unknowns {
  Unknowns result = faint * v;
  result(a_) = 0;
  for (Index part = 0; part < 2; ++part) {
    const Vector<double> own = v.segment(part * C_, C_);
    result.segment(part * C_, C_) += shrinkage_[part] * (own - trend_.dot(own) * trend_);
  }
  return result;
}

template <typename Scalar>
double CurveFit<Scalar>::evaluate(const Unknowns& x) {
  probabilities_.resize(C_, f_.cols());
  gradient_.setZero(s_ + 1);
  curvature_.setZero(s_ + 1);
  std::vector<double> errors(C_);
  double loss = 0;
  for (Index i = 0; i < f_.cols(); ++i) {
    double* const p = &probabilities_(0, i);
    logits(x, i, p);
    const Index likeliest = argmax(p, C_);
    double lead = p[likeliest];
    for (Index c = 0; c < C_; ++c) {
      errors[c] = doubt_ / as_double(C_) + (c == classes_[i] ? 1 - doubt_ : 0);
      lead -= errors[c] * p[c];
    }
    softmax(p, C_);
    loss += weights_[i] * (lead - std::log(p[likeliest]));

    double mean_f = 0, mean_stretched = 0;
    for (Index c = 0; c < C_; ++c) {
      mean_f += p[c] * f_(c, i);
      mean_stretched += p[c] * stretched_(c, i);
    }
    for (Index c = 0; c < C_; ++c) {
      errors[c] = p[c] - errors[c];
      const double share = weights_[i] * p[c], f = f_(c, i), stretched = stretched_(c, i);
      curvature_(c) += share * (1 - p[c]) * f * f;
      curvature_(C_ + c) += share * (1 - p[c]);
      curvature_(a_) += share * (f - mean_f) * (f - mean_f);
      curvature_(s_) += share * (stretched - mean_stretched) * (stretched - mean_stretched);
    }
    add_gradient(i, errors.data(), gradient_);
  }
  return loss;
}

template <typename Scalar>
auto CurveFit<Scalar>::hessian_times(const Unknowns& x, const Unknowns& v) const -> Unknowns {
  Unknowns result = shrink(v);
  result(a_) = v(a_) / (x(a_) * x(a_));
  std::vector<double> change(C_);
  for (Index i = 0; i < f_.cols(); ++i) {
    logits(v, i, change.data());
    double mean = 0;
    for (Index c = 0; c < C_; ++c) mean += probabilities_(c, i) * change[c];
    for (Index c = 0; c < C_; ++c) change[c] = probabilities_(c, i) * (change[c] - mean);
    add_gradient(i, change.data(), result);
  }
  return result;
}

/// By conjugate gradients, because a matrix of classes x classes may be too large to factorise.
template <typename Scalar>
auto CurveFit<Scalar>::newton_step(const Unknowns& x) const -> Unknowns {
  Unknowns residual = -gradient_ - shrink(x), inverse(s_ + 1);
  residual(a_) -= 1 / usual_slope - 1 / x(a_);
  for (Index k = 0; k < a_; ++k) inverse(k) = 1 / (curvature_(k) + shrinkage_[k / C_] + faint);
  inverse(a_) = 1 / (curvature_(a_) + 1 / (x(a_) * x(a_)));
  const bool s_rests = x(s_) <= 0 && residual(s_) <= 0;
  inverse(s_) = s_rests ? 0 : 1 / (curvature_(s_) + faint);

  Unknowns step = Unknowns::Zero(s_ + 1), scaled = residual.cwiseProduct(inverse),
           direction = scaled;
  const double first_size = residual.dot(scaled);
  double size = first_size;
  for (int round = 0; round < 16 && size > 1e-4 * first_size; ++round) {
    const Unknowns image = hessian_times(x, direction);
    const double length = size / direction.dot(image);
    step += length * direction;
    residual -= length * image;
    scaled = residual.cwiseProduct(inverse);
    const double last_size = std::exchange(size, residual.dot(scaled));
    direction = scaled + size / last_size * direction;
  }
  // Only a step along the bound is sure to go down from there.
  if (!s_rests && x(s_) <= 0 && step(s_) < 0) step(s_) = 0;
  return step;
}

/// Sets each shrinkage to the number of unknowns that the data determine, over their sum of
/// squares. Returns whether one moved much.
template <typename Scalar>
bool CurveFit<Scalar>::adapt_shrinkage(const Unknowns& x) {
  bool moved = false;
  for (Index part = 0; part < 2; ++part) {
    double determined = 0;
    for (Index k = part * C_; k < (part + 1) * C_; ++k)
      determined += curvature_(k) / (curvature_(k) + shrinkage_[part]);
    determined *= (as_double(C_ - 1) - trend_.squaredNorm()) / as_double(C_);
    const Vector<double> own = x.segment(part * C_, C_);
    const double squares = own.squaredNorm() - std::pow(trend_.dot(own), 2);
    const double wanted = std::clamp(determined / greater(squares, 1e-12), faint, 100.0);
    moved = std::abs(std::log(std::exchange(shrinkage_[part], wanted) / wanted)) > 0.3 || moved;
  }
  return moved;
}

DISCERN_COMPILE_ONCE(class CurveFit);

/// Replaces the scores by the curve's logits.
inline void to_logits(const ScoreCurve& curve, HeldOutScores& held) {
  for (Index i = 0; i < held.scores.cols(); ++i)
    curve.logits(&held.scores(0, i), &held.scores(0, i));
}

}  // namespace discern::detail
