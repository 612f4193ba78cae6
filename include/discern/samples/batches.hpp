#pragma once

#include <numeric>

#include "discern/samples/streamed_design.hpp"

namespace discern::detail {

/// Dense samples in memory as a stream, for when the features made from them would not fit.
/// The source refers to `data`.
template <typename Scalar>
BatchSource<Scalar> batches_of(const TrainingSet<Scalar>& data) {
  const auto read = [&data](const typename BatchSource<Scalar>::Take& take) {
    Matrix<Scalar> storage;
    for_blocks(data.sample_count(), 4096, [&](Index first, Index size) {
      Indices rows(size);
      std::iota(rows.begin(), rows.end(), first);
      take(data.subset(rows, storage));
    });
  };
  return {data.feature_count(),         data.class_count, read, {}, data.class_weights(), nullptr,
          &StreamedDesign<Scalar>::make};
}

}  // namespace discern::detail
