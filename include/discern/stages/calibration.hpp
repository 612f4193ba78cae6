#pragma once

// From one sample's scores to its probabilities, and to an answer that may be "unknown".

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "discern/stages/score_curve.hpp"

namespace discern {

/// Tells samples that are unlike every class. With z = scores - `centre`, and m the column of
/// `means` for the class with the highest score, a sample's similarity is
///
///     (z.m + lift^2) / sqrt((z.z + lift^2) (m.m + lift^2)),  or 0 where that is 0 / 0
struct StrangerGate {
  Vector<double> centre;  ///< The mean of the held-out scores.
  Matrix<double> means;   ///< The mean z of each class, one class a column.
  double lift = 0;  ///< 0 for a plain cosine. Two classes need more, as their z lie on one line.
  double least_similarity = 0;       ///< A sample below this is a stranger.
  std::vector<double> similarities;  ///< Evenly spaced quantiles of the known samples', rising.
};

/// All that turns scores into probabilities and answers.
struct Calibration : ScoreCurve {
  double threshold = 0;  ///< There is no answer where every probability is below this.
  double accept = 1;     ///< The share of known samples that are not taken for strangers.
  std::optional<StrangerGate> strangers = {};
  /// What missing each class costs, or empty for all ones. The answer is the class with the largest
  /// cost times probability.
  std::vector<double> costs = {};
};

namespace detail {

inline constexpr Index unknown_class = -1;

/// The settings of a `Calibration` that can be moved after the fit.
struct Strictness {
  double threshold = 0;
  double accept = 1;
  std::vector<double> costs = {};
};

/// The similarity of `scores` to the class `best`.
template <typename Scalar>
double similarity(const StrangerGate& gate, const Scalar* scores, Index best) {
  const double* const mean = &gate.means(0, best);
  double zm = gate.lift * gate.lift, zz = zm, mm = zm;
  for (Index c = 0; c < gate.centre.size(); ++c) {
    const double z = scores[c] - gate.centre(c);
    zm += z * mean[c];
    zz += z * z;
    mm += mean[c] * mean[c];
  }
  return zz > 0 && mm > 0 ? zm / (std::sqrt(zz) * std::sqrt(mm)) : 0;
}

/// The similarity that the share `accept` of the known samples reach.
inline double least_similarity(const StrangerGate& gate, double accept) {
  return gate
      .similarities[static_cast<Index>((1 - accept) * as_double(gate.similarities.size() - 1))];
}

/// The class of least expected cost for one sample's scores, or `unknown_class` if `may_not_know`.
/// `room` has a place for each class.
template <typename Scalar>
Index answer(const Calibration& calibration, const Strictness& strictness, bool may_not_know,
             const Scalar* scores, double* room) {
  const Index C = calibration.offsets.size();
  if (may_not_know && strictness.accept < 1) {
    const StrangerGate& gate = *calibration.strangers;
    if (similarity(gate, scores, argmax(scores, C)) < least_similarity(gate, strictness.accept))
      return unknown_class;
  }
  calibration.logits(scores, room);
  const Index likeliest = argmax(room, C);
  if (may_not_know && strictness.threshold > 0) {
    double odds = 0;
    for (Index c = 0; c < C; ++c) odds += std::exp(room[c] - room[likeliest]);
    if (1 / odds < strictness.threshold) return unknown_class;
  }
  if (strictness.costs.empty()) return likeliest;
  for (Index c = 0; c < C; ++c) room[c] += std::log(strictness.costs[c]);
  return argmax(room, C);
}

inline double read_share(const Section& in) {
  const double share = in.real();
  require_intact(share >= 0 && share <= 1, "a share is not between 0 and 1");
  return share;
}

inline Calibration read_calibration(const Section& in, Index classes) {
  Calibration calibration{read_curve(in, classes), read_share(in["threshold"])};
  if (const auto stored = in.find("strangers")) {
    calibration.accept = read_share((*stored)["accept"]);
    StrangerGate gate;
    gate.centre = (*stored)["centre"].matrix<double>(classes, 1);
    gate.means = (*stored)["means"].matrix<double>(classes, classes);
    gate.lift = (*stored)["lift"].real();
    gate.similarities = (*stored)["similarities"].numbers<double>();
    require_intact(!gate.similarities.empty(), "its similarities are missing");
    calibration.strangers = std::move(gate);
  }
  return calibration;
}

inline void write_calibration(Writer& out, const Calibration& calibration) {
  out.section("calibration", [&] {
    write_curve(out, calibration);
    out.real("threshold", calibration.threshold);
    if (!calibration.strangers) return;
    out.section("strangers", [&] {
      out.real("accept", calibration.accept);
      out.matrix("centre", calibration.strangers->centre);
      out.matrix("means", calibration.strangers->means);
      out.real("lift", calibration.strangers->lift);
      out.numbers<double>("similarities", calibration.strangers->similarities);
    });
  });
}

/// The model inside a file never changes, so settings that were moved later stand beside it.
inline void write_moved_strictness(Writer& out, const Strictness& now) {
  out.section("moved", [&] {
    out.real("threshold", now.threshold);
    out.real("accept", now.accept);
    out.numbers<double>("costs", now.costs);
  });
}

inline void read_moved_strictness(const Section& file, const std::optional<Calibration>& fitted,
                                  Strictness& now) {
  const std::optional<Section> in = file.find("moved");
  if (!in) return;
  now = {read_share((*in)["threshold"]), read_share((*in)["accept"])};
  if (const auto costs = in->find("costs")) now.costs = costs->numbers<double>();
  require_intact(fitted && (now.accept == 1 || fitted->strangers) &&
                     (now.costs.empty() || count(now.costs) == fitted->offsets.size()),
                 "its thresholds do not fit its model");
  for (const double cost : now.costs)
    require_intact(cost > 0 && cost < infinity, "a cost is not positive");
}

}  // namespace detail
}  // namespace discern
