#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "discern/core/limits.hpp"
#include "discern/core/sample_view.hpp"
#include "discern/file/sections.hpp"
#include "discern/stages/table_stage.hpp"

namespace discern::detail {

/// The columns of a sparse X that held a value in training. The model knows only these, so hashed
/// features cost what the words that occur do, however many columns they are spread over.
class UsedColumns {
 public:
  static constexpr Index unused = -1;

  /// `columns` rise, and are below `total`.
  UsedColumns(Index total, Indices columns) : total_(total), columns_(std::move(columns)) {
    while ((total_ >> shift_) > 2 * count(columns_)) ++shift_;
    buckets_.resize((total_ >> shift_) + 2);
    for (const Index column : columns_) ++buckets_[(column >> shift_) + 1];
    for (Index b = 1; b < count(buckets_); ++b) buckets_[b] += buckets_[b - 1];
  }

  /// Null if every column is used.
  template <typename Scalar>
  static std::shared_ptr<const UsedColumns> of(const SparseView<Scalar>& samples) {
    std::vector<std::uint64_t> seen(ceil_divide(samples.feature_count, 64));
    samples.for_each([&](Index /*sample*/, Index feature, Scalar value) {
      if (value != 0) seen[feature / 64] |= std::uint64_t{1} << (feature % 64);
    });
    Indices columns;
    for (Index word = 0; word < count(seen); ++word) {
      for (Index bit = 0; bit < 64 && (seen[word] >> bit) != 0; ++bit) {
        if ((seen[word] >> bit) % 2 == 1) columns.push_back(64 * word + bit);
      }
    }
    if (columns.empty()) columns.push_back(0);  // A model needs a feature.
    if (count(columns) == samples.feature_count) return nullptr;
    return std::make_shared<UsedColumns>(samples.feature_count, std::move(columns));
  }

  /// Null if the file's model uses every column.
  static std::shared_ptr<const UsedColumns> read(const Section& file, Index model_features) {
    const std::optional<Section> in = file.find("columns");
    if (!in) return nullptr;
    const Index width = (*in)["total"].size(max_sparse_features);
    Indices columns;
    for (const auto column : (*in)["used"].numbers<std::int64_t>()) {
      require_intact(column > (columns.empty() ? -1 : columns.back()) && column < width,
                     "its columns are out of order");
      columns.push_back(column);
    }
    require_intact(count(columns) == model_features, "its columns do not fit its model");
    return std::make_shared<UsedColumns>(width, std::move(columns));
  }

  void write(Writer& out) const {
    out.section("columns", [&] {
      out.real("total", as_double(total_));
      out.numbers<std::int64_t>("used", columns_);
    });
  }

  Index total() const { return total_; }
  const Indices& columns() const { return columns_; }

  /// The same, as the stage of an export.
  std::vector<TableFeature> as_features() const {
    std::vector<TableFeature> features;
    for (const Index column : columns_) features.push_back({TableFeature::Kind::value, column});
    return features;
  }

  /// The model's feature for one of the caller's columns, or `unused`.
  Index position(Index column) const {
    const auto last = columns_.begin() + buckets_[(column >> shift_) + 1];
    const auto found =
        std::lower_bound(columns_.begin() + buckets_[column >> shift_], last, column);
    return found != last && *found == column ? found - columns_.begin() : unused;
  }

  /// The samples with only these columns, in `storage`.
  template <typename Scalar>
  SampleView<Scalar> narrow(const SampleView<Scalar>& samples,
                            SampleStorage<Scalar>& storage) const {
    if (!samples.is_sparse()) {
      storage.dense = samples.dense.transpose().copy_columns(columns_);
      return {View<Scalar>(storage.dense).transpose()};
    }
    const SparseView<Scalar>& wide = samples.sparse;
    SparseSamples<Scalar> kept{count(columns_)};
    kept.reserve(wide.entry_count());
    for (Index i = 0; i < wide.sample_count; ++i) {
      for (int k = wide.starts[i]; k < wide.starts[i + 1]; ++k) {
        const Index feature = position(wide.features[k]);
        if (feature != unused) kept.add(feature, wide.values[k]);
      }
      kept.end_sample();
    }
    storage.sparse = std::move(kept);
    return {{}, storage.sparse.view()};
  }

  /// A matrix with a column for each of the model's features, spread over the caller's columns.
  template <typename Weights>
  Weights widen(const Weights& weights) const {
    check_entries("the weights of all the columns", weights.rows(), total_);
    Weights wide = Weights::Zero(weights.rows(), total_);
    for (Index i = 0; i < weights.rows(); ++i) {
      for (Index j = 0; j < weights.cols(); ++j) wide(i, columns_[j]) = weights(i, j);
    }
    return wide;
  }

 private:
  Index total_;
  Indices columns_;
  int shift_ = 0;             // A column's bucket is its number without this many last bits.
  std::vector<int> buckets_;  // Where each bucket starts in `columns_`.
};

using ColumnsPointer = std::shared_ptr<const UsedColumns>;

}  // namespace discern::detail
