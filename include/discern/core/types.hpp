#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <vector>

// Under these flags the compiler deletes every test for NaN, so gaps and bad input would be
// misread.
#if (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST)
#error \
    "discern needs NaN, which -Ofast, -ffast-math, -ffinite-math-only and /fp:fast assume away: leave that flag out, or add -fno-finite-math-only after it"
#endif

namespace discern {

using Index = Eigen::Index;
using Indices = std::vector<Index>;

/// Stored column by column, also in a program that defines EIGEN_DEFAULT_TO_ROW_MAJOR.
template <typename Scalar>
using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;

template <typename Scalar>
using Vector = Eigen::Matrix<Scalar, Eigen::Dynamic, 1>;

/// What a model has learned, under the names that its documentation gives.
template <typename Scalar>
using NamedMatrices = std::map<std::string, Matrix<Scalar>>;

namespace detail {

/// A matrix, or a block of one, that a function writes to.
template <typename Scalar>
using Output = Eigen::Ref<Matrix<Scalar>>;

template <typename Scalar>
inline constexpr Scalar epsilon = std::numeric_limits<Scalar>::epsilon();

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <typename Container>
Index count(const Container& items) {
  return static_cast<Index>(items.size());
}

template <typename Size>
constexpr double as_double(Size size) {
  return static_cast<double>(size);
}

/// A product of sizes, for estimates and limits, that cannot overflow.
template <typename... Sizes>
constexpr double size_product(Sizes... sizes) {
  return (static_cast<double>(sizes) * ...);
}

// These two are std::min and std::max under names that <windows.h> has not taken.
template <typename T>
constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <typename T>
constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

constexpr Index ceil_divide(Index size, Index unit) {
  return (size + unit - 1) / unit;
}

constexpr Index round_up(Index size, Index unit) {
  return ceil_divide(size, unit) * unit;
}

/// Sorts positions. The order is a run-time call, so that all its users share one compiled sort.
inline void sort_by(Indices& positions, const std::function<bool(Index, Index)>& is_before) {
  std::sort(positions.begin(), positions.end(), [&](Index a, Index b) { return is_before(a, b); });
}

/// The squared Frobenius norm, added up in double so that a large float matrix keeps its digits.
template <typename Derived>
double sum_of_squares(const Eigen::MatrixBase<Derived>& matrix) {
  double sum = 0;
  for (Index j = 0; j < matrix.cols(); ++j) sum += matrix.col(j).squaredNorm();
  return sum;
}

/// The sum of the entrywise products of two matrices, added up in double.
template <typename A, typename B>
double inner_product(const Eigen::MatrixBase<A>& a, const Eigen::MatrixBase<B>& b) {
  double sum = 0;
  for (Index j = 0; j < a.cols(); ++j) sum += a.col(j).dot(b.col(j));
  return sum;
}

}  // namespace detail
}  // namespace discern
