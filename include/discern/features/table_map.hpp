#pragma once

// What OneHot and Impute share: each of their outputs is made from one column.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "discern/core/limits.hpp"
#include "discern/features/feature_map.hpp"

namespace discern::detail {

template <typename Scalar>
class TableMap : public FeatureMap<Scalar> {
 public:
  bool is_affine() const override { return false; }
  bool takes_gaps() const override { return true; }
  bool is_exportable() const override { return true; }
  std::vector<TableFeature> table_features() const override { return features_; }

  void put_stage(Stages<Scalar>& after) const override {
    after.put_first({Stage<Scalar>::Kind::table, {}, features_});
  }

  Matrix<Scalar> apply(const View<Scalar>& samples) const override;
  Vector<double> importances(const Vector<double>& of_outputs) const override;
  void write(Writer& out) const override;
  Index read(const Section& in, Index inputs) override;

 protected:
  using Kind = TableFeature::Kind;

  /// Each column has a feature. Its levels rise, and come just before its `other_levels`.
  void keep(std::vector<TableFeature> features, Index inputs);

 private:
  static constexpr Index none = -1;

  /// Which outputs one column sets.
  struct Outputs {
    Index value = none, other_levels = none, gap = none;
    Index first_level = 0;
    std::vector<Scalar> levels;
  };

  std::vector<TableFeature> features_;
  std::vector<Outputs> columns_;
};

template <typename Scalar>
void TableMap<Scalar>::keep(std::vector<TableFeature> features, Index inputs) {
  features_ = std::move(features);
  columns_.assign(inputs, {});
  for (Index i = 0; i < count(features_); ++i) {
    const TableFeature& feature = features_[i];
    Outputs& outputs = columns_[feature.column];
    if (feature.kind == Kind::value) outputs.value = i;
    if (feature.kind == Kind::other_levels) outputs.other_levels = i;
    if (feature.kind == Kind::gap) outputs.gap = i;
    if (feature.kind != Kind::level) continue;
    if (outputs.levels.empty()) outputs.first_level = i;
    outputs.levels.push_back(static_cast<Scalar>(feature.level));
  }
}

template <typename Scalar>
Matrix<Scalar> TableMap<Scalar>::apply(const View<Scalar>& samples) const {
  check_entries("the table's features", count(features_), samples.cols());
  Matrix<Scalar> result(count(features_), samples.cols());
  parallel_blocks(samples.cols(), 256, as_double(result.size()), [&](Index first, Index size) {
    for (Index i = first; i < first + size; ++i) {
      Scalar* const out = &result(0, i);
      std::fill_n(out, result.rows(), Scalar(0));
      for (Index j = 0; j < count(columns_); ++j) {
        const Outputs& outputs = columns_[j];
        const Scalar x = samples(j, i);
        if (std::isnan(x)) {
          if (outputs.value != none)
            out[outputs.value] = static_cast<Scalar>(features_[outputs.value].fill);
          if (outputs.gap != none) out[outputs.gap] = 1;
          continue;
        }
        if (outputs.value != none) out[outputs.value] = x;
        const auto level = std::lower_bound(outputs.levels.begin(), outputs.levels.end(), x);
        if (level != outputs.levels.end() && *level == x) {
          out[outputs.first_level + (level - outputs.levels.begin())] = 1;
        } else if (outputs.other_levels != none) {
          out[outputs.other_levels] = 1;
        }
      }
    }
  });
  return result;
}

/// A column's features add up as independent spreads do, in squares. A plain sum would favour a
/// column for no more than having many levels.
template <typename Scalar>
Vector<double> TableMap<Scalar>::importances(const Vector<double>& of_outputs) const {
  if (of_outputs.size() == 0) return {};
  Vector<double> result = Vector<double>::Zero(count(columns_));
  for (Index i = 0; i < of_outputs.size(); ++i) {
    double& size = result(features_[i].column);
    size = std::hypot(size, of_outputs(i));
  }
  return result;
}

template <typename Scalar>
void TableMap<Scalar>::write(Writer& out) const {
  std::vector<std::int64_t> kinds, columns;
  std::vector<double> numbers;
  for (const TableFeature& feature : features_) {
    kinds.push_back(static_cast<std::int64_t>(feature.kind));
    columns.push_back(feature.column);
    numbers.push_back(feature.kind == Kind::value ? feature.fill : feature.level);
  }
  out.numbers<std::int64_t>("kinds", kinds);
  out.numbers<std::int64_t>("columns", columns);
  out.numbers<double>("numbers", numbers);
}

template <typename Scalar>
Index TableMap<Scalar>::read(const Section& in, Index inputs) {
  const std::vector<double> numbers = in["numbers"].numbers<double>();
  require_intact(count(numbers) >= inputs, "a table's step has too few features");
  const Indices kinds = in["kinds"].indices(count(numbers), static_cast<Index>(Kind::gap) + 1);
  const Indices columns = in["columns"].indices(count(numbers), inputs);
  std::vector<TableFeature> features;
  for (Index i = 0; i < count(numbers); ++i) {
    TableFeature& feature =
        features.emplace_back(TableFeature{static_cast<Kind>(kinds[i]), columns[i]});
    (feature.kind == Kind::value ? feature.fill : feature.level) = numbers[i];
    require_intact(!(std::abs(numbers[i]) > max_magnitude<double>), "a number is out of range");
    require(!(std::abs(numbers[i]) > max_magnitude<Scalar>), "the model holds ", numbers[i],
            ", which does not fit a float; load it as double");
    if (i == 0 || feature.kind != Kind::level) continue;
    const TableFeature& last = features[i - 1];
    require(last.kind != Kind::level || last.column != feature.column ||
                static_cast<Scalar>(last.level) != static_cast<Scalar>(feature.level),
            "two levels of column ", feature.column, " are the same float; load it as double");
  }
  keep(std::move(features), inputs);
  return count(features_);
}

DISCERN_COMPILE_ONCE(class TableMap);

}  // namespace discern::detail
