#pragma once

// From one sample's scores to its probabilities, and to an answer that may be "unknown".

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "discern/file/sections.hpp"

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

/// The probabilities are softmax(scores / `temperature` + `offsets`).
struct Calibration {
  double temperature = 1;
  double threshold = 0;    ///< No class is given with a probability below this.
  Vector<double> offsets;  ///< One a class.
  double accept = 1;       ///< The share of known samples that are not taken for strangers.
  std::optional<StrangerGate> strangers;
};

namespace detail {

inline constexpr Index unknown_class = -1;

/// The two settings of a `Calibration` that can be moved after the fit.
struct Strictness {
  double threshold = 0;
  double accept = 1;
};

/// The first position of the largest of `size` scores.
template <typename Scalar>
Index argmax(const Scalar* scores, Index size) {
  return std::max_element(scores, scores + size) - scores;
}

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

/// One sample's probabilities. It allocates nothing.
template <typename Scalar>
class Probabilities {
 public:
  Probabilities(const Calibration& calibration, const Scalar* scores)
      : calibration_(calibration), scores_(scores) {
    const Index classes = calibration.offsets.size();
    for (Index c = 1; c < classes; ++c) {
      if (log_odds(c) > 0) likeliest_ = c;
    }
    for (Index c = 0; c < classes; ++c) total_odds_ += std::exp(log_odds(c));
  }

  Index likeliest() const { return likeliest_; }
  double of(Index c) const { return std::exp(log_odds(c)) / total_odds_; }

 private:
  // Against the likeliest class, so that the exponential cannot overflow.
  double log_odds(Index c) const {
    return (as_double(scores_[c]) - scores_[likeliest_]) / calibration_.temperature +
           (calibration_.offsets(c) - calibration_.offsets(likeliest_));
  }

  const Calibration& calibration_;
  const Scalar* scores_;
  Index likeliest_ = 0;
  double total_odds_ = 0;
};

/// The class for one sample's scores, or `unknown_class`.
template <typename Scalar>
Index answer(const Calibration& calibration, const Strictness& strictness, const Scalar* scores) {
  const Index best = argmax(scores, calibration.offsets.size());
  if (strictness.accept < 1) {
    const StrangerGate& gate = *calibration.strangers;
    if (similarity(gate, scores, best) < least_similarity(gate, strictness.accept))
      return unknown_class;
  }
  if (strictness.threshold == 0) return best;
  // The offsets can make a rare class the likeliest where it does not have the highest score.
  const Probabilities<Scalar> probability(calibration, scores);
  for (const Index c : {best, probability.likeliest()}) {
    if (probability.of(c) >= strictness.threshold) return c;
  }
  return unknown_class;
}

inline double read_share(const Section& in) {
  const double share = in.real();
  require_intact(share >= 0 && share <= 1, "a share is not between 0 and 1");
  return share;
}

inline Calibration read_calibration(const Section& in, Index classes) {
  Calibration calibration;
  calibration.temperature = in["temperature"].real();
  require_intact(calibration.temperature > 0, "its temperature is not positive");
  calibration.threshold = read_share(in["threshold"]);
  calibration.offsets.setZero(classes);
  if (const auto offsets = in.find("offsets"))
    calibration.offsets = offsets->matrix<double>(classes, 1);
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
    out.real("temperature", calibration.temperature);
    out.real("threshold", calibration.threshold);
    if (!calibration.offsets.isZero(0)) {
      out.needs_version(2);
      out.matrix("offsets", calibration.offsets);
    }
    if (!calibration.strangers) return;
    out.needs_version(2);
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
inline void write_moved_strictness(Writer& out, const Calibration* fitted, const Strictness& now) {
  if (fitted == nullptr || (now.threshold == fitted->threshold && now.accept == fitted->accept))
    return;
  out.needs_version(2);
  out.section("moved", [&] {
    out.real("threshold", now.threshold);
    out.real("accept", now.accept);
  });
}

inline void read_moved_strictness(const Section& file, const Calibration* fitted, Strictness& now) {
  const std::optional<Section> in = file.find("moved");
  if (!in) return;
  now = {read_share((*in)["threshold"]), read_share((*in)["accept"])};
  require_intact(fitted != nullptr && (now.accept == 1 || fitted->strangers),
                 "its thresholds do not fit its model");
}

}  // namespace detail
}  // namespace discern
