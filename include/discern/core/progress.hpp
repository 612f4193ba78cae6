#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "discern/core/errors.hpp"
#include "discern/core/estimate.hpp"
#include "discern/core/types.hpp"

namespace discern {

enum class StopReason {
  converged,       ///< The tolerance was met, or the method has a closed form.
  max_iterations,  ///< The iterations ran out. The model is the last one reached.
  cancelled,       ///< The progress callback asked to stop. The model is the last one reached.
};

inline const char* to_string(StopReason reason) {
  if (reason == StopReason::converged) return "converged";
  return reason == StopReason::cancelled ? "cancelled" : "max_iterations";
}

/// A model that a fit considered.
struct Trial {
  std::string name;
  double score = 0;  ///< Its accuracy on rows that it had not seen, from 0 to 1.
  bool chosen = false;
  double log_loss = detail::not_a_number;  ///< On those rows.
  double weight = 0;                       ///< Its share of the mixture.
};

/// What `fit` did.
struct FitReport {
  StopReason stop = StopReason::converged;
  std::vector<double> objective;         ///< Its value after each iteration.
  std::map<std::string, double> chosen;  ///< The value used for each option that may be automatic.
  std::vector<std::string> notes;        ///< Each adjustment that the data forced on the options.
  std::vector<std::string> warnings = {};  ///< Each sign that the model is degenerate.
  std::vector<Trial> trials = {};          ///< What `Auto` chose among.
  /// From every fit that gives probabilities, unless it had too few rows to hold any out.
  std::optional<Estimate> held_out = {};

  int iterations() const { return static_cast<int>(objective.size()); }
};

struct Progress {
  int iteration = 0;  ///< Counts from 1.
  int max_iterations = 0;
  double objective = 0;
  std::string stage = {};  ///< What `Auto` is doing. Empty for the other methods.
  double fraction = -1;    ///< Of the whole fit, from 0 to 1. Negative if only the iterations tell.
};

/// Called on the fitting thread after each iteration. Return false to cancel.
using ProgressCallback = std::function<bool(const Progress&)>;

namespace detail {

/// The bookkeeping of a loop:  `do { ... } while (iterations.go_on(objective, settled));`
class Iterations {
 public:
  explicit Iterations(int most, ProgressCallback progress = {})
      : most_(most), progress_(std::move(progress)) {}

  /// Records an iteration, and says whether another is due.
  bool go_on(double objective, bool settled) {
    require(!std::isnan(objective), "the objective became NaN in iteration ",
            report_.iterations() + 1, "; rescale X, or use less extreme options and weights");
    report_.objective.push_back(objective);
    if (progress_ && !progress_({report_.iterations(), most_, objective})) {
      report_.stop = StopReason::cancelled;
      return false;
    }
    report_.stop = settled ? StopReason::converged : StopReason::max_iterations;
    return !settled && report_.iterations() < most_;
  }

  /// Whether `objective` is within `tolerance` of the last one recorded, relative to its size.
  bool is_level(double objective, double tolerance) const {
    return !report_.objective.empty() &&
           std::abs(report_.objective.back() - objective) < tolerance * std::abs(objective);
  }

  const FitReport& report() const { return report_; }

 private:
  int most_;
  ProgressCallback progress_;
  FitReport report_;
};

/// The report of a method that has no loop.
inline FitReport one_step_report(double objective, const ProgressCallback& progress) {
  Iterations iterations(1, progress);
  iterations.go_on(objective, true);
  return iterations.report();
}

/// `report` with the choices, notes and warnings of `choices`.
inline FitReport with_choices(FitReport report, const FitReport& choices) {
  report.chosen.insert(choices.chosen.begin(), choices.chosen.end());
  report.notes.insert(report.notes.end(), choices.notes.begin(), choices.notes.end());
  report.warnings.insert(report.warnings.end(), choices.warnings.begin(), choices.warnings.end());
  return report;
}

}  // namespace detail
}  // namespace discern
