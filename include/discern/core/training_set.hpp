#pragma once

#include <optional>
#include <vector>

#include "discern/core/labels.hpp"
#include "discern/core/sparse_view.hpp"
#include "discern/core/view.hpp"

namespace discern::detail {

/// Checked samples with their classes: what a method fits on.
template <typename Scalar>
struct TrainingSet {
  View<Scalar> samples;            ///< One a column.
  Indices classes;                 ///< The class index of each sample; empty without labels.
  Index class_count = 0;           ///< Every class has a sample.
  std::vector<double> weights;     ///< All positive; empty stands for all ones.
  Indices groups = {};             ///< Samples with the same number are left out together.
  SparseView<Scalar> sparse = {};  ///< In place of `samples`, for a method that takes it.

  // What a kernel map knows of the samples that it has made, which spares the fit some work.
  std::optional<double> known_penalty = {};        ///< The best ridge penalty.
  const Matrix<Scalar>* inner_products = nullptr;  ///< X'X, neither centred nor weighted.

  bool is_sparse() const { return sparse.starts != nullptr; }
  Index feature_count() const { return is_sparse() ? sparse.feature_count : samples.rows(); }
  Index sample_count() const { return is_sparse() ? sparse.sample_count : samples.cols(); }
  double weight(Index sample) const { return weights.empty() ? 1 : weights[sample]; }

  /// The `chosen` samples, which are copied into `storage`.
  TrainingSet subset(const Indices& chosen, Matrix<Scalar>& storage) const {
    storage = samples.copy_columns(chosen);
    return {storage, pick(classes, chosen), class_count,
            weights.empty() ? weights : pick(weights, chosen),
            groups.empty() ? groups : pick(groups, chosen)};
  }

  std::vector<double> class_weights() const {
    std::vector<double> totals(class_count);
    for (Index i = 0; i < count(classes); ++i) totals[classes[i]] += weight(i);
    return totals;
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

}  // namespace discern::detail
