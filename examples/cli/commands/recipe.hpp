#pragma once

// From the flags to classifiers that are ready to fit.

#include <algorithm>
#include <discern/any_classifier.hpp>
#include <discern/evaluation/grid_search.hpp>
#include <string>
#include <vector>

#include "arguments.hpp"

namespace discern::cli {

/// The value of --set, --tune or --sweep: [METHOD.]NAME=VALUE[,VALUE]...
struct Setting {
  std::string method;  ///< Empty for every method that has the option.
  std::string name;
  std::vector<std::string> values;

  Setting(const std::string& flag, const std::string& text);

  template <class Model>
  bool applies_to(const Model& model) const {
    const std::vector<OptionInfo> options = model.describe_options();
    return (method.empty() || method == model.method()) &&
           std::any_of(options.begin(), options.end(),
                       [&](const OptionInfo& option) { return option.name == name; });
  }
};

std::vector<Setting> settings_of(const std::string& flag, const std::vector<std::string>& texts);

/// Whether the flags name an option of `OneHot`, for which a plan must have its schema.
bool pools_levels(const Arguments& arguments);

/// Throws unless each option that the flags name belongs to one of the methods, and takes its
/// values. Without a `plan`, as before any reading, the options of a table's steps pass too.
void check_settings(const std::vector<std::string>& methods, const Arguments& arguments,
                    const std::optional<FilePlan>& plan);

/// Warns of each flag that makes no difference to these methods.
void warn_of_idle_flags(const std::vector<std::string>& methods, const Arguments& arguments);

/// The method with its preset, steps, calibration, seed and --set options, for a file with `plan`.
template <class Scalar>
AnyClassifier<Scalar> make_model(const std::string& method, const Arguments& arguments,
                                 const FilePlan& plan, std::uint64_t seed);

/// What --tune asks of this model. The grid is empty if it has none of the options.
template <class Scalar>
Tuning tuning_for(const AnyClassifier<Scalar>& model, const Arguments& arguments);

/// The methods that have a capability with these flags, such as `&Capabilities::stream`.
std::vector<std::string> methods_with(bool Capabilities::*capability, const Arguments& arguments);

}  // namespace discern::cli
