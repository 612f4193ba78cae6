#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "discern/core/affine_map.hpp"
#include "discern/core/limits.hpp"
#include "discern/samples/dense_design.hpp"

namespace discern::detail {

/// Sparse training samples. Centring would fill them in, and their Gram matrix would dwarf them,
/// so solvers take them one at a time, and where they can, as they lie in the caller's memory.
///
/// With an intercept, the features that most samples have are centred after all, in a copy. That
/// does not change the solution, and an offset would make every sample look like every other.
template <typename Scalar>
class SparseDesign {
 public:
  /// `data` must outlive this. `standardised` gives each feature a variance of 1, or without an
  /// intercept a mean square of 1.
  SparseDesign(const TrainingSet<Scalar>& data, bool intercept, bool standardised);
  SparseDesign(const SparseDesign&) = delete;
  SparseDesign& operator=(const SparseDesign&) = delete;

  const TrainingSet<Scalar>& data;
  SparseView<Scalar> X;    ///< Its features need not rise within a sample.
  Vector<Scalar> spreads;  ///< Each feature's standard deviation, in the caller's units.
  Vector<Scalar> class_weights;
  std::vector<double> squared_lengths;  ///< Of the samples in X.

  /// Whether the largest feature's values dwarf the typical feature's, before any standardising.
  bool has_mixed_units() const;

  /// Whether float has room for these samples and weights, this penalty, and their products.
  bool fits_float(double penalty) const;

  SampleKey key(Index sample) const;

  /// The map on the caller's samples that gives `map` on X.
  AffineMap<Scalar> on_raw_samples(AffineMap<Scalar> map) const;

 private:
  /// Over a feature's entries, the weighted sums of 1, of x and of x^2.
  struct Moments {
    double presence = 0, sum = 0, energy = 0;
  };

  void choose_centred(double weight);
  void copy_samples();

  std::vector<Moments> moments_;  // After centring.
  Indices centred_;
  std::vector<Scalar> means_;  // Of those features.
  Vector<Scalar> scales_;      // Empty stands for all ones.
  SparseSamples<Scalar> copy_;
};

template <typename Scalar>
SparseDesign<Scalar>::SparseDesign(const TrainingSet<Scalar>& samples, bool intercept,
                                   bool standardised)
    : data(samples),
      X(samples.sparse),
      spreads(X.feature_count),
      class_weights(to_vector<Scalar>(samples.class_weights())),
      squared_lengths(X.sample_count),
      moments_(X.feature_count),
      scales_(standardised ? X.feature_count : 0) {
  double total = 0;
  for (Index i = 0; i < X.sample_count; ++i) {
    const double weight = data.weight(i);
    total += weight;
    for (Index k = X.starts[i]; k < X.starts[i + 1]; ++k) {
      Moments& feature = moments_[X.features[k]];
      feature.presence += weight;
      feature.sum += weight * X.values[k];
      feature.energy += weight * X.values[k] * X.values[k];
    }
  }
  for (Index j = 0; j < X.feature_count; ++j) {
    const auto [presence, sum, energy] = moments_[j];
    const double variance = (energy - sum * sum / total) / total;
    spreads(j) = static_cast<Scalar>(variance > 1e-14 * energy / total ? std::sqrt(variance) : 0);
    if (!standardised) continue;
    const double size = intercept ? spreads(j) : std::sqrt(energy / total);
    scales_(j) = static_cast<Scalar>(size > 1 / max_magnitude<Scalar> ? 1 / size : 0);
  }
  if (intercept) choose_centred(total);
  if (standardised || !centred_.empty()) copy_samples();
  for (Index i = 0; i < X.sample_count; ++i) {
    double sum = 0;
    for (Index k = X.starts[i]; k < X.starts[i + 1]; ++k)
      sum += size_product(X.values[k], X.values[k]);
    squared_lengths[i] = sum;
  }
}

template <typename Scalar>
void SparseDesign<Scalar>::choose_centred(double weight) {
  double energy = 0, offsets = 0;
  for (Index j = 0; j < X.feature_count; ++j) {
    const double square = scales_.size() > 0 ? size_product(scales_(j), scales_(j)) : 1;
    energy += square * moments_[j].energy;
    if (moments_[j].presence < 0.75 * weight) continue;
    centred_.push_back(j);
    offsets += square * moments_[j].sum * moments_[j].sum / weight;
  }
  const double most_entries =
      size_product(centred_.size(), X.sample_count) + as_double(X.entry_count());
  // The commonest words of long texts are not worth a copy.
  if (offsets <= energy / 8 || most_entries > (std::numeric_limits<int>::max)()) centred_.clear();
  for (const Index j : centred_) {
    means_.push_back(static_cast<Scalar>(moments_[j].sum / weight));
    moments_[j] = {weight, 0, size_product(weight, spreads(j), spreads(j))};
  }
}

template <typename Scalar>
void SparseDesign<Scalar>::copy_samples() {
  copy_.feature_count = X.feature_count;
  copy_.reserve(X.entry_count() + count(centred_) * (X.sample_count / 4));
  const auto add = [&](Index j, Scalar value) {
    copy_.add(j, scales_.size() > 0 ? value * scales_(j) : value);
  };
  std::vector<char> is_centred(X.feature_count);
  for (const Index j : centred_) is_centred[j] = 1;
  std::vector<Scalar> values(X.feature_count);  // Of one sample's centred features.
  for (Index i = 0; i < X.sample_count; ++i) {
    for (Index k = X.starts[i]; k < X.starts[i + 1]; ++k) {
      if (is_centred[X.features[k]] != 0) {
        values[X.features[k]] = X.values[k];
      } else {
        add(X.features[k], X.values[k]);
      }
    }
    for (Index c = 0; c < count(centred_); ++c) {
      const Scalar value = std::exchange(values[centred_[c]], 0);
      if (spreads(centred_[c]) > 0) add(centred_[c], value - means_[c]);
    }
    copy_.end_sample();
  }
  X = copy_.view();
}

template <typename Scalar>
bool SparseDesign<Scalar>::has_mixed_units() const {
  std::vector<double> squares;  // The mean square of each feature's entries.
  Moments largest;
  for (const Moments& feature : moments_) {
    if (feature.energy > 0) squares.push_back(feature.energy / feature.presence);
    if (feature.energy > largest.energy) largest = feature;
  }
  if (squares.empty()) return false;
  const auto median = squares.begin() + count(squares) / 2;
  std::nth_element(squares.begin(), median, squares.end());
  return largest.energy / largest.presence > 1000 * *median;
}

template <typename Scalar>
bool SparseDesign<Scalar>::fits_float(double penalty) const {
  const auto is_moderate = [](double value) { return value > 1e-9 && value < 1e9; };
  for (Index i = 0; i < X.sample_count; ++i) {
    if (!is_moderate(data.weight(i))) return false;
    if (squared_lengths[i] > 0 && !is_moderate(squared_lengths[i])) return false;
  }
  return is_moderate(penalty);
}

template <typename Scalar>
SampleKey SparseDesign<Scalar>::key(Index sample) const {
  const SparseView<Scalar>& given = data.sparse;
  std::uint64_t hash = 0;
  for (Index k = given.starts[sample]; k < given.starts[sample + 1]; ++k) {
    const Scalar value = given.values[k];
    if (value != 0) hash += hash_sample(&value, 1) * scramble(given.features[k] + golden_step);
  }
  return {scramble(hash), data.groups, sample};
}

template <typename Scalar>
AffineMap<Scalar> SparseDesign<Scalar>::on_raw_samples(AffineMap<Scalar> map) const {
  for (Index r = 0; r < map.weights.rows(); ++r) {
    for (Index j = 0; j < scales_.size(); ++j) map.weights(r, j) *= scales_(j);
    double intercept = map.intercept(r);
    for (Index c = 0; c < count(centred_); ++c)
      intercept -= size_product(map.weights(r, centred_[c]), means_[c]);
    map.intercept(r) = static_cast<Scalar>(intercept);
  }
  return map;
}

DISCERN_COMPILE_ONCE(class SparseDesign);

}  // namespace discern::detail
