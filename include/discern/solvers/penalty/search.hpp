#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include "discern/core/types.hpp"

namespace discern::detail {

/// Where a ridge penalty makes a difference: near the eigenvalues of the Gram matrix.
struct PenaltyRange {
  double mean = 0;      ///< The mean eigenvalue that is not zero. The largest ones set it.
  double smallest = 0;  ///< About the smallest eigenvalue that may matter.
};

struct FoundPenalty {
  double value = 0;
  double error = infinity;  ///< Infinite if nothing could be validated.
  bool at_lowest = false;  ///< The error was still falling at the least penalty that can be judged.
  bool at_highest = false;

  /// For data with nothing to hold out.
  static FoundPenalty fallback(double mean) { return {mean > 0 ? mean / 1024 : 1}; }
};

/// Finds the ridge penalty with the least validation error, in few evaluations of that error.
///
/// It tries penalties `range.mean` * 4^k. A few large rows or columns leave gaps between the
/// eigenvalues, over which the error is flat, so it first scans the whole range in long strides.
/// From the best point it walks downhill, and ends with one parabolic step.
class PenaltySearch {
 public:
  using Error = std::function<double(double penalty)>;

  /// Errors that differ by less than the fraction `noise` count as equal.
  PenaltySearch(const PenaltyRange& range, double noise, Error error)
      : mean_(range.mean),
        deepest_(static_cast<int>(
                     std::log2(greater(1e-300, lesser(1.0, range.smallest / range.mean))) / 2) -
                 1),
        noise_(noise),
        error_(std::move(error)),
        errors_(highest - lowest() + 2, -1) {}

  FoundPenalty run() {
    int best = -1;
    const int stride = 2 - deepest_ / 32;
    for (int k = best - stride; k >= deepest_; k -= stride) {
      if (is_better(k, best)) best = k;
    }
    const int start = best;
    while (best > lowest() && is_better(best - 1, best)) --best;
    if (best == start) {
      while (best < highest && is_better(best + 1, best)) ++best;
    }

    FoundPenalty found{penalty(best), error_at(best)};
    found.at_highest = best == highest;
    if (found.at_highest) return found;
    const double rise_below = error_at(best - 1) - found.error;
    const double rise_above = error_at(best + 1) - found.error;
    found.at_lowest = (best == lowest() || std::isinf(rise_below)) && rise_above > found.error / 10;
    const double bend = rise_below + rise_above;
    if (!(bend > noise_ * found.error && std::isfinite(bend))) return found;
    // A coarse grid keeps rounding errors from changing the answer.
    const double offset =
        std::round(8 * std::clamp((rise_below - rise_above) / (2 * bend), -0.5, 0.5)) / 8;
    found.value = penalty(best + offset);
    return found;
  }

 private:
  static constexpr int highest = 2;

  int lowest() const { return deepest_ - 24; }
  double penalty(double k) const { return mean_ * std::pow(4.0, k); }

  double error_at(int k) {
    double& error = errors_[highest - k];
    if (error >= 0) return error;
    error = error_(penalty(k));
    if (!(error >= 0)) error = infinity;  // NaN too.
    return error;
  }

  bool is_better(int k, int than) {
    const double to_beat = error_at(than) * (1 - noise_);
    return error_at(k) < to_beat;
  }

  double mean_;
  int deepest_;
  double noise_;
  Error error_;
  std::vector<double> errors_;  // From `highest` down. Negative until it is known.
};

}  // namespace discern::detail
