#pragma once

// The stages as plain data, for writing a model in another language.

#include <utility>
#include <vector>

#include "discern/stages/entry_stages.hpp"
#include "discern/stages/forest_stage.hpp"
#include "discern/stages/mixture_stages.hpp"
#include "discern/stages/table_stage.hpp"

namespace discern {

/// The tables of boosted trees. stages/forest.hpp describes them.
using Forest = detail::Forest;

/// One stage on the way from a sample to its scores, simple enough to write in any language.
template <typename Scalar>
struct Stage {
  enum class Kind {
    affine,       ///< x becomes `map.weights` x + `map.intercept`.
    unit_length,  ///< x is divided by its length, unless that is 0.
    rectify,      ///< Each negative entry becomes 0.
    table,        ///< x becomes its `features`.
    clamp,        ///< Each entry is kept between `low` and `high`. A gap gets its `fills`, if any.
    trees,        ///< x becomes the scores of `forest`.
    curve,        ///< Scores become the logits of `curve`.
    mixture,  ///< x becomes the logarithm of the mean of softmax(member(x)) by `weights`, less its
              ///< mean.
  };

  Kind kind = Kind::affine;
  AffineMap<Scalar> map = {};
  std::vector<TableFeature> features = {};
  Vector<Scalar> low = {}, high = {}, fills = {};
  ScoreCurve curve = {};
  std::vector<std::vector<Stage>> members = {};
  std::vector<double> weights = {};
  std::shared_ptr<const Forest> forest = {};
};

namespace detail {

/// Throws if a stage has no plain form.
template <typename Scalar>
std::vector<Stage<Scalar>> plain_stages(const Stages<Scalar>& stages) {
  using Kind = typename Stage<Scalar>::Kind;
  std::vector<Stage<Scalar>> list;
  for (const auto& stage : stages.list) {
    Stage<Scalar>& plain = list.emplace_back();
    const std::string_view kind = stage->kind();
    if (const auto* affine = stage->template as<AffineStage<Scalar>>()) {
      plain.map = affine->map();
    } else if (const auto* scale = stage->template as<ScaleStage<Scalar>>()) {
      plain.map = {scale->factors.asDiagonal(), -scale->factors.cwiseProduct(scale->mean)};
    } else if (kind == UnitStage<Scalar>::name || kind == RectifyStage<Scalar>::name) {
      plain.kind = kind == UnitStage<Scalar>::name ? Kind::unit_length : Kind::rectify;
    } else if (const auto* table = stage->template as<TableStage<Scalar>>()) {
      plain.kind = Kind::table;
      plain.features = table->features();
    } else if (const auto* clamp = stage->template as<ClampStage<Scalar>>()) {
      plain.kind = Kind::clamp;
      plain.low = clamp->low;
      plain.high = clamp->high;
      plain.fills = clamp->fills;
    } else if (const auto* trees = stage->template as<ForestStage<Scalar>>()) {
      plain.kind = Kind::trees;
      plain.forest = trees->forest;
    } else if (const auto* curve = stage->template as<CurveStage<Scalar>>()) {
      plain.kind = Kind::curve;
      plain.curve = curve->curve;
    } else if (const auto* mixture = stage->template as<MixtureStage<Scalar>>()) {
      plain.kind = Kind::mixture;
      plain.weights = mixture->weights;
      for (const Stages<Scalar>& member : mixture->members)
        plain.members.push_back(plain_stages(member));
    } else {
      require(kind != coder_kind, "a model of sparse codes cannot be exported: it is not linear");
      require(kind != "nearest",
              "a model with rule=nearest cannot be exported: it needs its training samples");
      reject("a kernel model cannot be exported: its ", kind,
             " step is not linear, and needs its landmarks");
    }
  }
  return list;
}

}  // namespace detail
}  // namespace discern
