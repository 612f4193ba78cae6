#pragma once

// The flags that turn probabilities into answers: --cost, --threshold and --accept.

#include <discern/any_classifier.hpp>
#include <map>
#include <string>
#include <vector>

#include "arguments.hpp"

namespace discern::cli {

/// The place among `classes` of a label that `flag` gives.
Index class_named(const std::string& label, const std::vector<std::string>& classes,
                  const char* flag);

/// The costs of --cost, by class.
std::map<std::string, double> costs_of(const Arguments& arguments,
                                       const std::vector<std::string>& classes);

/// Refuses a --threshold that the likeliest of so many classes always reaches.
void check_threshold(const Arguments& arguments, std::size_t class_count);

/// Opens MODEL, and moves its costs and thresholds to where the flags put them.
AnyClassifier<double> load_model(const Arguments& arguments);

}  // namespace discern::cli
