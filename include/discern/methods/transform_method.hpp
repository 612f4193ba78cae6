#pragma once

// What LCTL and DTL share above the solvers.

#include <algorithm>
#include <optional>

#include "discern/model/method_model.hpp"
#include "discern/samples/dense_design.hpp"
#include "discern/solvers/penalty/automatic_penalty.hpp"

namespace discern::detail {

/// The atoms a class: as asked, or as a starting transform has them (0 for none), or else one atom
/// for each dimension that the samples span, within bounds that keep the cost moderate.
template <typename Scalar>
Index transform_atoms_per_class(std::optional<int> asked, Index given,
                                const Design<Scalar>& design) {
  const Index C = design.class_count();
  const Index span = lesser(design.feature_count(), greater<Index>(design.distinct_count() - 1, 1));
  const Index automatic = std::clamp<Index>(lesser<Index>(span, 600) / C, 1, 30);
  const Index k = asked ? *asked : given > 0 ? given : automatic;
  check_system_size("the number of atoms", k * C);
  check_entries("the transform", k * C, design.feature_count());
  return k;
}

/// Chooses mu as a ridge penalty, and normalizes the design if asked. A given mu is one for the
/// normalized samples.
template <typename Scalar>
ChosenPenalty choose_mu(Design<Scalar>& design, const PenaltyRequest& request, bool normalize) {
  ChosenPenalty mu = AutomaticPenalty<Scalar>::choose(design, request);
  const double scale = normalize ? design.normalize() : 1;
  if (!request.given) mu.value *= scale * scale;
  mu.choices.chosen["mu"] = mu.value;
  return mu;
}

/// A classifier whose scores are W times a transform's outputs.
template <typename Scalar>
struct TransformMethod : LinearMethod<Scalar> {
  AffineMap<Scalar> transform_map;
  Matrix<Scalar> head;

  /// `T` acts on the samples of a `Design` or a `FloatDesign`.
  template <typename Samples>
  void keep(const Samples& design, const Matrix<Scalar>& T, const Matrix<Scalar>& W) {
    transform_map = design.on_raw_samples(T, Vector<Scalar>::Zero(T.rows()));
    head = W;
    this->spreads = design.spreads;
    this->linear = design.on_raw_samples(product(W, T), design.priors());
  }

  Matrix<Scalar> transform(const View<Scalar>& samples) const {
    return apply(transform_map, samples);
  }

  void list_learned(NamedMatrices<Scalar>& matrices) const {
    matrices["T"] = transform_map.weights;
    matrices["T_intercept"] = transform_map.intercept;
    matrices["W"] = head;
  }

  void write(Writer& out) const {
    LinearMethod<Scalar>::write(out);
    out.affine("T", transform_map);
    out.matrix("W", head);
  }

  template <typename Options>
  void read(const Section& in, const Options& options, Index classes) {
    LinearMethod<Scalar>::read(in, options, classes);
    transform_map = in["T"].affine<Scalar>(Section::any, this->feature_count());
    head = in["W"].matrix<Scalar>(classes, transform_map.weights.rows());
  }
};

}  // namespace discern::detail
