#pragma once

// A few cells that lie far outside all the others of their column, as a -9999 does, would decide a
// least-squares fit. They are found here, and taken as the nearest ordinary value.

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "discern/core/parallel.hpp"
#include "discern/core/precompiled.hpp"
#include "discern/core/sample_view.hpp"
#include "discern/core/text.hpp"

namespace discern::detail {

/// The range of a column's ordinary values.
struct Fence {
  /// A value is wild if the ordinary ones end this many of their ranges before it.
  static constexpr double gulf = 20;

  double low = -infinity, high = infinity;

  /// It reorders the values. A column of few values, or mostly of one, gets no bounds.
  static Fence around(std::vector<double>& values) {
    const Index last = count(values) - 1, tail = last / 100 + 3;
    if (last < 20) return {};
    std::sort(values.begin(), values.end());
    Fence fence{values[tail], values[last - tail]};
    if (fence.low == fence.high) return {};
    for (Index k = tail - 1; k >= 0; --k) {
      if (!fence.keeps_out(values[k])) fence.low = values[k];
      if (!fence.keeps_out(values[last - k])) fence.high = values[last - k];
    }
    return fence;
  }

  bool keeps_out(double value) const {
    return value > high + gulf * (high - low) || value < low - gulf * (high - low);
  }
};

template <typename Scalar>
class WildCells {
 public:
  /// Each feature's mean, without gaps and with wild cells bounded.
  Vector<Scalar> means;

  /// Looks at the features for which `is_number` holds. With `every`, the
  /// fences are for other samples too.
  WildCells(const SampleView<Scalar>& samples, const std::vector<bool>& is_number, bool every);

  /// The samples with no wild cell, which are copied to `storage` if they had one. The first
  /// sample is the row `first_row`.
  SampleView<Scalar> bound(const SampleView<Scalar>& samples, SampleStorage<Scalar>& storage,
                           Index first_row = 0);

  /// The row, feature and value of each of the first few cells that were bounded.
  struct Cell {
    Index row, feature;
    double value;
  };
  std::vector<Cell> examples;
  Index bounded = 0;

  void forget() {
    examples.clear();
    bounded = 0;
  }

 private:
  /// Each finds `means`, and the features that may have a wild cell, in a quick pass or two.
  Indices dense_suspects(const View<Scalar>& X);
  Indices sparse_suspects(const SparseView<Scalar>& X);

  Indices features_;  // Those with a fence, rising.
  std::vector<Fence> fences_;
};

template <typename Scalar>
Indices WildCells<Scalar>::dense_suspects(const View<Scalar>& X) {
  const Index n = X.rows(), N = X.cols();
  // The range within some small block of samples is no more than that of the ordinary values.
  const Index few = std::clamp<Index>(N / 8, 2, 32);
  Vector<Scalar> low(n), high(n),
      usual = Vector<Scalar>::Constant(n, static_cast<Scalar>(infinity));
  Vector<double> sums = Vector<double>::Zero(n);
  parallel_shares(n, size_product(n, N), [&](Index first, Index size) {
    Matrix<Scalar> copy;
    Vector<Scalar> least(size), most(size), sum(size);
    for (Index start = 0, width = 0; start < N; start += width) {
      width = lesser(N - start, start < 8 * few ? few : 128);
      View<Scalar> block = X.block(first, start, size, width);
      if (block.by_rows()) block = copy = block.copy();
      const auto column = [&](Index i) {
        return Eigen::Map<const Vector<Scalar>>(block.data() + i * block.stride(), size);
      };
      least = most = sum = column(0);
      for (Index i = 1; i < width; ++i) {
        least = least.cwiseMin(column(i));
        most = most.cwiseMax(column(i));
        sum += column(i);
      }
      for (Index k = 0, j = first; k < size; ++k, ++j) {
        low(j) = start == 0 ? least(k) : lesser(low(j), least(k));
        high(j) = start == 0 ? most(k) : greater(high(j), most(k));
        sums(j) += sum(k);
        if (start < 8 * few && most(k) > least(k)) usual(j) = lesser(usual(j), most(k) - least(k));
      }
    }
  });
  Indices suspects;
  for (Index j = 0; j < n; ++j) {
    means(j) = static_cast<Scalar>(sums(j) / as_double(N));
    if (std::isnan(sums(j)) || high(j) - low(j) > Fence::gulf * usual(j)) suspects.push_back(j);
  }
  return suspects;
}

template <typename Scalar>
Indices WildCells<Scalar>::sparse_suspects(const SparseView<Scalar>& X) {
  struct Tally {
    double sum = 0, largest = 0;
    int large = 0, slight = 0;
  };
  std::vector<Tally> tallies(X.feature_count);
  X.for_each([&](Index /*sample*/, Index j, double value) {
    tallies[j].sum += value;
    tallies[j].largest = greater(tallies[j].largest, std::abs(value));
  });
  X.for_each([&](Index /*sample*/, Index j, double value) {
    ++(Fence::gulf * std::abs(value) > tallies[j].largest ? tallies[j].large : tallies[j].slight);
  });
  Indices suspects;
  for (Index j = 0; j < X.feature_count; ++j) {
    means(j) = static_cast<Scalar>(tallies[j].sum / as_double(X.sample_count));
    if (tallies[j].slight > 2 * tallies[j].large) suspects.push_back(j);
  }
  return suspects;
}

template <typename Scalar>
WildCells<Scalar>::WildCells(const SampleView<Scalar>& samples, const std::vector<bool>& is_number,
                             bool every)
    : means(samples.feature_count()) {
  Indices suspects =
      samples.is_sparse() ? sparse_suspects(samples.sparse) : dense_suspects(samples.dense);
  if (every) {
    suspects.resize(samples.feature_count());
    for (Index j = 0; j < count(suspects); ++j) suspects[j] = j;
  }
  std::vector<std::vector<double>> entries(samples.is_sparse() ? suspects.size() : 0);
  if (!entries.empty()) {
    Indices place(samples.feature_count(), -1);
    for (Index k = 0; k < count(suspects); ++k) place[suspects[k]] = k;
    samples.sparse.for_each([&](Index /*sample*/, Index j, double value) {
      if (place[j] >= 0 && !std::isnan(value)) entries[place[j]].push_back(value);
    });
  }

  for (Index k = 0; k < count(suspects); ++k) {
    const Index j = suspects[k], N = samples.sample_count();
    std::vector<double> values =
        samples.is_sparse() ? std::move(entries[k]) : std::vector<double>();
    for (Index i = 0; !samples.is_sparse() && i < N; ++i) {
      if (!std::isnan(samples.dense(j, i))) values.push_back(samples.dense(j, i));
    }
    Fence fence = is_number[j] ? Fence::around(values) : Fence();
    if (samples.is_sparse() && count(values) < N)
      fence = {lesser(fence.low, 0.0), greater(fence.high, 0.0)};
    double sum = 0;
    bool has_wild = false;
    for (const double value : values) {
      has_wild = has_wild || fence.keeps_out(value);
      sum += std::clamp(value, fence.low, fence.high);
    }
    means(j) = static_cast<Scalar>(
        sum / as_double(samples.is_sparse() ? N : greater<Index>(1, count(values))));
    if (!has_wild && !(every && fence.high < infinity)) continue;
    features_.push_back(j);
    fences_.push_back(fence);
  }
}

template <typename Scalar>
SampleView<Scalar> WildCells<Scalar>::bound(const SampleView<Scalar>& samples,
                                            SampleStorage<Scalar>& storage, Index first_row) {
  if (features_.empty()) return samples;
  const auto tame = [&](Index row, Index k, Scalar& value) {
    if (bounded++ < 1000) examples.push_back({first_row + row, features_[k], value});
    value = static_cast<Scalar>(std::clamp<double>(value, fences_[k].low, fences_[k].high));
  };
  if (samples.is_sparse()) {
    const SparseView<Scalar>& X = samples.sparse;
    storage.sparse.values.assign(X.values, X.values + X.starts[X.sample_count]);
    for (Index i = 0; i < X.sample_count; ++i) {
      for (int at = X.starts[i]; at < X.starts[i + 1]; ++at) {
        const Index k = std::lower_bound(features_.begin(), features_.end(), X.features[at]) -
                        features_.begin();
        if (k < count(features_) && features_[k] == X.features[at] &&
            fences_[k].keeps_out(X.values[at]))
          tame(i, k, storage.sparse.values[at]);
      }
    }
    return {{},
            {X.feature_count, X.sample_count, X.starts, X.features, storage.sparse.values.data()}};
  }
  const Index before = bounded;
  for (Index i = 0; i < samples.sample_count(); ++i) {
    for (Index k = 0; k < count(features_); ++k) {
      if (!fences_[k].keeps_out(samples.dense(features_[k], i))) continue;
      if (bounded == before) storage.dense = samples.dense.copy();
      tame(i, k, storage.dense(features_[k], i));
    }
  }
  return bounded == before ? samples : SampleView<Scalar>{storage.dense};
}

DISCERN_COMPILE_ONCE(class WildCells);

}  // namespace discern::detail
