#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "discern/model/file/model_file.hpp"
#include "discern/model/file/stored_labels.hpp"
#include "discern/model/file/stored_report.hpp"
#include "discern/model/folded_model.hpp"
#include "discern/model/scoring.hpp"

namespace discern {

/// Lists of text that are saved with a model, for its user's own ends, such as feature names.
using Metadata = std::map<std::string, std::vector<std::string>>;

namespace detail {
struct Access;
}

/// What every fitted model can do. X is any dense Eigen matrix or expression, one sample a row.
/// Const calls are safe from many threads, and copies share the learned matrices.
template <typename Scalar_ = double, typename Label_ = int>
class Predictor {
 public:
  using Scalar = Scalar_;
  using Label = Label_;
  static_assert(std::is_same_v<Scalar, float> || std::is_same_v<Scalar, double>,
                "Scalar is float or double");
  static_assert(std::is_integral_v<Label> || std::is_same_v<Label, std::string>,
                "Label is an integer type or std::string");

  bool is_fitted() const { return model_ != nullptr; }

  /// The labels seen by `fit`, sorted.
  const std::vector<Label>& classes() const { return classes_; }
  Index feature_count() const { return model().feature_count(); }

  /// What the last `fit` returned.
  const FitReport& report() const { return report_; }

  Metadata& metadata() { return metadata_; }
  const Metadata& metadata() const { return metadata_; }

  template <typename Derived>
  std::vector<Label> predict(const Eigen::DenseBase<Derived>& X) const {
    return detail::pick(classes_, scoring().best_classes(Input(X).samples()));
  }

  /// One sample a row; column j belongs to `classes()[j]`, and the highest wins.
  template <typename Derived>
  Matrix<Scalar> decision_function(const Eigen::DenseBase<Derived>& X) const {
    return scoring().scores(Input(X).samples());
  }

  /// The fraction of `y` that is predicted rightly.
  template <typename Derived, typename Labels = std::vector<Label>>
  double score(const Eigen::DenseBase<Derived>& X, const Labels& y) const {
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
  Index predict_index(const Eigen::DenseBase<Derived>& x) const {
    return scoring().best_class(as_sample(Input(x).view()));
  }

  /// One sample's scores, into a contiguous vector with one entry a class.
  template <typename Derived>
  void scores_into(const Eigen::DenseBase<Derived>& x, Eigen::Ref<Vector<Scalar>> out) const {
    const auto scorer = scoring();
    detail::require(out.size() == detail::count(classes_), "out has ", out.size(),
                    " entries but the model has ", classes_.size(), " classes");
    scorer.scores_into(as_sample(Input(x).view()), out.data());
  }

  /// Whether the model came from `Calibrated`, which `predict_proba` and `predict_or_unknown` need.
  bool has_probabilities() const { return is_fitted() && model_->calibration(); }

  /// The probability below which `predict_or_unknown` gives no label; 0 if there is none.
  double threshold() const { return has_probabilities() ? calibration().threshold : 0; }

  /// One sample a row; column j is the probability of `classes()[j]`.
  template <typename Derived>
  Matrix<Scalar> predict_proba(const Eigen::DenseBase<Derived>& X) const {
    return scoring().probabilities(Input(X).samples(), calibration().temperature);
  }

  /// As `predict`, but empty where the highest probability is below the model's threshold.
  template <typename Derived>
  std::vector<std::optional<Label>> predict_or_unknown(const Eigen::DenseBase<Derived>& X) const {
    const Matrix<Scalar> probabilities = predict_proba(X);
    const double least = threshold();
    std::vector<std::optional<Label>> answers(X.rows());
    for (Index i = 0, best = 0; i < X.rows(); ++i) {
      if (probabilities.row(i).maxCoeff(&best) >= least) answers[i] = classes_[best];
    }
    return answers;
  }

  /// The file is whole or untouched, whatever goes wrong.
  void save(const std::filesystem::path& path) const { detail::write_file(path, sections()); }

  /// The stream must be binary.
  void save(std::ostream& out) const { detail::write_file(out, sections()); }

 protected:
  using Input = detail::Input<Scalar>;

  Predictor() = default;

  const detail::Model<Scalar>& model() const {
    if (!model_) throw NotFitted("the model is not fitted; call fit or load first");
    return *model_;
  }

  const detail::ModelPointer<Scalar>& model_pointer() const { return model_; }

  void adopt(detail::ModelPointer<Scalar> model, std::vector<Label> classes,
             FitReport report) noexcept {
    model_ = std::move(model);
    classes_ = std::move(classes);
    report_ = std::move(report);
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
    auto model = read_model(file, detail::count(classes));
    adopt(std::move(model), std::move(classes), detail::read_report(file["report"]));
    file["metadata"].for_each([&](std::string_view key, const detail::Section& values) {
      metadata_[std::string(key)] = values.texts();
    });
  }

 private:
  friend detail::Access;

  detail::Scoring<Scalar> scoring() const { return {model(), detail::count(classes_)}; }

  detail::Calibration calibration() const {
    const std::optional<detail::Calibration> found = model().calibration();
    detail::require(found.has_value(), "this model has no probabilities; fit it inside Calibrated");
    return *found;
  }

  static detail::View<Scalar> as_sample(const detail::View<Scalar>& x) {
    if (x.cols() == 1) return x;
    detail::require(x.rows() == 1, "x is ", x.rows(), " x ", x.cols(),
                    "; it must be one row or one column");
    return x.transpose();
  }

  std::string sections() const {
    detail::Writer out;
    detail::write_model(out, model());
    detail::write_labels(out, classes_);
    detail::write_linear_section(out, model());
    detail::write_report(out, report_);
    out.section("metadata", [&] {
      for (const auto& [key, values] : metadata_) out.texts(key, values);
    });
    return out.bytes();
  }

  detail::ModelPointer<Scalar> model_;
  std::vector<Label> classes_;
  FitReport report_;
  Metadata metadata_;
};

DISCERN_COMPILE_ONCE(class Predictor);

}  // namespace discern
