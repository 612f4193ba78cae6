#pragma once

#include <cmath>
#include <utility>

#include "discern/core/progress.hpp"
#include "discern/solvers/ridge_system.hpp"

namespace discern {

enum class DraggingSolver {
  accelerated,  ///< Proximal gradient steps on T with momentum. Its objective never rises.
  alm,          ///< The paper's augmented Lagrangian method.
};

/// The constants of the problem that `solve_dragging` states.
struct DraggingOptions {
  double alpha = 1;   ///< Infinity holds the targets to the dragged labels; not with `alm`.
  double beta = 0.1;  ///< The weight of the within-class scatter.
  double lambda = 1;  ///< The ridge penalty.
  bool intercept = true;
  DraggingSolver solver = DraggingSolver::accelerated;
  int max_iterations = 1000;
  double tolerance = 1e-4;  ///< On the size of a step, relative to the targets.
};

template <typename Scalar>
struct DraggingResult {
  AffineMap<Scalar> map;   ///< W and b
  Matrix<Scalar> targets;  ///< T
  FitReport report;
};

namespace detail {

/// Both solvers. W, b and E each have a closed form given T, so the state is T alone.
template <typename Scalar>
class Dragging {
 public:
  Dragging(const Design<Scalar>& design, const DraggingOptions& options);

  DraggingResult<Scalar> solve(const ProgressCallback& progress);

 private:
  /// Targets with what the objective needs of them. Both extras are linear in T.
  struct Point {
    Matrix<Scalar> T;
    Matrix<Scalar> outputs;  ///< WX + b of the ridge fit to T.
    Matrix<Scalar> means;    ///< Of T over each class.
    double objective = 0;
  };

  Point accelerate(Point now, Iterations& iterations);
  Point alternate(Point now, Iterations& iterations);
  void evaluate(Point& point);
  Matrix<Scalar> class_means(const Matrix<Scalar>& T) const;

  double weight(Index i) const { return design_.roots(i) * design_.roots(i); }

  /// How far each target of sample i is short of its label, with the sign that mends it.
  /// Y + Y.E is T + shortfall(T).
  template <typename Column>
  void shortfall(const Column& t, Index i, Vector<Scalar>& gap) const {
    const Index own = design_.classes[i];
    gap = (-1 - t.array()).cwiseMin(Scalar(0));
    gap(own) = greater<Scalar>(1 - t(own), 0);
  }

  /// The weighted sum of `term(i, scratch)` over the samples, whatever the number of threads.
  template <typename Term>
  Eigen::Array2d sum_over_samples(const Term& term) const {
    constexpr Index block = 128;
    const Index N = design_.sample_count();
    Eigen::Array2Xd sums = Eigen::Array2Xd::Zero(2, ceil_divide(N, block));
    parallel_blocks(N, block, size_product(10, N, design_.class_count()),
                    [&](Index first, Index size) {
                      Vector<Scalar> scratch(design_.class_count());
                      Eigen::Array2d sum = Eigen::Array2d::Zero();
                      for (Index i = first; i < first + size; ++i)
                        sum += weight(i) * term(i, scratch);
                      sums.col(first / block) = sum;
                    });
    return sums.rowwise().sum();
  }

  const Design<Scalar>& design_;
  DraggingOptions options_;
  FactoredRidge<Scalar> ridge_;
};

template <typename Scalar>
Dragging<Scalar>::Dragging(const Design<Scalar>& design, const DraggingOptions& options)
    : design_(design), options_(options), ridge_(design, options.lambda) {
  check_entries("the targets", design.class_count(), design.sample_count());
}

template <typename Scalar>
DraggingResult<Scalar> Dragging<Scalar>::solve(const ProgressCallback& progress) {
  Point point;
  point.T.setConstant(design_.class_count(), design_.sample_count(), -1);
  for (Index i = 0; i < design_.sample_count(); ++i) point.T(design_.classes[i], i) = 1;
  evaluate(point);
  Iterations iterations(options_.max_iterations, progress);
  point = options_.solver == DraggingSolver::alm ? alternate(std::move(point), iterations)
                                                 : accelerate(std::move(point), iterations);
  return {ridge_.solve(point.T), std::move(point.T), iterations.report()};
}

template <typename Scalar>
Matrix<Scalar> Dragging<Scalar>::class_means(const Matrix<Scalar>& T) const {
  Matrix<double> sums = Matrix<double>::Zero(T.rows(), T.rows());
  for (Index i = 0; i < T.cols(); ++i) {
    sums.col(design_.classes[i]) += weight(i) * T.col(i).template cast<double>();
  }
  return sums.cast<Scalar>() * design_.class_weights.cwiseInverse().asDiagonal();
}

template <typename Scalar>
void Dragging<Scalar>::evaluate(Point& point) {
  ridge_.fit_outputs(point.T, point.outputs);
  point.means = class_means(point.T);
  const double alpha = std::isinf(options_.alpha) ? 0 : options_.alpha;
  // At the ridge fit F, |F - T|^2 + lambda |W|^2 is <T - F, T>.
  const auto terms = [&](Index i, Vector<Scalar>& gap) {
    const auto t = point.T.col(i);
    shortfall(t, i, gap);
    const double scatter = (t - point.means.col(design_.classes[i])).squaredNorm();
    return Eigen::Array2d((t - point.outputs.col(i)).dot(t),
                          alpha * gap.squaredNorm() + options_.beta * scatter);
  };
  point.objective = sum_over_samples(terms).sum() / 2;
}

/// The ridge and scatter terms are smooth in T, with Lipschitz constant 1 + beta, and the dragging
/// term has a closed-form proximal step. A step that would raise the objective is taken again
/// without momentum.
template <typename Scalar>
auto Dragging<Scalar>::accelerate(Point now, Iterations& iterations) -> Point {
  const auto to_mean = static_cast<Scalar>(options_.beta / (1 + options_.beta));
  const auto to_label = static_cast<Scalar>(1 / (1 + (1 + options_.beta) / options_.alpha));
  Point before = now;
  Point next = now;
  double run = 0;  // Steps since the momentum was last dropped.
  while (true) {
    const auto ahead = static_cast<Scalar>(run / (run + 3));
    const Matrix<Scalar> means = to_mean * (now.means + ahead * (now.means - before.means));
    const Eigen::Array2d squares = sum_over_samples([&](Index i, Vector<Scalar>& gap) {
      auto t = next.T.col(i);
      t = (1 - to_mean) * ((1 + ahead) * now.outputs.col(i) - ahead * before.outputs.col(i)) +
          means.col(design_.classes[i]);
      shortfall(t, i, gap);
      t += to_label * gap;
      return Eigen::Array2d((t - now.T.col(i)).squaredNorm(), t.squaredNorm());
    });
    evaluate(next);
    // In float the objective is too coarse to judge the last steps, so rounding is let through.
    const double noise = epsilon<Scalar> * squares(1) / std::sqrt(as_double(next.T.size()));
    if (run > 0 && !(next.objective <= now.objective + noise)) {
      run = 0;
      continue;
    }
    ++run;
    std::swap(before, now);
    std::swap(now, next);
    const bool settled = squares(0) <= options_.tolerance * options_.tolerance * squares(1);
    if (!iterations.go_on(now.objective, settled)) return now;
  }
}

/// U is a copy of T in the scatter term, H the multiplier of T = U, and mu its penalty.
template <typename Scalar>
auto Dragging<Scalar>::alternate(Point now, Iterations& iterations) -> Point {
  const auto alpha = static_cast<Scalar>(options_.alpha);
  const auto beta = static_cast<Scalar>(options_.beta);
  Matrix<Scalar>& T = now.T;
  Matrix<Scalar> U = T;
  Matrix<Scalar> H = Matrix<Scalar>::Zero(T.rows(), T.cols());
  Matrix<Scalar> pull = now.outputs + alpha * T;  // WX + b + alpha (Y + Y.E)
  Matrix<Scalar> V;
  Scalar mu = 1;
  for (int changes = 0;;) {
    T = (pull + mu * U - H) / (1 + alpha + mu);
    evaluate(now);
    V = mu * T + H;
    const Matrix<Scalar> means = class_means(V);
    const Eigen::Array2d squares = sum_over_samples([&](Index i, Vector<Scalar>& gap) {
      const auto mean = means.col(design_.classes[i]);
      auto moved = V.col(i);  // Its memory is free once U is known.
      gap = mean / mu + (V.col(i) - mean) / (beta + mu);
      moved = mu * (gap - U.col(i)) - pull.col(i);
      U.col(i) = gap;
      shortfall(T.col(i), i, gap);
      pull.col(i) = now.outputs.col(i) + alpha * (T.col(i) + gap);
      H.col(i) += mu * (T.col(i) - U.col(i));
      // W and E move as well as U, so the dual residual counts all three.
      return Eigen::Array2d((T.col(i) - U.col(i)).squaredNorm(),
                            (moved + pull.col(i)).squaredNorm());
    });
    const double size = sum_over_samples(
        [&](Index i, Vector<Scalar>&) { return Eigen::Array2d(T.col(i).squaredNorm(), 0); })(0);
    const bool settled = squares.maxCoeff() <= options_.tolerance * options_.tolerance * size;
    if (!iterations.go_on(now.objective, settled)) return now;

    // Balance the two residuals. Convergence needs mu to come to rest.
    const bool unbalanced = squares.maxCoeff() > 100 * squares.minCoeff();
    if (unbalanced && ++changes <= 12) mu *= squares(0) > squares(1) ? Scalar(2) : Scalar(0.5);
  }
}

DISCERN_COMPILE_ONCE(class Dragging);

}  // namespace detail

/// Least squares onto targets T that may be dragged away from the labels Y, which are +1 and -1:
///
///     minimise over W, b, T, E >= 0   1/2 |WX + b - T|^2 + alpha/2 |T - (Y + Y.E)|^2
///                                     + beta/2 sum_j |T_j - mean(T_j)|^2 + lambda/2 |W|^2
///
/// X has one sample a column, and T_j is the columns of class j. `classes` holds 0, 1, ..., each at
/// least once. `weights` multiply each sample's terms; none stands for all ones.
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
  const detail::Design<Scalar> design(data, options.intercept);
  return detail::Dragging<Scalar>(design, options).solve({});
}

}  // namespace discern
