#pragma once

// What a fit says of itself, as train, info and the report tell it.

#include <discern/core/progress.hpp>
#include <string>
#include <vector>

#include "output/json.hpp"
#include "output/table.hpp"

namespace discern::cli {

/// Such as "converged after 12 iterations".
std::string outcome(const FitReport& report);

/// Auto's candidates: a line for each, or a table that is empty if there are none.
std::vector<std::string> candidate_lines(const FitReport& report);
TextRows candidate_table(const FitReport& report);

/// How the model should do on new rows. Empty if the fit held none out.
std::vector<std::string> estimate_lines(const FitReport& report, bool has_costs);

/// Adds all of that to an object.
void add_training(const FitReport& report, Json& json);

/// Adds the three measures, with null for any that is missing.
void add_measures(const ScoreMeasures& measures, Json& json);

}  // namespace discern::cli
