#pragma once

#include <vector>

#include "discern/core/options.hpp"
#include "discern/solvers/coding/active_set.hpp"

namespace discern {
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
  std::vector<Scalar> half_solved_;
  Vector<Scalar> inverse_lengths_, open_, correlations_, explained_, merits_;
};

template <typename Scalar>
SparseCode<Scalar> Pursuit<Scalar>::operator()(const Scalar* correlations) {
  const Index K = dictionary_.size();
  correlations_.setZero(dictionary_.padded_size());
  correlations_.head(K) = Eigen::Map<const Vector<Scalar>>(correlations, K);
  open_ = inverse_lengths_;
  merits_ = correlations_.cwiseAbs().cwiseProduct(open_);
  const Scalar noise = 32 * epsilon<Scalar> * merits_.maxCoeff();
  active_.clear();
  half_solved_.clear();

  std::vector<Scalar> values;
  values.reserve(sparsity_);
  while (active_.size() < sparsity_) {
    const Index atom = position_of_largest(merits_);
    // If the best atom adds nothing new, what is left of the signal is rounding error.
    if (!(merits_(atom) > noise) || !active_.add(atom)) break;
    open_(atom) = 0;
    half_solved_.push_back(correlations_(atom));
    active_.solve_lower(half_solved_.data(), active_.size() - 1);
    values = half_solved_;
    active_.solve_upper(values.data());
    if (active_.size() == sparsity_) break;
    active_.correlate(values.data(), explained_.data());
    merits_ = (correlations_ - explained_).cwiseAbs().cwiseProduct(open_);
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

/// Orthogonal matching pursuit, for each column y of Y: greedily,
///
///     minimise over x   |y - Dx|^2   with at most `sparsity` non-zeros in x
///
/// Atoms need not have unit length. Returns one code a column.
template <typename Atoms, typename Signals, typename Scalar = typename Atoms::Scalar>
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
