#pragma once

#include <type_traits>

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
  static constexpr Index height = 4 * lanes<Scalar>;
  using Strip = Eigen::Array<Scalar, height, 1>;

  template <bool Euclidean>
  static void add_strips(const View<Scalar>& left, const View<Scalar>& right, Output<Scalar>& out) {
    Matrix<Scalar> points = Matrix<Scalar>::Zero(height, left.rows());
    for (Index first = 0; first < left.cols(); first += height) {
      const Index size = lesser(height, left.cols() - first);
      left.middleCols(first, size).transpose().copy_to(points.topRows(size));
      for (Index j = 0; j < right.cols(); ++j) {
        Strip sums = Strip::Zero();
        for (Index k = 0; k < left.rows(); ++k) {
          const auto gaps = Eigen::Map<const Strip>(points.data() + k * height) - right(k, j);
          if constexpr (Euclidean) {
            sums += gaps.square();
          } else {
            sums += gaps.abs();
          }
        }
        if constexpr (Euclidean) sums = sums.sqrt();
        out.col(j).segment(first, size).array() += sums.head(size);
      }
    }
  }
};

template <typename Scalar>
void Distances<Scalar>::add(Norm norm, const View<Scalar>& left, const View<Scalar>& right,
                            Output<Scalar> out) {
  norm == Norm::euclidean ? add_strips<true>(left, right, out)
                          : add_strips<false>(left, right, out);
}

template <typename Scalar>
void Distances<Scalar>::decay(Output<Scalar> distances) {
  // The upper bound keeps products of kernel values from being subnormal numbers, which are slow.
  constexpr Scalar farthest = std::is_same_v<Scalar, float> ? 20 : 30;
  for (Index j = 0; j < distances.cols(); ++j)
    distances.col(j) = (-distances.col(j).array().cwiseMax(Scalar(0)).cwiseMin(farthest)).exp();
}

DISCERN_COMPILE_ONCE(class Distances);

}  // namespace discern::detail
