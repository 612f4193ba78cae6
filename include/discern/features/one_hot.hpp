#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "discern/features/table_map.hpp"

namespace discern {

/// Replaces each column of codes by a feature of 0 or 1 for each of its levels. A code is any
/// number. Rare levels share one feature, and gaps, which are NaN, get one. A level that training
/// did not see counts as rare; if none was rare, it sets no feature. Other columns pass through.
struct OneHot {
  Indices columns;  ///< The columns of codes, counted from 0.

  /// A level in fewer rows is rare. Automatic: from 1 for the smallest tables to 5 for 1,000 rows.
  std::optional<int> min_count = {};

  /// Levels past this many in a column are rare too. Automatic: 500, or fewer for many rows.
  std::optional<int> max_levels = {};
};

namespace detail {

template <>
inline void list_fields(OneHot& options, FieldList& fields) {
  fields.number("min_count", options.min_count, Range::positive,
                "rows that a level needs for a feature of its own");
  fields.number("max_levels", options.max_levels, Range::positive,
                "the most levels of a column that get their own feature");
}

template <typename Scalar>
class OneHotMap final : public TableMap<Scalar> {
 public:
  explicit OneHotMap(OneHot options = {}) : options_(std::move(options)) {}

  std::string kind() const override { return "onehot"; }
  std::unique_ptr<FeatureMap<Scalar>> blank() const override {
    return std::make_unique<OneHotMap>(options_);
  }
  void list_options(FieldList& fields) override { list_fields(options_, fields); }
  void fit(const TrainingSet<Scalar>& data, FitReport& choices) override;

  void write(Writer& out) const override {
    write_options(out, options_);
    out.numbers<std::int64_t>("categories", options_.columns);
    TableMap<Scalar>::write(out);
  }

  Index read(const Section& in, Index inputs) override {
    options_ = read_options<OneHot>(in);
    options_.columns = in["categories"].indices(Section::any, inputs);
    return TableMap<Scalar>::read(in, inputs);
  }

 private:
  using Kind = TableFeature::Kind;

  static void add_levels(const View<Scalar>& samples, Index column, Index min_count,
                         Index max_levels, std::vector<TableFeature>& features, FitReport& choices);

  OneHot options_;
};

template <typename Scalar>
void OneHotMap<Scalar>::fit(const TrainingSet<Scalar>& data, FitReport& choices) {
  const Index N = data.sample_count(), n = data.feature_count();
  std::vector<bool> holds_codes(n);
  for (const Index column : options_.columns) {
    require(column >= 0 && column < n, "OneHot names column ", column, " but X has ", n,
            " columns");
    holds_codes[column] = true;
  }
  const Index min_count =
      options_.min_count.value_or(N < 50 ? 1 : std::clamp<Index>(N / 200, 2, 5));
  // The features are dense, so one column may not take more than some tens of millions of entries.
  const Index max_levels = options_.max_levels.value_or(std::clamp<Index>(30'000'000 / N, 50, 500));
  std::vector<TableFeature> features;
  for (Index column = 0; column < n; ++column) {
    if (holds_codes[column]) {
      add_levels(data.samples, column, min_count, max_levels, features, choices);
    } else {
      features.push_back({Kind::value, column});
    }
  }
  this->keep(std::move(features), n);
  choices.chosen["min_count"] = as_double(min_count);
  choices.chosen["max_levels"] = as_double(max_levels);
}

template <typename Scalar>
void OneHotMap<Scalar>::add_levels(const View<Scalar>& samples, Index column, Index min_count,
                                   Index max_levels, std::vector<TableFeature>& features,
                                   FitReport& choices) {
  std::map<double, Index> rows_of;
  bool has_gaps = false;
  for (Index i = 0; i < samples.cols(); ++i) {
    const double code = samples(column, i);
    has_gaps = has_gaps || std::isnan(code);
    if (!std::isnan(code)) ++rows_of[code];
  }
  std::vector<double> levels;
  for (const auto& [level, rows] : rows_of) {
    if (rows >= min_count) levels.push_back(level);
  }
  if (count(levels) > max_levels) {
    choices.notes.push_back(concat("column ", column, " has ", rows_of.size(),
                                   " levels; all but the commonest ", max_levels, " are pooled"));
    std::stable_sort(levels.begin(), levels.end(),
                     [&](double a, double b) { return rows_of[a] > rows_of[b]; });
    levels.resize(max_levels);
    std::sort(levels.begin(), levels.end());
  }
  for (const double level : levels) features.push_back({Kind::level, column, level});
  if (levels.size() < rows_of.size()) features.push_back({Kind::other_levels, column});
  if (has_gaps) features.push_back({Kind::gap, column});
}

DISCERN_COMPILE_ONCE(class OneHotMap);

}  // namespace detail
}  // namespace discern
