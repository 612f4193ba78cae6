#pragma once

#include <discern/model/model.hpp>
#include <optional>
#include <string>
#include <vector>

namespace discern::cli {

struct ExportedModel {
  /// Applied in order; the last gives the scores. An empty one scales to unit length.
  std::vector<AffineMap<double>> stages;
  Index features = 0;
  std::vector<std::string> labels;
  std::optional<Calibration> calibration;
};

bool is_c_name(const std::string& name);

/// One C99 header, in which every name starts with `prefix`.
std::string c_header(const ExportedModel& model, const std::string& prefix, bool single_precision);

}  // namespace discern::cli
