#pragma once

// A table's codes suit the trees. Every other method gets an indicator for each level.

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "discern/core/batch_source.hpp"
#include "discern/core/progress.hpp"
#include "discern/model/fitted_step.hpp"
#include "discern/solvers/dragging/sparse_fit.hpp"
#include "discern/table/schema.hpp"

namespace discern::detail {

/// The stage that a model puts in front of itself when it is fitted on a table's codes. It is
/// empty, and does nothing, for a model of a matrix.
template <typename Scalar>
struct Indicators {
  TablePointer<Scalar> stage;
  /// What each feature was multiplied by for the fit. Empty stands for all ones.
  Vector<Scalar> factors = {};

  Stages<Scalar> before(Stages<Scalar> rest) const {
    if (stage) rest.put_first(stage);
    return rest;
  }

  SampleView<Scalar> apply(const SampleView<Scalar>& samples,
                           SampleStorage<Scalar>& storage) const {
    return before({}).run(samples, storage);
  }

  Vector<double> importances(const Vector<double>& of_features) const {
    return stage ? stage->importances(of_features) : of_features;
  }

  void list_step(std::vector<FittedStep<Scalar>>& steps, const Vector<double>& of_features) const {
    if (stage) steps.push_back({"table", {}, {}, stage->features(), of_features});
  }

  void write(Writer& out) const {
    if (!stage) return;
    out.real("columns", as_double(stage->input_count()));
    stage->write(out);
  }

  /// `features` is the number that the model behind it takes.
  void read(const Section& model, Index features) {
    const std::optional<Section> in = model.find("table");
    if (!in) return;
    stage = std::make_shared<TableStage<Scalar>>(*in, model["columns"].size(features));
    require_intact(stage->output_count() == features, "its table does not fit its model");
  }
};

/// The map that passes on a text's scores. Two classes have one, which is that of the second.
template <typename Scalar>
AffineMap<Scalar> passing_map(Index classes, Index scores) {
  AffineMap<Scalar> map;
  map.weights.setZero(classes, scores);
  map.intercept.setZero(classes);
  for (Index c = 0; c < classes; ++c)
    map.weights(c, c % scores) = static_cast<Scalar>(c < classes - scores ? -1 : 1);
  return map;
}

/// What a model makes of indicators.
struct IndicatorUse {
  bool sparse = false;  ///< It takes sparse samples, so every level can have its own.
  bool scaled = false;  ///< It has one penalty for all, so numbers are brought to their scale.
};

/// What the features of a training set are, when they are a table's codes. The calls are virtual
/// so that only a program that fits on a table compiles them.
template <typename Scalar>
class TableColumns {
 public:
  /// `schema` is that of the codes.
  explicit TableColumns(std::shared_ptr<const Schema> schema) : schema_(std::move(schema)) {}
  virtual ~TableColumns() = default;

  const Schema& schema() const { return *schema_; }

  /// If the table is one text, the report of the fit that made its codes. They are then WCSDLSR's
  /// scores already, and another linear fit has nothing to add.
  std::optional<FitReport> fit_of_scores;

  /// Replaces the codes of `data` by indicators, in `storage`.
  virtual Indicators<Scalar> indicate(TrainingSet<Scalar>& data, IndicatorUse use,
                                      SampleStorage<Scalar>& storage, FitReport& choices) const;

  /// The same for a stream, whose batches are always dense.
  virtual Indicators<Scalar> indicate(BatchSource<Scalar>& source, bool scaled,
                                      FitReport& choices) const;

 private:
  /// The commonest `most_levels` levels of all the columns get an indicator of their own.
  Indicators<Scalar> make(Index most_levels, bool scaled, FitReport& choices) const;
  static void apply(const Indicators<Scalar>& indicators, TrainingSet<Scalar>& data,
                    bool may_be_sparse, SampleStorage<Scalar>& storage);

  std::shared_ptr<const Schema> schema_;
};

template <typename Scalar>
Indicators<Scalar> TableColumns<Scalar>::make(Index most_levels, bool scaled,
                                              FitReport& choices) const {
  using Kind = TableFeature::Kind;
  const Index n = schema_->input_count();
  std::vector<double> shares;
  for (Index j = 0; j < n; ++j) {
    const SchemaColumn& column = schema_->input(j);
    shares.insert(shares.end(), column.shares.begin(),
                  column.shares.begin() + count(column.levels()));
  }
  std::sort(shares.begin(), shares.end());
  const double too_rare = count(shares) > most_levels ? shares[count(shares) - most_levels - 1] : 0;

  std::vector<TableFeature> features;
  std::vector<std::string> pooled;
  for (Index j = 0; j < n; ++j) {
    const SchemaColumn& column = schema_->input(j);
    if (column.role == Role::number) {
      features.push_back({Kind::value, j, 0, column.typical});
      continue;
    }
    Index own = 0;
    for (Index level = 0; level < count(column.levels()); ++level) {
      // A column of few levels keeps them all.
      if (column.shares[level] <= too_rare && column.levels().size() > 4) continue;
      features.push_back({Kind::level, j, as_double(level)});
      ++own;
    }
    if (own < count(column.levels())) pooled.push_back(schema_->name_of(j));
    if (own < count(column.levels()) || column.shares.back() > 0 || own == 0)
      features.push_back({Kind::other_levels, j});
    if (column.gap_share > 0) features.push_back({Kind::gap, j});
  }
  for (Index j = 0; j < n; ++j) {
    if (schema_->input(j).role == Role::number && schema_->input(j).takes_gaps)
      features.push_back({Kind::gap, j});
  }
  if (!pooled.empty()) {
    choices.notes.push_back(concat("this fit needs dense features, so the rarer levels of ",
                                   comma_list(pooled), " are pooled"));
  }

  Indicators<Scalar> made{std::make_shared<TableStage<Scalar>>(features, n)};
  if (!scaled || shares.empty()) return made;
  made.factors.setOnes(count(features));
  for (Index f = 0; f < count(features); ++f) {
    const double spread = schema_->input(features[f].column).spread;
    if (features[f].kind == Kind::value && spread > 1e-12 * std::abs(features[f].fill) + 1e-15)
      made.factors(f) = static_cast<Scalar>(0.5 / spread);
  }
  return made;
}

template <typename Scalar>
void TableColumns<Scalar>::apply(const Indicators<Scalar>& indicators, TrainingSet<Scalar>& data,
                                 bool may_be_sparse, SampleStorage<Scalar>& storage) {
  data.replace_samples(indicators.apply(data.view(), storage));
  if (data.is_sparse() &&
      (!may_be_sparse ||
       is_better_dense(data.sample_count(), data.feature_count(), data.sparse.entry_count()))) {
    storage.dense = data.sparse.to_dense();
    storage.sparse = {};
    data.replace_samples({storage.dense});
  }
  if (indicators.factors.size() == 0) return;
  for (Index k = 0; k < count(storage.sparse.values); ++k)
    storage.sparse.values[k] *= indicators.factors(storage.sparse.features[k]);
  for (Index i = 0; i < storage.dense.cols(); ++i)
    storage.dense.col(i).array() *= indicators.factors.array();
}

template <typename Scalar>
Indicators<Scalar> TableColumns<Scalar>::indicate(TrainingSet<Scalar>& data, IndicatorUse use,
                                                  SampleStorage<Scalar>& storage,
                                                  FitReport& choices) const {
  const Index affordable = std::clamp<Index>(200'000'000 / data.sample_count(), 100, 1000);
  Indicators<Scalar> made =
      make(use.sparse ? max_sparse_features : affordable, use.scaled, choices);
  apply(made, data, use.sparse, storage);
  data.sparse_solver = &SparseDragging<Scalar>::fit;
  return made;
}

template <typename Scalar>
Indicators<Scalar> TableColumns<Scalar>::indicate(BatchSource<Scalar>& source, bool scaled,
                                                  FitReport& choices) const {
  Indicators<Scalar> made = make(2000, scaled, choices);
  source.table = nullptr;
  source.feature_count = made.stage->output_count();
  source.read = [made, read = source.read](const typename BatchSource<Scalar>::Take& take) {
    read([&](const TrainingSet<Scalar>& batch) {
      for_blocks(batch.sample_count(), dense_block(made.stage->output_count()),
                 [&](Index first, Index size) {
                   Indices rows(size);
                   for (Index i = 0; i < size; ++i) rows[i] = first + i;
                   SampleStorage<Scalar> storage;
                   TrainingSet<Scalar> part = batch.subset(rows, storage);
                   apply(made, part, false, storage);
                   take(part);
                 });
    });
  };
  return made;
}

DISCERN_COMPILE_ONCE(class TableColumns);

}  // namespace discern::detail
