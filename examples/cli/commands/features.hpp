#pragma once

// A model's features, in the names of its training file's columns and levels.

#include <discern/any_classifier.hpp>
#include <string>
#include <vector>

#include "output/results.hpp"

namespace discern::cli {

/// Such as "age", "sex=male", "port=(other)" or "age=(missing)".
std::string name_of(const TableFeature& feature, const FilePlan& plan);

/// Which columns are more than plain numbers, a line for each kind. A fit's report names those
/// that are unused, so they are here only on demand.
std::vector<std::string> table_remarks(const Schema& schema, bool with_unused = false);

/// The first few columns. Empty if the model has no importances.
Ranking most_important(const AnyClassifier<double>& model, const FilePlan& plan);

/// The first dozen names, with commas between.
std::string first_few(std::vector<std::string> names);

}  // namespace discern::cli
