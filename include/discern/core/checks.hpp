#pragma once

// Checks of the caller's matrices. Positions in messages count from 0, as the caller's code does.

#include <cmath>
#include <vector>

#include "discern/core/errors.hpp"
#include "discern/core/limits.hpp"
#include "discern/core/parallel.hpp"
#include "discern/core/view.hpp"

namespace discern::detail {

/// Throws for the first entry that is not a finite number within `bound`.
template <typename Scalar>
void check_each_entry(const char* name, const View<Scalar>& matrix, double bound = infinity) {
  for (Index row = 0; row < matrix.rows(); ++row) {
    for (Index col = 0; col < matrix.cols(); ++col) {
      const double value = matrix(row, col);
      if (std::isfinite(value) && std::abs(value) <= bound) continue;
      reject(name, " has ", std::isnan(value) ? "NaN" : concat(value), " at row ", row, ", column ",
             col, "; every value must be finite",
             std::isfinite(value) ? concat(" and at most ", bound, " in size") : "");
    }
  }
}

/// Checks that every entry is finite and can be squared, and returns the longest line's length.
template <typename Scalar>
double check_values(const char* name, const View<Scalar>& matrix) {
  const auto memory = matrix.stored();
  std::vector<double> squares(memory.cols());
  parallel_shares(memory.cols(), as_double(memory.size()), [&](Index first, Index size) {
    for (Index j = first; j < first + size; ++j) squares[j] = memory.col(j).squaredNorm();
  });
  constexpr double bound = max_magnitude<Scalar>;
  double largest = 0;
  for (const double square : squares) {
    largest = std::isnan(square) ? infinity : greater(largest, square);
  }
  if (largest > bound * bound) check_each_entry(name, matrix, bound);
  return std::sqrt(largest);
}

/// Checks the matrix that a fit is given, with one sample a column.
template <typename Scalar>
void check_training_samples(const View<Scalar>& samples) {
  require(samples.cols() > 0, "X has no rows; fitting needs at least one sample");
  require(samples.rows() > 0, "X has no columns; fitting needs at least one feature");
  constexpr double least = 1 / max_magnitude<Scalar>;
  if (check_values("X", samples.transpose()) < least) {
    const double largest = samples.stored().cwiseAbs().maxCoeff();
    require(largest == 0, "the largest value in X is ", largest, "; below ", least,
            " its square is lost, so rescale X");
  }
}

inline void check_label_count(Index rows, Index cols, Index labels) {
  require(rows == labels, "X has ", rows, " rows but y has ", labels,
          " labels; X holds one sample a row", cols == labels ? ", so pass X.transpose()" : "");
}

inline void check_width(Index rows, Index cols, Index features) {
  require(cols == features, "X has ", cols, " columns but the model was fitted on ", features,
          " features", rows == features ? "; X holds one sample a row, so pass X.transpose()" : "");
}

/// Checks the matrix that a fitted model is given, with one sample a column.
template <typename Scalar>
void check_new_samples(const View<Scalar>& samples, Index features) {
  check_width(samples.cols(), samples.rows(), features);
  check_values("X", samples.transpose());
}

/// Checks one weight for each sample; an empty vector stands for all ones.
inline void check_weights(const std::vector<double>& weights, Index samples) {
  if (weights.empty()) return;
  require(count(weights) == samples, "there are ", weights.size(), " sample weights for ", samples,
          " samples");
  for (Index i = 0; i < samples; ++i) {
    require(weights[i] >= 0 && std::isfinite(weights[i]), "sample weight ", i, " is ", weights[i],
            "; it must be finite and at least 0");
  }
}

inline Indices positive_entries(const std::vector<double>& weights) {
  Indices positions;
  for (Index i = 0; i < count(weights); ++i) {
    if (weights[i] > 0) positions.push_back(i);
  }
  return positions;
}

/// A std::vector or an Eigen vector, as a std::vector<double>.
template <typename Numbers>
std::vector<double> to_doubles(const Numbers& numbers) {
  std::vector<double> result(numbers.size());
  for (Index i = 0; i < count(result); ++i) result[i] = static_cast<double>(numbers[i]);
  return result;
}

}  // namespace discern::detail
