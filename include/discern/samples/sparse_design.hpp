#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "discern/core/affine_map.hpp"
#include "discern/core/limits.hpp"
#include "discern/samples/dense_design.hpp"

namespace discern::detail {

/// Sparse training samples. Centring would fill them in, and their Gram matrix would dwarf them,
/// so solvers take them one at a time, as they lie in the caller's memory.
template <typename Scalar>
class SparseDesign {
 public:
  /// `data` must outlive this.
  explicit SparseDesign(const TrainingSet<Scalar>& data);
  SparseDesign(const SparseDesign&) = delete;
  SparseDesign& operator=(const SparseDesign&) = delete;

  const TrainingSet<Scalar>& data;
  SparseView<Scalar> X;
  Vector<Scalar> spreads;  ///< Each feature's standard deviation, in the caller's units.
  Vector<Scalar> class_weights;

  /// Whether the largest feature's values dwarf the typical feature's.
  bool has_mixed_units() const;

  /// Gives each feature a variance of 1, in a copy of the values. With an intercept, a feature that
  /// every sample has is centred too. Without one it is the mean square that becomes 1.
  void standardise(bool intercept);

  double squared_length(Index sample) const;
  SampleKey key(Index sample) const;

  /// The map on the caller's samples that gives `map` on X.
  AffineMap<Scalar> on_raw_samples(AffineMap<Scalar> map) const;

 private:
  double weight_ = 0;
  Vector<double> sums_, energies_, presence_;  // Of x, x^2 and 1, over each feature's entries.
  Vector<Scalar> scales_, shifts_;
  std::vector<Scalar> scaled_values_;
};

template <typename Scalar>
SparseDesign<Scalar>::SparseDesign(const TrainingSet<Scalar>& samples)
    : data(samples),
      X(samples.sparse),
      spreads(X.feature_count),
      class_weights(to_vector<Scalar>(samples.class_weights())) {
  sums_ = energies_ = presence_ = Vector<double>::Zero(X.feature_count);
  for (Index i = 0; i < X.sample_count; ++i) {
    const double weight = data.weight(i);
    weight_ += weight;
    for (Index k = X.starts[i]; k < X.starts[i + 1]; ++k) {
      sums_(X.features[k]) += weight * X.values[k];
      energies_(X.features[k]) += weight * X.values[k] * X.values[k];
      presence_(X.features[k]) += weight;
    }
  }
  for (Index j = 0; j < X.feature_count; ++j) {
    const double variance = (energies_(j) - sums_(j) * sums_(j) / weight_) / weight_;
    const bool varies = variance > 1e-14 * energies_(j) / weight_;
    spreads(j) = static_cast<Scalar>(varies ? std::sqrt(variance) : 0);
  }
}

template <typename Scalar>
bool SparseDesign<Scalar>::has_mixed_units() const {
  std::vector<double> squares;  // The mean square of each feature's entries.
  Index largest = 0;
  for (Index j = 0; j < X.feature_count; ++j) {
    if (energies_(j) > 0) squares.push_back(energies_(j) / presence_(j));
    if (energies_(j) > energies_(largest)) largest = j;
  }
  if (squares.empty()) return false;
  const auto median = squares.begin() + count(squares) / 2;
  std::nth_element(squares.begin(), median, squares.end());
  return energies_(largest) / presence_(largest) > 1000 * *median;
}

template <typename Scalar>
void SparseDesign<Scalar>::standardise(bool intercept) {
  scales_.resize(X.feature_count);
  shifts_.resize(X.feature_count);
  for (Index j = 0; j < X.feature_count; ++j) {
    const double size = intercept ? spreads(j) : std::sqrt(energies_(j) / weight_);
    scales_(j) = static_cast<Scalar>(size > 1 / max_magnitude<Scalar> ? 1 / size : 0);
    shifts_(j) = static_cast<Scalar>(intercept && presence_(j) == weight_ ? sums_(j) / weight_ : 0);
  }
  scaled_values_.resize(X.starts[X.sample_count]);
  for (Index k = X.starts[0]; k < count(scaled_values_); ++k)
    scaled_values_[k] = (X.values[k] - shifts_(X.features[k])) * scales_(X.features[k]);
  X.values = scaled_values_.data();
}

template <typename Scalar>
double SparseDesign<Scalar>::squared_length(Index sample) const {
  double sum = 0;
  for (Index k = X.starts[sample]; k < X.starts[sample + 1]; ++k)
    sum += size_product(X.values[k], X.values[k]);
  return sum;
}

template <typename Scalar>
SampleKey SparseDesign<Scalar>::key(Index sample) const {
  std::uint64_t hash = 0;
  for (Index k = X.starts[sample]; k < X.starts[sample + 1]; ++k) {
    const Scalar value = data.sparse.values[k];
    if (value != 0) hash += hash_sample(&value, 1) * scramble(X.features[k] + golden_step);
  }
  return {scramble(hash), data.groups, sample};
}

template <typename Scalar>
AffineMap<Scalar> SparseDesign<Scalar>::on_raw_samples(AffineMap<Scalar> map) const {
  if (scales_.size() == 0) return map;
  return affine_about<Scalar>(map.weights * scales_.asDiagonal(), shifts_, map.intercept);
}

DISCERN_COMPILE_ONCE(class SparseDesign);

}  // namespace discern::detail
