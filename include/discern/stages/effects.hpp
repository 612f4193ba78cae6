#pragma once

// How much each input adds to one class's score of one sample, against a typical sample.

#include <cmath>
#include <vector>

#include "discern/stages/entry_stages.hpp"
#include "discern/stages/forest_stage.hpp"
#include "discern/stages/mixture_stages.hpp"
#include "discern/stages/table_stage.hpp"
#include "discern/table/schema.hpp"

namespace discern::detail {

template <typename Scalar>
class Effects {
 public:
  /// `typical` has each input's mean in training, or a category's commonest level. `schema` may be
  /// null.
  Effects(Vector<Scalar> typical, const Schema* schema)
      : typical_(std::move(typical)), schema_(schema) {}

  Vector<double> of(const Stages<Scalar>& stages, const Vector<Scalar>& x, Index c) const;

 private:
  using Kind = TableFeature::Kind;

  /// A linear model's effects, and the scores that they are added to. `table` may be null.
  Vector<double> linear(const TableStage<Scalar>* table, const AffineMap<Scalar>& map,
                        const Vector<Scalar>& x, Index c, Vector<Scalar>& usual_scores) const;
  Vector<Scalar> mean_features(const TableStage<Scalar>& table) const;
  /// For any model: how the score falls when one input takes its typical value.
  Vector<double> by_replacing(const Stages<Scalar>& stages, const Vector<Scalar>& x, Index c) const;

  Vector<Scalar> typical_;
  const Schema* schema_;
};

template <typename Scalar>
Vector<double> Effects<Scalar>::of(const Stages<Scalar>& stages, const Vector<Scalar>& x,
                                   Index c) const {
  const BasicStage<Scalar>& first = *stages.list.front();
  if (first.template as<ClampStage<Scalar>>() && stages.list.size() > 1) {
    return of({{stages.list.begin() + 1, stages.list.end()}},
              Stages<Scalar>{{stages.list.front()}}.outputs({x}), c);
  }
  if (const auto* mixture = first.template as<MixtureStage<Scalar>>()) {
    Vector<double> effects = Vector<double>::Zero(x.size());
    for (Index m = 0; m < count(mixture->members); ++m)
      effects += mixture->weights[m] * of(mixture->members[m], x, c);
    return effects;
  }

  const auto* curve = stages.list.back()->template as<CurveStage<Scalar>>();
  const auto* table = first.template as<TableStage<Scalar>>();
  const Index size = count(stages.list) - (curve ? 1 : 0);
  if (size != (table ? 2 : 1)) return by_replacing(stages, x, c);
  Vector<double> effects;
  Vector<Scalar> usual_scores;
  if (const auto* affine = stages.list[size - 1]->template as<AffineStage<Scalar>>()) {
    effects = linear(table, affine->map(), x, c, usual_scores);
  } else if (const auto* trees = first.template as<ForestStage<Scalar>>()) {
    effects.resize(x.size());
    usual_scores.setZero(trees->output_count());
    usual_scores(c) = static_cast<Scalar>(trees->forest->explain(x.data(), c, effects.data()));
  } else {
    return by_replacing(stages, x, c);
  }
  if (curve == nullptr) return effects;

  // The curve bends the sum of the effects, and each of them takes its share of that.
  const double sum = effects.sum(), change = std::abs(sum) > 1e-4 ? sum : 1e-4;
  Vector<double> scores = usual_scores.template cast<double>(), before(scores), after(scores);
  curve->curve.logits(scores.data(), before.data());
  scores(c) += change;
  curve->curve.logits(scores.data(), after.data());
  return effects * ((after(c) - before(c)) / change);
}

template <typename Scalar>
Vector<double> Effects<Scalar>::linear(const TableStage<Scalar>* table,
                                       const AffineMap<Scalar>& map, const Vector<Scalar>& x,
                                       Index c, Vector<Scalar>& usual_scores) const {
  const Vector<Scalar> usual = table ? mean_features(*table) : typical_;
  const Vector<Scalar> own =
      table ? Vector<Scalar>(Stages<Scalar>{{{StagePointer<Scalar>(), table}}}.outputs({x})) : x;
  usual_scores = apply<Scalar>(map, usual);
  Vector<double> effects = Vector<double>::Zero(x.size());
  for (Index f = 0; f < own.size(); ++f) {
    effects(table ? table->features()[f].column : f) +=
        map.weights(c, f) * (static_cast<double>(own(f)) - usual(f));
  }
  return effects;
}

template <typename Scalar>
Vector<Scalar> Effects<Scalar>::mean_features(const TableStage<Scalar>& table) const {
  Vector<Scalar> means = Vector<Scalar>::Zero(table.output_count());
  for (Index j = 0; j < table.input_count(); ++j) {
    const auto add = [&](double value, double share, bool with_number) {
      table.for_outputs(j, static_cast<Scalar>(value), [&](Index output, Scalar x) {
        if (with_number || table.features()[output].kind != Kind::value)
          means(output) += static_cast<Scalar>(share) * x;
      });
    };
    const SchemaColumn* const column = schema_ ? &schema_->input(j) : nullptr;
    if (column == nullptr || column->shares.empty()) add(typical_(j), 1, true);
    if (column == nullptr) continue;
    for (Index level = 0; level < count(column->shares); ++level)
      add(as_double(level), column->shares[level], true);
    add(not_a_number, column->gap_share, false);  // The mean of a number already counts its gaps.
  }
  return means;
}

template <typename Scalar>
Vector<double> Effects<Scalar>::by_replacing(const Stages<Scalar>& stages, const Vector<Scalar>& x,
                                             Index c) const {
  const double score = stages.outputs({x})(c);
  Vector<double> effects(x.size());
  Matrix<Scalar> changed, scores;
  for_blocks(x.size(), dense_block(x.size()), [&](Index first, Index size) {
    changed.resize(x.size(), size);
    scores.resize(stages.output_count(), size);
    for (Index j = 0; j < size; ++j) {
      changed.col(j) = x;
      changed(first + j, j) = typical_(first + j);
    }
    stages.score({changed}, scores);
    for (Index j = first; j < first + size; ++j)
      effects(j) = x(j) == typical_(j) ? 0 : score - scores(c, j - first);
  });
  return effects;
}

DISCERN_COMPILE_ONCE(class Effects);

}  // namespace discern::detail
