#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "discern/core/sample_info.hpp"

namespace discern {

class Schema;

/// Training samples that do not fit in memory, or that lie in shards on several machines. `fit`
/// reads them a few dozen times, in memory that does not grow with their number.
///
///     SampleStream<double, int> stream{{1, 2, 3}, features};
///     stream.read = [&](const auto& take) {
///       for (const Batch& batch : batches) take(batch.X, batch.classes, {});
///     };
///     model.fit(stream);
template <typename Scalar = double, typename Label = int>
struct SampleStream {
  /// One sample a row. Rows that are stored one after another are read in place.
  using Rows =
      Eigen::Ref<const Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>>;

  /// Takes a batch: its rows, the position in `classes` of each row's label, and their `info`.
  using Take = std::function<void(const Rows& X, const Indices& positions, const SampleInfo& info)>;

  std::vector<Label> classes;  ///< Each label that occurs in any shard, once, in any order.
  Index feature_count = 0;

  /// Calls `take` with each batch of this shard. Every call must give the same rows.
  std::function<void(const Take& take)> read = {};

  /// Only for shards: replaces the values by their sums over all shards, as MPI_Allreduce does.
  /// Every shard calls `fit` with the same options, and gets the same model.
  std::function<void(double* values, Index size)> sum_over_shards = {};

  /// Only for a table: what `learn_schema` made of a fair sample of it. Each batch is then its
  /// `encode` of some rows, and the model keeps it.
  std::shared_ptr<const Schema> schema = {};
};

}  // namespace discern
