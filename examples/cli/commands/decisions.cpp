#include "commands/decisions.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>

#include "readers/cells.hpp"

namespace discern::cli {

Index class_named(const std::string& label, const std::vector<std::string>& classes,
                  const char* flag) {
  for (const std::string& spelling : {label, plain_number_label(label)}) {
    const auto found = std::find(classes.begin(), classes.end(), spelling);
    if (found != classes.end()) return found - classes.begin();
  }
  throw UsageError(concat(flag, " names ", cite(label), ", but the classes are ",
                          short_list(detail::sorted_classes(classes), 20)));
}

std::map<std::string, double> costs_of(const Arguments& arguments,
                                       const std::vector<std::string>& classes) {
  std::map<std::string, double> costs;
  for (const std::string& item : arguments.costs) {
    const std::size_t equals = item.rfind('=');  // A label may hold one too.
    const double cost =
        equals == std::string::npos ? 0 : parse_number(item.substr(equals + 1)).value_or(0);
    if (cost <= 0 || !std::isfinite(cost))
      throw UsageError("--cost takes LABEL=W, where W is a number above 0, not " + cite(item));
    const std::string& label = classes[class_named(item.substr(0, equals), classes, "--cost")];
    if (!costs.emplace(label, cost).second)
      throw UsageError(concat("--cost names ", cite(label), " twice"));
  }
  return costs;
}

void check_threshold(const Arguments& arguments, std::size_t class_count) {
  const double threshold = arguments.threshold.value_or(0);
  if (class_count < 2 || threshold == 0 || threshold * static_cast<double>(class_count) > 1) return;
  throw UsageError(concat(
      "--threshold ", threshold, " can have no effect: it is for answering unknown, and the ",
      "likeliest of ", class_count, " classes always reaches it. To answer a class at a lower ",
      "probability, pass --cost LABEL=W",
      class_count == 2 && threshold < 0.5
          ? concat(std::setprecision(3), "; W = ", 1 / threshold - 1, " flags it from ", threshold)
          : ""));
}

AnyClassifier<double> load_model(const Arguments& arguments) {
  auto model = AnyClassifier<double>::load(arguments.model);
  if (arguments.accept && !(model.has_probabilities() && model.calibration().strangers))
    refuse(arguments.model, " cannot tell strangers; train it with --accept");
  if (arguments.calibrates() && !model.has_probabilities())
    refuse(arguments.model, " has no probabilities; train it with --probabilities");
  check_threshold(arguments, model.classes().size());
  if (arguments.accept) model.set_accept(*arguments.accept);
  if (arguments.threshold) model.set_threshold(*arguments.threshold);
  if (!arguments.costs.empty()) model.set_costs(costs_of(arguments, model.classes()));
  return model;
}

}  // namespace discern::cli
