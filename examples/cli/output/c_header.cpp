#include "output/c_header.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "errors.hpp"
#include "readers/cells.hpp"

namespace discern::cli {
namespace {

// In these patterns @ stands for the prefix.
constexpr const char* opening =
    R"(/* A classifier exported by discern. C99; it allocates nothing and has no state.
 *
 *   int i = @_predict(x);   x has @_feature_count values, and @_labels[i] is its label
 *
 * The answer is @_unknown for a sample that is not finite, or is below the model's threshold. */
#ifndef DISCERN_EXPORT_@
#define DISCERN_EXPORT_@

)";

constexpr const char* affine_function = R"(
static inline void @_affine(const @_real *weights, const @_real *intercept, long outputs,
                            long inputs, const @_real *x, @_real *out) {
  for (long i = 0; i < outputs; ++i) {
    @_real sum = 0;
    for (long j = 0; j < inputs; ++j) sum += weights[i * inputs + j] * x[j];
    out[i] = sum + intercept[i];
  }
}
)";

constexpr const char* unit_function = R"(
static inline void @_unit(long size, const @_real *x, @_real *out) {
  @_real squares = 0;
  for (long j = 0; j < size; ++j) squares += x[j] * x[j];
  const @_real length = sqrt$(squares);
  for (long j = 0; j < size; ++j) out[j] = squares > 0 ? x[j] / length : x[j];
}
)";

constexpr const char* predict_start = R"(
static inline int @_predict(const @_real *x) {
  @_real scores[@_class_count];
  int best = 0;
  @_scores(x, scores);
  for (int i = 0; i < @_class_count; ++i) {
    if (!(scores[i] - scores[i] <= 0)) return @_unknown;
    if (scores[i] > scores[best]) best = i;
  }
)";

constexpr const char* threshold_test =
    R"(  @_real odds = 0; /* One over the best class's probability. */
  for (int i = 0; i < @_class_count; ++i) odds += exp$((scores[i] - scores[best]) / @_temperature);
  if (odds * @_threshold > 1) return @_unknown;
)";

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

  /// $ stands for the suffix of float constants and functions.
  template <class... Parts>
  void add(const Parts&... pattern) {
    for (const char c : concat(pattern...))
      text_ += c == '@' ? prefix_ : c == '$' ? (single_ ? "f" : "") : std::string(1, c);
  }

  std::string number(double value) const {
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

 private:
  const std::string& prefix_;
  bool single_;
  std::string text_;
};

void add_scores_function(const ExportedModel& model, HeaderWriter& out) {
  out.add(
      "\n/* Fills in one score for each label. The highest wins. */\n"
      "static inline void @_scores(const @_real *x, @_real *scores) {\n");
  std::string input = "x";
  Index width = model.features;
  for (std::size_t s = 0; s < model.stages.size(); ++s) {
    const Index outputs = model.stages[s].weights.rows();
    const std::string output = s + 1 == model.stages.size() ? "scores" : concat("stage", s);
    if (output != "scores")
      out.add("  @_real ", output, "[", outputs > 0 ? outputs : width, "];\n");
    if (outputs == 0) {
      out.add("  @_unit(", width, ", ", input, ", ", output, ");\n");
    } else {
      out.add("  @_affine(@_weights", s, ", @_intercept", s, ", ", outputs, ", ", width, ", ",
              input, ", ", output, ");\n");
      width = outputs;
    }
    input = output;
  }
  out.add("}\n");
}

}  // namespace

bool is_c_name(const std::string& name) {
  const std::string lower = lower_case(name);
  return !name.empty() && lower[0] >= 'a' &&
         lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
}

std::string c_header(const ExportedModel& model, const std::string& prefix, bool single_precision) {
  const bool scales = model.stages.size() > 1;
  const bool has_threshold = model.calibration && model.calibration->threshold > 0;
  HeaderWriter out(prefix, single_precision);
  out.add(opening, scales || has_threshold ? "#include <math.h>\n\n" : "");
  out.add("typedef ", single_precision ? "float" : "double", " @_real;\n");
  out.add("enum { @_feature_count = ", model.features, ", @_class_count = ", model.labels.size(),
          ", @_unknown = -1 };\n\n");
  out.add("static const char *const @_labels[@_class_count] = {\n");
  for (const std::string& label : model.labels) out.add("  ", c_string(label), ",\n");
  out.add("};\n");
  for (std::size_t s = 0; s < model.stages.size(); ++s) {
    const AffineMap<double>& stage = model.stages[s];
    if (stage.weights.size() == 0) continue;
    out.add_array(concat("weights", s), stage.weights.data(), stage.weights.size());
    out.add_array(concat("intercept", s), stage.intercept.data(), stage.intercept.size());
  }
  if (has_threshold) {
    out.add("static const @_real @_temperature = ", out.number(model.calibration->temperature),
            ";\n");
    out.add("static const @_real @_threshold = ", out.number(model.calibration->threshold), ";\n");
  }
  out.add(affine_function, scales ? unit_function : "");
  add_scores_function(model, out);
  out.add(predict_start, has_threshold ? threshold_test : "", "  return best;\n}\n\n#endif\n");
  return out.text();
}

}  // namespace discern::cli
