#pragma once

#include <algorithm>
#include <limits>
#include <type_traits>

#include "discern/core/kernels/scratch.hpp"
#include "discern/core/precompiled.hpp"
#include "discern/core/view.hpp"

namespace discern::detail {

/// The columns that one thread takes at a time, so that their distances are still in its cache when
/// they become kernel values.
inline constexpr Index kernel_block = 64;

enum class Norm { euclidean, manhattan };

/// Distances from each column of `left`, down, to each column of `right`, across, on one thread.
///
/// They come from the differences themselves. Inner products would be a little faster, but the root
/// of their rounding error is large, and the Laplace kernel is steepest near zero.
template <typename Scalar>
class Distances {
 public:
  static void add(Norm norm, const View<Scalar>& left, const View<Scalar>& right,
                  Output<Scalar> out);

  /// Replaces each d by exp(-d).
  static void decay(Output<Scalar> distances);

 private:
  static constexpr Index registers = 4;

  /// The distances from a strip of points, stored feature by feature, to one point x.
  template <typename P>
  static DISCERN_INLINE void measure(Norm norm, const Scalar* points, const View<Scalar>& x,
                                     Scalar* out) {
    P sums[registers];
    DISCERN_UNROLL
    for (P& sum : sums) sum = P::all(0);
    const Index step = x.by_rows() ? x.stride() : 1;
    const auto add_features = [&](bool squares) DISCERN_KERNEL {
      for (Index k = 0; k < x.rows(); ++k, points += registers * P::lanes) {
        const P value = P::all(x.data()[k * step]);
        DISCERN_UNROLL
        for (Index r = 0; r < registers; ++r) {
          const P gap = value - P::load(points + r * P::lanes);
          sums[r] = squares ? sums[r].plus(gap, gap) : sums[r] + gap.abs();
        }
      }
    };
    if (norm == Norm::euclidean) {
      add_features(true);
      const P largest = P::all((std::numeric_limits<Scalar>::max)() / 4);
      DISCERN_UNROLL
      for (P& sum : sums) sum = sum.at_most(largest).sqrt();
    } else {
      add_features(false);
    }
    DISCERN_UNROLL
    for (Index r = 0; r < registers; ++r)
      (P::load(out + r * P::lanes) + sums[r]).store(out + r * P::lanes);
  }
};

template <typename Scalar>
void Distances<Scalar>::add(Norm norm, const View<Scalar>& left, const View<Scalar>& right,
                            Output<Scalar> out) {
  const Index height = registers * widest_lanes<Scalar>();
  Scratch<Scalar> memory(height * left.rows());
  auto points = memory.matrix(height);
  points.setZero();
  for (Index first = 0; first < left.cols(); first += height) {
    const Index size = lesser(height, left.cols() - first);
    left.middleCols(first, size).transpose().copy_to(points.topRows(size));
    with_widest_vectors([&](auto form) DISCERN_KERNEL {
      using P = Pack<Scalar, decltype(form)>;
      for (Index j = 0; j < right.cols(); ++j) {
        Scalar* const column = &out(first, j);
        Scalar part[registers * P::lanes];
        if (size < height) std::fill_n(part, registers * P::lanes, Scalar(0));
        measure<P>(norm, points.data(), right.middleCols(j, 1), size < height ? part : column);
        for (Index i = 0; size < height && i < size; ++i) column[i] += part[i];
      }
    });
  }
}

template <typename Scalar>
void Distances<Scalar>::decay(Output<Scalar> distances) {
  with_widest_vectors([&](auto form) DISCERN_KERNEL {
    using P = Pack<Scalar, decltype(form)>;
    const P zero = P::all(0);
    // The upper bound keeps products of kernel values from being subnormal numbers, which are slow.
    const P farthest = P::all(std::is_same_v<Scalar, float> ? 20 : 30);
    const Index rows = distances.rows();
    Scalar part[P::lanes] = {};
    for (Index j = 0; j < distances.cols(); ++j) {
      for (Index i = 0; i < rows; i += P::lanes) {
        Scalar* const entries = distances.data() + j * distances.outerStride() + i;
        const bool is_short = rows - i < P::lanes;
        if (is_short) std::copy_n(entries, rows - i, part);
        Scalar* const at = is_short ? part : entries;
        (zero - P::load(at).at_least(zero).at_most(farthest)).exp().store(at);
        if (is_short) std::copy_n(part, rows - i, entries);
      }
    }
  });
}

DISCERN_COMPILE_ONCE(class Distances);

}  // namespace discern::detail
