#pragma once

#include <cmath>
#include <utility>

#include "discern/solvers/dragging/target_rule.hpp"
#include "discern/solvers/dragging/targets.hpp"

namespace discern::detail {

/// Proximal gradient steps on the targets, with momentum: the solver for wide designs, where the
/// targets are fewer than the weights. Each step applies the `TargetRule` to the ridge fit's
/// outputs.
template <typename Scalar>
class DraggingInTargets {
 public:
  DraggingInTargets(const Design<Scalar>& design, const DraggingOptions& options)
      : problem_(design, options), rule_(options.alpha, options.beta), beta_(options.beta) {}

  DraggingResult<Scalar> solve(Iterations iterations);

 private:
  using Point = typename TargetProblem<Scalar>::Point;

  /// Finds the T of `next`. Returns the squared sizes of the step and of that T.
  Eigen::Array2d step(const Point& before, const Point& now, Scalar momentum, Point& next) const;

  TargetProblem<Scalar> problem_;
  TargetRule<Scalar> rule_;
  double beta_;
};

template <typename Scalar>
DraggingResult<Scalar> DraggingInTargets<Scalar>::solve(Iterations iterations) {
  Point now = problem_.start();
  Point before = now;
  Point next = now;
  // A large beta shortens every step, without bringing the optimum any nearer.
  const double stiffness = greater(1.0, beta_);
  double run = 0;  // Steps since the momentum was last dropped.
  while (true) {
    const Eigen::Array2d squares = step(before, now, static_cast<Scalar>(run / (run + 3)), next);
    problem_.fit(next);
    // A step that raises the objective is taken again without momentum. In float the objective is
    // too coarse to judge the last steps, so a rise that may be rounding is let through.
    const double noise = epsilon<Scalar> * squares(1) / std::sqrt(as_double(next.T.size()));
    if (run > 0 && !(next.objective <= now.objective + noise)) {
      run = 0;
      continue;
    }
    ++run;
    std::swap(before, now);
    std::swap(now, next);
    const bool settled = problem_.is_settled(stiffness * stiffness * squares(0), squares(1));
    if (!iterations.go_on(now.objective, settled))
      return problem_.result(std::move(now), iterations);
  }
}

template <typename Scalar>
Eigen::Array2d DraggingInTargets<Scalar>::step(const Point& before, const Point& now,
                                               Scalar momentum, Point& next) const {
  const Matrix<Scalar> pulls = rule_.to_mean * (now.means + momentum * (now.means - before.means));
  return problem_.sum_over_samples([&](Index i, Vector<Scalar>& shortfall) {
    const auto outputs = (1 + momentum) * now.outputs.col(i) - momentum * before.outputs.col(i);
    auto t = next.T.col(i);
    t = (1 - rule_.to_mean) * outputs + pulls.col(problem_.class_of(i));
    problem_.find_shortfall(t, i, shortfall);
    t += rule_.to_label * shortfall;
    return Eigen::Array2d((t - now.T.col(i)).squaredNorm(), t.squaredNorm());
  });
}

DISCERN_COMPILE_ONCE(class DraggingInTargets);

}  // namespace discern::detail
