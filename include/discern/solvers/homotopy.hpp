#pragma once

#include <cmath>
#include <vector>

#include "discern/core/options.hpp"
#include "discern/solvers/coding/active_set.hpp"

namespace discern {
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

  /// The code of the signal y, given D'y.
  SparseCode<Scalar> solve(const Scalar* correlations, Scalar lambda);

  static SparseCodes<Scalar> code(const Dictionary<Scalar>& dictionary, const View<Scalar>& signals,
                                  double lambda);

 private:
  void find_direction();
  void enter(Index atom);
  void leave(Index position, bool moved);
  void reopen();

  const Dictionary<Scalar>& dictionary_;
  ActiveSet<Scalar> active_;
  std::vector<Scalar> values_, signs_, half_solved_, direction_;  // One entry an active atom.
  Vector<Scalar> correlations_, slopes_, speeds_, open_;          // One entry an atom.
  Indices set_aside_;  // Atoms that may not enter until the active set shrinks.
  Index stalls_ = 0;
};

template <typename Scalar>
SparseCode<Scalar> Homotopy<Scalar>::solve(const Scalar* correlations, Scalar lambda) {
  const Index K = dictionary_.size();
  correlations_.setZero(dictionary_.padded_size());
  correlations_.head(K) = Eigen::Map<const Vector<Scalar>>(correlations, K);
  open_ = (dictionary_.squares().array() > 0).template cast<Scalar>();
  active_.clear();
  values_.clear();
  signs_.clear();
  half_solved_.clear();
  set_aside_.clear();
  stalls_ = 0;

  Scalar level = correlations_.cwiseAbs().maxCoeff();
  const Scalar noise = epsilon<Scalar> * level;
  const Scalar end = greater(lambda, 8 * noise);
  for (Index steps = 0; level > end; ++steps) {
    require(steps < 1000 + 100 * K, "the lasso path did not end; use a larger lambda, or ista");
    find_direction();

    // An atom's speed is one over the step at which it would reach the boundary. One that runs
    // along the boundary is no faster than zero.
    constexpr Scalar nearly_one = 1 - 32 * epsilon<Scalar>;
    const auto c = correlations_.array();
    const auto slope = slopes_.array();
    speeds_ = open_.array() * ((nearly_one - slope) / (level - c).cwiseMax(noise))
                                  .cwiseMax((nearly_one + slope) / (level + c).cwiseMax(noise));
    Index entering = position_of_largest(speeds_);
    Scalar step = level - end;
    if (speeds_(entering) * step > 1) {
      step = 1 / speeds_(entering);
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
    level -= step;
    if (leaving >= 0) {
      leave(leaving, step > 4 * noise);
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
  const Index solved = count(half_solved_);
  half_solved_.insert(half_solved_.end(), signs_.begin() + solved, signs_.end());
  active_.solve_lower(half_solved_.data(), solved);
  direction_ = half_solved_;
  active_.solve_upper(direction_.data());
  active_.correlate(direction_.data(), slopes_.data());
}

template <typename Scalar>
void Homotopy<Scalar>::enter(Index atom) {
  open_(atom) = 0;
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
  half_solved_.resize(position);
  // Tied atoms could take turns for ever without moving; after a while those that leave stay out.
  stalls_ = moved ? 0 : stalls_ + 1;
  if (stalls_ <= 20 + active_.size()) reopen();
}

template <typename Scalar>
void Homotopy<Scalar>::reopen() {
  for (const Index atom : set_aside_) open_(atom) = 1;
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

/// The lasso, exactly, for each column y of Y:
///
///     minimise over x   1/2 |y - Dx|^2 + lambda |x|_1
///
/// It takes about one step for each non-zero, so it suits sparse codes. Returns one code a column.
template <typename Atoms, typename Signals, typename Scalar = typename Atoms::Scalar>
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
