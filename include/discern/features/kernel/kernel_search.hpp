#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "discern/core/kernels/distances.hpp"
#include "discern/features/kernel/kernel_ridge.hpp"

namespace discern::detail {

/// Finds the kernel of a family, and the ridge penalty, with the least leave-one-out error. It
/// walks downhill on a grid, since each step costs a factorisation.
template <typename Scalar>
class KernelSearch {
 public:
  /// The kernels exp(-d) for the settings from `lowest` to `highest`.
  struct Family {
    int lowest = 0;
    int highest = 0;
    int first = 0;          ///< The setting to start from.
    int first_penalty = 0;  ///< The penalty to start from, as a power of 2.
    int penalty_step = 0;   ///< How that power tends to change from one setting to the next.
    /// Writes d for a setting: column j, from the diagonal down.
    std::function<void(int setting, Index j, Output<float> d)> distances;
  };

  struct Result {
    int setting = 0;
    double error = 0;
    double penalty = 0;  ///< For the data's own weights.
  };

  KernelSearch(KernelRidge<Scalar>& ridge, Family family)
      : ridge_(ridge), family_(std::move(family)) {}

  Result run();

 private:
  using Point = std::pair<int, int>;  // The setting, and the penalty's power of 2.
  using Validation = typename KernelRidge<Scalar>::Validation;
  static constexpr int least_penalty = -14;  // Float cannot judge a smaller one.
  static constexpr int most_penalty = 4;

  // Targets are dragged only where the fit leaves a residual, so it must not pass through every
  // row.
  static constexpr double least_residual = 0.1;

  const Validation& validate(Point point);

  /// Steps along `step`, or against it, while that gains. Returns whether it moved.
  bool walk(Point& point, Point step);

  KernelRidge<Scalar>& ridge_;
  Family family_;
  std::map<Point, Validation> known_;
  Matrix<float> kernel_;
};

template <typename Scalar>
auto KernelSearch<Scalar>::validate(Point point) -> const Validation& {
  if (known_.count(point) == 0) {
    const Index size = count(ridge_.rows());
    kernel_.resize(size, size);
    parallel_blocks(size, kernel_block, size_product(2, size, size), [&](Index first, Index width) {
      for (Index j = first; j < first + width; ++j) {
        const auto column = kernel_.block(j, j, size - j, 1);
        family_.distances(point.first, j, column);
        Distances<float>::decay(column);
      }
    });
    known_[point] = ridge_.validate(kernel_, std::ldexp(1.0, point.second));
  }
  return known_[point];
}

template <typename Scalar>
bool KernelSearch<Scalar>::walk(Point& point, Point step) {
  const Point start = point;
  for (const int sign : {-1, 1}) {
    while (true) {
      const Point next{point.first + sign * step.first,
                       std::clamp(point.second + sign * step.second, least_penalty, most_penalty)};
      if (next.first < family_.lowest || next.first > family_.highest) break;
      if (step.first == 0 && sign < 0 && validate(point).residual < least_residual) break;
      if (!(validate(next).error < 0.997 * validate(point).error)) break;
      point = next;
    }
    if (point != start) return true;
  }
  return false;
}

template <typename Scalar>
auto KernelSearch<Scalar>::run() -> Result {
  Point best{family_.first, family_.first_penalty};
  walk(best, {0, 2});
  while (walk(best, {1, family_.penalty_step}) && walk(best, {0, 2})) {
  }
  const double error = validate(best).error;
  while (validate(best).residual < least_residual && best.second < most_penalty) {
    const double shortfall = least_residual / validate(best).residual;
    best.second += static_cast<int>(std::ceil(lesser(std::log2(shortfall), 8.0)));
  }
  return {best.first, error, std::ldexp(ridge_.unit(), best.second)};
}

DISCERN_COMPILE_ONCE(class KernelSearch);

}  // namespace discern::detail
