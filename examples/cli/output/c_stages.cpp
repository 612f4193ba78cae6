// The numbers of a model's stages in C, and the calls that take a sample through them.

#include <algorithm>
#include <map>

#include "output/c_header.hpp"
#include "output/c_stage_code.hpp"

namespace discern::cli {
namespace {

using PlainStages = std::vector<Stage<double>>;
using PlainKind = Stage<double>::Kind;

/// The features that one input of a table stage sets, as in @_encoding.
struct CEncoding {
  Index value = -1, first_level = 0, levels = 0, other = -1, gap = -1;
  double fill = 0;
};

std::map<Index, CEncoding> encodings_of(const std::vector<TableFeature>& features) {
  using Kind = TableFeature::Kind;
  std::map<Index, CEncoding> encodings;
  Index place = 0;
  for (const TableFeature& feature : features) {
    CEncoding& own = encodings[feature.column];
    if (feature.kind == Kind::value) own.value = place;
    if (feature.kind == Kind::value) own.fill = feature.fill;
    if (feature.kind == Kind::level && own.levels++ == 0) own.first_level = place;
    if (feature.kind == Kind::other_levels) own.other = place;
    if (feature.kind == Kind::gap) own.gap = place;
    ++place;
  }
  return encodings;
}

/// Whether the stages leave each 0 alone until an affine one takes them.
bool leads_to_affine(PlainStages::const_iterator stage, PlainStages::const_iterator end) {
  stage = std::find_if(stage, end, [](const Stage<double>& next) {
    if (next.kind == PlainKind::clamp) return next.low.maxCoeff() > 0 || next.high.minCoeff() < 0;
    return next.kind != PlainKind::unit_length && next.kind != PlainKind::rectify;
  });
  return stage != end && stage->kind == PlainKind::affine;
}

/// Writes the function that runs one list of stages.
class CFunction {
 public:
  /// `id` ends the function's name, and sets its constants apart from those of others.
  CFunction(const PlainStages& stages, Index inputs, const std::string& id, CWriter& out)
      : out_(out), name_("@_run" + id), width_(inputs), size_(concat(inputs)) {
    for (auto stage = stages.begin(); stage != stages.end(); ++stage) {
      id_ = concat(id, "_", stage - stages.begin());
      is_last_ = stage + 1 == stages.end();
      add_stage(*stage, leads_to_affine(stage + 1, stages.end()));
    }
    out_.add("\nstatic inline void ", name_, "(const @_real *x, @_real *out) {\n", body_, "}\n");
  }

  const std::string& name() const { return name_; }

 private:
  void add_stage(const Stage<double>& stage, bool may_be_sparse) {
    switch (stage.kind) {
      case PlainKind::affine:
        return add_affine(stage.map);
      case PlainKind::table:
        return add_table(stage.features, may_be_sparse);
      case PlainKind::mixture:
        return add_mixture(stage);
      case PlainKind::trees:
        out_.need(c_code::search);
        add_c_forest("forest" + id_, *stage.forest, out_);
        body_ += concat("  uint8_t bins", id_, "[", stage.forest->feature_count() + 1, "];\n");
        return call(concat("@_walk(&@_forest", id_, ", bins", id_), stage.forest->class_count);
      case PlainKind::unit_length:
        out_.need(c_code::unit);
        return call_in_place(concat("@_unit(", size_));
      case PlainKind::rectify:
        out_.need(c_code::rectify);
        return call_in_place(concat("@_rectify(", size_));
      case PlainKind::clamp:
        out_.need(c_code::clamp);
        return call_in_place(concat("@_clamp(", reals("low", stage.low), ", ",
                                    reals("high", stage.high), ", ",
                                    stage.fills.size() > 0 ? reals("fills", stage.fills) : "NULL",
                                    ", ", size_, ", ", places_));
      case PlainKind::curve:
        add_c_curve("curve" + id_, stage.curve, out_);
        return call_in_place("@_bend(&@_curve" + id_);
    }
  }

  void add_affine(const AffineMap<double>& map) {
    out_.need(c_code::affine);
    const std::string weights = reals("weights", map.weights);
    call(concat("@_affine(", weights, ", ", reals("intercept", map.intercept), ", ",
                map.weights.rows(), ", ", width_, ", ", size_, ", ", places_),
         map.weights.rows());
  }

  /// An input sets two features at most, so that many places serve any number of levels.
  void add_table(const std::vector<TableFeature>& features, bool may_be_sparse) {
    const std::map<Index, CEncoding> encodings = encodings_of(features);
    out_.need(c_code::search);
    out_.need(c_code::table);
    std::vector<std::string> rows;
    std::vector<double> level_of;
    for (const auto& [input, own] : encodings) {
      rows.push_back(c_braces(input, own.value, own.first_level, own.levels, own.other, own.gap,
                              out_.real(own.fill)));
      level_of.resize(std::max<std::size_t>(level_of.size(), own.first_level + own.levels));
      for (Index f = own.first_level; f < own.first_level + own.levels; ++f)
        level_of[f] = features[f].level;
    }
    out_.add_array("@_encoding", "table" + id_, rows);
    const std::string start = concat("@_encode(@_table", id_, ", ", encodings.size(), ", ",
                                     reals("level_of", level_of), ", ", input_, ", ");
    width_ = static_cast<Index>(features.size());
    input_ = "x" + id_;
    if (const std::size_t most = 2 * encodings.size(); may_be_sparse && most < features.size()) {
      places_ = "at" + id_;
      size_ = "size" + id_;
      body_ += concat("  long ", places_, "[", most, "];\n  @_real ", input_, "[", most,
                      "];\n  const long ", size_, " = ", start, places_, ", ", input_, ");\n");
    } else {
      size_ = concat(width_);
      body_ +=
          concat("  @_real ", input_, "[", width_, "] = {0};\n  ", start, "NULL, ", input_, ");\n");
    }
  }

  void add_mixture(const Stage<double>& mixture) {
    std::vector<std::string> members;
    for (std::size_t m = 0; m < mixture.members.size(); ++m) {
      const CFunction member(mixture.members[m], width_, concat(id_, "_", m), out_);
      members.push_back(c_braces(member.name(), out_.real(mixture.weights[m])));
      if (m + 1 == mixture.members.size()) width_ = member.width_;
    }
    out_.need(c_code::softmax);
    out_.need(c_code::mixture);
    out_.add_array("@_member", "members" + id_, members);
    call(concat("@_mix(@_members", id_, ", ", members.size()), width_);
  }

  template <class Reals>
  std::string reals(const char* name, const Reals& values) {
    out_.add_reals(name + id_, values);
    return concat("@_", name, id_);
  }

  /// Ends a call with its input and its output, which has so many values.
  void call(const std::string& start, Index outputs) {
    const std::string output = is_last_ ? "out" : "x" + id_;
    if (!is_last_) body_ += concat("  @_real ", output, "[", outputs, "];\n");
    body_ += concat("  ", start, ", ", input_, ", ", output, ");\n");
    input_ = output;
    width_ = outputs;
    size_ = concat(outputs);
    places_ = "NULL";
  }

  void call_in_place(const std::string& start) {
    if (is_last_ || input_ == "x") return call(start, width_);
    body_ += concat("  ", start, ", ", input_, ", ", input_, ");\n");
  }

  CWriter& out_;
  std::string name_, body_;
  std::string id_;  // Of the present stage.
  bool is_last_ = false;

  // The next stage takes `width_` values. `size_` of them are in `input_`, with their `places_`.
  Index width_;
  std::string size_, input_ = "x", places_ = "NULL";
};

}  // namespace

std::string add_c_stages(const PlainStages& stages, Index inputs, CWriter& out) {
  return CFunction(stages, inputs, "", out).name();
}

void add_c_curve(const std::string& name, const ScoreCurve& curve, CWriter& out) {
  out.need(c_code::curve);
  out.add_reals(name + "_slopes", Vector<double>(curve.slopes.array() + 1 / curve.temperature));
  out.add_reals(name + "_offsets", curve.offsets);
  out.add("static const @_curve @_", name, " = ",
          c_braces(curve.centred ? 1 : 0, out.real(curve.scale), out.real(curve.shift),
                   out.real(curve.bound), out.real(curve.stretch), out.real(ScoreCurve::knee),
                   "@_" + name + "_slopes", "@_" + name + "_offsets"),
          ";\n");
}

}  // namespace discern::cli
