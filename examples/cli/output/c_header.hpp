#pragma once

#include <discern/stages/calibration.hpp>
#include <discern/stages/plain_stages.hpp>
#include <discern/table/schema.hpp>
#include <optional>
#include <string>
#include <vector>

#include "output/c_writer.hpp"

namespace discern::cli {

struct ExportedModel {
  std::vector<Stage<double>> stages;  ///< Applied in order; the last gives the scores.
  Index feature_count = 0;
  const Schema* schema = nullptr;  ///< Null after a fit on a matrix.
  std::vector<std::string> labels;
  std::optional<Calibration> calibration = {};
};

/// One C99 header, in which every name starts with `prefix`.
std::string c_header(const ExportedModel& model, const std::string& prefix, bool single_precision);

// Its parts.

/// @_read and @_level.
void add_c_cells(const Schema& schema, CWriter& out);

/// For a schema with times: @_read_time, and @_to_codes, which makes what the stages start from.
void add_c_time_cells(const Schema& schema, CWriter& out);
void add_c_codes(const Schema& schema, CWriter& out);

/// All that the stages need, and a function of x and `out` that runs them. Returns its name.
std::string add_c_stages(const std::vector<Stage<double>>& stages, Index inputs, CWriter& out);

/// Constants of the types @_curve and @_forest.
void add_c_curve(const std::string& name, const ScoreCurve& curve, CWriter& out);
void add_c_forest(const std::string& name, const Forest& forest, CWriter& out);

}  // namespace discern::cli
