#pragma once

// What the methods that classify sparse codes by a linear head share.

#include <numeric>
#include <utility>

#include "discern/core/capabilities.hpp"
#include "discern/core/progress.hpp"
#include "discern/file/sections.hpp"
#include "discern/model/held_out_scores.hpp"
#include "discern/samples/summed_design.hpp"
#include "discern/solvers/coding/dictionary.hpp"
#include "discern/solvers/penalty/automatic_penalty.hpp"
#include "discern/solvers/ridge_system.hpp"

namespace discern::detail {

/// Scores are `head` * code + `intercept`, with the codes of unit-length samples from `Coder`.
template <typename Scalar_, typename Coder>
struct CodeMethod {
  using Scalar = Scalar_;
  static constexpr ScoreScale score_scale = ScoreScale::one_hot;

  template <typename AnyOptions>
  static Capabilities capabilities(const AnyOptions& /*options*/) {
    Capabilities can;
    can.keeps_samples = true;  // Atoms start as samples, and one may stay as it is.
    return can;
  }

  Dictionary<Scalar> dictionary;
  Index sparsity = 0;
  Matrix<Scalar> head;
  Vector<Scalar> intercept;

  Index feature_count() const { return dictionary.atoms().rows(); }

  SparseCodes<Scalar> code(const View<Scalar>& samples) const {
    const Matrix<Scalar> signals = unit_columns(samples.copy());
    return Coder::code(dictionary, signals, sparsity);
  }

  void score(const View<Scalar>& samples, Output<Scalar> scores) const {
    const SparseCodes<Scalar> codes = code(samples);
    scores.colwise() = intercept;
    for (Index i = 0; i < scores.cols(); ++i)
      add_combination<Scalar>(head, codes[i], 1, scores.col(i));
  }

  Matrix<Scalar> transform(const View<Scalar>& samples) const {
    return to_dense(code(samples), dictionary.size());
  }

  /// Fits the head to the training samples' codes by ridge, and returns the objective.
  /// The codes are made dense a block at a time, and a few thousand of them choose the penalty.
  double fit_head(const TrainingSet<Scalar>& data, bool with_intercept, FitReport& choices) {
    constexpr Index block = 4096;
    const SparseCodes<Scalar> codes = code(data.samples);
    const Indices order = Random(0).choose(data.sample_count(), data.sample_count());
    double penalty = 0;
    Sums sums;
    for_blocks(count(order), block, [&](Index first, Index size) {
      Indices rows(order.begin() + first, order.begin() + first + size);
      const Matrix<Scalar> dense = to_dense(pick(codes, rows), dictionary.size());
      TrainingSet<Scalar> part{dense, pick(data.classes, rows), data.class_count, {}};
      if (!data.groups.empty()) part.groups = pick(data.groups, rows);
      if (first == 0)
        penalty =
            AutomaticPenalty<Scalar>::uniform(DenseDesign<Scalar>(part, with_intercept)).value;
      std::iota(rows.begin(), rows.end(), 0);
      sums.add(part, rows);
    });
    const SummedDesign<Scalar> design(sums, with_intercept);
    double objective = 0;
    AffineMap<Scalar> map = FactoredRidge<Scalar>(design, penalty).solve_labels(objective);
    head = map.weights;
    intercept = std::move(map.intercept);
    choices.chosen["head_penalty"] = penalty;
    return objective;
  }

  void list_learned(NamedMatrices<Scalar>& matrices) const {
    matrices["dictionary"] = dictionary.atoms();
    matrices["W"] = head;
    matrices["W_intercept"] = intercept;
  }

  void write(Writer& out) const {
    out.matrix("atoms", dictionary.atoms());
    out.real("sparsity", as_double(sparsity));
    out.matrix("head", head);
    out.matrix("intercept", intercept);
  }

  template <typename Options>
  void read(const Section& in, const Options& /*options*/, Index classes) {
    head = in["head"].matrix<Scalar>(classes, Section::any);
    intercept = in["intercept"].matrix<Scalar>(classes, 1);
    const double stored = in["sparsity"].real();
    require_intact(stored >= 1 && stored <= as_double(head.cols()), "its sparsity is out of range");
    sparsity = static_cast<Index>(stored);
    dictionary = Dictionary<Scalar>(in["atoms"].matrix<Scalar>(Section::any, head.cols()));
  }
};

}  // namespace discern::detail
