#include "output/c_header.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "errors.hpp"
#include "output/c_patterns.hpp"
#include "readers/cells.hpp"

namespace discern::cli {
namespace {

using Step = Stage<double>::Kind;

/// Anything but plain characters is in octal, so no label can end its string or form a trigraph.
std::string c_string(const std::string& text) {
  std::string literal = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = is_c_name(std::string{'a', c}) || c == ' ' || c == '-' || c == '.';
    literal += plain ? std::string(1, c) : concat('\\', byte / 64, byte / 8 % 8, byte % 8);
  }
  return literal + '"';
}

class HeaderWriter {
 public:
  HeaderWriter(const std::string& prefix, bool single) : prefix_(prefix), single_(single) {}

  const std::string& text() const { return text_; }

  /// Fills in the @ and $ of a pattern.
  template <class... Parts>
  void add(const Parts&... pattern) {
    for (const char c : concat(pattern...))
      text_ += c == '@' ? prefix_ : c == '$' ? (single_ ? "f" : "") : std::string(1, c);
  }

  std::string number(double value) const {
    if (std::isnan(value)) return "NAN";
    if (single_ && std::abs(value) > std::numeric_limits<float>::max())
      refuse("the weight ", value, " does not fit a float");
    std::array<char, 32> digits{};
    char* const last = digits.data() + digits.size();
    const auto written =
        single_ ? std::to_chars(digits.data(), last, static_cast<float>(value),
                                std::chars_format::scientific)
                : std::to_chars(digits.data(), last, value, std::chars_format::scientific);
    return std::string(digits.data(), written.ptr) + '$';
  }

  void add_array(const std::string& name, const double* values, Index size) {
    add("static const @_real @_", name, "[", size, "] = {");
    for (Index i = 0; i < size; ++i) add(i % 4 == 0 ? "\n  " : " ", number(values[i]), ",");
    add("\n};\n");
  }

  void add_number(const char* name, double value) {
    add("static const @_real @_", name, " = ", number(value), ";\n");
  }

  void add_strings(const char* name, const char* size, const std::vector<std::string>& texts) {
    add("static const char *const @_", name, "[@_", size, "] = {\n");
    for (const std::string& text : texts) add("  ", c_string(text), ",\n");
    add("};\n");
  }

 private:
  const std::string& prefix_;
  bool single_;
  std::string text_;
};

bool has(const ExportedModel& model, Step kind) {
  return std::any_of(model.stages.begin(), model.stages.end(),
                     [kind](const Stage<double>& stage) { return stage.kind == kind; });
}

void add_names(const ExportedModel& model, HeaderWriter& out) {
  out.add_strings("labels", "class_count", model.labels);
  if (!model.plan.feature_names.empty())
    out.add_strings("feature_names", "feature_count", model.plan.feature_names);
  if (model.plan.takes_only_numbers()) return;
  out.add("static const struct { long feature; const char *name; } @_levels[] = {\n");
  for (Index feature = 0; feature < model.plan.schema->input_count(); ++feature) {
    for (const std::string& level : model.plan.schema->input(feature).levels())
      out.add("  {", feature, ", ", c_string(level), "},\n");
  }
  out.add("  {-1, \"\"}\n};\n", c_patterns::level);
}

void add_table(std::size_t place, const std::vector<TableFeature>& features, HeaderWriter& out) {
  using Kind = TableFeature::Kind;
  out.add("static const @_encoding @_table", place, "[", features.size(), "] = {\n");
  for (const TableFeature& feature : features) {
    const char kind = feature.kind == Kind::value   ? 'v'
                      : feature.kind == Kind::level ? 'l'
                      : feature.kind == Kind::gap   ? 'g'
                                                    : 'o';
    const double number = kind == 'v' ? feature.fill : kind == 'l' ? feature.level : 0;
    out.add("  {'", kind, "', ", feature.column, ", ", out.number(number), "},\n");
  }
  out.add("};\n");
}

/// Each stage's numbers, the functions that the stages need, and the one that calls them in turn.
void add_scores(const ExportedModel& model, HeaderWriter& out) {
  out.add(has(model, Step::table) ? c_patterns::table_type : "");
  std::string body, input = "x";
  Index width = static_cast<Index>(model.plan.width);
  for (std::size_t s = 0; s < model.stages.size(); ++s) {
    const Stage<double>& stage = model.stages[s];
    std::string call;
    if (stage.kind == Step::affine) {
      const auto& [weights, intercept] = stage.map;
      out.add_array(concat("weights", s), weights.data(), weights.size());
      out.add_array(concat("intercept", s), intercept.data(), intercept.size());
      call = concat("@_affine(@_weights", s, ", @_intercept", s, ", ", weights.rows(), ", ", width);
      width = weights.rows();
    } else if (stage.kind == Step::table) {
      add_table(s, stage.features, out);
      width = static_cast<Index>(stage.features.size());
      call = concat("@_encode(@_table", s, ", ", width);
    } else {
      call = concat(stage.kind == Step::rectify ? "@_rectify(" : "@_unit(", width);
    }
    const std::string output = s + 1 == model.stages.size() ? "scores" : concat("stage", s);
    if (output != "scores") body += concat("  @_real ", output, "[", width, "];\n");
    body += concat("  ", call, ", ", input, ", ", output, ");\n");
    input = output;
  }
  out.add(has(model, Step::table) ? c_patterns::table : "", c_patterns::affine,
          has(model, Step::unit_length) ? c_patterns::unit : "",
          has(model, Step::rectify) ? c_patterns::rectify : "", c_patterns::scores_start, body,
          "}\n");
}

/// Adds the numbers of the tests that may answer "unknown", and returns their code.
std::string add_tests(const Calibration& calibration, HeaderWriter& out) {
  std::string code;
  if (const auto& gate = calibration.strangers) {
    out.add_array("centre", gate->centre.data(), gate->centre.size());
    out.add_array("means", gate->means.data(), gate->means.size());
    out.add_number("lift", gate->lift);
    out.add_number("least_similarity", gate->least_similarity);
    code += c_patterns::stranger_test;
  }
  if (calibration.threshold > 0) {
    out.add_array("offsets", calibration.offsets.data(), calibration.offsets.size());
    out.add_number("temperature", calibration.temperature);
    out.add_number("threshold", calibration.threshold);
    code += c_patterns::threshold_test;
  }
  return code;
}

}  // namespace

bool is_c_name(const std::string& name) {
  const std::string lower = lower_case(name);
  return !name.empty() && lower[0] >= 'a' &&
         lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
}

std::string c_header(const ExportedModel& model, const std::string& prefix, bool single_precision) {
  const bool needs_math =
      model.calibration || has(model, Step::unit_length) || has(model, Step::table);
  HeaderWriter out(prefix, single_precision);
  out.add(c_patterns::opening, needs_math ? "#include <math.h>\n\n" : "");
  out.add("typedef ", single_precision ? "float" : "double", " @_real;\n");
  out.add("enum { @_feature_count = ", model.plan.width, ", @_class_count = ", model.labels.size(),
          ", @_unknown = -1 };\n\n");
  add_names(model, out);
  add_scores(model, out);
  const std::string tests = model.calibration ? add_tests(*model.calibration, out) : "";
  out.add(c_patterns::predict_start, tests, "  return best;\n}\n\n#endif\n");
  return out.text();
}

}  // namespace discern::cli
