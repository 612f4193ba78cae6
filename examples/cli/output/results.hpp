#pragma once

// What evaluate and compare find, and the forms that it is given in.

#include <discern/evaluation/cross_validation.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "arguments.hpp"
#include "output/table.hpp"

namespace discern::cli {

/// Features by name, each with its share of the importance, the largest first.
using Ranking = std::vector<std::pair<std::string, double>>;

struct Evaluation {
  std::string method;
  std::string description;
  FitReport training;
  std::vector<std::string> expected;  ///< What training said of new rows.
  Ranking importances;
  Metrics<std::string> metrics = {};
  std::vector<std::pair<std::string, double>> figures = {};
  std::vector<std::string> model_classes = {};
  std::vector<ClassRanking> rankings = {};
  std::vector<CalibrationBin> calibration = {};
};

/// One method, at one value of each swept option.
struct Entry {
  std::string method;
  std::vector<std::string> values;  ///< One for each sweep; empty if the method lacks the option.
  std::vector<CrossValidation<std::string>> repeats = {};
  std::optional<double> p_value = {};  ///< Of the paired test against the best entry.

  std::string name() const;

  /// The paired test cannot tell it from the best entry.
  bool is_tied() const { return p_value >= 0.05; }

  // Each is a mean over the repeats.
  double accuracy() const;
  double balanced_accuracy() const;
  ScoreMeasures measures() const;
  double fit_seconds() const;
  double predict_seconds() const;

  /// Of the accuracy: over the repeats, or over the folds if there is one repeat.
  double deviation() const;

  /// Repeat after repeat.
  std::vector<double> split_accuracies() const;

  /// What --tune chose in each split, such as "alpha=1 beta=0". Empty if nothing was tuned.
  std::vector<std::string> tuned() const;
};

struct Sweep {
  std::string name;
  std::vector<std::string> values;
};

struct Comparison {
  std::string description;
  std::vector<Sweep> sweeps;   ///< At most two.
  std::vector<Entry> entries;  ///< Method after method, with the last sweep changing fastest.

  /// The first entry with the highest accuracy.
  const Entry& best() const;

  /// What the marks in the table mean. Empty if there was no paired test.
  std::string legend() const;
};

std::string settings_text(const Settings& settings);

TextRows figure_table(const Evaluation& evaluation);
TextRows class_table(const Metrics<std::string>& metrics);
TextRows comparison_table(const Comparison& comparison);

std::string formatted(const Evaluation& evaluation, Format format);
std::string formatted(const Comparison& comparison, Format format);

/// One file that needs no other, and no script.
std::string html_report(const Evaluation& evaluation);
std::string html_report(const Comparison& comparison);

}  // namespace discern::cli
