#pragma once

// From what the caller gives `fit` to what a model fits on.

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "discern/core/batch_source.hpp"
#include "discern/core/checks.hpp"
#include "discern/model/used_columns.hpp"
#include "discern/stream.hpp"

namespace discern::detail {

/// Checked samples, without the rows of weight 0 and the sparse columns that hold nothing.
template <typename Scalar>
struct TrainingInput {
  TrainingInput(const SampleView<Scalar>& samples, const SampleInfo& info, Gaps gaps);
  TrainingInput(const TrainingInput&) = delete;
  TrainingInput& operator=(const TrainingInput&) = delete;

  TrainingSet<Scalar> data;  ///< Without classes.
  Indices kept_rows;         ///< Empty if all are kept.
  ColumnsPointer columns;    ///< Null if all are kept.

 private:
  SampleStorage<Scalar> storage_;
};

template <typename Scalar>
TrainingInput<Scalar>::TrainingInput(const SampleView<Scalar>& samples, const SampleInfo& info,
                                     Gaps gaps)
    : data{samples.dense, {}, 0, info.weights, info.groups, samples.sparse} {
  check_training_samples(samples, gaps);
  check_info(info, samples.sample_count());
  if (Indices rows = positive_entries(info.weights); rows.size() < info.weights.size()) {
    require(!rows.empty(), "every sample weight is 0; fitting needs at least one sample");
    data = data.subset(rows, storage_);
    kept_rows = std::move(rows);
  }
  // The steps that take gaps know a table's columns by their numbers, which must not move.
  if (data.is_sparse() && gaps == Gaps::refused) columns = UsedColumns::of(data.sparse);
  if (columns) data.replace_samples(columns->narrow(data.view(), storage_));
}

/// A caller's stream as checked batches. Making it reads the stream once.
template <typename Scalar>
class StreamInput {
 public:
  using Stream = SampleStream<Scalar>;
  using Read = std::function<void(const typename Stream::Take&)>;

  /// `shape` has all but `read`. `classes` has the class index for each position in the stream.
  StreamInput(BatchSource<Scalar> shape, Read read, Indices classes, Gaps gaps);
  StreamInput(const StreamInput&) = delete;
  StreamInput& operator=(const StreamInput&) = delete;

  const BatchSource<Scalar>& source() const { return source_; }

 private:
  void read(const typename BatchSource<Scalar>::Take& take);
  TrainingSet<Scalar> checked(const View<Scalar>& X, const Indices& positions,
                              const SampleInfo& info) const;

  BatchSource<Scalar> source_;
  Read read_;
  Indices classes_;
  Gaps gaps_;
  std::optional<Index> rows_;  // Known after the first reading.
};

template <typename Scalar>
StreamInput<Scalar>::StreamInput(BatchSource<Scalar> shape, Read read, Indices classes, Gaps gaps)
    : source_(std::move(shape)), read_(std::move(read)), classes_(std::move(classes)), gaps_(gaps) {
  require(source_.feature_count > 0, "the stream's feature_count is ", source_.feature_count,
          "; fitting needs at least one feature");
  require(read_ != nullptr, "the stream has no read function");
  source_.read = [this](const auto& take) { this->read(take); };
  std::vector<double>& totals = source_.class_weights;
  totals.assign(source_.class_count, 0);
  read_on_every_shard(source_, [&](const TrainingSet<Scalar>& batch) {
    for (Index i = 0; i < batch.sample_count(); ++i) totals[batch.classes[i]] += batch.weight(i);
  });
  if (source_.sum_over_shards) source_.sum_over_shards(totals.data(), count(totals));
}

template <typename Scalar>
void StreamInput<Scalar>::read(const typename BatchSource<Scalar>::Take& take) {
  Index rows = 0;
  Matrix<Scalar> storage;
  read_([&](const typename Stream::Rows& X, const Indices& positions, const SampleInfo& info) {
    if (X.rows() == 0 && positions.empty()) return;
    TrainingSet<Scalar> batch;
    try {
      batch = checked(X, positions, info);
    } catch (const InvalidInput& error) {
      reject("in the batch that starts at row ", rows, " of the stream, ", error.what());
    }
    rows += X.rows();
    const Indices kept = positive_entries(info.weights);
    if (kept.size() < info.weights.size()) batch = batch.subset(kept, storage);
    if (batch.sample_count() > 0) take(batch);
  });
  require(rows == rows_.value_or(rows), "the stream gave ", rows_.value_or(0), " rows and then ",
          rows, "; each call of its read must give the same rows, from the start");
  rows_ = rows;
}

template <typename Scalar>
TrainingSet<Scalar> StreamInput<Scalar>::checked(const View<Scalar>& X, const Indices& positions,
                                                 const SampleInfo& info) const {
  require(X.cols() == source_.feature_count, "X has ", X.cols(), " columns but feature_count is ",
          source_.feature_count);
  check_label_count(X.rows(), X.cols(), count(positions));
  check_info(info, X.rows());
  if (!rows_) check_values("X", X, gaps_);
  for (const Index position : positions) {
    require(position >= 0 && position < count(classes_), "a label's position is ", position,
            " but there are ", classes_.size(), " classes");
  }
  return {X.transpose(), pick(classes_, positions), source_.class_count, info.weights, info.groups};
}

DISCERN_COMPILE_ONCE(struct TrainingInput);
DISCERN_COMPILE_ONCE(class StreamInput);

}  // namespace discern::detail
