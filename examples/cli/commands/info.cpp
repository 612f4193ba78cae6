#include <iomanip>
#include <iostream>

#include "commands/commands.hpp"
#include "commands/files.hpp"
#include "output/results.hpp"
#include "readers/cells.hpp"
#include "terminal.hpp"

namespace discern::cli {
namespace {

std::string count_and_first(std::vector<std::string> names) {
  constexpr std::size_t most = 12;
  const std::size_t count = names.size();
  if (count > most) {
    names.resize(most);
    names.emplace_back("...");
  }
  return concat(count, ": ", joined(names, ", "));
}

}  // namespace

void info(const Arguments& arguments) {
  auto model = AnyClassifier<double>::load(arguments.model);
  const auto line = [](const std::string& name, const std::string& value) {
    std::cout << std::left << std::setw(18) << printable(name) << ' ' << printable(value) << '\n';
  };
  line("method", model.method());
  std::vector<std::string> maps;
  for (const FittedStep<double>& step : model.steps()) maps.push_back(step.kind);
  if (!maps.empty()) line("feature maps", joined(maps, ", "));
  const std::vector<std::string>& names = model.metadata()["feature_names"];
  line("features", names.empty() ? concat(model.feature_count()) : count_and_first(names));
  line("classes", count_and_first(model.classes()));
  line("linear", model.is_linear() ? "yes" : "no");
  line("probabilities", model.has_probabilities() ? "yes" : "no");
  line("training", outcome(model.report()));
  for (const std::string& adjustment : model.report().notes) line("note", adjustment);

  std::cout << "options\n";
  std::map<std::string, double> chosen = model.report().chosen;
  for (const OptionInfo& option : model.describe_options()) {
    const bool automatic = option.value == "auto" && chosen.count(option.name) > 0;
    line("  " + option.name, automatic ? concat(chosen[option.name], " (auto)") : option.value);
    chosen.erase(option.name);
  }
  for (const auto& [name, value] : chosen) line("  " + name, concat(value, " (auto)"));
}

}  // namespace discern::cli
