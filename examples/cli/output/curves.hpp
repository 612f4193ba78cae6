#pragma once

// The parts of the HTML report that show how scores rank, and how true probabilities are. Each is
// empty if there is nothing to show.

#include <string>

#include "output/results.hpp"

namespace discern::cli {

/// The ROC curves and the precision-recall curves.
std::string ranking_charts(const Evaluation& evaluation);

std::string gains_tables(const Evaluation& evaluation);

std::string calibration_chart(const Evaluation& evaluation);

}  // namespace discern::cli
