#pragma once

#include <memory>
#include <utility>

#include "discern/features/feature_map.hpp"
#include "discern/model/table_columns.hpp"
#include "discern/stages/entry_stages.hpp"
#include "discern/stages/mixture_stages.hpp"
#include "discern/table/learn_schema.hpp"

namespace discern::detail {

/// One of the models that Auto is made of.
template <typename Scalar>
struct Member {
  ModelPointer<Scalar> model;
  ScoreCurve curve = {};
  double weight = 1;

  bool gives_logits() const { return model->score_scale() == ScoreScale::logits; }

  /// The way to its logits. `range` may be null. Trees need none, since they do not extrapolate.
  Stages<Scalar> stages(const StagePointer<Scalar>& range) const {
    Stages<Scalar> own = model->stages();
    if (gives_logits()) return own;
    own.list.push_back(std::make_shared<CurveStage<Scalar>>(curve));
    if (range) own.put_first(range);
    return own;
  }
};

/// The stage that keeps a new row's numbers within those of `data`, which is dense, so that one
/// wild cell cannot decide its answer.
template <typename Scalar>
StagePointer<Scalar> range_of(const TrainingSet<Scalar>& data) {
  constexpr Scalar largest = (std::numeric_limits<float>::max)();
  const auto range = std::make_shared<ClampStage<Scalar>>();
  if (data.table == nullptr)
    range->fills = FeatureMoments<Scalar>(data).mean.template cast<Scalar>();
  range->low.setConstant(data.feature_count(), largest);
  range->high.setConstant(data.feature_count(), -largest);
  for (Index i = 0; i < data.sample_count(); ++i) {
    for (Index j = 0; j < data.feature_count(); ++j) {
      range->low(j) = lesser(range->low(j), data.samples(j, i));
      range->high(j) = greater(range->high(j), data.samples(j, i));
    }
  }
  for (Index j = 0; j < data.feature_count(); ++j) {
    const bool is_code =
        data.table != nullptr && data.table->schema().input(j).role != Role::number;
    if (!is_code && range->low(j) <= range->high(j)) continue;
    range->low(j) = -largest;
    range->high(j) = largest;
  }
  return range;
}

/// The schema of a matrix with gaps: its candidates then fill and mark them as a table's.
template <typename Scalar>
std::shared_ptr<const Schema> schema_of_gaps(const View<Scalar>& samples) {
  std::vector<SchemaColumn> columns(samples.rows());
  for (Index j = 0; j < samples.rows(); ++j) {
    std::vector<double> values(samples.cols());
    for (Index i = 0; i < samples.cols(); ++i) values[i] = samples(j, i);
    learn_numbers(Cells(std::move(values)), columns[j]);
  }
  return std::make_shared<const Schema>(std::move(columns));
}

}  // namespace discern::detail
