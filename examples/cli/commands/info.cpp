#include <iomanip>
#include <iostream>

#include "commands/commands.hpp"
#include "commands/features.hpp"
#include "commands/fitting.hpp"
#include "readers/cells.hpp"

namespace discern::cli {
namespace {

void show(const std::string& name, const std::string& value) {
  std::cout << std::left << std::setw(18) << printable(name) << ' ' << printable(value) << '\n';
}

const char* yes_or_no(bool answer) {
  return answer ? "yes" : "no";
}

std::string count_and_first(const std::vector<std::string>& names) {
  return concat(names.size(), ": ", first_few(names));
}

void show_inputs(const AnyClassifier<double>& model, const FilePlan& plan) {
  std::vector<std::string> kinds;
  for (const auto& step : model.steps()) kinds.push_back(step.kind);
  if (!kinds.empty()) show("feature maps", joined(kinds, ", "));
  show("features", plan.feature_names.empty() ? concat(model.feature_count())
                                              : count_and_first(plan.feature_names));
  for (const std::string& line : describe(plan)) show("file", line);
  if (!plan.schema) return;
  for (const std::string& line : table_remarks(*plan.schema)) show("table", line);
}

void show_training(const FitReport& report) {
  show("training", outcome(report));
  for (const std::string& adjustment : report.notes) show("note", adjustment);
  for (const std::string& warning : report.warnings) show("warning", warning);
  if (!report.trials.empty()) std::cout << "tried, with the accuracy on rows held out\n";
  for (const Trial& trial : report.trials)
    show(concat("  ", percent(trial.score), "%"), trial.name + (trial.chosen ? " (chosen)" : ""));
}

void show_options(const AnyClassifier<double>& model) {
  std::map<std::string, std::string> chosen;
  for (const auto& [name, value] : model.report().chosen) chosen[name] = concat(value);
  if (chosen.erase("penalty_scaled") > 0) chosen["penalty"] = chosen_penalty(model.report());
  std::cout << "options\n";
  for (const OptionInfo& option : model.describe_options()) {
    const bool automatic = option.value == "auto" && chosen.count(option.name) > 0;
    show("  " + option.name, automatic ? chosen[option.name] + " (auto)" : option.value);
    chosen.erase(option.name);
  }
  for (const auto& [name, value] : chosen) show("  " + name, value + " (auto)");
}

}  // namespace

void info(const Arguments& arguments) {
  const AnyClassifier<double> model = load_model(arguments);
  const FilePlan plan = plan_of(model);
  show("method", model.method());
  if (model.fitted_method() != model.method()) show("chosen method", model.fitted_method());
  show_inputs(model, plan);
  show("classes", count_and_first(model.classes()));
  show("linear", yes_or_no(model.is_linear()));
  show("probabilities", yes_or_no(model.has_probabilities()));
  show("holds samples", yes_or_no(model.capabilities().keeps_samples && stages_of(model).empty()));
  show_training(model.report());
  const Ranking ranking = most_important(model, plan);
  if (!ranking.empty()) std::cout << "most important features\n";
  for (const auto& [name, share] : ranking) show(concat("  ", percent(share), "%"), name);
  show_options(model);
}

}  // namespace discern::cli
