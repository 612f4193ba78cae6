#pragma once

// Checks of the caller's matrices. Positions in messages count from 0, as the caller's code does.

#include <cmath>
#include <vector>

#include "discern/core/errors.hpp"
#include "discern/core/limits.hpp"
#include "discern/core/parallel.hpp"
#include "discern/core/sample_info.hpp"
#include "discern/core/sample_view.hpp"

namespace discern::detail {

/// Whether a NaN is refused, or stands for a missing value.
enum class Gaps { refused, allowed };

inline void check_entry(const char* name, double value, Index row, Index col, double bound,
                        Gaps gaps) {
  if (std::isnan(value) ? gaps == Gaps::allowed : std::isfinite(value) && std::abs(value) <= bound)
    return;
  reject(name, " has ", std::isnan(value) ? "NaN" : concat(value), " at row ", row, ", column ",
         col, "; every value must be finite",
         std::isfinite(value) ? concat(" and at most ", bound, " in size") : "");
}

/// Throws for the first entry that is not a finite number within `bound`.
template <typename Scalar>
void check_each_entry(const char* name, const View<Scalar>& matrix, double bound = infinity,
                      Gaps gaps = Gaps::refused) {
  for (Index row = 0; row < matrix.rows(); ++row) {
    for (Index col = 0; col < matrix.cols(); ++col) {
      const double value = matrix(row, col);
      if (!(std::abs(value) < bound)) check_entry(name, value, row, col, bound, gaps);
    }
  }
}

template <typename Scalar>
bool has_gap(const View<Scalar>& matrix) {
  const auto memory = matrix.stored();
  for (Index j = 0; j < memory.cols(); ++j) {
    if (std::isnan(memory.col(j).squaredNorm())) return true;
  }
  return false;
}

/// Checks that every entry is finite and can be squared, and returns the longest line's length.
template <typename Scalar>
double check_values(const char* name, const View<Scalar>& matrix, Gaps gaps = Gaps::refused) {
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
  if (largest > bound * bound) check_each_entry(name, matrix, bound, gaps);
  return std::sqrt(largest);
}

/// As `check_values`, for the caller's X in either form. Returns a bound on the size of its values.
template <typename Scalar>
double check_samples(const SampleView<Scalar>& samples, Gaps gaps = Gaps::refused) {
  if (!samples.is_sparse()) return check_values("X", samples.dense.transpose(), gaps);
  double largest = 0;
  samples.sparse.for_each([&](Index sample, Index feature, double value) {
    if (std::abs(value) <= largest) return;
    check_entry("X", value, sample, feature, max_magnitude<Scalar>, gaps);
    largest = greater(largest, std::abs(value));
  });
  return largest;
}

/// Checks the matrix that a fit is given.
template <typename Scalar>
void check_training_samples(const SampleView<Scalar>& samples, Gaps gaps) {
  require(samples.sample_count() > 0, "X has no rows; fitting needs at least one sample");
  require(samples.feature_count() > 0, "X has no columns; fitting needs at least one feature");
  constexpr double least = 1 / max_magnitude<Scalar>;
  double largest = check_samples(samples, gaps);
  if (largest >= least) return;
  if (!samples.is_sparse()) largest = samples.dense.stored().cwiseAbs().maxCoeff();
  require(largest == 0, "the largest value in X is ", largest, "; below ", least,
          " its square is lost, so rescale X");
}

template <typename Scalar>
void check_training_samples(const View<Scalar>& samples) {
  check_training_samples(SampleView<Scalar>{samples}, Gaps::refused);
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

inline void check_info(const SampleInfo& info, Index samples) {
  check_weights(info.weights, samples);
  require(info.groups.empty() || count(info.groups) == samples, "there are ", info.groups.size(),
          " group numbers for ", samples, " samples");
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
