#pragma once

// A uniform sample of a stream, of bounded size, on which a pipeline fits its steps.

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <vector>

#include "discern/core/batch_source.hpp"
#include "discern/core/precompiled.hpp"
#include "discern/core/random.hpp"

namespace discern::detail {

/// Each row gets a random key, from its values and its position, and the lowest keys are kept.
/// Every shard ends up with the same sample.
template <typename Scalar>
class StreamSample {
 public:
  explicit StreamSample(const BatchSource<Scalar>& source);

  /// The sample, with its values in `storage`. Classes that it lacks are left out of the numbering.
  TrainingSet<Scalar> training_set(Matrix<Scalar>& storage) const;

  Index size() const { return count(rows_); }
  bool is_whole_stream() const { return as_double(size()) == stream_rows_; }

 private:
  /// A row's values, and then these.
  enum Tail : Index { class_index, weight, group, tail_size };
  using Row = std::vector<double>;

  void offer(const TrainingSet<Scalar>& batch);
  void pool_shards(const BatchSource<Scalar>& source);

  Index features_;
  Index most_;
  double stream_rows_ = 0;
  double grouped_rows_ = 0;
  std::map<double, Row> rows_;  // By their keys, which lie in [0, 1).
};

template <typename Scalar>
StreamSample<Scalar>::StreamSample(const BatchSource<Scalar>& source)
    : features_(source.feature_count),
      most_(std::clamp<Index>((Index{1} << 22) / features_, 2'000, 20'000)) {
  read_on_every_shard(source, [&](const TrainingSet<Scalar>& batch) { offer(batch); });
  if (source.sum_over_shards) pool_shards(source);
}

template <typename Scalar>
void StreamSample<Scalar>::offer(const TrainingSet<Scalar>& batch) {
  Row row(features_ + tail_size);
  for (Index i = 0; i < batch.sample_count(); ++i) {
    for (Index j = 0; j < features_; ++j) row[j] = batch.samples(j, i);
    row[features_ + class_index] = as_double(batch.classes[i]);
    row[features_ + weight] = batch.weight(i);
    row[features_ + group] = batch.groups.empty() ? 0 : as_double(batch.groups[i]);
    const double key =
        Random(hash_sample(row.data(), count(row)), static_cast<Index>(stream_rows_++)).uniform();
    if (size() == most_ && key > rows_.rbegin()->first) continue;
    rows_[key] = row;
    if (size() > most_) rows_.erase(std::prev(rows_.end()));
  }
  grouped_rows_ += as_double(batch.groups.size());
}

/// The shards can only add up arrays, and do not know their own order. So the keys are cut into
/// many more cells than there are rows, and each cell that holds one row gets a place in the sum.
/// The few cells that hold more are left out.
template <typename Scalar>
void StreamSample<Scalar>::pool_shards(const BatchSource<Scalar>& source) {
  source.sum_over_shards(&stream_rows_, 1);
  source.sum_over_shards(&grouped_rows_, 1);
  const Index cells = 32 * most_;
  const double highest_key = lesser(1.0, as_double(most_) / stream_rows_);
  const auto cell_of = [&](double key) {
    return static_cast<Index>(lesser(key / highest_key, 1.0) * as_double(cells));
  };
  std::vector<double> claims(cells + 1);  // The last cell has the keys that are too high.
  for (const auto& [key, row] : rows_) ++claims[cell_of(key)];
  source.sum_over_shards(claims.data(), cells);

  Indices places(cells + 1, -1);
  Index taken = 0;
  for (Index cell = 0; cell < cells; ++cell) {
    if (claims[cell] == 1) places[cell] = taken++;
  }
  require(taken > 0, "every shard gave the same rows; each must read its own");
  const Index length = features_ + tail_size;
  std::vector<double> pooled(taken * length);
  for (const auto& [key, row] : rows_) {
    if (const Index place = places[cell_of(key)]; place >= 0)
      std::copy(row.begin(), row.end(), pooled.begin() + place * length);
  }
  source.sum_over_shards(pooled.data(), count(pooled));
  rows_.clear();
  for (Index place = 0; place < taken; ++place) {
    const auto first = pooled.begin() + place * length;
    rows_[as_double(place) / as_double(taken)].assign(first, first + length);
  }
}

template <typename Scalar>
TrainingSet<Scalar> StreamSample<Scalar>::training_set(Matrix<Scalar>& storage) const {
  storage.resize(features_, size());
  TrainingSet<Scalar> data{storage, {}, 0, {}};
  for (const auto& [key, row] : rows_) {
    for (Index j = 0; j < features_; ++j)
      storage(j, count(data.classes)) = static_cast<Scalar>(row[j]);
    data.classes.push_back(static_cast<Index>(row[features_ + class_index]));
    data.weights.push_back(row[features_ + weight]);
    if (grouped_rows_ > 0) data.groups.push_back(static_cast<Index>(row[features_ + group]));
  }
  const Indices present = sorted_classes(data.classes);
  data.classes = class_indices(data.classes, present);
  data.class_count = count(present);
  return data;
}

DISCERN_COMPILE_ONCE(class StreamSample);

}  // namespace discern::detail
