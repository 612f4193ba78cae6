#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "discern/core/precompiled.hpp"
#include "discern/core/random.hpp"
#include "discern/core/training_set.hpp"

namespace discern::detail {

/// The different samples of a training set, in the order in which they first occur. Whatever is
/// drawn from these is the same for a row of weight 2 as for that row given twice.
template <typename Scalar>
struct DistinctSamples {
  Indices firsts;               ///< The first sample of each kind.
  Indices kinds;                ///< For each sample, the position of its kind in `firsts`.
  std::vector<double> weights;  ///< The total weight of each kind.

  explicit DistinctSamples(const TrainingSet<Scalar>& data);

  Index size() const { return count(firsts); }

  /// The first samples of up to `most` random kinds.
  Indices choose(Index most, std::uint64_t seed) const {
    return pick(firsts, Random(seed).choose(most, size()));
  }
};

template <typename Scalar>
DistinctSamples<Scalar>::DistinctSamples(const TrainingSet<Scalar>& data)
    : kinds(data.sample_count()) {
  const Index N = data.sample_count();
  const Index n = data.feature_count();
  std::vector<std::pair<std::uint64_t, Index>> hashes(N);
  parallel_blocks(N, 64, size_product(4, N, n), [&](Index first, Index width) {
    const Matrix<Scalar> block = data.samples.middleCols(first, width).copy();
    for (Index i = 0; i < width; ++i) hashes[first + i] = {hash_sample(&block(0, i), n), first + i};
  });
  std::sort(hashes.begin(), hashes.end());
  Indices first_equal(N);
  for (Index i = 0, run = 0; i < N; ++i) {
    if (hashes[i].first != hashes[run].first) run = i;
    first_equal[hashes[i].second] = hashes[run].second;
  }
  for (Index i = 0; i < N; ++i) {
    if (first_equal[i] == i) {
      kinds[i] = size();
      firsts.push_back(i);
      weights.push_back(0);
    }
    kinds[i] = kinds[first_equal[i]];
    weights[kinds[i]] += data.weight(i);
  }
}

DISCERN_COMPILE_ONCE(struct DistinctSamples);

}  // namespace discern::detail
