#pragma once

#include "discern/core/capabilities.hpp"
#include "discern/model/held_out_scores.hpp"
#include "discern/stages/affine_stage.hpp"

namespace discern::detail {

/// What a method supplies: `Scalar`, `Options`, `name`, and the members that this has, with `fit`.
/// It may add `fit_design`, for sums, streams and kernels, and do without `importances`, and
/// without `transform` if that gives its outputs. One whose scores need a sparse coder has
/// `feature_count` and `score` in place of `stages`. A linear method inherits this, and fills in
/// `linear` and `spreads`.
template <typename Scalar_>
struct LinearMethod {
  using Scalar = Scalar_;
  static constexpr ScoreScale score_scale = ScoreScale::one_hot;

  template <typename Options>
  static Capabilities capabilities(const Options& /*options*/) {
    Capabilities can;
    can.weights = can.linear = can.exportable = true;
    return can;
  }

  AffineMap<Scalar> linear;
  Vector<Scalar> spreads;  ///< Each feature's standard deviation. Older files do not have them.

  Index feature_count() const { return linear.weights.cols(); }
  /// `owner` holds this method.
  Stages<Scalar> stages(const std::shared_ptr<const void>& owner) const {
    return {{affine_stage(owner, linear)}};
  }

  /// What was learned besides `linear`.
  void list_learned(NamedMatrices<Scalar>& /*matrices*/) const {}

  /// How far a usual change in each feature moves the scores apart.
  Vector<double> importances() const {
    Vector<double> result(spreads.size()), weights;
    for (Index j = 0; j < result.size(); ++j) {
      weights = linear.weights.col(j).template cast<double>() * static_cast<double>(spreads(j));
      weights.array() -= weights.mean();
      result(j) = weights.norm();
    }
    return result;
  }

  void write(Writer& out) const {
    out.affine("linear", linear);
    if (spreads.size() > 0) out.matrix("spreads", spreads);
  }

  template <typename Options>
  void read(const Section& in, const Options& /*options*/, Index classes) {
    linear = in["linear"].affine<Scalar>(classes, Section::any);
    if (const auto stored = in.find("spreads"))
      spreads = stored->matrix<Scalar>(feature_count(), 1);
  }
};

}  // namespace discern::detail
