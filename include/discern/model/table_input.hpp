#pragma once

// From the table that `fit` is given to codes, groups and a schema.

#include <cstring>
#include <memory>
#include <numeric>
#include <utility>

#include "discern/core/checks.hpp"
#include "discern/model/folds.hpp"
#include "discern/model/model.hpp"
#include "discern/model/table_columns.hpp"
#include "discern/model/word_fit.hpp"
#include "discern/table/learn_schema.hpp"

namespace discern::detail {

/// Says which columns are no features, and why.
inline FitReport remarks_on(const Schema& schema) {
  FitReport report;
  if (const std::string names = list_with_reasons(schema.columns(), Role::left_out); !names.empty())
    report.notes.push_back("left out " + names);
  if (const std::string names = list_with_reasons(schema.columns(), Role::group); !names.empty())
    report.notes.push_back(names + " is no feature; its rows are held out together");
  return report;
}

/// `groups`, joined with those of each column that has that role.
inline Indices groups_of(const Table& table, const Schema& schema, Indices groups) {
  for (Index j = 0; j < table.cols(); ++j) {
    if (schema.columns()[j].role != Role::group) continue;
    Indices ids = Kinds(*table.columns()[j].cells, schema.columns()[j], false).of_row;
    for (Index row = 0; row < count(ids); ++row) {
      if (ids[row] < 0) ids[row] = -1 - row;  // A row without an id stands alone.
    }
    groups = joined(first_equals(ids), first_equals(groups));
  }
  return groups;
}

inline void check_stream_schema(const Schema& schema, Index features) {
  if (const Index i = schema.first_with(Role::words); i != Schema::no_input) {
    reject(quoted_text(schema.name_of(i)), " is free text, whose words are learned from all the ",
           "rows at once; fit in memory, or leave that column out of the stream");
  }
  require(schema.input_count() == features || schema.code_count() == features,
          "the stream's schema has ", schema.input_count(), " inputs but feature_count is ",
          features);
}

/// The schema of the codes, which shares the life of `schema`.
inline std::shared_ptr<const Schema> codes_of(const std::shared_ptr<const Schema>& schema) {
  return {schema, schema ? &schema->codes() : nullptr};
}

template <typename Scalar>
class TableInput {
 public:
  TableInput(Table table, const Indices& classes, SampleInfo given);

  /// Until this call a text's code is a hash, which only tells copies. It puts the text's scores in
  /// its place, each from a vocabulary and a fit that did not see its row, so that `recipe` learns
  /// how far they can be trusted.
  void learn_words(const Model<Scalar>& recipe, const Indices& classes,
                   const ProgressCallback& progress);

  std::shared_ptr<const Schema> schema;
  SampleInfo info;
  FitReport remarks;

  SampleView<Scalar> samples() const { return {View<Scalar>(codes_).transpose()}; }
  /// Null if the codes are an ordinary matrix.
  const TableColumns<Scalar>* columns() const { return columns_ ? &*columns_ : nullptr; }

 private:
  // It depends on Scalar only so that a program without a table compiles none of the fit.
  using Real = std::conditional_t<true, float, Scalar>;

  /// The class and the weight of each row, where `rows` are those that have any weight.
  TrainingSet<Real> labels_for(const Model<Scalar>& recipe, const Indices& classes,
                               const Indices& rows) const;
  std::vector<Split> folds_for(const TrainingSet<Real>& labels, const Indices& rows) const;
  /// Puts `scores`, one row a column, in the place of one code.
  void widen(Index code, const Matrix<Real>& scores);

  std::vector<std::shared_ptr<const Cells>> texts_;  // Of each column that holds words.
  Matrix<Scalar> codes_;
  std::optional<TableColumns<Scalar>> columns_;
};

template <typename Scalar>
TableInput<Scalar>::TableInput(Table table, const Indices& classes, SampleInfo given)
    : info(std::move(given)) {
  require(count(classes) == table.rows(), "the table has ", table.rows(), " rows but y has ",
          classes.size(), " labels");
  check_info(info, table.rows());
  // A row of weight 0 is not there, so its levels are not either.
  const Indices rows = positive_entries(info.weights);
  const bool takes_all = rows.empty() || count(rows) == table.rows();
  schema = std::make_shared<const Schema>(
      takes_all ? schema_for_classes(table, classes)
                : schema_for_classes(table.take(rows), pick(classes, rows)));
  info.groups = groups_of(table, *schema, std::move(info.groups));
  remarks = remarks_on(*schema);
  for (Index j = 0; j < table.cols(); ++j)
    texts_.push_back(schema->columns()[j].role == Role::words ? table.columns()[j].cells : nullptr);
  codes_ = schema->encode<Scalar>(std::move(table));
  if (!schema->codes().is_plain()) columns_.emplace(codes_of(schema));
}

template <typename Scalar>
void TableInput<Scalar>::learn_words(const Model<Scalar>& recipe, const Indices& classes,
                                     const ProgressCallback& progress) {
  if (schema->first_with(Role::words) == Schema::no_input) return;
  Indices rows = positive_entries(info.weights);
  for (Index row = 0; info.weights.empty() && row < count(classes); ++row) rows.push_back(row);
  const TrainingSet<Real> labels = labels_for(recipe, classes, rows);
  if (labels.class_count < 2) return;  // The fit will say so.
  check_class_count(labels.class_count);

  // On one text, WCSDLSR is the fit of the words itself, and takes its options there.
  const Capabilities can = recipe.capabilities();
  const bool is_alone = schema->input_count() == 1;
  const bool is_own_fit = is_alone && recipe.method() == "wcsdlsr" && can.sparse && can.linear;
  const bool holds_out = !is_own_fit || recipe.inner() || !can.exportable;
  const auto blank = recipe.blank();
  FieldList options;
  blank->list_options(options);
  options.check();
  const double weight = std::accumulate(info.weights.begin(), info.weights.end(), 0.0);
  const LinearProblem problem =
      problem_for_words(is_own_fit ? options.describe() : std::vector<OptionInfo>(),
                        weight > 0 ? weight / as_double(rows.size()) : 1);

  std::vector<Split> splits = holds_out ? folds_for(labels, rows) : std::vector<Split>();
  splits.push_back({rows, rows});  // The last fit scores the rows that no fold could hold out.
  std::vector<bool> is_scored(classes.size());
  for (Index s = 0; s + 1 < count(splits); ++s) {
    for (const Index row : splits[s].test) is_scored[row] = true;
  }
  Indices& rest = splits.back().test;
  rest.erase(std::remove_if(rest.begin(), rest.end(), [&](Index row) { return is_scored[row]; }),
             rest.end());

  const ProgressCallback telling = [&](Progress step) {
    if (holds_out) step.stage = "learning the words";
    if (holds_out) step.fraction = 0;
    return !progress || progress(step);
  };
  std::vector<SchemaColumn> learned = schema->columns();
  FitReport report;
  for (Index i = schema->input_count() - 1; i >= 0; --i) {
    const Index j = schema->inputs()[i];
    if (!texts_[j]) continue;
    WordFit<Real> words(*texts_[j], learned[j], labels, problem);
    for (const Split& split : splits) words.fit(split, telling);
    words.describe(learned[j]);
    widen(schema->first_code(i), words.scores);
    report = words.report;
  }
  texts_.clear();
  schema = std::make_shared<const Schema>(std::move(learned));
  columns_.emplace(codes_of(schema));
  if (is_own_fit || (is_alone && recipe.method() == "auto")) {
    columns_->fit_of_scores = report;
  } else if (schema->codes().is_plain()) {
    columns_.reset();
  }
}

template <typename Scalar>
auto TableInput<Scalar>::labels_for(const Model<Scalar>& recipe, const Indices& classes,
                                    const Indices& rows) const -> TrainingSet<Real> {
  const Indices own = pick(classes, rows), present = sorted_classes(own);
  const Indices places = class_indices(own, present);
  TrainingSet<Real> labels{{}, Indices(classes.size()), count(present), info.weights};
  for (Index k = 0; k < count(rows); ++k) labels.classes[rows[k]] = places[k];
  if (!recipe.is_balanced() || rows.empty()) return labels;
  const std::vector<double> factors = balancing_factors(labels.class_weights());
  labels.weights.resize(classes.size(), 1);
  for (const Index row : rows) labels.weights[row] *= factors[labels.classes[row]];
  return labels;
}

template <typename Scalar>
std::vector<Split> TableInput<Scalar>::folds_for(const TrainingSet<Real>& labels,
                                                 const Indices& rows) const {
  const TrainingSet<Scalar> all{
      samples().dense, labels.classes, labels.class_count, {}, info.groups};
  SampleStorage<Scalar> storage;
  std::vector<Split> splits = splits_of(deal_folds(all.subset(rows, storage), 4, 0));
  for (Split& split : splits) split = {pick(rows, split.train), pick(rows, split.test)};
  return splits;
}

template <typename Scalar>
void TableInput<Scalar>::widen(Index code, const Matrix<Real>& scores) {
  const Index N = codes_.rows(), K = scores.rows(), after = codes_.cols() - code - 1;
  codes_.conservativeResize(N, code + K + after);
  Scalar* const first = codes_.data() + code * N;
  std::memmove(first + K * N, first + N, sizeof(Scalar) * after * N);
  for_blocks(N, 64, [&](Index start, Index size) {
    for (Index k = 0; k < K; ++k) {
      for (Index i = start; i < start + size; ++i) first[k * N + i] = scores(k, i);
    }
  });
}

DISCERN_COMPILE_ONCE(class TableInput);

}  // namespace discern::detail
