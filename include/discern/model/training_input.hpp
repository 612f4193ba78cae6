#pragma once

// From what the caller gives `fit` to what a model fits on.

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "discern/core/batch_source.hpp"
#include "discern/core/checks.hpp"
#include "discern/core/progress.hpp"
#include "discern/core/random.hpp"
#include "discern/model/table_columns.hpp"
#include "discern/model/wild_cells.hpp"
#include "discern/samples/streamed_design.hpp"
#include "discern/stages/used_columns.hpp"
#include "discern/stream.hpp"

namespace discern::detail {

/// What a model's samples are.
struct InputForm {
  Gaps gaps = Gaps::refused;
  bool has_codes = false;          ///< Any column may be codes, which `OneHot` knows by its number.
  const Schema* schema = nullptr;  ///< Null unless they are a table's codes.
};

/// Which inputs are known to be numbers.
inline std::vector<bool> numbers_among(Index inputs, const InputForm& form) {
  const Schema* const schema = form.schema;
  std::vector<bool> is_number(inputs, !form.has_codes);
  for (Index j = 0; schema != nullptr && j < inputs; ++j)
    is_number[j] = is_number[j] && schema->input(j).role == Role::number;
  return is_number;
}

/// Names the rows whose cells were bounded, in the caller's numbers.
template <typename Scalar>
void note_wild_cells(const WildCells<Scalar>& wild, const Schema* schema, FitReport& report) {
  if (wild.bounded == 0) return;
  Index listed = 0;
  std::string rows;
  for (Index k = 0; k < count(wild.examples) && listed <= 8; ++k) {
    if (k > 0 && wild.examples[k].row == wild.examples[k - 1].row) continue;
    rows += listed++ < 8 ? concat(k > 0 ? ", " : "", wild.examples[k].row) : " and more";
  }
  const auto& first = wild.examples[0];
  report.notes.push_back(
      concat(listed > 1 ? "rows " : "row ", rows, ", counted from 0, ",
             listed > 1 ? "have " : "has ", wild.bounded,
             wild.bounded > 1 ? " wild cells (outliers), such as " : " wild cell (an outlier), ",
             first.value, " in column ",
             schema && schema->has_names() ? quoted_text(schema->name_of(first.feature))
                                           : concat(first.feature),
             "; the fit took the nearest ordinary value"));
}

/// Checked samples, without wild cells, the rows of weight 0 and the sparse columns that hold
/// nothing.
template <typename Scalar>
struct TrainingInput {
  TrainingInput(const SampleView<Scalar>& samples, const SampleInfo& info, const InputForm& form);
  TrainingInput(const TrainingInput&) = delete;
  TrainingInput& operator=(const TrainingInput&) = delete;

  TrainingSet<Scalar> data;  ///< Without classes.
  Indices kept_rows;         ///< Empty if all are kept.
  ColumnsPointer columns;    ///< Null if all are kept.
  Vector<Scalar> means;
  FitReport remarks;

 private:
  SampleStorage<Scalar> storage_, bounded_;
};

template <typename Scalar>
TrainingInput<Scalar>::TrainingInput(const SampleView<Scalar>& samples, const SampleInfo& info,
                                     const InputForm& form)
    : data{samples.dense, {}, 0, info.weights, info.groups, samples.sparse} {
  check_training_samples(samples, form.gaps);
  check_info(info, samples.sample_count());
  if (Indices rows = positive_entries(info.weights); rows.size() < info.weights.size()) {
    require(!rows.empty(), "every sample weight is 0; fitting needs at least one sample");
    data = data.subset(rows, storage_);
    kept_rows = std::move(rows);
  }
  if (data.is_sparse() && form.has_codes) return;
  if (data.is_sparse()) columns = UsedColumns::of(data.sparse);
  if (columns) data.replace_samples(columns->narrow(data.view(), storage_));

  WildCells<Scalar> wild(data.view(), numbers_among(data.feature_count(), form), false);
  data.replace_samples(wild.bound(data.view(), bounded_));
  for (auto& cell : wild.examples) {
    if (!kept_rows.empty()) cell.row = kept_rows[cell.row];
    if (columns) cell.feature = columns->columns()[cell.feature];
  }
  note_wild_cells(wild, form.schema, remarks);
  means = std::move(wild.means);
}

/// A caller's stream as checked batches. Making it reads the stream once.
template <typename Scalar>
class StreamInput {
 public:
  using Stream = SampleStream<Scalar>;
  using Read = std::function<void(const typename Stream::Take&)>;

  /// `shape` has all but `read`. `classes` has the class index for each position in the stream.
  StreamInput(BatchSource<Scalar> shape, Read read, Indices classes, const InputForm& form);
  StreamInput(const StreamInput&) = delete;
  StreamInput& operator=(const StreamInput&) = delete;

  const BatchSource<Scalar>& source() const { return source_; }
  const Vector<Scalar>& means() const { return means_; }

  /// What the last reading found.
  FitReport remarks() const {
    FitReport report;
    if (wild_) note_wild_cells(*wild_, form_.schema, report);
    return report;
  }

 private:
  void read(const typename BatchSource<Scalar>::Take& take);
  TrainingSet<Scalar> checked(const View<Scalar>& X, const Indices& positions,
                              const SampleInfo& info) const;

  BatchSource<Scalar> source_;
  Read read_;
  Indices classes_;
  InputForm form_;
  // These are known after the first reading.
  std::optional<Index> rows_;
  std::optional<WildCells<Scalar>> wild_;
  Vector<Scalar> means_;
};

template <typename Scalar>
StreamInput<Scalar>::StreamInput(BatchSource<Scalar> shape, Read read, Indices classes,
                                 const InputForm& form)
    : source_(std::move(shape)), read_(std::move(read)), classes_(std::move(classes)), form_(form) {
  require(source_.feature_count > 0, "the stream's feature_count is ", source_.feature_count,
          "; fitting needs at least one feature");
  require(read_ != nullptr, "the stream has no read function");
  source_.read = [this](const auto& take) { this->read(take); };
  source_.make_design = &StreamedDesign<Scalar>::make;
  const Index n = source_.feature_count, C = source_.class_count;
  std::vector<double> totals(C + n + 1);  // The classes' weights, the features' sums, and the rows.
  Matrix<Scalar> sample(n, std::clamp<Index>((Index{1} << 20) / n, 64, 1024));
  Random random(0);
  Index rows = 0;
  read_on_every_shard(source_, [&](const TrainingSet<Scalar>& batch) {
    for (Index i = 0; i < batch.sample_count(); ++i, ++rows) {
      totals[batch.classes[i]] += batch.weight(i);
      const Index place = rows < sample.cols() ? rows : random.below(rows + 1);
      if (place < sample.cols()) batch.samples.middleCols(i, 1).copy_to(sample.col(place));
    }
  });
  if (rows > 0) {
    wild_.emplace(
        SampleView<Scalar>{View<Scalar>(sample).middleCols(0, lesser(rows, sample.cols()))},
        numbers_among(n, form), true);
    for (Index j = 0; j < n; ++j) totals[C + j] = wild_->means(j) * as_double(rows);
    totals.back() = as_double(rows);
  }
  if (source_.sum_over_shards) source_.sum_over_shards(totals.data(), count(totals));
  source_.class_weights.assign(totals.begin(), totals.begin() + C);
  means_.resize(n);
  for (Index j = 0; j < n; ++j)
    means_(j) = static_cast<Scalar>(totals[C + j] / greater(1.0, totals.back()));
}

template <typename Scalar>
void StreamInput<Scalar>::read(const typename BatchSource<Scalar>::Take& take) {
  Index rows = 0;
  Matrix<Scalar> storage;
  SampleStorage<Scalar> bounded;
  if (wild_) wild_->forget();
  read_([&](const typename Stream::Rows& X, const Indices& positions, const SampleInfo& info) {
    if (X.rows() == 0 && positions.empty()) return;
    TrainingSet<Scalar> batch;
    try {
      batch = checked(X, positions, info);
    } catch (const InvalidInput& error) {
      reject("in the batch that starts at row ", rows, " of the stream, ", error.what());
    }
    if (wild_) batch.samples = wild_->bound(batch.view(), bounded, rows).dense;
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
  if (!rows_) check_values("X", X, form_.gaps);
  for (const Index position : positions) {
    require(position >= 0 && position < count(classes_), "a label's position is ", position,
            " but there are ", classes_.size(), " classes");
  }
  return {X.transpose(), pick(classes_, positions), source_.class_count, info.weights, info.groups};
}

DISCERN_COMPILE_ONCE(struct TrainingInput);
DISCERN_COMPILE_ONCE(class StreamInput);

}  // namespace discern::detail
