#pragma once

#include <string>
#include <vector>

#include "discern/core/labels.hpp"
#include "discern/core/progress.hpp"
#include "discern/core/sample_view.hpp"

namespace discern::detail {

template <typename Scalar>
class TableColumns;

struct LinearProblem;

template <typename Scalar>
struct LinearFit;

template <typename Scalar>
struct TrainingSet;

template <typename Scalar>
using SparseSolver = LinearFit<Scalar> (*)(const TrainingSet<Scalar>&, const LinearProblem&,
                                           const ProgressCallback&);

/// Checked samples with their classes: what a method fits on.
template <typename Scalar>
struct TrainingSet {
  View<Scalar> samples;            ///< One a column.
  Indices classes;                 ///< The class index of each sample; empty without labels.
  Index class_count = 0;           ///< Every class has a sample.
  std::vector<double> weights;     ///< All positive; empty stands for all ones.
  Indices groups = {};             ///< Samples with the same number are left out together.
  SparseView<Scalar> sparse = {};  ///< In place of `samples`, for a method that takes it.

  /// What the features are, if they are the codes of a table that has categories or gaps.
  const TableColumns<Scalar>* table = nullptr;

  /// Whatever makes samples sparse also names their solver, so no other program compiles it.
  SparseSolver<Scalar> sparse_solver = nullptr;

  bool is_sparse() const { return sparse.starts != nullptr; }
  Index feature_count() const { return is_sparse() ? sparse.feature_count : samples.rows(); }
  Index sample_count() const { return is_sparse() ? sparse.sample_count : samples.cols(); }
  double weight(Index sample) const { return weights.empty() ? 1 : weights[sample]; }

  SampleView<Scalar> view() const { return {samples, sparse}; }

  /// Puts other features in place of the present ones.
  void replace_samples(const SampleView<Scalar>& others) {
    samples = others.dense;
    sparse = others.sparse;
    table = nullptr;
  }

  /// The `chosen` samples, dense or sparse, which are copied into `storage`.
  TrainingSet subset(const Indices& chosen, SampleStorage<Scalar>& storage) const {
    return describing(view().pick(chosen, storage), chosen);
  }

  /// The same, for dense samples.
  TrainingSet subset(const Indices& chosen, Matrix<Scalar>& storage) const {
    storage = samples.copy_columns(chosen);
    return describing({storage}, chosen);
  }

  /// Makes sparse samples dense, in `storage`, for the method or step that is called `user`.
  /// It refuses if that takes much memory, and far more than the samples do now.
  void make_dense(Matrix<Scalar>& storage, const std::string& user) {
    if (!is_sparse()) return;
    require(size_product(feature_count(), sample_count()) <=
                greater(5e7, size_product(10, sparse.entry_count())),
            user, " needs dense samples, and these would be ", sample_count(), " x ",
            feature_count(),
            "; put a random projection in front of it, or choose a method that takes sparse ones");
    samples = storage = sparse.to_dense();
    sparse = {};
  }

  std::vector<double> class_weights() const {
    std::vector<double> totals(class_count);
    for (Index i = 0; i < count(classes); ++i) totals[classes[i]] += weight(i);
    return totals;
  }

 private:
  TrainingSet describing(const SampleView<Scalar>& picked, const Indices& chosen) const {
    return {picked.dense,
            classes.empty() ? classes : pick(classes, chosen),
            class_count,
            weights.empty() ? weights : pick(weights, chosen),
            groups.empty() ? groups : pick(groups, chosen),
            picked.sparse,
            table,
            sparse_solver};
  }
};

/// The factor N / (C N_c) that gives each class the same total weight.
inline std::vector<double> balancing_factors(std::vector<double> class_weights) {
  double total = 0;
  for (const double weight : class_weights) total += weight;
  const double share = total / as_double(class_weights.size());
  for (double& weight : class_weights) weight = share / weight;
  return class_weights;
}

/// `data` with each sample's weight multiplied by its class's factor.
template <typename Scalar>
TrainingSet<Scalar> with_class_factors(TrainingSet<Scalar> data,
                                       const std::vector<double>& factors) {
  if (data.weights.empty()) data.weights = std::vector<double>(data.sample_count(), 1);
  for (Index i = 0; i < data.sample_count(); ++i) data.weights[i] *= factors[data.classes[i]];
  return data;
}

/// `data` with the same total weight in each class.
template <typename Scalar>
TrainingSet<Scalar> balanced(const TrainingSet<Scalar>& data) {
  return with_class_factors(data, balancing_factors(data.class_weights()));
}

}  // namespace discern::detail
