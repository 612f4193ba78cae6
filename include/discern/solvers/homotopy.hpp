#pragma once

#include <cmath>
#include <vector>

#include "discern/core/options.hpp"
#include "discern/solvers/coding/active_set.hpp"

namespace discern {

/// The lasso, exactly, for each column y of Y:
///
///     minimise over x   1/2 |y - Dx|^2 + lambda |x|_1
///
/// It takes about one step for each non-zero, so it suits sparse codes.
/// D is features x atoms, Y is features x signals, and the codes are atoms x signals.
/// Throws `InvalidInput` for sizes that disagree, values that are not finite, or a bad argument.
template <typename Atoms, typename Signals, typename Scalar = typename Atoms::Scalar>
Matrix<Scalar> lasso_homotopy(const Eigen::DenseBase<Atoms>& D, const Eigen::DenseBase<Signals>& Y,
                              double lambda);

namespace detail {

/// Follows the lasso's solution from the penalty at which it is zero down to `lambda`.
///
/// Along the path every active atom's correlation with the residual is +/- the current penalty.
/// The path bends where another atom's gets there, or where a coefficient comes back to zero.
template <typename Scalar>
class Homotopy {
 public:
  explicit Homotopy(const Dictionary<Scalar>& dictionary)
      : dictionary_(dictionary), active_(dictionary), slopes_(dictionary.padded_size()) {}

  /// The code of the signal y, given D'y, over all the atoms but those that are `left_out`.
  SparseCode<Scalar> solve(const Scalar* correlations, Scalar lambda, const Indices& left_out = {});

  static SparseCodes<Scalar> code(const Dictionary<Scalar>& dictionary, const View<Scalar>& signals,
                                  double lambda);

 private:
  void find_direction();
  void enter(Index atom);
  void leave(Index position, bool moved);
  void readmit();

  const Dictionary<Scalar>& dictionary_;
  ActiveSet<Scalar> active_;
  std::vector<Scalar> lower_solution_;  // R^-T signs, which grows by an entry as an atom enters.
  std::vector<Scalar> values_, signs_, direction_;                   // One entry an active atom.
  Vector<Scalar> correlations_, slopes_, inverse_steps_, eligible_;  // One entry an atom.
  Indices set_aside_;  // Atoms that may not enter until the active set shrinks.
  Index stalls_ = 0;   // The atoms that have left since the penalty last fell.
};

template <typename Scalar>
SparseCode<Scalar> Homotopy<Scalar>::solve(const Scalar* correlations, Scalar lambda,
                                           const Indices& left_out) {
  const Index K = dictionary_.size();
  correlations_.setZero(dictionary_.padded_size());
  correlations_.head(K) = Eigen::Map<const Vector<Scalar>>(correlations, K);
  eligible_ = (dictionary_.squares().array() > 0).template cast<Scalar>();
  for (const Index atom : left_out) eligible_(atom) = 0;
  active_.clear();
  values_.clear();
  signs_.clear();
  lower_solution_.clear();
  set_aside_.clear();
  stalls_ = 0;

  Scalar penalty = correlations_.cwiseProduct(eligible_).cwiseAbs().maxCoeff();
  const Scalar rounding = epsilon<Scalar> * penalty;
  const Scalar end = greater(lambda, 8 * rounding);
  for (Index steps = 0; penalty > end; ++steps) {
    require(steps < 1000 + 100 * K, "the lasso path did not end; use a larger lambda, or ista");
    find_direction();

    // For each atom, one over the fall in the penalty at which its correlation would reach +/- the
    // penalty. It is not positive for an atom whose correlation falls as fast as the penalty does.
    constexpr Scalar nearly_one = 1 - 32 * epsilon<Scalar>;
    const auto c = correlations_.array();
    const auto slope = slopes_.array();
    inverse_steps_ =
        eligible_.array() * ((nearly_one - slope) / (penalty - c).cwiseMax(rounding))
                                .cwiseMax((nearly_one + slope) / (penalty + c).cwiseMax(rounding));
    Index entering = position_of_largest(inverse_steps_);
    Scalar step = penalty - end;
    if (inverse_steps_(entering) * step > 1) {
      step = 1 / inverse_steps_(entering);
    } else {
      entering = -1;
    }
    Index leaving = -1;
    for (Index k = 0; k < active_.size(); ++k) {
      const Scalar shrinking = -signs_[k] * direction_[k];
      const Scalar size = greater<Scalar>(signs_[k] * values_[k], 0);
      if (shrinking * step > size) {
        step = size / shrinking;
        leaving = k;
      }
    }

    for (Index k = 0; k < active_.size(); ++k) values_[k] += step * direction_[k];
    correlations_ -= step * slopes_;
    penalty -= step;
    if (leaving >= 0) {
      leave(leaving, step > 4 * rounding);
    } else if (entering >= 0) {
      enter(entering);
    } else {
      break;
    }
  }
  return {active_.atoms(), values_};
}

/// The change of the coefficients, and of all correlations, for each unit that the penalty falls.
template <typename Scalar>
void Homotopy<Scalar>::find_direction() {
  const Index solved = count(lower_solution_);
  lower_solution_.insert(lower_solution_.end(), signs_.begin() + solved, signs_.end());
  active_.solve_lower(lower_solution_.data(), solved);
  direction_ = lower_solution_;
  active_.solve_upper(direction_.data());
  active_.correlate(direction_.data(), slopes_.data());
}

template <typename Scalar>
void Homotopy<Scalar>::enter(Index atom) {
  eligible_(atom) = 0;
  if (!active_.add(atom)) {
    set_aside_.push_back(atom);
    return;
  }
  values_.push_back(0);
  signs_.push_back(correlations_(atom) > 0 ? 1 : -1);
}

template <typename Scalar>
void Homotopy<Scalar>::leave(Index position, bool moved) {
  set_aside_.push_back(active_.atoms()[position]);
  active_.remove(position);
  values_.erase(values_.begin() + position);
  signs_.erase(signs_.begin() + position);
  lower_solution_.resize(position);
  // Tied atoms could take turns for ever without moving; after a while those that leave stay out.
  stalls_ = moved ? 0 : stalls_ + 1;
  if (stalls_ <= 20 + active_.size()) readmit();
}

template <typename Scalar>
void Homotopy<Scalar>::readmit() {
  for (const Index atom : set_aside_) eligible_(atom) = 1;
  set_aside_.clear();
}

template <typename Scalar>
SparseCodes<Scalar> Homotopy<Scalar>::code(const Dictionary<Scalar>& dictionary,
                                           const View<Scalar>& signals, double lambda) {
  return dictionary.code(signals, [&] {
    return [path = Homotopy(dictionary), lambda](const Scalar* correlations) mutable {
      return path.solve(correlations, static_cast<Scalar>(lambda));
    };
  });
}

DISCERN_COMPILE_ONCE(class Homotopy);

}  // namespace detail

template <typename Atoms, typename Signals, typename Scalar>
Matrix<Scalar> lasso_homotopy(const Eigen::DenseBase<Atoms>& D, const Eigen::DenseBase<Signals>& Y,
                              double lambda) {
  const detail::Input<Scalar> atoms(D), signals(Y);
  detail::check_coding_problem(atoms.view(), signals.view());
  detail::check_number("lambda", lambda, detail::Range::non_negative);
  const detail::Dictionary<Scalar> dictionary(atoms.view().copy());
  return detail::to_dense(detail::Homotopy<Scalar>::code(dictionary, signals.view(), lambda),
                          D.cols());
}

}  // namespace discern
