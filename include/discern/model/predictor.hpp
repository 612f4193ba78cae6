#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "discern/core/sample_input.hpp"
#include "discern/file/model_file.hpp"
#include "discern/file/stored_labels.hpp"
#include "discern/file/stored_report.hpp"
#include "discern/model/folded_model.hpp"
#include "discern/model/scoring.hpp"

namespace discern {

/// Lists of text that are saved with a model, for its user's own ends, such as feature names.
using Metadata = std::map<std::string, std::vector<std::string>>;

/// What every fitted model can do.
///
/// X is any Eigen matrix, map or expression, dense or sparse, with one sample a row and
/// `feature_count()` columns. x is one sample, as a row or a column. Another width, or a value that
/// is not finite, throws `InvalidInput`. A call that needs a model throws `NotFitted` before `fit`
/// or `load`. Const calls are safe from many threads, and copies share the learned matrices.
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

  /// The number of columns that X must have.
  Index feature_count() const { return scoring().feature_count(); }

  /// What the last `fit` returned.
  const FitReport& report() const { return report_; }

  /// Your own lists of text. They are saved with the model, and `fit` leaves them alone.
  Metadata& metadata() { return metadata_; }
  const Metadata& metadata() const { return metadata_; }

  /// A label for each row of X: the class with the highest score.
  template <typename Derived>
  std::vector<Label> predict(const Eigen::EigenBase<Derived>& X) const {
    return detail::pick(classes_, scoring().best_classes(Input(X).samples()));
  }

  /// The scores, samples x classes. Column j belongs to `classes()[j]`, and the highest wins.
  template <typename Derived>
  Matrix<Scalar> decision_function(const Eigen::EigenBase<Derived>& X) const {
    return scoring().scores(Input(X).samples());
  }

  /// The fraction of `y`, which has a label for each row of X, that is predicted rightly.
  template <typename Derived, typename Labels = std::vector<Label>>
  double score(const Eigen::EigenBase<Derived>& X, const Labels& y) const {
    detail::check_label_count(X.rows(), X.cols(), detail::count(y));
    detail::require(X.rows() > 0, "X has no rows; an accuracy needs at least one sample");
    const std::vector<Label> truth = detail::to_labels<Label>(y);
    const std::vector<Label> predicted = predict(X);
    double right = 0;
    for (std::size_t i = 0; i < truth.size(); ++i) right += truth[i] == predicted[i] ? 1 : 0;
    return right / detail::as_double(truth.size());
  }

  /// The position in `classes()` of one sample's label. A linear model allocates nothing.
  template <typename Derived>
  Index predict_index(const Eigen::EigenBase<Derived>& x) const {
    return scoring().best_class(Input(x, one_sample).samples());
  }

  /// One sample's scores, into a contiguous vector with one entry a class. A linear model
  /// allocates nothing.
  template <typename Derived>
  void scores_into(const Eigen::EigenBase<Derived>& x, Eigen::Ref<Vector<Scalar>> out) const {
    const auto& scorer = scoring();
    detail::require(out.size() == detail::count(classes_), "out has ", out.size(),
                    " entries but the model has ", classes_.size(), " classes");
    scorer.scores_into(Input(x, one_sample).samples(), out.data());
  }

  /// Fills `best`, an array or a std::vector of `RankedClass`, with one sample's best classes,
  /// highest score first. Returns how many: its size, or the number of classes if that is less.
  /// A linear model allocates nothing.
  template <typename Derived, typename List>
  Index best_classes(const Eigen::EigenBase<Derived>& x, List& best) const {
    return scoring().rank(Input(x, one_sample).samples(), std::data(best),
                          static_cast<Index>(std::size(best)));
  }

  /// Whether the model came from `Calibrated`. Without that the calls from `predict_proba` to
  /// `calibration` throw `InvalidInput`.
  bool has_probabilities() const { return is_fitted() && model().calibration() != nullptr; }

  /// The probability below which `predict_or_unknown` gives no label; 0 if there is none.
  double threshold() const { return has_probabilities() ? strictness_.threshold : 0; }

  /// The share of known samples that are not taken for strangers; 1 if nothing is.
  double accept() const { return has_probabilities() ? strictness_.accept : 1; }

  /// The probabilities, samples x classes. Column j belongs to `classes()[j]`.
  template <typename Derived>
  Matrix<Scalar> predict_proba(const Eigen::EigenBase<Derived>& X) const {
    return scoring().probabilities(Input(X).samples(), fitted_calibration());
  }

  /// As `predict`, but empty for a stranger, and where no class's probability reaches
  /// `threshold()`. If another class reaches it and that of `predict` does not, it gives that one.
  template <typename Derived>
  std::vector<std::optional<Label>> predict_or_unknown(const Eigen::EigenBase<Derived>& X) const {
    std::vector<std::optional<Label>> answers;
    for (const Index c : scoring().answers(Input(X).samples(), fitted_calibration(), strictness_))
      answers.push_back(c == detail::unknown_class ? std::nullopt
                                                   : std::optional<Label>(classes_[c]));
    return answers;
  }

  /// The same for one sample, as a position in `classes()`. A linear model with up to 256 classes
  /// allocates nothing.
  template <typename Derived>
  std::optional<Index> predict_index_or_unknown(const Eigen::EigenBase<Derived>& x) const {
    const Index c =
        scoring().answer(Input(x, one_sample).samples(), fitted_calibration(), strictness_);
    return c == detail::unknown_class ? std::nullopt : std::optional(c);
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
    if (now.accept == 1) now.strangers.reset();
    if (now.strangers)
      now.strangers->least_similarity = detail::least_similarity(*now.strangers, now.accept);
    return now;
  }

  /// The way from a sample to its scores, for writing the model in another language. Affine stages
  /// that follow each other are merged. Throws `InvalidInput` if the model is not exportable.
  std::vector<Stage<Scalar>> stages() const {
    detail::Stages<Scalar> all = model().stages();
    if (columns()) all.put_first({Stage<Scalar>::Kind::table, {}, columns()->as_features()});
    return std::move(all.list);
  }

  /// Writes the model to a file, which is whole or untouched, whatever goes wrong.
  /// Throws `ModelFileError`.
  void save(const std::filesystem::path& path) const {
    const detail::Writer file = sections();
    detail::write_file(path, file.bytes(), file.version());
  }

  /// The same, to a binary stream.
  void save(std::ostream& out) const {
    const detail::Writer file = sections();
    detail::write_file(out, file.bytes(), file.version());
  }

 protected:
  using Input = detail::SampleInput<Scalar>;

  Predictor() = default;

  const detail::Scoring<Scalar>& scoring() const {
    if (!scoring_) throw NotFitted("the model is not fitted; call fit or load first");
    return *scoring_;
  }

  const detail::Model<Scalar>& model() const { return *scoring().model(); }
  const detail::ColumnsPointer& columns() const { return scoring().columns(); }

  template <typename Kind>
  const Kind& model_as() const {
    return detail::as_kind<Kind>(model());
  }

  const Calibration& fitted_calibration() const {
    const Calibration* const found = model().calibration();
    detail::require(found != nullptr, "this model has no probabilities; fit it inside Calibrated");
    return *found;
  }

  /// If this throws, nothing has changed.
  void adopt(detail::ModelPointer<Scalar> model, detail::ColumnsPointer columns,
             std::vector<Label> classes, FitReport report) {
    const Calibration* const fitted = model->calibration();
    scoring_ = std::make_shared<detail::Scoring<Scalar>>(std::move(model), detail::count(classes),
                                                         std::move(columns));
    if (fitted != nullptr) strictness_ = {fitted->threshold, fitted->accept};
    classes_ = std::move(classes);
    report_ = std::move(report);
  }

  /// Makes `shell` a copy of this one, around another model.
  void copy_around(Predictor& shell, detail::ModelPointer<Scalar> model,
                   detail::ColumnsPointer columns) const {
    const bool same_calibration =
        !model->inner() || model->calibration() == this->model().calibration();
    shell.adopt(std::move(model), std::move(columns), classes_, report_);
    shell.metadata_ = metadata_;
    if (same_calibration) shell.strictness_ = strictness_;
  }

  /// `read_model(file, class_count)` makes the model from the file's sections.
  template <typename ReadModel>
  void read(std::istream& in, const ReadModel& read_model) {
    const std::string body = detail::read_body(in);
    const detail::Section file(body);
    if (file.find("accumulator")) {
      detail::reject_file(ModelFileError::Cause::other_method,
                          "the file holds an accumulator's sums, not a model");
    }
    std::vector<Label> classes = detail::read_labels<Label>(file);
    detail::require_intact(classes.size() >= 2, "it has fewer than two classes");
    const detail::ModelPointer<Scalar> loaded = read_model(file, detail::count(classes));
    adopt(loaded, detail::UsedColumns::read(file, loaded->feature_count()), std::move(classes),
          detail::read_report(file["report"]));
    detail::read_moved_strictness(file, loaded->calibration(), strictness_);
    file["metadata"].for_each([&](std::string_view key, const detail::Section& values) {
      metadata_[std::string(key)] = values.texts();
    });
  }

 private:
  static constexpr detail::Shape one_sample = detail::Shape::one_sample;

  detail::Writer sections() const {
    detail::Writer out;
    detail::write_model(out, model());
    detail::write_labels(out, classes_);
    detail::write_linear_section(out, model());
    if (columns()) columns()->write(out);
    detail::write_moved_strictness(out, model().calibration(), strictness_);
    detail::write_report(out, report_);
    out.section("metadata", [&] {
      for (const auto& [key, values] : metadata_) out.texts(key, values);
    });
    return out;
  }

  std::shared_ptr<const detail::Scoring<Scalar>> scoring_;
  detail::Strictness strictness_;
  std::vector<Label> classes_;
  FitReport report_;
  Metadata metadata_;
};

DISCERN_COMPILE_ONCE(class Predictor);

}  // namespace discern
