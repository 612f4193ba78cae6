#pragma once

#include "discern/core/kernels/pack.hpp"

namespace discern::detail {

/// The best target t for an output f, given its label y of +1 or -1 and its class's mean target m:
///
///     minimise over t   closeness/2 (f - t)^2 + alpha/2 max(0, 1 - yt)^2 + beta/2 (t - m)^2
///
/// The output is first pulled towards the mean. If it then falls short of its label, it is dragged
/// part of the way there.
template <typename Scalar>
struct TargetRule {
  Scalar to_mean;
  Scalar to_label;

  TargetRule(double alpha, double beta, double closeness = 1)
      : to_mean(static_cast<Scalar>(beta / (closeness + beta))),
        to_label(static_cast<Scalar>(1 / (1 + (closeness + beta) / alpha))) {}

  /// t is f + pull + drag.
  template <typename P>
  struct Move {
    P pull, drag;
  };

  template <typename P>
  DISCERN_INLINE Move<P> move(const P& f, const P& y, const P& m) const {
    const P pull = P::all(to_mean) * (m - f);
    const P shortfall = (P::all(1) - y * (f + pull)).positive_part();
    return {pull, P::all(to_label) * y * shortfall};
  }
};

/// The labels of any class as one vector, with 1 for that class and `other` for the rest. They are
/// windows on one array, so a loop over samples writes nothing to get them.
template <typename Scalar>
class LabelVectors {
 public:
  LabelVectors(Index length, Scalar other)
      : length_(length), values_(Vector<Scalar>::Constant(2 * length + 1, other)) {
    values_(length) = 1;
  }

  const Scalar* of(Index own_class) const { return values_.data() + length_ - own_class; }

 private:
  Index length_;
  Vector<Scalar> values_;
};

}  // namespace discern::detail
