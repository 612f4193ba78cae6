#pragma once

#include <cmath>
#include <numeric>
#include <vector>

#include "discern/core/options.hpp"
#include "discern/core/random.hpp"
#include "discern/solvers/coding/dictionary.hpp"

namespace discern {

/// When `lasso_ista` stops, and whether it uses momentum.
struct IstaOptions {
  bool accelerated = true;  ///< FISTA: momentum, dropped whenever it points uphill.
  int max_iterations = 10000;
  double tolerance = 1e-6;  ///< On the optimality conditions, relative to the largest of |D'y|.
};

template <typename Scalar>
struct IstaResult {
  Matrix<Scalar> codes;   ///< One a column.
  int iterations = 0;     ///< Of the slowest signal.
  bool converged = true;  ///< Whether every signal met the tolerance.
};

/// The lasso by iterative soft thresholding, for all the columns y of Y at once:
///
///     minimise over x   1/2 |y - Dx|^2 + lambda |x|_1
///
/// Its steps are matrix products, so it suits dense codes, many signals and a warm `start`.
/// D is features x atoms, Y is features x signals, and the codes are atoms x signals.
/// Throws `InvalidInput` for sizes that disagree, values that are not finite, or a bad argument.
template <typename Atoms, typename Signals, typename Scalar = typename Atoms::Scalar>
IstaResult<Scalar> lasso_ista(const Eigen::DenseBase<Atoms>& D, const Eigen::DenseBase<Signals>& Y,
                              double lambda, const IstaOptions& options = {},
                              Matrix<typename Atoms::Scalar> start = {});

namespace detail {

template <typename Values, typename Scalar>
auto soft_threshold(const Values& values, Scalar threshold) {
  return values - values.cwiseMax(-threshold).cwiseMin(threshold);
}

/// Proximal gradient steps on blocks of signals at once. A signal that is done leaves its block.
template <typename Scalar>
class Ista {
 public:
  /// Keeps a reference to the atoms.
  Ista(const Matrix<Scalar>& atoms, const IstaOptions& options);

  /// Improves `codes`, which hold the start.
  IstaResult<Scalar> solve(const View<Scalar>& signals, double lambda, Matrix<Scalar> codes) const;

 private:
  /// out = D'D x
  void apply_gram(const View<Scalar>& x, Output<Scalar> out) const;

  /// Returns the iterations taken, or one more than the most if some signal is not done.
  int solve_block(const View<Scalar>& signals, Scalar lambda, Output<Scalar> codes) const;

  const Matrix<Scalar>& D_;
  IstaOptions options_;
  Matrix<Scalar> gram_;  // Empty if two products with D cost less.
  Scalar curvature_ = 0;
};

template <typename Scalar>
Ista<Scalar>::Ista(const Matrix<Scalar>& atoms, const IstaOptions& options)
    : D_(atoms), options_(options) {
  if (D_.cols() <= 2 * D_.rows()) gram_ = gram(D_.transpose());
  // A power iteration can only fall short, so `solve_block` checks each step against it.
  Matrix<Scalar> x = gaussian_matrix<Scalar>(D_.cols(), 1, 0);
  Matrix<Scalar> image(D_.cols(), 1);
  for (int round = 0; round < 8; ++round) {
    x.col(0).stableNormalize();
    apply_gram(x, image);
    curvature_ = Scalar(1.02) * image.col(0).stableNorm();
    x.swap(image);
  }
}

template <typename Scalar>
void Ista<Scalar>::apply_gram(const View<Scalar>& x, Output<Scalar> out) const {
  if (gram_.size() > 0) {
    assign_product(out, gram_, x);
  } else {
    assign_product(out, D_.transpose(), product(D_, x));
  }
}

template <typename Scalar>
IstaResult<Scalar> Ista<Scalar>::solve(const View<Scalar>& signals, double lambda,
                                       Matrix<Scalar> codes) const {
  if (!(curvature_ > 0)) return {Matrix<Scalar>::Zero(codes.rows(), codes.cols())};
  constexpr Index block = 128;
  std::vector<int> rounds(ceil_divide(signals.cols(), block));
  parallel_blocks(signals.cols(), block, size_product(D_.size(), signals.cols()),
                  [&](Index first, Index size) {
                    rounds[first / block] =
                        solve_block(signals.middleCols(first, size), static_cast<Scalar>(lambda),
                                    codes.middleCols(first, size));
                  });
  int most = 0;
  for (const int taken : rounds) most = greater(most, taken);
  return {std::move(codes), lesser(most, options_.max_iterations), most <= options_.max_iterations};
}

template <typename Scalar>
int Ista<Scalar>::solve_block(const View<Scalar>& signals, Scalar lambda,
                              Output<Scalar> codes) const {
  struct Signal {
    Index column;
    Scalar tolerance;
    Scalar curvature;
    Scalar downhill_steps = 0;
  };
  // G stands for D'D times the matrix of the same name. The signals at work are the first columns.
  Matrix<Scalar> correlations = product(D_.transpose(), signals);
  Matrix<Scalar> x = codes, Gx = x;
  apply_gram(x, Gx);
  Matrix<Scalar> ahead = x, Gahead = Gx, next = x, Gnext = Gx;
  const auto tolerance = greater(static_cast<Scalar>(options_.tolerance), 16 * epsilon<Scalar>);
  std::vector<Signal> unfinished;
  for (Index i = 0; i < x.cols(); ++i) {
    const Scalar largest = correlations.col(i).cwiseAbs().maxCoeff();
    unfinished.push_back({i, tolerance * largest, curvature_});
    if (largest > lambda) continue;
    for (auto* matrix : {&x, &Gx, &ahead, &Gahead}) matrix->col(i).setZero();
  }

  Vector<Scalar> descent(x.rows());
  for (int round = 0;; ++round) {
    for (Index i = count(unfinished) - 1; i >= 0; --i) {
      // At the optimum, D'(y - Dx) is lambda sign(x) where x is not zero, and at most lambda in
      // size elsewhere.
      descent = correlations.col(i) - Gx.col(i);
      const bool done = descent.cwiseAbs().maxCoeff() <= lambda + unfinished[i].tolerance &&
                        (x.col(i).array() * descent.array() -
                         (lambda - unfinished[i].tolerance) * x.col(i).array().abs())
                                .minCoeff() >= 0;
      if (!done && round < options_.max_iterations) continue;
      codes.col(unfinished[i].column) = x.col(i);
      if (!done) continue;
      for (auto* matrix : {&correlations, &x, &Gx, &ahead, &Gahead})
        matrix->col(i) = matrix->col(count(unfinished) - 1);
      unfinished[i] = unfinished.back();
      unfinished.pop_back();
    }
    if (unfinished.empty()) return round;
    if (round == options_.max_iterations) return round + 1;

    for (Index i = 0; i < count(unfinished); ++i) {
      const Scalar step = 1 / unfinished[i].curvature;
      descent = ahead.col(i) + step * (correlations.col(i) - Gahead.col(i));
      next.col(i) = soft_threshold(descent, step * lambda);
    }
    apply_gram(next.leftCols(count(unfinished)), Gnext.leftCols(count(unfinished)));
    for (Index i = 0; i < count(unfinished); ++i) {
      Signal& signal = unfinished[i];
      const auto move = next.col(i) - ahead.col(i);
      const Scalar moved = move.squaredNorm();
      if (move.dot(Gnext.col(i) - Gahead.col(i)) > signal.curvature * moved &&
          moved > epsilon<Scalar> * next.col(i).squaredNorm()) {
        signal.curvature *= Scalar(1.5);
        continue;
      }
      const bool uphill = move.dot(next.col(i) - x.col(i)) < 0;
      signal.downhill_steps = options_.accelerated && !uphill ? signal.downhill_steps + 1 : 0;
      const Scalar momentum = signal.downhill_steps / (signal.downhill_steps + 3);
      ahead.col(i) = next.col(i) + momentum * (next.col(i) - x.col(i));
      Gahead.col(i) = Gnext.col(i) + momentum * (Gnext.col(i) - Gx.col(i));
      x.col(i) = next.col(i);
      Gx.col(i) = Gnext.col(i);
    }
  }
}

DISCERN_COMPILE_ONCE(class Ista);

}  // namespace detail

template <typename Atoms, typename Signals, typename Scalar>
IstaResult<Scalar> lasso_ista(const Eigen::DenseBase<Atoms>& D, const Eigen::DenseBase<Signals>& Y,
                              double lambda, const IstaOptions& options,
                              Matrix<typename Atoms::Scalar> start) {
  using detail::check_number, detail::Range;
  const Matrix<Scalar> atoms = D;
  const detail::Input<Scalar> signals(Y);
  detail::check_coding_problem<Scalar>(atoms, signals.view());
  check_number("lambda", lambda, Range::non_negative);
  check_number("max_iterations", options.max_iterations, Range::positive);
  check_number("tolerance", options.tolerance, Range::non_negative);
  if (start.size() == 0) start.setZero(D.cols(), Y.cols());
  detail::require(start.rows() == D.cols() && start.cols() == Y.cols(), "start is ", start.rows(),
                  " x ", start.cols(), "; it must be ", D.cols(), " x ", Y.cols());
  detail::check_values<Scalar>("start", start);
  return detail::Ista<Scalar>(atoms, options).solve(signals.view(), lambda, std::move(start));
}

}  // namespace discern
