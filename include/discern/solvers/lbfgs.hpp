#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "discern/linalg/runs.hpp"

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
  Lbfgs() = default;

  /// It settles when the step and the gradient are below `tolerance` times the size of the point.
  Lbfgs(Vector<Scalar> start, double tolerance)
      : tolerance_(greater<double>(tolerance, 4 * epsilon<Scalar>)),
        trial_(std::move(start)),
        gradient_(trial_.size()),
        direction_(trial_.size()),
        moves_(trial_.size(), memory),
        gradient_changes_(trial_.size(), memory) {}

  /// Where the function is wanted next.
  const Vector<Scalar>& trial() const { return trial_; }

  /// Takes the function's value and gradient at `trial()`.
  void advance(double value, Run<const Scalar> gradient);

  /// The best point so far, and the value there.
  const Vector<Scalar>& point() const { return point_; }
  double value() const { return value_; }

  bool is_settled() const { return settled_; }

 private:
  static constexpr Index memory = 8;

  void remember(Run<const Scalar> gradient);
  void find_direction();

  double tolerance_ = 0;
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
void Lbfgs<Scalar>::advance(double value, Run<const Scalar> gradient) {
  if (settled_) return;
  const double noise = 64 * epsilon<Scalar> * std::abs(value);
  const double gradient_size = std::sqrt(squared_length(gradient));
  // Once rounding hides all progress, the point is as near the optimum as a Scalar can tell.
  const bool progress = value < value_ - noise || gradient_size < least_gradient_;
  idle_trials_ = progress ? 0 : idle_trials_ + 1;
  least_gradient_ = lesser(least_gradient_, gradient_size);
  settled_ = idle_trials_ >= 20;

  if (point_.size() > 0) {
    const double slope = dot(gradient_, direction_);
    const double new_slope = dot(gradient, direction_);
    // Near the optimum the values differ only by rounding, but the slopes still tell.
    const bool lower = value <= value_ + 1e-4 * step_ * slope - noise ||
                       (value <= value_ + noise && new_slope <= -0.9 * slope);
    if (!lower) {
      const double to_minimum = slope / (slope - new_slope);
      step_ *= to_minimum > 0.02 ? lesser(to_minimum, 0.7) : 0.02;
      combine(trial_, 1, point_, step_, direction_);
      return;
    }
    remember(gradient);
  }
  point_ = trial_;
  value_ = value;
  set_scaled(gradient_, 1, gradient);
  find_direction();
  const double distance = greater<double>(std::sqrt(squared_length(direction_)), gradient_size);
  settled_ = settled_ || distance <= tolerance_ * std::sqrt(squared_length(point_));
  step_ = 1;
  add_scaled(trial_, 1, direction_);
}

template <typename Scalar>
void Lbfgs<Scalar>::remember(Run<const Scalar> gradient) {
  Vector<Scalar> change(gradient.size());
  combine(change, 1, gradient, -1, gradient_);
  const double curvature = step_ * dot(direction_, change);
  if (!(curvature > 1e-30)) return;
  const Index slot = remembered_++ % memory;
  set_scaled(column(moves_, slot), step_, direction_);
  set_scaled(column(gradient_changes_, slot), 1, change);
  curvatures_[slot] = curvature;
}

template <typename Scalar>
void Lbfgs<Scalar>::find_direction() {
  set_scaled(direction_, -1, gradient_);
  if (remembered_ == 0) return;
  const Index oldest = greater<Index>(0, remembered_ - memory);
  double shares[memory] = {};
  for (Index k = remembered_ - 1; k >= oldest; --k) {
    const Index slot = k % memory;
    shares[slot] = dot(column(moves_, slot), direction_) / curvatures_[slot];
    add_scaled(direction_, -shares[slot], column(gradient_changes_, slot));
  }
  const Index last = (remembered_ - 1) % memory;
  scale(direction_, curvatures_[last] / squared_length(column(gradient_changes_, last)));
  for (Index k = oldest; k < remembered_; ++k) {
    const Index slot = k % memory;
    const double along = dot(column(gradient_changes_, slot), direction_) / curvatures_[slot];
    add_scaled(direction_, shares[slot] - along, column(moves_, slot));
  }
  if (dot(direction_, gradient_) < 0) return;
  remembered_ = 0;  // Rounding has spoiled the memory.
  set_scaled(direction_, -1, gradient_);
}

DISCERN_COMPILE_ONCE(class Lbfgs);

}  // namespace discern::detail
