#pragma once

#include "discern/solvers/dragging/targets.hpp"

namespace discern::detail {

/// The augmented Lagrangian method of the WCSDLSR paper. U is a copy of T that stands for it in the
/// scatter term, H is the multiplier of T = U, and mu is the penalty on T - U.
template <typename Scalar>
class DraggingByAlm {
 public:
  DraggingByAlm(const Design<Scalar>& design, const DraggingOptions& options)
      : problem_(design, options),
        alpha_(static_cast<Scalar>(options.alpha)),
        beta_(static_cast<Scalar>(options.beta)) {}

  DraggingResult<Scalar> solve(Iterations iterations);

 private:
  using Point = typename TargetProblem<Scalar>::Point;

  /// The matrix of the targets' size that has the entries `entry(k)`.
  template <typename Entry>
  Matrix<Scalar> entries(const Entry& entry) const {
    Matrix<Scalar> result(Y_.rows(), Y_.cols());
    for (Index k = 0; k < result.size(); ++k) result(k) = entry(k);
    return result;
  }

  Matrix<Scalar> update_targets(const Matrix<Scalar>& F, const Matrix<Scalar>& E,
                                const Matrix<Scalar>& U, const Matrix<Scalar>& H) const {
    const Scalar share = 1 / (1 + alpha_ + mu_);
    return entries([&](Index k) {
      return share * (F(k) + alpha_ * (Y_(k) + Y_(k) * E(k)) + mu_ * U(k) - H(k));
    });
  }

  Matrix<Scalar> update_copy(const Matrix<Scalar>& T, const Matrix<Scalar>& H) const;

  /// The slack of the next T. That of the last one would hold each step to about 1 / alpha.
  Matrix<Scalar> update_slack(const Matrix<Scalar>& F, const Matrix<Scalar>& U,
                              const Matrix<Scalar>& H) const {
    const Scalar share = 1 / (1 + mu_);
    return entries([&](Index k) {
      return greater<Scalar>(share * Y_(k) * (F(k) + mu_ * U(k) - H(k)) - 1, 0);
    });
  }

  /// The squared sizes of T - U, and of the objective's gradient in T.
  struct Residuals {
    double primal, dual;
  };
  Residuals find_residuals(const Point& now, const Matrix<Scalar>& E, const Matrix<Scalar>& U,
                           const Matrix<Scalar>& H) const;

  /// Moves mu so that neither residual lags far behind. Convergence needs it to come to rest.
  void balance(const Residuals& residuals) {
    const auto [primal, dual] = residuals;
    const bool unbalanced = greater(primal, dual) > 100 * lesser(primal, dual);
    if (unbalanced && ++changes_of_mu_ <= 12) mu_ *= primal > dual ? Scalar(2) : Scalar(0.5);
  }

  TargetProblem<Scalar> problem_;
  Scalar alpha_, beta_;
  Scalar mu_ = 1;
  int changes_of_mu_ = 0;
  Matrix<Scalar> Y_;
};

template <typename Scalar>
DraggingResult<Scalar> DraggingByAlm<Scalar>::solve(Iterations iterations) {
  Point now = problem_.start();
  Matrix<Scalar>& T = now.T;
  const Matrix<Scalar>& F = now.outputs;  // WX + b
  Matrix<Scalar> U = Y_ = T;
  Matrix<Scalar> E = Matrix<Scalar>::Zero(T.rows(), T.cols());
  Matrix<Scalar> H = E;
  bool settled = false;
  do {
    E = update_slack(F, U, H);
    T = update_targets(F, E, U, H);                                    // eq. 21
    U = update_copy(T, H);                                             // eq. 22
    H = entries([&](Index k) { return H(k) + mu_ * (T(k) - U(k)); });  // eq. 23
    problem_.fit(now);  // W and b, by a ridge system that is factorised once

    const Residuals residuals = find_residuals(now, E, U, H);
    settled =
        problem_.is_settled(greater(residuals.primal, residuals.dual), problem_.squared_size(T));
    balance(residuals);
  } while (iterations.go_on(now.objective, settled));
  return problem_.result(std::move(now), iterations);
}

/// Each class keeps its mean, and what differs from that mean is shrunk.
template <typename Scalar>
Matrix<Scalar> DraggingByAlm<Scalar>::update_copy(const Matrix<Scalar>& T,
                                                  const Matrix<Scalar>& H) const {
  Matrix<Scalar> U(T.rows(), T.cols());
  combine(U, 1, T, 1 / mu_, H);
  const Scalar kept = mu_ / (beta_ + mu_);
  const Matrix<Scalar> means = problem_.class_means(U);
  for (Index i = 0; i < U.cols(); ++i)
    combine(column(U, i), kept, column(U, i), 1 - kept, column(means, problem_.class_of(i)));
  return U;
}

template <typename Scalar>
auto DraggingByAlm<Scalar>::find_residuals(const Point& now, const Matrix<Scalar>& E,
                                           const Matrix<Scalar>& U, const Matrix<Scalar>& H) const
    -> Residuals {
  const auto [primal, dual] = problem_.sum_over_samples([&](Index i, Vector<Scalar>& /*scratch*/) {
    typename TargetProblem<Scalar>::TwoSums squares;
    for (Index k = i * U.rows(); k < (i + 1) * U.rows(); ++k) {
      const Scalar t = now.T(k);
      const Scalar gradient = alpha_ * (t - Y_(k) - Y_(k) * E(k)) + t - now.outputs(k) + H(k);
      squares.first += (t - U(k)) * (t - U(k));
      squares.second += gradient * gradient;
    }
    return squares;
  });
  return {primal, dual};
}

DISCERN_COMPILE_ONCE(class DraggingByAlm);

}  // namespace discern::detail
