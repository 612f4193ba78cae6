#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "discern/file/model_file.hpp"
#include "discern/file/stored_labels.hpp"
#include "discern/file/stored_report.hpp"
#include "discern/stages/explanation.hpp"
#include "discern/stages/model_input.hpp"
#include "discern/stages/plain_stages.hpp"
#include "discern/stages/scoring.hpp"

namespace discern {

/// Lists of text that are saved with a model, for its user's own ends, such as feature names.
using Metadata = std::map<std::string, std::vector<std::string>>;

/// What every fitted model can do.
///
/// X is a `Table`, or any Eigen matrix, map or expression, dense or sparse, with one sample a row
/// and `feature_count()` columns. x is one sample: a `Row`, or a row or column of numbers. Another
/// width, or a value that is not finite, throws `InvalidInput`. A call that needs a model throws
/// `NotFitted` before `fit` or `load`. Const calls are safe from many threads, and copies share
/// what was learned.
template <typename Scalar_ = double, typename Label_ = int>
class Predictor {
 public:
  using Scalar = Scalar_;
  using Label = Label_;
  static_assert(std::is_same_v<Scalar, float> || std::is_same_v<Scalar, double>,
                "Scalar is float or double");
  static_assert(std::is_integral_v<Label> || std::is_same_v<Label, std::string>,
                "Label is an integer type or std::string");

  /// Whether `fit` or `load` has given it a model.
  bool is_fitted() const { return scoring_ != nullptr; }

  /// The labels seen by `fit`, sorted. Strings that are all integers sort by value.
  const std::vector<Label>& classes() const { return classes_; }

  /// The number of columns that a matrix must have. Of a table, it counts those that are read.
  Index feature_count() const {
    return schema_ && is_fitted() ? schema_->input_count() : scoring().feature_count();
  }

  /// What the last `fit` returned.
  const FitReport& report() const { return report_; }

  /// Your own lists of text. They are saved with the model, and `fit` leaves them alone.
  Metadata& metadata() { return metadata_; }
  const Metadata& metadata() const { return metadata_; }

  /// How the model reads a table. Null if it was fitted on a matrix.
  const Schema* schema() const { return schema_.get(); }

  /// Gives names to the columns of a model that was fitted on plain numbers, or on sums of them.
  void set_schema(Schema schema) {
    detail::require(schema.input_count() == scoring().feature_count() && schema.is_plain(),
                    "the schema must have ", feature_count(), " columns of numbers without gaps");
    schema_ = std::make_shared<const Schema>(std::move(schema));
  }

  /// A row of gaps, to fill in and give to this model or a copy of it.
  Row row() const { return Row(reading()); }

  /// A note for each column of `table` that has gaps, or levels that the model does not know.
  std::vector<ColumnNote> inspect(const Table& table) const { return reading()->inspect(table); }

  /// A label for each row of X: the class with the highest score, or if the model has
  /// probabilities, the likeliest. With `costs()` it is the class of least expected cost.
  template <typename Samples>
  std::vector<Label> predict(const Samples& X) const {
    return detail::pick(classes_, scoring().answers(input(X).samples(), strictness_, false));
  }

  /// The label of one row. A linear model allocates nothing.
  typename std::vector<Label>::const_reference predict(const Row& x) const {
    return classes_[predict_index(x)];
  }

  /// The scores, samples x classes. Column j belongs to `classes()[j]`.
  template <typename Samples>
  Matrix<Scalar> decision_function(const Samples& X) const {
    return scoring().scores(input(X).samples());
  }

  /// The fraction of `y`, which has a label for each row of X, that is predicted rightly.
  template <typename Samples, typename Labels = std::vector<Label>>
  double score(const Samples& X, const Labels& y) const {
    detail::check_label_count(X.rows(), X.cols(), detail::count(y));
    detail::require(X.rows() > 0, "X has no rows; an accuracy needs at least one sample");
    const std::vector<Label> truth = detail::to_labels<Label>(y);
    const std::vector<Label> predicted = predict(X);
    double right = 0;
    for (std::size_t i = 0; i < truth.size(); ++i) right += truth[i] == predicted[i] ? 1 : 0;
    return right / detail::as_double(truth.size());
  }

  /// The position in `classes()` of one sample's label. A linear model allocates nothing, unless it
  /// has probabilities and more than 256 classes. That holds for the calls below too.
  template <typename Sample>
  Index predict_index(const Sample& x) const {
    return scoring().answer(input(x, one_sample).samples(), strictness_, false);
  }

  /// One sample's scores, into a contiguous vector with one entry a class.
  template <typename Sample>
  void scores_into(const Sample& x, Eigen::Ref<Vector<Scalar>> out) const {
    scoring().scores_into(input(x, one_sample).samples(), one_a_class(out));
  }

  /// One sample's probabilities, likewise.
  template <typename Sample>
  void probabilities_into(const Sample& x, Eigen::Ref<Vector<Scalar>> out) const {
    fitted_calibration();
    scoring().probabilities_into(input(x, one_sample).samples(), one_a_class(out));
  }

  /// Fills `best`, an array or a std::vector of `RankedClass`, with one sample's best classes: the
  /// highest score first, or the likeliest. Returns how many: its size, or the number of classes if
  /// that is less.
  template <typename Sample, typename List>
  Index best_classes(const Sample& x, List& best) const {
    return scoring().rank(input(x, one_sample).samples(), std::data(best),
                          static_cast<Index>(std::size(best)));
  }

  /// Each column's effect on the score of each row's answer.
  template <typename Samples>
  std::vector<Explanation> explain(const Samples& X, const ExplainOptions& options = {}) const {
    auto all = detail::Explainer<Scalar>(scoring(), schema())
                   .explain(input(X).samples(), strictness_, options);
    if constexpr (std::is_same_v<Samples, Table>) detail::quote_cells(all, X, *reading());
    return all;
  }

  /// The same for one row.
  Explanation explain(const Row& x, const ExplainOptions& options = {}) const {
    Explanation one = detail::Explainer<Scalar>(scoring(), schema())
                          .explain(input(x).samples(), strictness_, options)[0];
    for (Reason& reason : one.reasons) {
      const SchemaColumn& column = x.schema().input(reason.input);
      if (x.is_gap(reason.input)) {
        reason.value = detail::gap_text;
      } else if (!column.parts.empty()) {
        detail::quote_text(reason, x.text(reason.input), column, one.class_index);
      }
    }
    return one;
  }

  /// Whether it has them: `Auto`, `BoostedTrees` and `Calibrated` do. Without them the calls from
  /// `predict_proba` to `calibration` throw `InvalidInput`.
  bool has_probabilities() const { return is_fitted() && fitted().calibration; }

  /// The probability below which `predict_or_unknown` gives no label; 0 if there is none.
  double threshold() const { return has_probabilities() ? strictness_.threshold : 0; }

  /// The share of known samples that are not taken for strangers; 1 if nothing is.
  double accept() const { return has_probabilities() ? strictness_.accept : 1; }

  /// What missing each class costs, in the order of `classes()`. Empty if they all cost the same.
  const std::vector<double>& costs() const { return strictness_.costs; }

  /// The probabilities, samples x classes. Column j belongs to `classes()[j]`.
  template <typename Samples>
  Matrix<Scalar> predict_proba(const Samples& X) const {
    fitted_calibration();
    return scoring().probabilities(input(X).samples());
  }

  /// One row's, with an entry for each class.
  Vector<Scalar> predict_proba(const Row& x) const {
    Vector<Scalar> probabilities(classes_.size());
    probabilities_into(x, probabilities);
    return probabilities;
  }

  /// As `predict`, but empty for a stranger, and where no probability reaches `threshold()`.
  template <typename Samples>
  std::vector<std::optional<Label>> predict_or_unknown(const Samples& X) const {
    fitted_calibration();
    std::vector<std::optional<Label>> answers;
    for (const Index c : scoring().answers(input(X).samples(), strictness_, true))
      answers.push_back(c == detail::unknown_class ? std::nullopt
                                                   : std::optional<Label>(classes_[c]));
    return answers;
  }

  /// The same for one sample, as a position in `classes()`.
  template <typename Sample>
  std::optional<Index> predict_index_or_unknown(const Sample& x) const {
    fitted_calibration();
    const Index c = scoring().answer(input(x, one_sample).samples(), strictness_, true);
    return c == detail::unknown_class ? std::nullopt : std::optional(c);
  }

  /// Says that missing each of these classes costs so many times as much as another error. It
  /// replaces any earlier costs, with no new fit. `save` keeps them, and `fit` starts without.
  void set_costs(const std::map<Label, double>& costs) {
    fitted_calibration();
    std::vector<double> by_class(costs.empty() ? 0 : classes_.size(), 1);
    for (const auto& [label, cost] : costs) {
      const auto found = std::find(classes_.begin(), classes_.end(), label);
      const std::string name = detail::quoted_text(detail::label_text<Label>(label));
      detail::require(found != classes_.end(), "the model has no class ", name, " to give a cost");
      detail::require(cost > 0 && cost < detail::infinity, "the cost of ", name, " is ", cost,
                      "; it must be a number above 0");
      by_class[found - classes_.begin()] = cost;
    }
    strictness_.costs = std::move(by_class);
  }

  /// Moves `threshold()` to a probability from 0 to 1, with no new fit. `save` keeps it.
  void set_threshold(double probability) {
    fitted_calibration();
    detail::require(probability >= 0 && probability <= 1, "threshold is ", probability,
                    "; it must be a number from 0 to 1");
    strictness_.threshold = probability;
  }

  /// Moves `accept()` likewise. The model must have been fitted with an `accept` below 1.
  void set_accept(double share) {
    const bool knows_strangers = fitted_calibration().strangers.has_value();
    detail::require(share >= 0 && share <= 1, "accept is ", share,
                    "; it must be a number from 0 to 1");
    detail::require(share == 1 || knows_strangers,
                    "this model cannot tell strangers; fit it with an accept below 1");
    strictness_.accept = share;
  }

  /// All that turns scores into probabilities and answers, as it now stands.
  Calibration calibration() const {
    Calibration now = fitted_calibration();
    now.threshold = strictness_.threshold;
    now.accept = strictness_.accept;
    now.costs = strictness_.costs;
    if (now.accept == 1) now.strangers.reset();
    if (now.strangers)
      now.strangers->least_similarity = detail::least_similarity(*now.strangers, now.accept);
    return now;
  }

  /// The way from a sample to its scores, for writing the model in another language. Affine stages
  /// that follow each other are merged. For a table it starts from the codes of `Schema::encode`.
  /// Throws `InvalidInput` if the model is not exportable.
  std::vector<Stage<Scalar>> stages() const {
    if (schema_) detail::refuse_export_of_words(*schema_);
    std::vector<Stage<Scalar>> all = detail::plain_stages(fitted().stages);
    if (fitted().columns)
      all.insert(all.begin(), {Stage<Scalar>::Kind::table, {}, fitted().columns->as_features()});
    return all;
  }

  /// Writes the model to a file, which is whole or untouched, whatever goes wrong.
  /// Throws `ModelFileError`.
  void save(const std::filesystem::path& path) const {
    detail::write_file(path, sections().bytes());
  }

  /// The same, to a binary stream.
  void save(std::ostream& out) const { detail::write_file(out, sections().bytes()); }

 protected:
  using Fitted = detail::Fitted<Scalar>;

  Predictor() = default;

  const detail::Scoring<Scalar>& scoring() const {
    if (!scoring_) throw NotFitted("the model is not fitted; call fit or load first");
    return *scoring_;
  }

  const Fitted& fitted() const { return scoring().fitted(); }

  const Calibration& fitted_calibration() const {
    detail::require(fitted().calibration.has_value(),
                    "this model has no probabilities; fit it inside Calibrated");
    return *fitted().calibration;
  }

  /// Each of these has `samples()`, which lasts as long as it does.
  template <typename Derived>
  static detail::SampleInput<Scalar> input(const Eigen::EigenBase<Derived>& X,
                                           detail::Shape shape = detail::Shape::rows) {
    return detail::SampleInput<Scalar>(X, shape);
  }

  detail::TableSamples<Scalar> input(const Table& table) const { return {*reading(), table}; }

  detail::RowSample<Scalar> input(const Row& x, detail::Shape /*shape*/ = one_sample) const {
    // Another model's codes would be misread.
    detail::require(!schema_ || &x.schema() == schema_.get(),
                    "the row was made by another model; call row() on this one");
    return {x};
  }

  /// If this throws, nothing has changed.
  void adopt(Fitted fitted, detail::SchemaPointer schema, std::vector<Label> classes,
             FitReport report) {
    detail::Strictness strictness;
    if (fitted.calibration)
      strictness = {fitted.calibration->threshold, fitted.calibration->accept};
    scoring_ = std::make_shared<detail::Scoring<Scalar>>(std::move(fitted));
    schema_ = std::move(schema);
    strictness_ = std::move(strictness);
    classes_ = std::move(classes);
    report_ = std::move(report);
  }

  /// Makes `shell` a copy of this one, around another model. That takes the caller's columns as
  /// this one does, or else what some steps have made of them.
  void copy_around(Predictor& shell, Fitted other, bool takes_same_columns,
                   bool has_same_calibration) const {
    if (takes_same_columns) {
      other.columns = fitted().columns;
      other.means = fitted().means;
    }
    shell.adopt(std::move(other), takes_same_columns ? schema_ : nullptr, classes_, report_);
    shell.metadata_ = metadata_;
    if (has_same_calibration) shell.strictness_ = strictness_;
  }

  /// `read_model(file, class_count)` gives the stages, their calibration and their origin.
  void read(std::istream& in, Fitted (*read_model)(const detail::Section&, Index));

 private:
  static constexpr detail::Shape one_sample = detail::Shape::one_sample;

  detail::SchemaPointer reading() const {
    return schema_ ? schema_ : detail::schema_of_numbers(feature_count());
  }

  Scalar* one_a_class(Eigen::Ref<Vector<Scalar>>& out) const {
    detail::require(out.size() == detail::count(classes_), "out has ", out.size(),
                    " entries but the model has ", classes_.size(), " classes");
    return out.data();
  }

  detail::Writer sections() const;

  std::shared_ptr<const detail::Scoring<Scalar>> scoring_;
  detail::SchemaPointer schema_;
  detail::Strictness strictness_;
  std::vector<Label> classes_;
  FitReport report_;
  Metadata metadata_;
};

template <typename Scalar, typename Label>
void Predictor<Scalar, Label>::read(std::istream& in,
                                    Fitted (*read_model)(const detail::Section&, Index)) {
  using namespace detail;
  std::uint32_t version = 0;
  const std::string body = read_body(in, &version);
  const Section file(body);
  if (file.find("accumulator"))
    reject_file(ModelFileError::Cause::other_method,
                "the file holds an accumulator's sums, not a model");
  std::vector<Label> classes = read_labels<Label>(file);
  require_intact(classes.size() >= 2, "it has fewer than two classes");

  Fitted loaded = read_model(file, count(classes));
  const Index inputs = loaded.stages.input_count();
  loaded.columns = UsedColumns::read(file, inputs);
  if (const auto means = file.find("means")) loaded.means = means->matrix<Scalar>(inputs, 1);
  adopt(std::move(loaded), nullptr, std::move(classes), read_report(file["report"]));
  read_moved_strictness(file, fitted().calibration, strictness_);
  file["metadata"].for_each([&](std::string_view key, const Section& values) {
    metadata_[std::string(key)] = values.texts();
  });
  if (const auto stored = file.find("schema")) schema_ = read_schema(*stored, feature_count());
  if (version < 3) schema_ = schema_from_metadata(metadata_, feature_count());
}

template <typename Scalar, typename Label>
detail::Writer Predictor<Scalar, Label>::sections() const {
  using namespace detail;
  const Fitted& model = fitted();
  Writer out;
  if (!model.stages.has(coder_kind)) {
    out.real("inputs", as_double(model.stages.input_count()));
    model.stages.write(out);
  }
  if (model.calibration) {
    write_calibration(out, *model.calibration);
    write_moved_strictness(out, strictness_);
  }
  if (model.columns) model.columns->write(out);
  if (model.means.size() > 0) out.matrix("means", model.means);
  if (schema_) write_schema(out, *schema_);
  if (model.origin) {
    model.origin->write_model(out);
  } else {
    out.section("model", [&] { out.text("kind", model.linear_map() ? "linear" : "stages"); });
  }
  write_labels(out, classes_);
  write_report(out, report_);
  out.section("metadata", [&] {
    for (const auto& [key, values] : metadata_) out.texts(key, values);
  });
  return out;
}

DISCERN_COMPILE_ONCE(class Predictor);

}  // namespace discern
