#pragma once

#include <vector>

#include "discern/core/options.hpp"
#include "discern/solvers/coding/active_set.hpp"

namespace discern {

/// Orthogonal matching pursuit, for each column y of Y: greedily,
///
///     minimise over x   |y - Dx|^2   with at most `sparsity` non-zeros in x
///
/// Atoms need not have unit length.
/// D is features x atoms, Y is features x signals, and the codes are atoms x signals.
/// Throws `InvalidInput` for sizes that disagree, values that are not finite, or a bad argument.
template <typename Atoms, typename Signals, typename Scalar = typename Atoms::Scalar>
Matrix<Scalar> omp(const Eigen::DenseBase<Atoms>& D, const Eigen::DenseBase<Signals>& Y,
                   Index sparsity);

namespace detail {

/// Batch OMP (Rubinstein, Zibulevsky and Elad, 2008): the residual is never formed.
template <typename Scalar>
class Pursuit {
 public:
  Pursuit(const Dictionary<Scalar>& dictionary, Index sparsity)
      : dictionary_(dictionary),
        active_(dictionary),
        sparsity_(lesser(sparsity, dictionary.most_independent())),
        explained_(dictionary.padded_size()) {
    const auto squares = dictionary.squares().array();
    inverse_lengths_ = (squares > 0).select(squares.sqrt().inverse(), Scalar(0));
  }

  /// The code of the signal y, given D'y.
  SparseCode<Scalar> operator()(const Scalar* correlations);

  static SparseCodes<Scalar> code(const Dictionary<Scalar>& dictionary, const View<Scalar>& signals,
                                  Index sparsity);

 private:
  const Dictionary<Scalar>& dictionary_;
  ActiveSet<Scalar> active_;
  Index sparsity_;
  std::vector<Scalar> lower_solution_;  // R^-T times the active atoms' correlations.
  Vector<Scalar> inverse_lengths_;
  Vector<Scalar> eligible_scales_;  // The same, but 0 for the atoms that are taken.
  Vector<Scalar> correlations_;     // D'y
  Vector<Scalar> explained_;        // D'Dx
  Vector<Scalar> gains_;            // The size of the residual along each eligible atom.
};

template <typename Scalar>
SparseCode<Scalar> Pursuit<Scalar>::operator()(const Scalar* correlations) {
  const Index K = dictionary_.size();
  correlations_.setZero(dictionary_.padded_size());
  correlations_.head(K) = Eigen::Map<const Vector<Scalar>>(correlations, K);
  eligible_scales_ = inverse_lengths_;
  gains_ = correlations_.cwiseAbs().cwiseProduct(eligible_scales_);
  const Scalar rounding = 32 * epsilon<Scalar> * gains_.maxCoeff();
  active_.clear();
  lower_solution_.clear();

  std::vector<Scalar> values;
  values.reserve(sparsity_);
  while (active_.size() < sparsity_) {
    const Index atom = position_of_largest(gains_);
    // If the best atom adds nothing new, what is left of the signal is rounding error.
    if (!(gains_(atom) > rounding) || !active_.add(atom)) break;
    eligible_scales_(atom) = 0;
    lower_solution_.push_back(correlations_(atom));
    active_.solve_lower(lower_solution_.data(), active_.size() - 1);
    values = lower_solution_;
    active_.solve_upper(values.data());
    if (active_.size() == sparsity_) break;
    active_.correlate(values.data(), explained_.data());
    gains_ = (correlations_ - explained_).cwiseAbs().cwiseProduct(eligible_scales_);
  }
  return {active_.atoms(), std::move(values)};
}

template <typename Scalar>
SparseCodes<Scalar> Pursuit<Scalar>::code(const Dictionary<Scalar>& dictionary,
                                          const View<Scalar>& signals, Index sparsity) {
  return dictionary.code(signals, [&] { return Pursuit(dictionary, sparsity); });
}

DISCERN_COMPILE_ONCE(class Pursuit);

}  // namespace detail

template <typename Atoms, typename Signals, typename Scalar>
Matrix<Scalar> omp(const Eigen::DenseBase<Atoms>& D, const Eigen::DenseBase<Signals>& Y,
                   Index sparsity) {
  const detail::Input<Scalar> atoms(D), signals(Y);
  detail::check_coding_problem(atoms.view(), signals.view());
  detail::require(sparsity > 0, "sparsity is ", sparsity, "; it must be a whole number above 0");
  const detail::Dictionary<Scalar> dictionary(atoms.view().copy());
  return detail::to_dense(detail::Pursuit<Scalar>::code(dictionary, signals.view(), sparsity),
                          D.cols());
}

}  // namespace discern
