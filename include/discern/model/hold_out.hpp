#pragma once

// The one routine that fits on some rows and scores the others.

#include <vector>

#include "discern/model/folds.hpp"
#include "discern/model/model.hpp"

namespace discern::detail {

/// Gives each class of `held` the same total weight in `data`.
template <typename Scalar>
void balance(HeldOutScores& held, const TrainingSet<Scalar>& data) {
  const std::vector<double> factors = balancing_factors(data.class_weights());
  for (Index i = 0; i < count(held.rows); ++i)
    held.weights[i] = data.weight(held.rows[i]) * factors[held.classes[i]];
}

template <typename Scalar>
struct HoldOut {
  /// Fits a blank `recipe` on each split, and scores its other rows. It stops after the split in
  /// which `progress` cancels. `last` and `last_report`, unless null, get that split's fit.
  static HeldOutScores run(const Model<Scalar>& recipe, const TrainingSet<Scalar>& data,
                           const std::vector<Split>& splits, const ProgressCallback& progress,
                           ModelPointer<Scalar>* last = nullptr, FitReport* last_report = nullptr);
};

template <typename Scalar>
HeldOutScores HoldOut<Scalar>::run(const Model<Scalar>& recipe, const TrainingSet<Scalar>& data,
                                   const std::vector<Split>& splits,
                                   const ProgressCallback& progress, ModelPointer<Scalar>* last,
                                   FitReport* last_report) {
  const Index C = data.class_count;
  HeldOutScores held;
  std::vector<bool> class_is_scored(C);
  SampleStorage<Scalar> storage;
  Stages<Scalar> stages;
  const auto add_scores = [&](const Indices& rows) {
    if (rows.empty()) return;
    check_entries("the held-out scores", C, count(held.rows) + count(rows));
    Matrix<Scalar> scores(C, count(rows));
    stages.score(data.view().pick(rows, storage), scores);
    require(scores.allFinite(), "the held-out scores left the range of the scalar type; rescale X");
    held.scores.conservativeResize(C, count(held.rows) + count(rows));
    held.scores.rightCols(count(rows)) = scores.template cast<double>();
    for (const Index i : rows) {
      held.rows.push_back(i);
      held.classes.push_back(data.classes[i]);
      held.weights.push_back(data.weight(i));
      class_is_scored[data.classes[i]] = true;
    }
  };

  for (const Split& split : splits) {
    const auto model = recipe.blank();
    const FitReport report = model->fit(data.subset(split.train, storage), progress);
    stages = model->stages();
    add_scores(split.test);
    if (last != nullptr) *last = model;
    if (last_report != nullptr) *last_report = report;
    if (report.stop == StopReason::cancelled) break;
  }
  held.unseen_count = count(held.rows);

  // A class with one sample, or one group, is never held out. Without any scores of its own it
  // would get no probability, and all its samples would be strangers.
  Indices never_held_out;
  for (Index i = 0; i < data.sample_count() && !splits.empty(); ++i) {
    if (!class_is_scored[data.classes[i]]) never_held_out.push_back(i);
  }
  add_scores(never_held_out);
  if (recipe.is_balanced()) balance(held, data);
  return held;
}

DISCERN_COMPILE_ONCE(struct HoldOut);

}  // namespace discern::detail
