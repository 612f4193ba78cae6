#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "discern/core/progress.hpp"
#include "discern/solvers/omp.hpp"

namespace discern {

template <typename Scalar>
struct KsvdResult {
  Matrix<Scalar> dictionary;  ///< One unit atom a column.
  FitReport report;           ///< The objective is |Y - DX|^2 after each sweep over the atoms.
};

/// K-SVD (Aharon, Elad and Bruckstein, 2006), from the dictionary `start`:
///
///     minimise over D, X   |Y - DX|^2   with at most `sparsity` non-zeros in each column of X
///
/// `start` is features x atoms, and Y features x signals. `omp(result.dictionary, Y, sparsity)`
/// gives the codes. Throws `InvalidInput` for sizes that disagree, values that are not finite, or a
/// bad argument.
template <typename Atoms, typename Signals, typename Scalar = typename Atoms::Scalar>
KsvdResult<Scalar> ksvd(const Eigen::DenseBase<Atoms>& start, const Eigen::DenseBase<Signals>& Y,
                        Index sparsity, int max_iterations = 50);

namespace detail {

/// K-SVD with the approximate atom update of Rubinstein, Zibulevsky and Elad (2008).
template <typename Scalar>
class Ksvd {
 public:
  /// Stops early once a sweep changes the error by less than `tolerance`, relative to its size.
  static KsvdResult<Scalar> run(const View<Scalar>& signals, Matrix<Scalar> start, Index sparsity,
                                double tolerance, Iterations iterations);

 private:
  struct Use {
    Index signal;
    Scalar value;
  };

  Ksvd(const View<Scalar>& signals, Matrix<Scalar> start)
      : Y_(signals),
        D_(unit_columns(std::move(start))),
        residuals_(signals.rows(), signals.cols()) {}

  void code(Index sparsity);
  void update_atom(Index atom);
  void replace_useless_atoms();

  View<Scalar> Y_;
  Matrix<Scalar> D_;
  Matrix<Scalar> residuals_;
  std::vector<std::vector<Use>> uses_;  // The codes, atom by atom.
};

template <typename Scalar>
KsvdResult<Scalar> Ksvd<Scalar>::run(const View<Scalar>& signals, Matrix<Scalar> start,
                                     Index sparsity, double tolerance, Iterations iterations) {
  Ksvd state(signals, std::move(start));
  const double rounding_error =
      1e3 * epsilon<Scalar> * epsilon<Scalar> * sum_of_squares(signals.stored());
  while (true) {
    state.code(sparsity);
    for (Index atom = 0; atom < state.D_.cols(); ++atom) state.update_atom(atom);
    const double error = sum_of_squares(state.residuals_);
    if (!iterations.go_on(error, error <= rounding_error || iterations.is_level(error, tolerance)))
      break;
    state.replace_useless_atoms();
  }
  for (Index atom = 0; atom < state.D_.cols(); ++atom) {
    if (state.D_.col(atom).isZero(0)) state.D_(atom % state.D_.rows(), atom) = 1;
  }
  return {std::move(state.D_), iterations.report()};
}

template <typename Scalar>
void Ksvd<Scalar>::code(Index sparsity) {
  const auto codes = Pursuit<Scalar>::code(Dictionary<Scalar>(D_), Y_, sparsity);
  parallel_shares(Y_.cols(), size_product(residuals_.size(), sparsity),
                  [&](Index first, Index size) {
                    Y_.middleCols(first, size).copy_to(residuals_.middleCols(first, size));
                    for (Index i = first; i < first + size; ++i)
                      add_combination<Scalar>(D_, codes[i], -1, residuals_.col(i));
                  });
  uses_.assign(D_.cols(), {});
  for (Index i = 0; i < count(codes); ++i) {
    for (Index k = 0; k < count(codes[i].atoms); ++k)
      uses_[codes[i].atoms[k]].push_back({i, codes[i].values[k]});
  }
}

/// With E the residuals without this atom and g its coefficients: d = Eg / |Eg|, then g = E'd.
template <typename Scalar>
void Ksvd<Scalar>::update_atom(Index atom) {
  const std::vector<Use>& uses = uses_[atom];
  const Vector<Scalar> old = D_.col(atom);
  Vector<Scalar> updated = Vector<Scalar>::Zero(old.size());
  Scalar squares = 0;
  for (const Use& use : uses) {
    updated += use.value * residuals_.col(use.signal);
    squares += use.value * use.value;
  }
  updated += squares * old;
  if (updated.isZero(0)) return;
  updated.stableNormalize();
  const Scalar overlap = old.dot(updated);
  parallel_shares(
      count(uses), size_product(uses.size(), old.size()) / 2, [&](Index first, Index size) {
        for (Index k = first; k < first + size; ++k) {
          auto residual = residuals_.col(uses[k].signal);
          residual +=
              uses[k].value * old - (residual.dot(updated) + uses[k].value * overlap) * updated;
        }
      });
  D_.col(atom) = updated;
}

/// Unused and near-duplicate atoms become the worst-fitted signals.
template <typename Scalar>
void Ksvd<Scalar>::replace_useless_atoms() {
  std::vector<Scalar> errors(Y_.cols());
  for (Index i = 0; i < Y_.cols(); ++i) errors[i] = residuals_.col(i).squaredNorm();
  Indices worst(Y_.cols());
  std::iota(worst.begin(), worst.end(), 0);
  std::stable_sort(worst.begin(), worst.end(),
                   [&](Index a, Index b) { return errors[a] > errors[b]; });

  const Matrix<Scalar> overlaps = gram(D_.transpose());
  Index taken = 0;
  for (Index atom = 0; atom < D_.cols() && taken < count(worst); ++atom) {
    const bool duplicate =
        atom > 0 && overlaps.col(atom).head(atom).cwiseAbs().maxCoeff() > Scalar(0.999);
    if ((!duplicate && !uses_[atom].empty()) || errors[worst[taken]] == 0) continue;
    Y_.middleCols(worst[taken++], 1).copy_to(D_.col(atom));
    D_.col(atom).stableNormalize();
  }
}

DISCERN_COMPILE_ONCE(class Ksvd);

}  // namespace detail

template <typename Atoms, typename Signals, typename Scalar>
KsvdResult<Scalar> ksvd(const Eigen::DenseBase<Atoms>& start, const Eigen::DenseBase<Signals>& Y,
                        Index sparsity, int max_iterations) {
  const detail::Input<Scalar> atoms(start), signals(Y);
  detail::check_coding_problem(atoms.view(), signals.view());
  detail::check_system_size("the number of atoms", start.cols());
  detail::require(sparsity > 0, "sparsity is ", sparsity, "; it must be a whole number above 0");
  detail::check_number("max_iterations", max_iterations, detail::Range::positive);
  return detail::Ksvd<Scalar>::run(signals.view(), atoms.view().copy(), sparsity, 0,
                                   detail::Iterations(max_iterations));
}

}  // namespace discern
