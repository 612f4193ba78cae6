#pragma once

#include <discern/model/classifier.hpp>
#include <optional>
#include <string>
#include <vector>

#include "readers/file_plan.hpp"

namespace discern::cli {

struct ExportedModel {
  std::vector<Stage<double>> stages;  ///< Applied in order; the last gives the scores.
  FilePlan plan;
  std::vector<std::string> labels;
  std::optional<Calibration> calibration;
};

bool is_c_name(const std::string& name);

/// One C99 header, in which every name starts with `prefix`.
std::string c_header(const ExportedModel& model, const std::string& prefix, bool single_precision);

}  // namespace discern::cli
