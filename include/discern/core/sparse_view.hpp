#pragma once

#include <utility>
#include <vector>

#include "discern/core/types.hpp"

namespace discern::detail {

/// Sparse samples in someone else's memory. Like a `View` of samples it has one sample a column, so
/// these are the CSR arrays of a matrix with one sample a row.
template <typename Scalar>
struct SparseView {
  Index feature_count = 0;
  Index sample_count = 0;
  const int* starts = nullptr;    ///< Sample i has the entries from starts[i] to starts[i + 1].
  const int* features = nullptr;  ///< The feature of each entry. They rise within a sample.
  const Scalar* values = nullptr;

  /// The `size` samples from `first` on.
  SparseView middleCols(Index first, Index size) const {
    return {feature_count, size, starts + first, features, values};
  }

  Index entry_count() const { return starts[sample_count] - starts[0]; }

  /// Calls `visit(sample, feature, value)` for each entry.
  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (Index i = 0; i < sample_count; ++i) {
      for (int k = starts[i]; k < starts[i + 1]; ++k) visit(i, features[k], values[k]);
    }
  }

  Matrix<Scalar> to_dense() const {
    Matrix<Scalar> dense = Matrix<Scalar>::Zero(feature_count, sample_count);
    for_each([&](Index sample, Index feature, Scalar value) { dense(feature, sample) = value; });
    return dense;
  }
};

/// The arrays of a `SparseView`, which are filled one sample after another.
template <typename Scalar>
struct SparseSamples {
  Index feature_count = 0;
  std::vector<int> starts = {0};
  std::vector<int> features = {};
  std::vector<Scalar> values = {};

  void reserve(Index entries) {
    features.reserve(entries);
    values.reserve(entries);
  }

  void add(Index feature, Scalar value) {
    features.push_back(static_cast<int>(feature));
    values.push_back(value);
  }

  /// The same, for a feature that may come before some of this sample's others.
  void add_in_order(Index feature, Scalar value) {
    add(feature, value);
    for (Index k = count(features) - 1; k > starts.back() && features[k - 1] > features[k]; --k) {
      std::swap(features[k - 1], features[k]);
      std::swap(values[k - 1], values[k]);
    }
  }

  void end_sample() { starts.push_back(static_cast<int>(features.size())); }

  SparseView<Scalar> view() const {
    return {feature_count, count(starts) - 1, starts.data(), features.data(), values.data()};
  }

  /// A copy of the `chosen` samples.
  static SparseSamples pick(const SparseView<Scalar>& from, const Indices& chosen) {
    SparseSamples picked{from.feature_count};
    Index entries = 0;
    for (const Index i : chosen) entries += from.starts[i + 1] - from.starts[i];
    picked.reserve(entries);
    for (const Index i : chosen) {
      for (int k = from.starts[i]; k < from.starts[i + 1]; ++k)
        picked.add(from.features[k], from.values[k]);
      picked.end_sample();
    }
    return picked;
  }
};

}  // namespace discern::detail
