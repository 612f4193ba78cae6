#include "output/c_header.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "output/c_stage_code.hpp"

namespace discern::cli {
namespace {

constexpr const char* c_opening =
    R"(/* A classifier exported by discern. C99; it allocates nothing and has no state.
 *
 *   int i = @_predict(x);   x has @_feature_count values, and @_labels[i] is its label
 *
 * The answer is @_unknown for a sample that cannot be scored, or is below the model's threshold. */
#ifndef DISCERN_EXPORT_@
#define DISCERN_EXPORT_@

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

)";

constexpr const char* c_guard =
    R"(#if (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST)
#error "NAN stands for a missing value here: after -Ofast or -ffast-math, add -fno-finite-math-only"
#endif

)";

/// Whether the stages make something of a gap.
bool stages_take_gaps(const std::vector<Stage<double>>& stages) {
  const auto is_for_gaps = [](const TableFeature& feature) {
    return feature.kind != TableFeature::Kind::value || !std::isnan(feature.fill);
  };
  return std::any_of(stages.begin(), stages.end(), [&](const Stage<double>& stage) {
    return stage.forest || stage.fills.size() > 0 ||
           std::any_of(stage.features.begin(), stage.features.end(), is_for_gaps) ||
           std::any_of(stage.members.begin(), stage.members.end(), stages_take_gaps);
  });
}

/// Whether rounding to float leaves the answers alone, for a sample that is like `typical`. It
/// merges cuts of trees that are too close. Large terms that cancel in the first affine stage, as
/// those of a timestamp do, leave their rounding behind.
bool suits_float(const std::vector<Stage<double>>& stages, std::vector<double> typical) {
  using Kind = Stage<double>::Kind;
  for (const Stage<double>& stage : stages) {
    if (stage.kind == Kind::clamp) continue;
    if (stage.kind == Kind::table) {
      const std::vector<double> inputs = std::exchange(typical, {});
      for (const TableFeature& feature : stage.features) {
        const bool is_value = feature.kind == TableFeature::Kind::value && !inputs.empty();
        typical.push_back(std::isfinite(feature.fill) ? feature.fill
                          : is_value                  ? inputs[feature.column]
                                                      : 0);
      }
      continue;
    }
    for (const auto& member : stage.members) {
      if (!suits_float(member, typical)) return false;
    }
    for (std::size_t j = 0; stage.forest && j < stage.forest->numbers.size(); ++j) {
      const std::vector<double>& cuts = stage.forest->numbers[j].cuts;
      if (cuts.size() > 1 && 1e-4 * std::abs(cuts[0]) > cuts.back() - cuts[0]) return false;
    }
    if (stage.kind != Kind::affine) return true;
    const auto& [weights, intercept] = stage.map;
    const bool is_known = !typical.empty();
    typical.resize(weights.cols());
    double largest = 0, size = 1;
    for (Index i = 0; i < weights.rows(); ++i) {
      double terms = std::abs(intercept(i)), output = intercept(i);
      for (Index j = 0; j < weights.cols(); ++j) {
        terms += std::abs(weights(i, j) * typical[j]);
        output += weights(i, j) * typical[j];
      }
      largest = std::max(largest, terms);
      if (is_known) size = std::max(size, std::abs(output));
    }
    return largest / size * std::numeric_limits<float>::epsilon() <= 1e-4;
  }
  return true;
}

void check_float(const ExportedModel& model) {
  if (model.schema && model.schema->has_parts())
    refuse("a float cannot hold a date with its time of day; leave out --float");
  std::vector<double> means;
  for (Index i = 0; model.schema && i < model.feature_count; ++i)
    means.push_back(model.schema->input(i).mean);
  if (suits_float(model.stages, means)) return;
  refuse(
      "with --float some answers may differ from the model's, because a feature is far from 0 for "
      "its spread, as a timestamp is; leave out --float");
}

void add_c_columns(const Schema& schema, CWriter& out) {
  std::vector<std::string> names;
  std::vector<double> typical;
  for (Index i = 0; i < schema.input_count(); ++i) {
    names.push_back(schema.input(i).name);
    typical.push_back(schema.input(i).filled(std::nan("")));
  }
  if (schema.has_names()) out.add_strings("feature_names", names);
  out.add("/* What a gap becomes. It stays NAN where the model was trained to take it. */\n");
  out.add_reals("typical", typical);
}

void add_c_scores(const ExportedModel& model, CWriter& out) {
  const bool has_times = model.schema && model.schema->has_parts();
  const Index codes = has_times ? model.schema->code_count() : model.feature_count;
  const std::string run = add_c_stages(model.stages, codes, out);
  std::string steps, input = "x";
  if (model.schema) {
    out.add(c_code::fill);
    steps = "  @_real filled[@_feature_count];\n  @_fill(x, filled);\n";
    input = "filled";
  }
  if (has_times) {
    add_c_codes(*model.schema, out);
    steps += concat("  @_real codes[", codes, "];\n  @_to_codes(filled, codes);\n");
    input = "codes";
  }
  out.add("\n/* Fills in one score for each label. */\n",
          "static inline void @_scores(const @_real *x, @_real *scores) {\n", steps, "  ", run, "(",
          input, ", scores);\n}\n", c_code::finite_scores);
}

void add_c_probabilities(const Calibration& calibration, CWriter& out) {
  const bool has_gate = calibration.accept < 1;
  if (has_gate) {
    out.add_reals("centre", calibration.strangers->centre);
    out.add_reals("means", calibration.strangers->means);
    out.add_real("lift", calibration.strangers->lift);
    out.add_real("least_similarity", calibration.strangers->least_similarity);
    out.add(c_code::stranger_test);
  }
  out.need(c_code::softmax);
  add_c_curve("calibration", calibration, out);
  std::vector<double> log_costs(calibration.offsets.size());
  for (std::size_t c = 0; c < calibration.costs.size(); ++c)
    log_costs[c] = std::log(calibration.costs[c]);
  out.add_reals("log_costs", log_costs);
  out.add_real("threshold", calibration.threshold);
  out.add(c_code::probabilities_start, has_gate ? "@_is_stranger(scores) ? @_unknown : " : "",
          c_code::probabilities_end);
}

}  // namespace

std::string c_header(const ExportedModel& model, const std::string& prefix, bool single_precision) {
  const bool keeps_gaps = model.schema ? !model.schema->is_plain() : stages_take_gaps(model.stages);
  if (single_precision) check_float(model);
  CWriter out(prefix, single_precision);
  out.add(c_opening, keeps_gaps ? c_guard : "");
  out.add("typedef ", single_precision ? "float" : "double", " @_real;\n");
  out.add("enum { @_feature_count = ", model.feature_count,
          ", @_class_count = ", model.labels.size(),
          ", @_unknown = -1, @_takes_gaps = ", model.schema || keeps_gaps ? 1 : 0, " };\n\n");
  out.add_strings("labels", model.labels);
  if (model.schema) add_c_columns(*model.schema, out);
  out.add(c_code::kinds_of_values);
  if (model.schema) add_c_cells(*model.schema, out);
  add_c_scores(model, out);
  model.calibration ? add_c_probabilities(*model.calibration, out)
                    : out.add(c_code::predict_by_scores);
  out.add("\n#endif\n");
  return out.text();
}

}  // namespace discern::cli
