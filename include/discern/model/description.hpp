#pragma once

// What a model has learned, in terms of the caller's columns.

#include <vector>

#include "discern/model/model.hpp"

namespace discern::detail {

template <typename Scalar>
class Description {
 public:
  Description(const Model<Scalar>& model, const Fitted<Scalar>& fitted)
      : model_(model), fitted_(fitted), columns_(fitted.columns.get()) {}

  NamedMatrices<Scalar> learned_matrices() const;
  Vector<double> importances() const;
  std::vector<TableFeature> table_features() const;

  std::vector<FittedStep<Scalar>> steps() const {
    std::vector<FittedStep<Scalar>> all;
    model_.list_steps(all);
    return all;
  }

 private:
  /// Scaled to a sum of 1, unless all are 0.
  static Vector<double> shares(Vector<double> sizes) {
    const double total = sizes.sum();
    if (total > 0) sizes /= total;
    return sizes;
  }

  const Model<Scalar>& model_;
  const Fitted<Scalar>& fitted_;
  const UsedColumns* columns_;
};

template <typename Scalar>
NamedMatrices<Scalar> Description<Scalar>::learned_matrices() const {
  NamedMatrices<Scalar> matrices;
  model_.list_learned(matrices);
  // Under the rule `nearest` the weights do not give the scores.
  if (const AffineMap<Scalar>* const map = fitted_.linear_map();
      map && fitted_.stages.list.size() == 1) {
    matrices["weights"] = map->weights;
    matrices["intercept"] = map->intercept;
  }
  if (columns_ == nullptr) return matrices;
  Matrix<Scalar>& used = matrices["columns"];
  used.resize(fitted_.stages.input_count(), 1);
  for (Index j = 0; j < used.size(); ++j) {
    used(j) = static_cast<Scalar>(columns_->columns()[j]);
    require(static_cast<Index>(used(j)) == columns_->columns()[j], "column ",
            columns_->columns()[j], " does not fit a float; load the model as double");
  }
  return matrices;
}

template <typename Scalar>
Vector<double> Description<Scalar>::importances() const {
  Vector<double> used = shares(model_.importances());
  if (columns_ == nullptr || used.size() == 0) return used;
  Vector<double> all = Vector<double>::Zero(columns_->total());
  for (Index j = 0; j < used.size(); ++j) all(columns_->columns()[j]) = used(j);
  return all;
}

template <typename Scalar>
std::vector<TableFeature> Description<Scalar>::table_features() const {
  std::vector<TableFeature> features;
  for (Index j = 0; j < fitted_.stages.input_count(); ++j)
    features.push_back(
        {TableFeature::Kind::value, columns_ != nullptr ? columns_->columns()[j] : j});
  Vector<double> sizes = model_.importances();
  for (const FittedStep<Scalar>& step : steps()) {
    if (step.features.empty()) break;
    features = composed(features, step.features);
    sizes = step.importances;
  }
  sizes = shares(sizes);
  for (Index j = 0; j < sizes.size(); ++j) features[j].importance = sizes(j);
  return features;
}

DISCERN_COMPILE_ONCE(class Description);

}  // namespace discern::detail
