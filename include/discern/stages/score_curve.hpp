#pragma once

#include <algorithm>
#include <cmath>

#include "discern/file/sections.hpp"

namespace discern {

/// Turns a sample's scores into logits, whose softmax is its probabilities:
///
///     f_c = clamp(scale (score_c - m) + shift, -bound, bound)
///     logit_c = (1 / temperature + slopes_c) f_c + stretch stretched(f_c) + offsets_c
///
/// m is the mean of the sample's scores if `centred`, and else 0. f is on the scale of labels of
/// -1 and +1.
struct ScoreCurve {
  double temperature = 1;
  Vector<double> offsets;  ///< One a class.
  Vector<double> slopes;   ///< One a class.
  double stretch = 0;
  double scale = 1, shift = 0;
  double bound = detail::infinity;  ///< It keeps one wild sample from deciding the fit.
  bool centred = false;

  /// Past this size of f, `stretched` goes on along a straight line.
  static constexpr double knee = 0.92;

  /// A least-squares fit to such labels estimates 2p - 1. This is a quarter of the logit of p.
  static double stretched(double f) {
    const double within = std::clamp(f, -knee, knee);
    const double quarter_logit = std::abs(f) >= knee
                                     ? std::copysign(std::log((1 + knee) / (1 - knee)), f)
                                     : std::log((1 + f) / (1 - f));
    return quarter_logit / 4 + (f - within) / (2 * (1 - knee * knee));
  }

  /// The curve that leaves the scores of so many classes as they are.
  static ScoreCurve identity(Index classes) {
    return {1, Vector<double>::Zero(classes), Vector<double>::Zero(classes)};
  }

  /// Writes one sample's f. `out` has a place for each class.
  template <typename Scalar>
  void on_label_scale(const Scalar* scores, double* out) const {
    const Index C = offsets.size();
    double mean = 0;
    for (Index c = 0; centred && c < C; ++c) mean += scores[c] / detail::as_double(C);
    for (Index c = 0; c < C; ++c)
      out[c] = std::clamp(scale * (scores[c] - mean) + shift, -bound, bound);
  }

  /// Writes one sample's logits.
  template <typename Scalar>
  void logits(const Scalar* scores, double* out) const {
    on_label_scale(scores, out);
    for (Index c = 0; c < offsets.size(); ++c) {
      const double f = out[c];
      out[c] = f / temperature + slopes(c) * f + offsets(c);
      if (stretch != 0) out[c] += stretch * stretched(f);
    }
  }
};

namespace detail {

/// The first position of the largest of `size` scores.
template <typename Scalar>
Index argmax(const Scalar* scores, Index size) {
  return std::max_element(scores, scores + size) - scores;
}

/// Turns logits into probabilities, in place.
inline void softmax(double* values, Index size) {
  const double largest = values[argmax(values, size)];
  double total = 0;
  for (Index c = 0; c < size; ++c) total += values[c] = std::exp(values[c] - largest);
  for (Index c = 0; c < size; ++c) values[c] /= total;
}

inline ScoreCurve read_curve(const Section& in, Index classes) {
  ScoreCurve curve = ScoreCurve::identity(classes);
  curve.temperature = in["temperature"].real();
  require_intact(curve.temperature > 0, "its temperature is not positive");
  if (const auto offsets = in.find("offsets")) curve.offsets = offsets->matrix<double>(classes, 1);
  if (const auto slopes = in.find("slopes")) {
    curve.slopes = slopes->matrix<double>(classes, 1);
    curve.stretch = in["stretch"].real();
    curve.scale = in["scale"].real();
    curve.shift = in["shift"].real();
    curve.bound = in["bound"].real();
    curve.centred = in["centred"].real() != 0;
    require_intact(curve.bound > 0, "its scores have no range");
  }
  return curve;
}

inline void write_curve(Writer& out, const ScoreCurve& curve) {
  out.real("temperature", curve.temperature);
  out.matrix("offsets", curve.offsets);
  if (std::isinf(curve.bound)) return;
  out.matrix("slopes", curve.slopes);
  out.real("stretch", curve.stretch);
  out.real("scale", curve.scale);
  out.real("shift", curve.shift);
  out.real("bound", curve.bound);
  out.real("centred", curve.centred ? 1 : 0);
}

}  // namespace detail
}  // namespace discern
