#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "discern/core/limits.hpp"
#include "discern/stages/stages.hpp"

namespace discern {

/// A feature that is made from one column of a table.
struct TableFeature {
  enum class Kind {
    value,         ///< The column's number, or `fill` where that is NaN.
    level,         ///< 1 where the column holds `level`, and else 0.
    other_levels,  ///< 1 where it holds a number that has no `level` feature, and else 0.
    gap,           ///< 1 where it holds NaN, and else 0.
  };

  Kind kind = Kind::value;
  Index column = 0;
  double level = 0;
  double fill = detail::not_a_number;
  double importance = 0;  ///< Its share, from `table_features()`; 0 if the model cannot tell.
  /// For a column of times, which part of them, such as "weekday = Monday". For one of words, those
  /// that speak most for this feature. Both are of the kind `value`, or `gap`.
  std::string part = {};
};

namespace detail {

[[noreturn]] inline void reject_unfilled_gap(Index column) {
  reject("X has NaN in column ", column,
         ", which holds numbers; put Impute after OneHot to fill such gaps");
}

/// `second`, which is made from the outputs of `first`, in terms of the columns of `first`.
inline std::vector<TableFeature> composed(const std::vector<TableFeature>& first,
                                          const std::vector<TableFeature>& second) {
  std::vector<TableFeature> both;
  for (const TableFeature& output : second) {
    TableFeature& feature = both.emplace_back(first[output.column]);
    if (feature.kind != TableFeature::Kind::value) continue;
    feature.kind = output.kind;
    feature.level = output.level;
    if (std::isnan(feature.fill)) feature.fill = output.fill;
  }
  return both;
}

/// Makes features of a table's columns. Where most are 0, its outputs are sparse.
template <typename Scalar>
class TableStage final : public BasicStage<Scalar> {
 public:
  static constexpr std::string_view name = "table";
  using Samples = SampleView<Scalar>;
  using Kind = TableFeature::Kind;

  /// Each column has a feature. Its levels rise, and come just before its `other_levels`.
  TableStage(std::vector<TableFeature> features, Index inputs);
  TableStage(const Section& in, Index inputs) : TableStage(read_features(in, inputs), inputs) {}

  const std::vector<TableFeature>& features() const { return features_; }

  std::string_view kind() const override { return name; }
  Index input_count() const override { return count(columns_); }
  Index output_count() const override { return count(features_); }
  double work() const override { return size_product(10, input_count()); }
  bool takes_gaps() const override { return true; }
  void refuse_passed_gaps(const View<Scalar>& samples) const override;
  Samples apply(const Samples& samples, SampleStorage<Scalar>& storage) const override;
  StagePointer<Scalar> merged_with(const BasicStage<Scalar>& next) const override;

  void write(Writer& out) const override {
    out.section(name, [&] { write_parts(out); });
  }
  void write_parts(Writer& out) const;

  /// Calls `set(output, value)` for each output that `x` in a column sets. The others are 0.
  template <typename Set>
  void for_outputs(Index column, Scalar x, const Set& set) const {
    const Outputs& outputs = columns_[column];
    if (std::isnan(x)) {
      if (outputs.value != none)
        set(outputs.value, static_cast<Scalar>(features_[outputs.value].fill));
      if (outputs.gap != none) set(outputs.gap, Scalar(1));
      return;
    }
    if (outputs.value != none) set(outputs.value, x);
    const auto level = std::lower_bound(outputs.levels.begin(), outputs.levels.end(), x);
    if (level != outputs.levels.end() && *level == x) {
      set(outputs.first_level + (level - outputs.levels.begin()), Scalar(1));
    } else if (outputs.other_levels != none) {
      set(outputs.other_levels, Scalar(1));
    }
  }

  /// A column's features add up as independent spreads do, in squares. A plain sum would favour a
  /// column for no more than having many levels.
  Vector<double> importances(const Vector<double>& of_outputs) const {
    Vector<double> result = Vector<double>::Zero(of_outputs.size() == 0 ? 0 : input_count());
    for (Index i = 0; i < of_outputs.size(); ++i) {
      double& size = result(features_[i].column);
      size = std::hypot(size, of_outputs(i));
    }
    return result;
  }

 private:
  static constexpr Index none = -1;

  /// Which outputs one column sets.
  struct Outputs {
    Index value = none, other_levels = none, gap = none;
    Index first_level = 0;
    std::vector<Scalar> levels;
  };

  static std::vector<TableFeature> read_features(const Section& in, Index inputs);

  std::vector<TableFeature> features_;
  std::vector<Outputs> columns_;
};

template <typename Scalar>
TableStage<Scalar>::TableStage(std::vector<TableFeature> features, Index inputs)
    : features_(std::move(features)), columns_(inputs) {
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
void TableStage<Scalar>::refuse_passed_gaps(const View<Scalar>& samples) const {
  for (Index j = 0; j < input_count(); ++j) {
    if (columns_[j].value == none || !std::isnan(features_[columns_[j].value].fill)) continue;
    for (Index i = 0; i < samples.cols(); ++i) {
      if (std::isnan(samples(j, i))) reject_unfilled_gap(j);
    }
  }
}

template <typename Scalar>
auto TableStage<Scalar>::apply(const Samples& samples, SampleStorage<Scalar>& storage) const
    -> Samples {
  const View<Scalar>& X = samples.dense;
  if (output_count() <= 4 * input_count()) {
    check_entries("the table's features", output_count(), X.cols());
    storage.dense.setZero(output_count(), X.cols());
    for (Index i = 0; i < X.cols(); ++i) {
      for (Index j = 0; j < X.rows(); ++j)
        for_outputs(j, X(j, i), [&](Index output, Scalar x) { storage.dense(output, i) = x; });
    }
    return {storage.dense};
  }
  require(size_product(2, X.rows(), X.cols()) < 2e9, "the table has more than a billion cells");
  SparseSamples<Scalar>& made = storage.sparse = {output_count()};
  made.reserve(X.rows() * X.cols());
  for (Index i = 0; i < X.cols(); ++i) {
    for (Index j = 0; j < X.rows(); ++j) {
      for_outputs(j, X(j, i), [&](Index output, Scalar x) {
        if (x != 0) made.add_in_order(output, x);
      });
    }
    made.end_sample();
  }
  return {{}, made.view()};
}

/// `Impute` behind `OneHot` passes each indicator on, and fills and marks the gaps of the rest.
template <typename Scalar>
StagePointer<Scalar> TableStage<Scalar>::merged_with(const BasicStage<Scalar>& next) const {
  const TableStage* const after = next.template as<TableStage>();
  if (after == nullptr) return nullptr;
  for (Index i = 0; i < after->output_count(); ++i) {
    const TableFeature &second = after->features_[i], &first = features_[second.column];
    const bool passes_on = second.kind == Kind::value && second.column == i;
    const bool marks =
        second.kind == Kind::gap && first.kind == Kind::value && std::isnan(first.fill);
    if (!passes_on && !marks) return nullptr;
  }
  return std::make_shared<TableStage>(composed(features_, after->features_), input_count());
}

template <typename Scalar>
void TableStage<Scalar>::write_parts(Writer& out) const {
  Indices kinds, columns;
  std::vector<double> numbers;
  for (const TableFeature& feature : features_) {
    kinds.push_back(static_cast<Index>(feature.kind));
    columns.push_back(feature.column);
    numbers.push_back(feature.kind == Kind::value ? feature.fill : feature.level);
  }
  out.numbers<std::int64_t>("kinds", kinds);
  out.numbers<std::int64_t>("columns", columns);
  out.numbers<double>("numbers", numbers);
}

template <typename Scalar>
std::vector<TableFeature> TableStage<Scalar>::read_features(const Section& in, Index inputs) {
  const std::vector<double> numbers = in["numbers"].numbers<double>();
  require_intact(count(numbers) >= inputs, "a table's step has too few features");
  const Indices kinds = in["kinds"].indices(count(numbers), static_cast<Index>(Kind::gap) + 1);
  const Indices columns = in["columns"].indices(count(numbers), inputs);
  std::vector<TableFeature> features(numbers.size());
  for (Index i = 0; i < count(numbers); ++i) {
    TableFeature& feature = features[i] = {static_cast<Kind>(kinds[i]), columns[i]};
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
  return features;
}

DISCERN_COMPILE_ONCE(class TableStage);

template <typename Scalar>
using TablePointer = std::shared_ptr<const TableStage<Scalar>>;

}  // namespace detail
}  // namespace discern
