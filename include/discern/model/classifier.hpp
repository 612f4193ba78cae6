#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "discern/model/description.hpp"
#include "discern/model/linear_model.hpp"
#include "discern/model/table_input.hpp"
#include "discern/model/training_input.hpp"
#include "discern/solvers/dragging/sparse_fit.hpp"

namespace discern {

template <typename Label>
class Accumulator;

/// What every classifier can do, beyond predicting.
///
/// Each `fit` returns a `FitReport`, and calls `progress` after each iteration. Bad data or options
/// throw `InvalidInput`, and a `fit` that throws leaves the earlier model as it was. A classifier
/// that was moved from is not fitted, and keeps its options.
template <typename Scalar = double, typename Label = int>
class Classifier : public Predictor<Scalar, Label> {
  using Base = Predictor<Scalar, Label>;

 public:
  /// Learns from X, which is any Eigen matrix, dense or sparse, with one sample a row. `y` has a
  /// label for each row: a std::vector of labels, or an Eigen vector of integers. Columns of a
  /// sparse X that hold no value are left out of the model, and are ignored from then on.
  template <typename Derived, typename Labels = std::vector<Label>>
  FitReport fit(const Eigen::EigenBase<Derived>& X, const Labels& y,
                const ProgressCallback& progress = {}) {
    return fit(X, y, SampleInfo(), progress);
  }

  /// The same, with a weight of at least 0 for each row. A weight of 2 is the row given twice.
  template <typename Derived, typename Labels = std::vector<Label>,
            typename Weights = std::vector<double>,
            typename = decltype(std::declval<const Weights&>().size())>
  FitReport fit(const Eigen::EigenBase<Derived>& X, const Labels& y, const Weights& weights,
                const ProgressCallback& progress = {}) {
    return fit(X, y, SampleInfo{detail::to_doubles(weights), {}}, progress);
  }

  /// The same, with the rows' weights, their groups, or both.
  template <typename Derived, typename Labels = std::vector<Label>>
  FitReport fit(const Eigen::EigenBase<Derived>& X, const Labels& y, const SampleInfo& info,
                const ProgressCallback& progress = {}) {
    detail::SparseSolver<Scalar> solver = nullptr;
    if constexpr (!std::is_base_of_v<Eigen::DenseBase<Derived>, Derived>)
      solver = &detail::SparseDragging<Scalar>::fit;
    return fit_samples(Base::input(X).samples(), detail::to_labels<Label>(y), info, nullptr,
                       nullptr, solver, progress);
  }

  /// fit(X, y, {}) is fit(X, y). Without this, the braces would suit several of the calls above.
  template <typename Derived, typename Labels = std::vector<Label>>
  FitReport fit(const Eigen::EigenBase<Derived>& X, const Labels& y, std::nullptr_t /*nothing*/) {
    return fit(X, y);
  }

  /// Learns from a table, with its categories and gaps, and keeps its `schema()`. A table that is
  /// moved in is freed as it is read.
  template <typename Labels = std::vector<Label>>
  FitReport fit(Table table, const Labels& y, const ProgressCallback& progress = {}) {
    return fit(std::move(table), y, SampleInfo(), progress);
  }

  /// The same, with a weight for each row.
  template <typename Labels = std::vector<Label>, typename Weights = std::vector<double>,
            typename = decltype(std::declval<const Weights&>().size())>
  FitReport fit(Table table, const Labels& y, const Weights& weights,
                const ProgressCallback& progress = {}) {
    return fit(std::move(table), y, SampleInfo{detail::to_doubles(weights), {}}, progress);
  }

  /// The same, with the rows' weights, their groups, or both.
  template <typename Labels = std::vector<Label>>
  FitReport fit(Table table, const Labels& y, const SampleInfo& info,
                const ProgressCallback& progress = {}) {
    std::vector<Label> labels = detail::to_labels<Label>(y);
    const Indices classes = detail::class_indices(labels, detail::sorted_classes(labels));
    detail::TableInput<Scalar> given(std::move(table), classes, info);
    given.learn_words(*recipe_.model, classes, progress);
    return fit_samples(given.samples(), std::move(labels), given.info, given.schema,
                       given.columns(), &detail::SparseDragging<Scalar>::fit, progress,
                       given.remarks);
  }

  /// Learns from an accumulator's sums alone, if `capabilities().sums`.
  FitReport fit(const Accumulator<Label>& sums, const ProgressCallback& progress = {}) {
    const auto fresh = blank_for(sums.classes());
    FitReport report = fresh->fit_sums(
        [&](const detail::DesignRequest& request) { return sums.template design<Scalar>(request); },
        progress);
    this->adopt(fresh->fitted(), nullptr, sums.classes(), report);
    return report;
  }

  /// Learns from batches that need not fit in memory together, if `capabilities().stream`.
  FitReport fit(const SampleStream<Scalar, Label>& stream, const ProgressCallback& progress = {});

  /// The learned representation of each row of X, one sample a row.
  template <typename Samples>
  Matrix<Scalar> transform(const Samples& X) const {
    return this->scoring().mapped(
        this->input(X).samples(),
        [&](const detail::SampleView<Scalar>& part) { return model().transform(part); });
  }

  /// The method's name, such as "lctl", under any steps and calibration.
  std::string method() const { return recipe_.model->method(); }

  /// The name of the method that gives the fitted model's scores: for "auto", its weightiest
  /// member's.
  std::string fitted_method() const {
    const detail::Model<Scalar>* innermost = &this->model();
    while (innermost->inner()) innermost = innermost->inner().get();
    return innermost->kind();
  }

  /// What it can do with its present options, steps and calibration. It need not be fitted.
  /// `keeps_samples` is also true if the fitted model does, whatever the options now are.
  Capabilities capabilities() const {
    Capabilities can = recipe_.model->capabilities();
    if (!this->is_fitted()) return can;
    if (this->schema() && this->schema()->first_with(Role::words) != Schema::no_input)
      can.exportable = false;
    can.keeps_samples = can.keeps_samples || model().capabilities().keeps_samples;
    return can;
  }

  /// The options of the next `fit`, as text.
  std::vector<OptionInfo> describe_options() const {
    return options_of(*recipe_.model->blank()).describe();
  }

  /// Sets an option of the next `fit` by its name, as in `set("rule", "nearest")`. An unknown name
  /// or a bad value throws `InvalidInput`.
  void set(const std::string& name, const std::string& value) {
    if (try_to_set(name, value)) return;
    std::vector<std::string> names;
    for (const OptionInfo& option : describe_options()) names.push_back(option.name);
    detail::reject(method(), " has no option ", name, "; it has ", detail::comma_list(names));
  }

  /// Moves `threshold()` to a probability from 0 to 1, for this model and for the next `fit`.
  void set_threshold(double probability) {
    Base::set_threshold(probability);
    try_to_set("threshold", detail::exact_text(probability));
  }

  /// Moves `accept()` likewise. The model must have been fitted with an `accept` below 1.
  void set_accept(double share) {
    Base::set_accept(share);
    try_to_set("accept", detail::exact_text(share));
  }

  /// Whether the fitted model is one affine map, and then its decision rule.
  bool is_linear() const { return this->fitted().linear_map() != nullptr; }

  /// The fitted model with its steps folded into one map. Throws unless `is_linear()`.
  LinearModel<Scalar, Label> linear_model() const {
    detail::require(is_linear(), "this ", model().kind(), " model is not linear");
    LinearModel<Scalar, Label> shell;
    this->copy_around(shell, {this->fitted().stages, this->fitted().calibration}, true, true);
    return shell;
  }

  /// Copies of what the method learned, under the names that its documentation gives. A linear
  /// model also has "weights", classes x features, and "intercept", with its steps folded in.
  /// If a sparse fit left columns out, "columns" lists the ones that the others stand for.
  NamedMatrices<Scalar> learned_matrices() const { return description().learned_matrices(); }

  /// The fitted steps in front of the method, in order.
  std::vector<FittedStep<Scalar>> steps() const { return description().steps(); }

  /// How much each column of X matters, as shares that add up to 1. For a linear model that is the
  /// size of the column's weights times its spread. Empty if the model cannot tell.
  Vector<double> feature_importances() const { return description().importances(); }

  /// The features that were made of a table's columns, or by `OneHot` and `Impute`, with their
  /// importances. Otherwise there is one feature for each column that the model uses.
  std::vector<TableFeature> table_features() const { return description().table_features(); }

 protected:
  explicit Classifier(detail::ModelPointer<Scalar> recipe) : recipe_(std::move(recipe)) {}

  const detail::Model<Scalar>& model() const {
    const detail::Origin* const origin = this->fitted().origin.get();
    detail::require(
        origin != nullptr,
        "this classifier was assigned a linear or a served model through a reference to its base");
    return static_cast<const detail::Model<Scalar>&>(*origin);
  }

  template <typename Kind>
  const Kind& model_as() const {
    return detail::as_kind<Kind>(model());
  }

  // The calls below let a wrapper reach the classifier that it wraps.

  static const detail::Model<Scalar>& recipe_of(const Classifier& shell) {
    return *shell.recipe_.model;
  }

  /// Each shell has a private `read_model`, and this class as its friend.
  template <typename Shell>
  static detail::ModelPointer<Scalar> read_model_of(const detail::Section& in, Index classes) {
    return Shell::read_model(in, classes);
  }

  /// A `Shell` with this one's classes, report and metadata, around one of its inner models.
  template <typename Shell>
  Shell around(const detail::Model<Scalar>& inner, bool is_behind_steps) const {
    Shell shell;
    this->copy_around(shell, inner.fitted(), !is_behind_steps, is_behind_steps);
    static_cast<Classifier&>(shell).take_fitted_options();
    return shell;
  }

  template <typename Shell>
  static Shell load_as(std::istream& in) {
    Shell loaded;
    static_cast<Classifier&>(loaded).read_with_options(
        in, [](const detail::Section& file, Index classes) {
          return read_model_of<Shell>(file["model"], classes)->fitted();
        });
    return loaded;
  }

  /// Reads a file, whose model's options become those of the next `fit`.
  void read_with_options(std::istream& in,
                         detail::Fitted<Scalar> (*read_model)(const detail::Section&, Index)) {
    this->read(in, read_model);
    take_fitted_options();
  }

 private:
  /// The options of the next fit. Moving copies them, so that no classifier is ever without.
  struct Recipe {
    explicit Recipe(detail::ModelPointer<Scalar> unfitted) : model(std::move(unfitted)) {}
    Recipe(const Recipe&) = default;
    Recipe& operator=(const Recipe&) = default;

    detail::ModelPointer<Scalar> model;
  };

  static detail::FieldList options_of(detail::Model<Scalar>& unfitted) {
    detail::FieldList fields;
    unfitted.list_options(fields);
    return fields;
  }

  bool try_to_set(const std::string& name, const std::string& value) {
    const auto changed = recipe_.model->blank();
    if (!options_of(*changed).set(name, value)) return false;
    recipe_.model = changed;
    return true;
  }

  void take_fitted_options() {
    recipe_.model = this->model().blank();
    if (!this->has_probabilities()) return;
    set_threshold(this->threshold());
    set_accept(this->accept());
  }

  detail::Description<Scalar> description() const {
    return {model(), this->fitted(), this->schema()};
  }

  detail::InputForm input_form(const Schema* schema) const {
    const bool takes_gaps = schema != nullptr || recipe_.model->capabilities().gaps;
    return {takes_gaps ? detail::Gaps::allowed : detail::Gaps::refused,
            recipe_.model->takes_codes(), schema ? &schema->codes() : nullptr};
  }

  FitReport fit_samples(const detail::SampleView<Scalar>& samples, std::vector<Label> labels,
                        const SampleInfo& info, const detail::SchemaPointer& schema,
                        const detail::TableColumns<Scalar>* table,
                        detail::SparseSolver<Scalar> sparse_solver,
                        const ProgressCallback& progress, const FitReport& remarks = {}) {
    using namespace detail;
    check_label_count(samples.sample_count(), samples.feature_count(), count(labels));
    TrainingInput<Scalar> given(samples, info, input_form(schema.get()));
    if (!given.kept_rows.empty()) labels = pick(labels, given.kept_rows);
    const std::vector<Label> classes = sorted_classes(labels);
    given.data.classes = class_indices(labels, classes);
    given.data.class_count = count(classes);
    given.data.table = table;
    given.data.sparse_solver = sparse_solver;

    const auto fresh = blank_for(classes);
    FitReport report =
        with_choices(with_choices(fresh->fit(given.data, progress), remarks), given.remarks);
    report.held_out = fresh->take_estimate(given.data);
    detail::Fitted<Scalar> result = fresh->fitted();
    result.columns = given.columns;
    result.means = given.means;
    this->adopt(std::move(result), schema, classes, report);
    return report;
  }

  /// A model to fit, once the classes and the options have passed their checks.
  std::shared_ptr<detail::Model<Scalar>> blank_for(const std::vector<Label>& classes) const {
    detail::require(!classes.empty(), "there are no rows; fitting needs at least one sample");
    detail::require(classes.size() > 1, "y has only one class, ",
                    detail::label_text<Label>(classes[0]), "; fitting needs at least two");
    detail::check_class_count(detail::count(classes));
    auto fresh = recipe_.model->blank();
    options_of(*fresh).check();
    return fresh;
  }

  Recipe recipe_;
};

template <typename Scalar, typename Label>
FitReport Classifier<Scalar, Label>::fit(const SampleStream<Scalar, Label>& stream,
                                         const ProgressCallback& progress) {
  const std::vector<Label> classes = detail::sorted_classes(stream.classes);
  detail::require(classes.size() == stream.classes.size(), "the stream's classes repeat a label");
  const auto fresh = blank_for(classes);
  // A model that cannot take a stream says why, before any of it is read.
  if (!capabilities().stream) return fresh->fit_stream({}, progress);

  detail::BatchSource<Scalar> shape{
      stream.feature_count, detail::count(classes), {}, stream.sum_over_shards};
  const detail::TableColumns<Scalar> table(detail::codes_of(stream.schema));
  FitReport report;
  if (stream.schema) {
    detail::check_stream_schema(*stream.schema, stream.feature_count);
    shape.feature_count = stream.schema->code_count();
    if (!stream.schema->codes().is_plain()) shape.table = &table;
    report = detail::remarks_on(*stream.schema);
  }
  const detail::StreamInput<Scalar> given(shape, stream.read,
                                          detail::class_indices(stream.classes, classes),
                                          input_form(stream.schema.get()));
  for (Index c = 0; c < detail::count(classes); ++c) {
    detail::require(given.source().class_weights[c] > 0, "the stream has no sample of the class ",
                    detail::label_text<Label>(classes[c]), "; its classes must all occur");
  }
  report = detail::with_choices(fresh->fit_stream(given.source(), progress), report);
  report = detail::with_choices(report, given.remarks());
  detail::Fitted<Scalar> result = fresh->fitted();
  result.means = given.means();
  this->adopt(std::move(result), stream.schema, classes, report);
  return report;
}

}  // namespace discern
