#pragma once

// Reads a model file's stages. It needs no method and no solver.

#include <memory>
#include <optional>
#include <vector>

#include "discern/stages/calibration.hpp"
#include "discern/stages/entry_stages.hpp"
#include "discern/stages/forest_stage.hpp"
#include "discern/stages/kernel_stages.hpp"
#include "discern/stages/mixture_stages.hpp"
#include "discern/stages/nearest_stage.hpp"
#include "discern/stages/scoring.hpp"
#include "discern/stages/table_stage.hpp"

namespace discern::detail {

template <typename Scalar>
struct StoredStages {
  Stages<Scalar> stages;
  std::optional<Calibration> calibration;

  StoredStages(const Section& file, Index classes);

 private:
  using Pointer = StagePointer<Scalar>;

  static Stages<Scalar> read_list(const Section& in, Index inputs, bool may_mix);
  static Pointer read_stage(std::string_view kind, const Section& in, Index inputs, bool may_mix);

  /// Files of versions 1 and 2 have no list, so it is put together from their parts.
  Stages<Scalar> migrate(const Section& model, Index classes);
  static void put_old_step(std::string_view kind, const Section& in, Index inputs,
                           Stages<Scalar>& list);
  static Pointer inverse_of(const Matrix<Scalar>& L, const BasicStage<Scalar>* next);

  [[noreturn]] static void reject_coder(const Section& model) {
    const auto inner = model.find("model");
    if (inner) reject_coder(*inner);
    reject_file(
        ModelFileError::Cause::other_method, "the file's ", model["kind"].text(),
        " model is not linear, and needs a sparse coder to predict; AnyClassifier opens it");
  }
};

template <typename Scalar>
StoredStages<Scalar>::StoredStages(const Section& file, Index classes) {
  // A linear model of those versions is also stored whole, with its steps folded in.
  const std::optional<Section> list = file.find("stages"), linear = file.find("linear");
  if (list) {
    stages = read_list(*list, file["inputs"].size(max_sparse_features), true);
  } else if (linear) {
    stages.list = {AffineStage<Scalar>::of((*linear)["map"].affine<Scalar>(classes, Section::any))};
    if (const auto nearest = linear->find("nearest"))
      stages.list.push_back(std::make_shared<NearestStage<Scalar>>(*nearest, classes));
  } else {
    stages = migrate(file["model"], classes);
  }
  if (const auto stored = linear.value_or(file).find("calibration"))
    calibration = read_calibration(*stored, classes);
  require_intact(stages.output_count() == classes, "its stages do not fit its classes");
}

template <typename Scalar>
Stages<Scalar> StoredStages<Scalar>::read_list(const Section& in, Index inputs, bool may_mix) {
  Stages<Scalar> read;
  in.for_each([&](std::string_view kind, const Section& stage) {
    require_intact(read.list.size() < 64, "it has too many stages");
    read.list.push_back(read_stage(kind, stage, inputs, may_mix));
    inputs = read.output_count();
  });
  require_intact(!read.list.empty(), "it has no stages");
  return read;
}

template <typename Scalar>
auto StoredStages<Scalar>::read_stage(std::string_view kind, const Section& in, Index inputs,
                                      bool may_mix) -> Pointer {
  using std::make_shared;
  if (kind == "affine") return AffineStage<Scalar>::of(in.affine<Scalar>(Section::any, inputs));
  if (kind == "table") return make_shared<TableStage<Scalar>>(in, inputs);
  if (kind == "standard") return make_shared<ScaleStage<Scalar>>(in, inputs);
  if (kind == "clamp") return make_shared<ClampStage<Scalar>>(in, inputs);
  if (kind == "unit") return make_shared<UnitStage<Scalar>>(inputs);
  if (kind == "rectify") return make_shared<RectifyStage<Scalar>>(inputs);
  if (kind == "rbf") return make_shared<RbfStage<Scalar>>(in, inputs);
  if (kind == "learned") return make_shared<LaplaceStage<Scalar>>(in, inputs);
  if (kind == "trees") return make_shared<ForestStage<Scalar>>(in, inputs);
  if (kind == "nearest") return make_shared<NearestStage<Scalar>>(in, inputs);
  if (kind == "curve") {
    require_intact(inputs <= max_classes, "it has too many classes");
    return make_shared<CurveStage<Scalar>>(read_curve(in, inputs));
  }
  if (kind != "mixture" || !may_mix) reject_unknown("stage", kind);

  const auto mixture = make_shared<MixtureStage<Scalar>>();
  in["members"].for_each([&](std::string_view /*tag*/, const Section& member) {
    require_intact(mixture->members.size() < 16, "its mixture has too many members");
    mixture->members.push_back(read_list(member, inputs, false));
    require_intact(mixture->members.back().output_count() == mixture->output_count(),
                   "the members of its mixture disagree");
  });
  mixture->weights = read_weights(in, count(mixture->members));
  return mixture;
}

template <typename Scalar>
Stages<Scalar> StoredStages<Scalar>::migrate(const Section& model, Index classes) {
  using Affine = AffineStage<Scalar>;
  Stages<Scalar> own;
  if (const std::optional<Section> inner = model.find("model")) {
    own = migrate(*inner, classes);
    if (const auto stored = model.find("calibration"))
      calibration = read_calibration(*stored, classes);
    const std::optional<Section> steps = model.find("steps");
    if (!steps) return own;

    Stages<Scalar> before;
    Index width = model["features"].size(max_sparse_features);
    std::vector<std::pair<Index, Matrix<Scalar>>> factors;  // Each after the stage at its place.
    steps->for_each([&](std::string_view kind, const Section& step) {
      put_old_step(kind, step, width, before);
      width = before.output_count();
      if (const auto L = step.find("factor"))
        factors.emplace_back(count(before.list) - 1, L->triangle<Scalar>(width));
    });
    require_intact(width == own.input_count(), "its steps do not fit its classifier");
    for (Index s = count(before.list) - 1; s >= 0; --s) {
      if (!factors.empty() && factors.back().first == s) {
        const bool is_taken_in = own.list.front()->kind() == Affine::name;
        const Pointer inverse =
            inverse_of(factors.back().second, is_taken_in ? own.list.front().get() : nullptr);
        own.list.insert(own.list.erase(own.list.begin(), own.list.begin() + (is_taken_in ? 1 : 0)),
                        inverse);
        factors.pop_back();
      }
      own.put_first(before.list[s]);
    }
    return own;
  }

  const Section learned = model["learned"];
  if (const auto linear = learned.find("linear")) {
    own.list = {Affine::of(linear->affine<Scalar>(classes, Section::any))};
  } else if (model["kind"].text() == "rlctl") {
    own.list = {Affine::of(learned["T"].affine<Scalar>(Section::any, Section::any))};
    own.list.push_back(std::make_shared<RectifyStage<Scalar>>(own.output_count()));
    own.list.push_back(Affine::of(learned["W"].affine<Scalar>(classes, own.output_count())));
  } else {
    reject_coder(model);
  }
  if (const auto nearest = model.find("nearest"))
    own.list.push_back(std::make_shared<NearestStage<Scalar>>(*nearest, classes));
  return own;
}

template <typename Scalar>
void StoredStages<Scalar>::put_old_step(std::string_view kind, const Section& in, Index inputs,
                                        Stages<Scalar>& before) {
  if (kind != "projection") {
    const bool is_table = kind == "onehot" || kind == "impute";
    return before.list.push_back(read_stage(is_table ? "table" : kind, in, inputs, false));
  }
  const Matrix<Scalar> matrix = in["matrix"].matrix<Scalar>(Section::any, inputs);
  before.list.push_back(AffineStage<Scalar>::of({matrix, Vector<Scalar>::Zero(matrix.rows())}));
}

/// The affine stage that does L^-1 and then `next`, which is affine or null.
template <typename Scalar>
auto StoredStages<Scalar>::inverse_of(const Matrix<Scalar>& L, const BasicStage<Scalar>* next)
    -> Pointer {
  const Index M = L.rows();
  AffineMap<Scalar> map;
  if (next != nullptr) {
    map = next->template as<AffineStage<Scalar>>()->map();
  } else {
    map.weights.setIdentity(M, M);
    map.intercept.setZero(M);
  }
  for (Index row = 0; row < map.weights.rows(); ++row) {
    Scalar* const w = &map.weights(row, 0);
    for (Index j = M - 1; j >= 0; --j) {
      double rest = w[j];
      for (Index k = j + 1; k < M; ++k) rest -= static_cast<double>(w[k]) * L(k, j);
      w[j] = static_cast<Scalar>(rest / L(j, j));
    }
  }
  return AffineStage<Scalar>::of(std::move(map));
}

DISCERN_COMPILE_ONCE(struct StoredStages);

template <typename Scalar>
Fitted<Scalar> read_stages(const Section& file, Index classes) {
  StoredStages<Scalar> stored(file, classes);
  return {std::move(stored.stages), std::move(stored.calibration)};
}

}  // namespace discern::detail
