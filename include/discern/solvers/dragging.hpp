#pragma once

#include <vector>

#include "discern/solvers/dragging/problem.hpp"
#include "discern/solvers/dragging/tuned.hpp"
#include "discern/solvers/ridge_system.hpp"

namespace discern {

/// Least squares onto targets T that may be dragged away from the labels Y, which are +1 and -1:
///
///     minimise over W, b, T, E >= 0   1/2 |WX + b - T|^2 + alpha/2 |T - (Y + Y.E)|^2
///                                     + beta/2 sum_j |T_j - mean(T_j)|^2 + lambda/2 |W|^2
///
/// X has one sample a column, and T_j is the columns of class j. `classes` holds 0, 1, ..., each at
/// least once. `weights` multiply each sample's terms; none stands for all ones.
/// Returns W, b and T with a report. Throws `InvalidInput` for bad data or options.
template <typename Derived, typename Scalar = typename Derived::Scalar>
DraggingResult<Scalar> solve_dragging(const Eigen::DenseBase<Derived>& X, const Indices& classes,
                                      const DraggingOptions& options = {},
                                      const std::vector<double>& weights = {}) {
  using detail::check_number, detail::Range, detail::require;
  if (options.alpha != detail::infinity || options.solver == DraggingSolver::alm) {
    check_number("alpha", options.alpha, Range::positive);
  }
  check_number("beta", options.beta, Range::non_negative);
  check_number("lambda", options.lambda, Range::positive);
  check_number("max_iterations", options.max_iterations, Range::positive);
  check_number("tolerance", options.tolerance, Range::non_negative);
  require(detail::count(classes) == X.cols(), "there are ", classes.size(), " classes for the ",
          X.cols(), " columns of X; solvers take one sample a column");

  const detail::Input<Scalar> input(X);
  auto data = detail::solver_samples(input.view(), weights);
  const Indices present = detail::sorted_classes(classes);
  require(present.front() == 0 && present.back() == detail::count(present) - 1,
          "the classes run from ", present.front(), " to ", present.back(),
          "; they must be 0, 1, ... with none left out");
  data.classes = classes;
  data.class_count = detail::count(present);
  detail::DenseDesign<Scalar> design(data, options.intercept);
  if (options.solver == DraggingSolver::alm || design.is_wide())
    return detail::TunedDragging<Scalar>::solve(design, options, {});
  detail::DraggingInWeights<Scalar> solver(design, options);
  DraggingResult<Scalar> result = solver.solve(detail::Iterations(options.max_iterations));
  result.targets = solver.targets();
  return result;
}

}  // namespace discern
