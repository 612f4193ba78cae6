#pragma once

#include <exception>
#include <functional>
#include <vector>

#include "discern/core/design_source.hpp"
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

  /// The total weight of each class in all the shards. None is 0.
  std::vector<double> class_weights = {};
  const TableColumns<Scalar>* table = nullptr;  ///< As in a `TrainingSet`.

  /// Whatever makes a source sets this to `StreamedDesign::make`.
  std::unique_ptr<Design<Scalar>> (*make_design)(const BatchSource&,
                                                 const DesignRequest&) = nullptr;

  /// They refer to this source.
  DesignSource<Scalar> designs() const {
    return [this](const DesignRequest& request) { return make_design(*this, request); };
  }
};

/// Reads the batches. If that fails in one shard it throws in all, so that none waits for ever.
template <typename Scalar>
void read_on_every_shard(const BatchSource<Scalar>& source,
                         const typename BatchSource<Scalar>::Take& take) {
  std::exception_ptr failure;
  try {
    source.read(take);
  } catch (...) {
    failure = std::current_exception();
  }
  double failures = failure ? 1 : 0;
  if (source.sum_over_shards) source.sum_over_shards(&failures, 1);
  if (failure) std::rethrow_exception(failure);
  require(failures == 0, failures, " of the other shards could not be read");
}

}  // namespace discern::detail
