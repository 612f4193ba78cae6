#pragma once

#include <functional>

#include "discern/core/training_set.hpp"

namespace discern::detail {

/// Checked training samples that come in batches, the same ones each time that they are read.
/// A batch need not have every class.
template <typename Scalar>
struct BatchSource {
  using Take = std::function<void(const TrainingSet<Scalar>& batch)>;

  Index feature_count = 0;
  Index class_count = 0;
  std::function<void(const Take& take)> read;

  /// Replaces the values by their sums over all the shards. Empty if there is only this one.
  std::function<void(double* values, Index size)> sum_over_shards;
};

}  // namespace discern::detail
