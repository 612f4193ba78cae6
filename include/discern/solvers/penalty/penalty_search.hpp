#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <vector>

#include "discern/core/types.hpp"

namespace discern::detail {

/// Finds the ridge penalty with the least validation error, in few evaluations of that error.
///
/// It walks downhill over the penalties `scale` * 4^k and ends with one parabolic step. When the
/// features differ greatly in size the error has plateaus, so it first scans down to the smallest.
class PenaltySearch {
 public:
  using Error = std::function<double(double penalty)>;

  /// `scale` is the mean non-zero eigenvalue of the Gram matrix, and `precision` is epsilon.
  PenaltySearch(double scale, double precision, Error error)
      : scale_(scale),
        lowest_(static_cast<int>(std::log2(precision) / 2)),
        noise_(greater(1e-6, 100 * precision)),
        error_(std::move(error)) {}

  /// `energies` holds each feature's sum of squares; `rank` is the size of the system.
  double run(std::vector<double> energies, Index rank) {
    int best = -1;
    const int deepest = rank <= cheap_rank ? lowest_ : smallest_scale(std::move(energies));
    for (int k = -3; k >= greater(deepest, lowest_); k -= 2) {
      if (is_better(k, best)) best = k;
    }
    const int start = best;
    while (best > lowest_ && is_better(best - 1, best)) --best;
    if (best == start) {
      while (best < highest && is_better(best + 1, best)) ++best;
    }
    if (best == lowest_ || best == highest) return penalty(best);

    const double rise_below = error_at(best - 1) - error_at(best);
    const double rise_above = error_at(best + 1) - error_at(best);
    const double bend = rise_below + rise_above;
    if (!(bend > noise_ * error_at(best) && std::isfinite(bend))) return penalty(best);
    const double offset = std::clamp((rise_below - rise_above) / (2 * bend), -0.5, 0.5);
    // A coarse grid keeps rounding errors from changing the answer.
    return penalty(best + std::round(8 * offset) / 8);
  }

  /// For data with nothing to hold out.
  static double fallback(double scale) { return scale > 0 ? scale / 1024 : 1; }

 private:
  static constexpr int highest = 2;
  static constexpr Index cheap_rank = 64;

  double penalty(double k) const { return scale_ * std::pow(4.0, k); }

  double error_at(int k) {
    const auto known = errors_.find(k);
    if (known != errors_.end()) return known->second;
    double error = error_(penalty(k));
    if (!(error >= 0)) error = infinity;  // NaN too.
    return errors_[k] = error;
  }

  bool is_better(int k, int than) { return error_at(k) < error_at(than) * (1 - noise_); }

  /// The k of the typical feature, if a few large features dwarf it.
  static int smallest_scale(std::vector<double> energies) {
    energies.erase(std::remove(energies.begin(), energies.end(), 0.0), energies.end());
    if (energies.empty()) return 0;
    double mean = 0;
    for (const double energy : energies) mean += energy / as_double(energies.size());
    const auto median = energies.begin() + count(energies) / 2;
    std::nth_element(energies.begin(), median, energies.end());
    return *median > 0 && *median < mean / 16 ? static_cast<int>(std::log2(*median / mean) / 2) - 2
                                              : 0;
  }

  double scale_;
  int lowest_;
  double noise_;
  Error error_;
  std::map<int, double> errors_;
};

}  // namespace discern::detail
