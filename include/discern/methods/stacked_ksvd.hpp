#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "discern/methods/class_atoms.hpp"
#include "discern/methods/code_method.hpp"

namespace discern::detail {

/// The one problem of D-KSVD and both LC-KSVDs:
///
///     minimise over D, A, W, Z   |X - DZ|^2 + alpha |Q - AZ|^2 + beta |H - WZ|^2   with sparse Z
///
/// The rows of Q repeat those of the one-hot H, and so the rows of A repeat those of W. That
/// makes it K-SVD on [X; sqrt(alpha k + beta) H], with k the atoms of a class.
template <typename Scalar>
struct StackedKsvd : CodeMethod<Scalar, Pursuit<Scalar>> {
  /// Starts from each class's k-means centres. The head becomes W.
  template <typename Options>
  FitReport learn(const TrainingSet<Scalar>& data, const Options& options, double alpha,
                  double beta, const ProgressCallback& progress) {
    auto start = ClassAtoms<Scalar>::for_learning(data, options.atoms_per_class, options.seed);
    start.centre(data);
    // What the classes share, such as lighting, is coded by the atoms of many of them.
    const Index usual = std::clamp<Index>(3 * data.class_count / 2, 30, 60);
    this->sparsity = choose_sparsity(options.sparsity, data.feature_count(), start.atoms.cols(),
                                     start.choices, usual);
    const FitReport report = improve(data, start, alpha, beta, options.tolerance,
                                     Iterations(options.max_iterations, progress));
    return with_choices(report, start.choices);
  }

 private:
  FitReport improve(const TrainingSet<Scalar>& data, ClassAtoms<Scalar>& start, double alpha,
                    double beta, double tolerance, Iterations iterations);
};

template <typename Scalar>
FitReport StackedKsvd<Scalar>::improve(const TrainingSet<Scalar>& data, ClassAtoms<Scalar>& start,
                                       double alpha, double beta, double tolerance,
                                       Iterations iterations) {
  const Index n = data.feature_count();
  const Index C = data.class_count;
  const Index K = start.atoms.cols();
  check_entries("the stacked samples", n + C, data.sample_count());
  Vector<Scalar> label_scales = Vector<Scalar>::Constant(C, static_cast<Scalar>(beta));
  for (const Index c : start.classes) label_scales(c) += static_cast<Scalar>(alpha);
  label_scales = label_scales.cwiseSqrt();

  Matrix<Scalar> signals = Matrix<Scalar>::Zero(n + C, data.sample_count());
  signals.topRows(n) = unit_columns(data.samples.copy());
  for (Index i = 0; i < signals.cols(); ++i) {
    // A zero sample's label would be learned by an atom that has no part in X.
    if (!signals.col(i).isZero(0)) signals(n + data.classes[i], i) = label_scales(data.classes[i]);
  }

  // A and W start as the ridge fits from the first codes, so they too share their rows.
  this->dictionary = Dictionary<Scalar>(start.atoms);
  this->fit_head(data, false, start.choices);
  Matrix<Scalar> stacked(n + C, K);
  stacked << start.atoms, label_scales.asDiagonal() * this->head;
  KsvdResult<Scalar> result = Ksvd<Scalar>::run(signals, std::move(stacked), this->sparsity,
                                                tolerance, std::move(iterations));

  // Each column is divided by the length of its D part. One that has none cannot code a sample.
  for (Index j = 0; j < K; ++j) {
    const Scalar length = result.dictionary.col(j).head(n).norm();
    result.dictionary.col(j) *= length > std::sqrt(epsilon<Scalar>) ? 1 / length : 0;
  }
  this->dictionary = Dictionary<Scalar>(result.dictionary.topRows(n));
  this->head = label_scales.cwiseInverse().asDiagonal() * result.dictionary.bottomRows(C);
  return result.report;
}

DISCERN_COMPILE_ONCE(struct StackedKsvd);

}  // namespace discern::detail
