#pragma once

// Learns to tell strangers, from the scores of samples that the model had not seen.

#include <algorithm>
#include <utility>
#include <vector>

#include "discern/core/progress.hpp"
#include "discern/model/held_out_scores.hpp"
#include "discern/stages/calibration.hpp"

namespace discern::detail {

/// Each class's mean scores, and how similar the known samples are to those of their answer.
/// A sample's share in its own class's mean flatters it a little. That about makes up for its
/// scores coming from a model that had fewer samples than the final one.
inline StrangerGate fit_stranger_gate(const HeldOutScores& held) {
  const Index C = held.scores.rows();
  StrangerGate gate;
  Vector<double> sizes = Vector<double>::Zero(C);
  gate.means.setZero(C, C);
  for (Index i = 0; i < held.scores.cols(); ++i) {
    gate.means.col(held.classes[i]) += held.weights[i] * held.scores.col(i);
    sizes(held.classes[i]) += held.weights[i];
  }
  gate.centre = gate.means.rowwise().sum() / sizes.sum();
  for (Index c = 0; c < C; ++c) {
    if (sizes(c) > 0) gate.means.col(c) = gate.means.col(c) / sizes(c) - gate.centre;
  }
  if (C == 2) gate.lift = (gate.means.col(0) - gate.means.col(1)).norm() / 2;

  std::vector<std::pair<double, double>> ranked;  // Each sample's similarity and weight.
  double total = 0;
  for (Index i = 0; i < held.unseen_count; ++i) {
    const double* const scores = &held.scores(0, i);
    ranked.emplace_back(similarity(gate, scores, argmax(scores, C)), held.weights[i]);
    total += held.weights[i];
  }
  std::sort(ranked.begin(), ranked.end());
  const Index steps = lesser<Index>(1000, count(ranked));
  double below = 0;
  for (Index step = 0, i = 0; step <= steps; ++step) {
    const double wanted = total * as_double(step) / as_double(steps);
    while (i + 1 < count(ranked) && below + ranked[i].second < wanted) below += ranked[i++].second;
    gate.similarities.push_back(ranked[i].first - 1e-6);  // Rounding must not refuse its equals.
  }
  return gate;
}

/// Says when the gate will be weak.
inline FitReport remarks_on_strangers(const HeldOutScores& held, double accept) {
  const Index C = held.scores.rows();
  double right = 0, total = 0;
  for (Index i = 0; i < held.unseen_count; ++i) {
    right += argmax(&held.scores(0, i), C) == held.classes[i] ? held.weights[i] : 0;
    total += held.weights[i];
  }
  FitReport remarks;
  if (C < 10) {
    remarks.notes.push_back(
        concat("the scores of ", C, " classes say little about a sample, so strangers may pass"));
  }
  // To keep more samples than it gets right, the gate must pass some that it cannot place.
  if (right < accept * total) {
    remarks.warnings.push_back(concat("accept is ", accept, ", but only ",
                                      with_digits(100 * right / total, 3),
                                      "% of the held-out samples are classified rightly, so many "
                                      "strangers will pass; lower it, or train on more samples"));
  }
  return remarks;
}

}  // namespace discern::detail
