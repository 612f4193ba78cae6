#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "discern/core/precompiled.hpp"
#include "discern/core/types.hpp"

namespace discern::detail {

/// Minimises a smooth convex function by L-BFGS (Liu and Nocedal, 1989). The caller evaluates the
/// function, so that one pass over the samples can serve many of these:
///
///     while (!search.is_settled()) search.advance(f(search.trial()), gradient(search.trial()));
///
/// The variables should be scaled so that the function's curvature is about 1.
template <typename Scalar>
class Lbfgs {
 public:
  /// It settles when the step and the gradient are below `tolerance` times the size of the point.
  Lbfgs(Vector<Scalar> start, double tolerance)
      : tolerance_(greater<double>(tolerance, 4 * epsilon<Scalar>)),
        trial_(std::move(start)),
        moves_(trial_.size(), memory),
        gradient_changes_(trial_.size(), memory) {}

  /// Where the function is wanted next.
  const Vector<Scalar>& trial() const { return trial_; }

  /// Takes the function's value and gradient at `trial()`.
  void advance(double value, const Vector<Scalar>& gradient);

  /// The best point so far, and the value there.
  const Vector<Scalar>& point() const { return point_; }
  double value() const { return value_; }

  bool is_settled() const { return settled_; }

 private:
  static constexpr Index memory = 8;

  void remember(const Vector<Scalar>& gradient);
  void find_direction();

  double tolerance_;
  Vector<Scalar> trial_, point_, gradient_, direction_;
  double value_ = infinity;
  double step_ = 1;  // From `point_` to `trial_`, in units of `direction_`.
  Matrix<Scalar> moves_, gradient_changes_;
  double curvatures_[memory] = {};  // The inner product of each move and its change.
  Index remembered_ = 0;
  double least_gradient_ = infinity;
  int idle_trials_ = 0;
  bool settled_ = false;
};

template <typename Scalar>
void Lbfgs<Scalar>::advance(double value, const Vector<Scalar>& gradient) {
  if (settled_) return;
  const double noise = 64 * epsilon<Scalar> * std::abs(value);
  const double gradient_size = gradient.norm();
  // Once rounding hides all progress, the point is as near the optimum as a Scalar can tell.
  const bool progress = value < value_ - noise || gradient_size < least_gradient_;
  idle_trials_ = progress ? 0 : idle_trials_ + 1;
  least_gradient_ = lesser(least_gradient_, gradient_size);
  settled_ = idle_trials_ >= 20;

  if (point_.size() > 0) {
    const double slope = gradient_.dot(direction_);
    const double new_slope = gradient.dot(direction_);
    // Near the optimum the values differ only by rounding, but the slopes still tell.
    const bool lower = value <= value_ + 1e-4 * step_ * slope - noise ||
                       (value <= value_ + noise && new_slope <= -0.9 * slope);
    if (!lower) {
      const double to_minimum = slope / (slope - new_slope);
      step_ *= to_minimum > 0.02 ? lesser(to_minimum, 0.7) : 0.02;
      trial_ = point_ + static_cast<Scalar>(step_) * direction_;
      return;
    }
    remember(gradient);
  }
  point_ = trial_;
  value_ = value;
  gradient_ = gradient;
  find_direction();
  const double distance = greater<double>(direction_.norm(), gradient_size);
  settled_ = settled_ || distance <= tolerance_ * point_.norm();
  step_ = 1;
  trial_ += direction_;
}

template <typename Scalar>
void Lbfgs<Scalar>::remember(const Vector<Scalar>& gradient) {
  const double curvature = step_ * direction_.dot(gradient - gradient_);
  if (!(curvature > 1e-30)) return;
  const Index slot = remembered_++ % memory;
  moves_.col(slot) = static_cast<Scalar>(step_) * direction_;
  gradient_changes_.col(slot) = gradient - gradient_;
  curvatures_[slot] = curvature;
}

template <typename Scalar>
void Lbfgs<Scalar>::find_direction() {
  direction_ = -gradient_;
  if (remembered_ == 0) return;
  const Index oldest = greater<Index>(0, remembered_ - memory);
  double shares[memory] = {};
  for (Index k = remembered_ - 1; k >= oldest; --k) {
    const Index slot = k % memory;
    shares[slot] = moves_.col(slot).dot(direction_) / curvatures_[slot];
    direction_ -= static_cast<Scalar>(shares[slot]) * gradient_changes_.col(slot);
  }
  const Index last = (remembered_ - 1) % memory;
  direction_ *= static_cast<Scalar>(curvatures_[last] / gradient_changes_.col(last).squaredNorm());
  for (Index k = oldest; k < remembered_; ++k) {
    const Index slot = k % memory;
    const double along = gradient_changes_.col(slot).dot(direction_) / curvatures_[slot];
    direction_ += static_cast<Scalar>(shares[slot] - along) * moves_.col(slot);
  }
  if (direction_.dot(gradient_) < 0) return;
  remembered_ = 0;  // Rounding has spoiled the memory.
  direction_ = -gradient_;
}

DISCERN_COMPILE_ONCE(class Lbfgs);

}  // namespace discern::detail
