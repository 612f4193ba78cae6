#include "output/training.hpp"

#include <cmath>

#include "errors.hpp"

namespace discern::cli {
namespace {

/// Files before the third format have only each candidate's accuracy.
bool has_weights(const FitReport& report) {
  return !report.trials.empty() && !std::isnan(report.trials[0].log_loss);
}

std::string with_interval(double share, const Interval& interval) {
  return concat(percent(share, 1), "% (", percent(interval.low, 1), " to ",
                percent(interval.high, 1), ")");
}

Json json_of(const Estimate& estimate) {
  Json json = {{"rows", estimate.rows}, {"accuracy", estimate.accuracy}};
  add_measures(estimate, json);
  json["largest_class_share"] = estimate.largest_class_share;
  json["accuracy_interval"] = {estimate.accuracy_interval.low, estimate.accuracy_interval.high};
  json["roc_auc_interval"] =
      estimate.roc_auc ? Json{estimate.roc_auc_interval.low, estimate.roc_auc_interval.high}
                       : Json();
  return json;
}

}  // namespace

std::string outcome(const FitReport& report) {
  const char* const verb = report.stop == StopReason::converged   ? "converged"
                           : report.stop == StopReason::cancelled ? "was cancelled"
                                                                  : "reached max_iterations";
  return concat(verb, " after ", report.iterations(),
                report.iterations() == 1 ? " iteration" : " iterations");
}

std::vector<std::string> candidate_lines(const FitReport& report) {
  std::vector<std::string> lines;
  lines.reserve(report.trials.size());
  for (const Trial& trial : report.trials) {
    const std::string accuracy = concat("accuracy ", percent(trial.score), "%");
    lines.push_back(concat(trial.name, ": held-out ",
                           has_weights(report)
                               ? concat("log loss ", decimals(trial.log_loss, 4), ", ", accuracy,
                                        ", weight ", decimals(trial.weight, 2))
                               : accuracy,
                           trial.chosen ? " (chosen)" : ""));
  }
  return lines;
}

TextRows candidate_table(const FitReport& report) {
  if (report.trials.empty()) return {};
  TextRows rows = {{"candidate", "log loss", "accuracy %", "weight"}};
  for (const Trial& trial : report.trials) {
    rows.push_back({trial.name, has_weights(report) ? decimals(trial.log_loss, 4) : "-",
                    percent(trial.score),
                    decimals(has_weights(report) ? trial.weight : trial.chosen, 2)});
  }
  return rows;
}

std::vector<std::string> estimate_lines(const FitReport& report, bool has_costs) {
  if (!report.held_out) return {};
  const Estimate& held = *report.held_out;
  std::vector<std::string> lines = {concat(
      "held-out accuracy ", with_interval(held.accuracy, held.accuracy_interval),
      has_costs ? " without the costs" : "", ", where always guessing the largest class gets ",
      percent(held.largest_class_share, 1), "%")};
  if (held.roc_auc)
    lines.push_back("held-out ROC AUC " + with_interval(*held.roc_auc, held.roc_auc_interval));
  lines.push_back(concat("95 in 100 tests on ", held.test_rows(),
                         " new rows or more should fall within the brackets"));
  return lines;
}

void add_training(const FitReport& report, Json& json) {
  json["stop"] = to_string(report.stop);
  json["iterations"] = report.iterations();
  json["held_out"] = report.held_out ? json_of(*report.held_out) : Json();
  json["candidates"] = Json::array();
  for (const Trial& trial : report.trials) {
    json["candidates"].push_back({{"name", trial.name},
                                  {"log_loss", trial.log_loss},
                                  {"accuracy", trial.score},
                                  {"weight", has_weights(report) ? trial.weight : trial.chosen}});
  }
  json["notes"] = report.notes;
  json["warnings"] = report.warnings;
}

void add_measures(const ScoreMeasures& measures, Json& json) {
  json["roc_auc"] = number_or_null(measures.roc_auc);
  json["average_precision"] = number_or_null(measures.average_precision);
  json["log_loss"] = number_or_null(measures.log_loss);
}

}  // namespace discern::cli
