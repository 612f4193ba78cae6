#include <iomanip>
#include <iostream>
#include <set>

#include "commands/commands.hpp"
#include "commands/decisions.hpp"
#include "commands/features.hpp"
#include "commands/fitting.hpp"
#include "output/training.hpp"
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

/// `keeps_samples` also speaks of the next fit. What can be exported surely holds none.
bool holds_samples(const AnyClassifier<double>& model) {
  if (!model.capabilities().keeps_samples) return false;
  try {
    return model.stages().empty();
  } catch (const InvalidInput&) {
    return true;
  }
}

void show_costs(const AnyClassifier<double>& model) {
  std::vector<std::string> costs;
  for (std::size_t c = 0; c < model.costs().size(); ++c) {
    if (model.costs()[c] != 1) costs.push_back(concat(model.classes()[c], "=", model.costs()[c]));
  }
  if (!costs.empty()) show("costs", first_few(costs));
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

void show_training(const FitReport& report, bool has_costs) {
  show("training", outcome(report));
  for (const std::string& adjustment : report.notes) show("note", adjustment);
  for (const std::string& warning : report.warnings) show("warning", warning);
  for (const std::string& line : candidate_lines(report)) show("candidate", line);
  for (const std::string& line : estimate_lines(report, has_costs)) show("estimate", line);
}

struct UsedOption {
  std::string name, value;
  bool was_chosen;  // By the fit.
};

std::vector<UsedOption> used_options(const AnyClassifier<double>& model) {
  std::map<std::string, std::string> chosen;
  for (const auto& [name, value] : model.report().chosen) chosen[name] = concat(value);
  if (chosen.erase("penalty_scaled") > 0) chosen["penalty"] = chosen_penalty(model.report());
  std::vector<UsedOption> used;
  std::set<std::string> names;
  for (const OptionInfo& option : model.describe_options()) {
    if (!names.insert(option.name).second) continue;  // A wrapper has a seed too.
    const bool automatic = option.value == "auto" && chosen.count(option.name) > 0;
    used.push_back({option.name, automatic ? chosen[option.name] : option.value, automatic});
    chosen.erase(option.name);
  }
  for (const auto& [name, value] : chosen) used.push_back({name, value, true});
  return used;
}

Json json_of(const AnyClassifier<double>& model, const FilePlan& plan) {
  Json json = {{"method", model.method()},
               {"chosen_method", model.fitted_method()},
               {"feature_count", model.feature_count()},
               {"feature_names", plan.feature_names},
               {"classes", model.classes()},
               {"linear", model.is_linear()},
               {"probabilities", model.has_probabilities()},
               {"holds_samples", holds_samples(model)},
               {"threshold", model.threshold()},
               {"accept", model.accept()},
               {"costs", Json::object()}};
  for (std::size_t c = 0; c < model.costs().size(); ++c)
    json["costs"][model.classes()[c]] = model.costs()[c];
  add_training(model.report(), json);
  json["most_important"] = Json::array();
  for (const auto& [name, share] : most_important(model, plan))
    json["most_important"].push_back({{"name", name}, {"share", share}});
  for (const UsedOption& option : used_options(model)) json["options"][option.name] = option.value;
  return json;
}

}  // namespace

void info(const Arguments& arguments) {
  const AnyClassifier<double> model = load_model(arguments);
  const FilePlan plan = plan_of(model);
  if (arguments.format == Format::json) {
    std::cout << json_text(json_of(model, plan));
    return;
  }
  show("method", model.method());
  if (model.fitted_method() != model.method()) show("chosen method", model.fitted_method());
  show_inputs(model, plan);
  show("classes", count_and_first(model.classes()));
  show("linear", yes_or_no(model.is_linear()));
  show("probabilities", yes_or_no(model.has_probabilities()));
  show("holds samples", yes_or_no(holds_samples(model)));
  show_costs(model);
  show_training(model.report(), !model.costs().empty());
  const Ranking ranking = most_important(model, plan);
  if (!ranking.empty()) std::cout << "most important features\n";
  for (const auto& [name, share] : ranking) show(concat("  ", percent(share), "%"), name);
  std::cout << "options\n";
  for (const auto& [name, value, was_chosen] : used_options(model))
    show("  " + name, value + (was_chosen ? " (auto)" : ""));
}

}  // namespace discern::cli
