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
  using TwoSums = typename TargetProblem<Scalar>::TwoSums;

  /// Finds the T of `next`. Returns the squared sizes of the step and of that T.
  TwoSums step(const Point& before, const Point& now, Scalar momentum, Point& next) const;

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
    const auto [squared_step, squared_size] =
        step(before, now, static_cast<Scalar>(run / (run + 3)), next);
    problem_.fit(next);
    // A step that raises the objective is taken again without momentum. In float the objective is
    // too coarse to judge the last steps, so a rise that may be rounding is let through.
    const double noise = epsilon<Scalar> * squared_size / std::sqrt(as_double(next.T.size()));
    if (run > 0 && !(next.objective <= now.objective + noise)) {
      run = 0;
      continue;
    }
    ++run;
    std::swap(before, now);
    std::swap(now, next);
    const bool settled = problem_.is_settled(stiffness * stiffness * squared_step, squared_size);
    if (!iterations.go_on(now.objective, settled))
      return problem_.result(std::move(now), iterations);
  }
}

template <typename Scalar>
auto DraggingInTargets<Scalar>::step(const Point& before, const Point& now, Scalar momentum,
                                     Point& next) const -> TwoSums {
  const double pull = rule_.to_mean;
  Matrix<Scalar> means = now.means;
  combine(means, 1 + momentum, now.means, -momentum, before.means);
  return problem_.sum_over_samples([&](Index i, Vector<Scalar>& difference) {
    const Run<Scalar> t = column(next.T, i);
    combine(t, 1 + momentum, column(now.outputs, i), -momentum, column(before.outputs, i));
    combine(t, 1 - pull, t, pull, column(means, problem_.class_of(i)));
    problem_.find_shortfall(t.data(), i, difference);
    add_scaled(t, rule_.to_label, difference);
    combine(difference, 1, t, -1, column(now.T, i));
    return TwoSums{squared_length(difference), squared_length(t)};
  });
}

DISCERN_COMPILE_ONCE(class DraggingInTargets);

}  // namespace discern::detail
