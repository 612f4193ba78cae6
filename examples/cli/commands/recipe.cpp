#include "commands/recipe.hpp"

#include <iomanip>
#include <map>
#include <set>
#include <sstream>

#include "commands/commands.hpp"
#include "readers/cells.hpp"
#include "terminal.hpp"

namespace discern::cli {
namespace {

/// The library encodes a table by itself. Only these options need the steps to be spelled out.
std::vector<FeatureStep> table_steps(const Arguments& arguments, const FilePlan& plan) {
  OneHot one_hot;
  for (Index j = 0; plan.schema && j < plan.schema->input_count(); ++j) {
    if (plan.schema->input(j).role == Role::category) one_hot.columns.push_back(j);
  }
  if (one_hot.columns.empty() || !pools_levels(arguments)) return {};
  return {one_hot, Impute()};
}

/// Unit length comes after the projection, because that is what LCTL's published settings expect.
std::vector<FeatureStep> feature_steps(const Arguments& arguments, const FilePlan& plan) {
  std::vector<FeatureStep> steps = table_steps(arguments, plan);
  if (arguments.scale == "standard") steps.emplace_back(StandardScaling());
  if (arguments.projection) steps.emplace_back(RandomProjection{*arguments.projection});
  if (arguments.scale == "unit") steps.emplace_back(UnitLength());
  if (arguments.kernel == "rbf") steps.emplace_back(RbfKernel{arguments.landmarks, std::nullopt});
  if (arguments.kernel == "learned") steps.emplace_back(LearnedKernel{arguments.landmarks});
  return steps;
}

template <class Scalar>
AnyClassifier<Scalar> wrapped(const std::string& method, const Arguments& arguments,
                              const FilePlan& plan) {
  AnyClassifier<Scalar> model;
  try {
    model =
        AnyClassifier<Scalar>(method, arguments.preset.empty() ? Preset::defaults : Preset::paper);
  } catch (const InvalidInput& error) {
    throw UsageError(error.what());
  }
  if (arguments.stream && method == "lctl") model.set("coder", "ridge");
  if (const std::vector<FeatureStep> steps = feature_steps(arguments, plan); !steps.empty())
    model = Pipeline(steps, model);
  if (!arguments.calibrates()) return model;
  CalibrationOptions calibration;
  calibration.folds = arguments.folds.value_or(calibration.folds);
  calibration.threshold = arguments.threshold.value_or(calibration.threshold);
  calibration.accept = arguments.accept.value_or(calibration.accept);
  return Calibrated(model, calibration);
}

void check_setting(const Setting& setting, const std::vector<AnyClassifier<>>& models) {
  std::vector<std::string> methods;
  std::set<std::string> names;
  for (AnyClassifier<> model : models) {
    methods.push_back(model.method());
    if (!setting.method.empty() && setting.method != model.method()) continue;
    for (const OptionInfo& option : model.describe_options()) names.insert(option.name);
    if (!setting.applies_to(model)) continue;
    try {
      for (const std::string& value : setting.values) model.set(setting.name, value);
    } catch (const InvalidInput& error) {
      const bool shared = models.size() > 1 && setting.method.empty();
      throw UsageError(
          concat(model.method(), ": ", error.what(),
                 shared ? ". Write METHOD." + setting.name + " to set one method's" : ""));
    }
  }
  if (names.empty())
    throw UsageError(
        concat(setting.method, " is not among the chosen methods: ", joined(methods, ", ")));
  if (names.count(setting.name) > 0) return;
  throw UsageError(concat("there is no option ", setting.name, " in ",
                          setting.method.empty() ? joined(methods, ", ") : setting.method,
                          "; the options are ", joined({names.begin(), names.end()}, ", ")));
}

bool has_preset(const std::string& method) {
  const std::vector<OptionInfo> usual = AnyClassifier<>(method).describe_options();
  const std::vector<OptionInfo> paper = AnyClassifier<>(method, Preset::paper).describe_options();
  return !std::equal(usual.begin(), usual.end(), paper.begin(),
                     [](const OptionInfo& a, const OptionInfo& b) { return a.value == b.value; });
}

/// In the order in which they take effect.
std::vector<Setting> all_settings(const Arguments& arguments) {
  std::vector<Setting> all = settings_of("--set", arguments.settings);
  for (const std::string& text : arguments.sweeps) all.emplace_back("--sweep", text);
  for (const std::string& text : arguments.tunings) all.emplace_back("--tune", text);
  return all;
}

void list_options(std::ostream& out, const std::string& title,
                  const std::vector<OptionInfo>& options) {
  out << "  " << title << '\n';
  for (const OptionInfo& option : options) {
    out << "    " << std::left << std::setw(24) << option.name + '=' + option.value << option.help;
    if (option.allowed.rfind("one of ", 0) == 0) out << " (" << option.allowed.substr(7) << ')';
    out << '\n';
  }
}

}  // namespace

Setting::Setting(const std::string& flag, const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals + 1 == text.size()) {
    throw UsageError(
        concat(flag, " takes NAME=", flag == "--set" ? "VALUE" : "a,b,c", ", not ", cite(text)));
  }
  name = text.substr(0, equals);
  if (const std::size_t dot = name.find('.'); dot != std::string::npos) {
    method = name.substr(0, dot);
    name.erase(0, dot + 1);
  }
  std::istringstream list(text.substr(equals + 1));
  for (std::string value; std::getline(list, value, flag == "--set" ? '\n' : ',');)
    values.push_back(value);
}

std::vector<Setting> settings_of(const std::string& flag, const std::vector<std::string>& texts) {
  std::vector<Setting> settings;
  settings.reserve(texts.size());
  for (const std::string& text : texts) settings.emplace_back(flag, text);
  return settings;
}

bool pools_levels(const Arguments& arguments) {
  const std::vector<OptionInfo> options = describe_options(OneHot());
  const std::vector<Setting> settings = all_settings(arguments);
  return std::find_first_of(settings.begin(), settings.end(), options.begin(), options.end(),
                            [](const auto& a, const auto& b) { return a.name == b.name; }) !=
         settings.end();
}

void check_settings(const std::vector<std::string>& methods, const Arguments& arguments,
                    const std::optional<FilePlan>& plan) {
  std::vector<SchemaColumn> one_category(1);
  one_category[0].role = Role::category;
  FilePlan with_every_step;
  with_every_step.adopt(Schema(one_category));
  std::vector<AnyClassifier<>> models;
  models.reserve(methods.size());
  for (const std::string& method : methods)
    models.push_back(wrapped<double>(method, arguments, plan.value_or(with_every_step)));
  for (const Setting& setting : all_settings(arguments)) check_setting(setting, models);
}

void warn_of_idle_flags(const std::vector<std::string>& methods, const Arguments& arguments) {
  if (!arguments.preset.empty() && std::none_of(methods.begin(), methods.end(), has_preset))
    warn("--preset has no effect on " + joined(methods, ", "));
  const std::vector<Setting> settings = all_settings(arguments);
  for (auto first = settings.begin(); first != settings.end(); ++first) {
    const bool is_overridden = std::any_of(first + 1, settings.end(), [&](const Setting& later) {
      return later.name == first->name &&
             (later.method.empty() || later.method == first->method || methods.size() == 1);
    });
    if (is_overridden)
      warn(concat(first->name, "=", joined(first->values, ","), " has no effect, since ",
                  first->name, " is given again"));
  }
}

template <class Scalar>
AnyClassifier<Scalar> make_model(const std::string& method, const Arguments& arguments,
                                 const FilePlan& plan, std::uint64_t seed) {
  AnyClassifier<Scalar> model = wrapped<Scalar>(method, arguments, plan);
  std::vector<std::string> texts = arguments.settings;
  texts.insert(texts.begin(), concat("seed=", seed));
  for (const Setting& setting : settings_of("--set", texts)) {
    if (setting.applies_to(model)) model.set(setting.name, setting.values[0]);
  }
  return model;
}

template <class Scalar>
Tuning tuning_for(const AnyClassifier<Scalar>& model, const Arguments& arguments) {
  Tuning tuning;
  for (const Setting& setting : settings_of("--tune", arguments.tunings)) {
    if (setting.applies_to(model)) tuning.grid[setting.name] = setting.values;
  }
  const std::map<std::string, Goal> goals = {{"balanced_accuracy", Goal::balanced_accuracy},
                                             {"f1", Goal::f1},
                                             {"roc_auc", Goal::roc_auc},
                                             {"average_precision", Goal::average_precision},
                                             {"log_loss", Goal::log_loss}};
  if (goals.count(arguments.tune_by) > 0) tuning.goal = goals.at(arguments.tune_by);
  return tuning;
}

template AnyClassifier<float> make_model(const std::string&, const Arguments&, const FilePlan&,
                                         std::uint64_t);
template AnyClassifier<double> make_model(const std::string&, const Arguments&, const FilePlan&,
                                          std::uint64_t);
template Tuning tuning_for(const AnyClassifier<float>&, const Arguments&);
template Tuning tuning_for(const AnyClassifier<double>&, const Arguments&);

std::vector<std::string> methods_with(bool Capabilities::*capability, const Arguments& arguments) {
  std::vector<std::string> able;
  for (const std::string& method : AnyClassifier<>::methods()) {
    if (wrapped<double>(method, arguments, {}).capabilities().*capability) able.push_back(method);
  }
  return able;
}

std::string options_help() {
  std::ostringstream out;
  out << "Methods, and their options for --set with the defaults:\n";
  for (const std::string& method : AnyClassifier<>::methods())
    list_options(out, method, AnyClassifier<>(method).describe_options());
  list_options(out, "with --kernel rbf", describe_options(RbfKernel()));
  list_options(out, "with --kernel learned", describe_options(LearnedKernel()));
  list_options(out, "for a table with categories", describe_options(OneHot()));
  return out.str();
}

}  // namespace discern::cli
