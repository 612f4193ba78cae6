#pragma once

#include <cmath>

#include "discern/core/limits.hpp"
#include "discern/solvers/dragging/problem.hpp"
#include "discern/solvers/factored_ridge.hpp"

namespace discern::detail {

/// The dragging problem as a function of the targets T alone, which are classes x samples.
/// Given T, the best W and b are a ridge fit, and the best E is a clipping.
template <typename Scalar>
class TargetProblem {
 public:
  /// Targets with what the objective needs of them. The outputs and means are linear in T.
  struct Point {
    Matrix<Scalar> T;
    Matrix<Scalar> outputs;  ///< WX + b of the ridge fit to T.
    Matrix<Scalar> means;    ///< Of T over each class.
    double objective = 0;
  };

  TargetProblem(const Design<Scalar>& design, const DraggingOptions& options)
      : design_(design), options_(options), ridge_(design, options.lambda) {
    check_entries("the targets", design.class_count(), design.held().size());
  }

  Index class_of(Index sample) const { return design_.held().classes[sample]; }

  /// The targets Y, which are +1 and -1.
  Point start();

  /// Fills in the rest of `point` from its T.
  void fit(Point& point);

  Matrix<Scalar> class_means(const Matrix<Scalar>& T) const;

  /// The sum of squares, with each sample's weight.
  double squared_size(const Matrix<Scalar>& T) const;

  /// Whether a step of this squared size is small enough to stop at. Where the objective is nearly
  /// flat, as with a small alpha or lambda, even a small step may be far from the optimum.
  bool is_settled(double squared_step, double squared_size) const {
    const double flatness = 10 * (1 - ridge_.known_leverage() + options_.beta);
    const double curvature = lesser(1.0, lesser(options_.alpha, flatness));
    const double bound = greater<double>(options_.tolerance * curvature, 4 * epsilon<Scalar>);
    return squared_step <= bound * bound * squared_size;
  }

  DraggingResult<Scalar> result(Point point, const Iterations& iterations) const {
    return {ridge_.solve(point.T), std::move(point.T), iterations.report()};
  }

  /// How far each target of a sample is short of its label, with the sign that mends it.
  void find_shortfall(const Scalar* t, Index sample, Vector<Scalar>& shortfall) const {
    using P = Pack<Scalar>;
    Index c = 0;
    for (; c + P::lanes <= shortfall.size(); c += P::lanes)
      (P::all(-1) - P::load(t + c)).at_most(P::all(0)).store(&shortfall(c));
    for (; c < shortfall.size(); ++c) shortfall(c) = lesser<Scalar>(-1 - t[c], 0);
    shortfall(class_of(sample)) = greater<Scalar>(1 - t[class_of(sample)], 0);
  }

  struct TwoSums {
    double first = 0, second = 0;
  };

  /// The weighted sums of `term(i, scratch)` over the samples, whatever the number of threads.
  template <typename Term>
  TwoSums sum_over_samples(const Term& term) const {
    constexpr Index block = 128;
    const Index N = design_.held().size();
    Matrix<double> sums(ceil_divide(N, block), 2);
    const double work = size_product(10, N, design_.class_count());
    parallel_blocks(N, block, work, [&](Index first, Index size) {
      Vector<Scalar> scratch(design_.class_count());
      TwoSums sum;
      for (Index i = first; i < first + size; ++i) {
        const TwoSums own = term(i, scratch);
        sum = {sum.first + weight(i) * own.first, sum.second + weight(i) * own.second};
      }
      sums(first / block, 0) = sum.first;
      sums(first / block, 1) = sum.second;
    });
    return {sum_of(column(sums, 0)), sum_of(column(sums, 1))};
  }

 private:
  double weight(Index i) const { return design_.held().roots(i) * design_.held().roots(i); }

  const Design<Scalar>& design_;
  DraggingOptions options_;
  FactoredRidge<Scalar> ridge_;
};

template <typename Scalar>
auto TargetProblem<Scalar>::start() -> Point {
  Point point;
  point.T = Matrix<Scalar>::Constant(design_.class_count(), design_.held().size(), -1);
  for (Index i = 0; i < point.T.cols(); ++i) point.T(class_of(i), i) = 1;
  fit(point);
  return point;
}

template <typename Scalar>
Matrix<Scalar> TargetProblem<Scalar>::class_means(const Matrix<Scalar>& T) const {
  Matrix<double> sums = Matrix<double>::Zero(T.rows(), T.rows());
  for (Index i = 0; i < T.cols(); ++i)
    add_in_double(column(sums, class_of(i)), weight(i), column(T, i));
  Matrix<Scalar> means(T.rows(), T.rows());
  for (Index k = 0; k < means.size(); ++k)
    means(k) = static_cast<Scalar>(sums(k) / design_.class_weights(k / T.rows()));
  return means;
}

template <typename Scalar>
double TargetProblem<Scalar>::squared_size(const Matrix<Scalar>& T) const {
  double sum = 0;
  for (Index i = 0; i < T.cols(); ++i) sum += weight(i) * squared_length(column(T, i));
  return sum;
}

template <typename Scalar>
void TargetProblem<Scalar>::fit(Point& point) {
  ridge_.fit_outputs(point.T, point.outputs);
  point.means = class_means(point.T);
  const double alpha = std::isinf(options_.alpha) ? 0 : options_.alpha;
  // At the ridge fit F, |F - T|^2 + lambda |W|^2 is <T - F, T>.
  const TwoSums sums = sum_over_samples([&](Index i, Vector<Scalar>& difference) {
    const Run<Scalar> t = column(point.T, i);
    find_shortfall(t.data(), i, difference);
    const double shortfall = squared_length(difference);
    combine(difference, 1, t, -1, column(point.means, class_of(i)));
    const double scatter = squared_length(difference);
    combine(difference, 1, t, -1, column(point.outputs, i));
    return TwoSums{dot(difference, t), alpha * shortfall + options_.beta * scatter};
  });
  point.objective = (sums.first + sums.second) / 2;
}

DISCERN_COMPILE_ONCE(class TargetProblem);

}  // namespace discern::detail
