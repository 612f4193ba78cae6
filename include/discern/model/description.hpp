#pragma once

// What a model has learned, in terms of the caller's columns.

#include <vector>

#include "discern/model/model.hpp"
#include "discern/table/schema.hpp"

namespace discern::detail {

template <typename Scalar>
class Description {
 public:
  Description(const Model<Scalar>& model, const Fitted<Scalar>& fitted, const Schema* schema)
      : model_(model), fitted_(fitted), columns_(fitted.columns.get()), schema_(schema) {}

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

  bool has_parts() const { return schema_ != nullptr && schema_->has_parts(); }
  /// Turns a feature of a code into one of the code's column.
  void name_part(TableFeature& feature) const;

  const Model<Scalar>& model_;
  const Fitted<Scalar>& fitted_;
  const UsedColumns* columns_;
  const Schema* schema_;  // It may be null.
};

template <typename Scalar>
NamedMatrices<Scalar> Description<Scalar>::learned_matrices() const {
  NamedMatrices<Scalar> matrices;
  model_.list_learned(matrices);
  // Under the rule `nearest` the weights do not give the scores.
  const auto& list = fitted_.stages.list;
  const auto is_table = [](const auto& stage) { return stage->kind() == TableStage<Scalar>::name; };
  if (const auto* const affine = list.back()->template as<AffineStage<Scalar>>();
      affine && std::all_of(list.begin(), list.end() - 1, is_table)) {
    matrices["weights"] = affine->map().weights;  // A column for each of `table_features`.
    matrices["intercept"] = affine->map().intercept;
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
  if (has_parts() && used.size() > 0) {
    // They add up in squares, as a category's levels do.
    Vector<double> of_inputs = Vector<double>::Zero(schema_->input_count());
    for (Index code = 0; code < used.size(); ++code) {
      double& size = of_inputs(schema_->input_of_code(code));
      size = std::hypot(size, used(code));
    }
    return shares(of_inputs);
  }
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
  for (Index j = 0; has_parts() && j < count(features); ++j) name_part(features[j]);
  return features;
}

template <typename Scalar>
void Description<Scalar>::name_part(TableFeature& feature) const {
  using Kind = TableFeature::Kind;
  const Index code = feature.column, input = feature.column = schema_->input_of_code(code);
  if (schema_->input(input).parts.empty()) return;
  const SchemaColumn& part = schema_->input(input).parts[code - schema_->first_code(input)];
  feature.part = part.name;
  if (feature.kind != Kind::level && feature.kind != Kind::other_levels) return;
  const bool is_known =
      feature.kind == Kind::level && feature.level >= 0 && feature.level < part.new_level();
  feature.part += " = " + (is_known ? part.levels()[static_cast<Index>(feature.level)] : "(other)");
  feature.kind = Kind::value;
}

DISCERN_COMPILE_ONCE(class Description);

}  // namespace discern::detail
