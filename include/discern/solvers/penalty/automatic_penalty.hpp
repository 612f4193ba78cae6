#pragma once

#include <vector>

#include "discern/solvers/penalty/fold_penalty.hpp"
#include "discern/solvers/penalty/leave_one_out.hpp"

namespace discern::detail {

/// The ridge penalty that best predicts the design's labels. A design that was made from sums needs
/// their `folds`.
template <typename Scalar>
double automatic_penalty(const Design<Scalar>& design, const std::vector<Sums>* folds = nullptr) {
  if (folds == nullptr) return LeaveOneOut<Scalar>(design).best_penalty();
  return fold_penalty(*folds, design.centred) * design.scale * design.scale;
}

/// Dragged targets are easier to fit than fixed ones, so they want less of a penalty. But it is the
/// residuals that drag them, so the penalty must keep the fit from passing through every sample.
template <typename Scalar>
double dragging_penalty(const Design<Scalar>& design) {
  LeaveOneOut<Scalar> validation(design);
  return 0.3 * validation.raise_to_slack(validation.best_penalty(), 0.1);
}

}  // namespace discern::detail
