#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "discern/evaluation/splits.hpp"
#include "discern/model/classifier.hpp"

namespace discern {

struct CalibrationOptions {
  int folds = 5;         ///< The classifier is fitted once for each, and once on all the data.
  double threshold = 0;  ///< `predict_or_unknown` gives no label below this probability.
  std::uint64_t seed = 0;
};

namespace detail {

template <>
inline void list_fields(CalibrationOptions& options, FieldList& fields) {
  fields.number("folds", options.folds, Range::positive, "folds that give the held-out scores");
  fields.number("threshold", options.threshold, Range::fraction,
                "probability below which the answer is unknown");
  fields.seed(options.seed);
}

/// The temperature at which softmax(scores / temperature) best predicts `classes`.
///
/// As in Platt's method, a true class counts as slightly less than certain. Otherwise held-out
/// samples that are all right would drive the temperature to zero.
inline double fit_temperature(Matrix<double> scores, const Indices& classes,
                              const std::vector<double>& weights) {
  const double doubt = 1 / (as_double(scores.cols()) + 2);
  double wanted = 0;  // The log loss is least where the expected score is this.
  for (Index i = 0; i < scores.cols(); ++i) {
    scores.col(i).array() -= scores.col(i).maxCoeff();
    wanted += weights[i] * ((1 - doubt) * scores(classes[i], i) + doubt * scores.col(i).mean());
  }
  const double spread = -scores.mean();
  if (!(spread > 0)) return 1;
  double low = spread * 1e-4;
  double high = spread * 1e3;
  Vector<double> odds;
  for (int round = 0; round < 24; ++round) {
    const double middle = std::sqrt(low * high);
    double expected = 0;
    for (Index i = 0; i < scores.cols(); ++i) {
      odds = (scores.col(i) / middle).array().exp();
      expected += weights[i] * odds.dot(scores.col(i)) / odds.sum();
    }
    (expected > wanted ? low : high) = middle;
  }
  return std::sqrt(low * high);
}

template <typename Scalar>
class CalibratedModel final : public Model<Scalar> {
 public:
  static constexpr const char* name = "calibrated";

  CalibratedModel(const CalibrationOptions& options, const Model<Scalar>& inner)
      : options_(options), unfitted_(inner.blank()), inner_(unfitted_) {}

  CalibratedModel(const Section& in, ModelPointer<Scalar> inner)
      : options_(read_options<CalibrationOptions>(in)),
        inner_(std::move(inner)),
        temperature_(read_calibration(in["calibration"]).temperature) {}

  std::string kind() const override { return name; }
  ModelPointer<Scalar> inner() const override { return inner_; }
  std::shared_ptr<Model<Scalar>> blank() const override {
    return std::make_shared<CalibratedModel>(options_, *inner_);
  }

  void list_options(FieldList& fields) override {
    list_fields(options_, fields);
    unfitted_->list_options(fields);
  }

  FitReport fit(const TrainingSet<Scalar>& data, const ProgressCallback& progress) override;

  Index feature_count() const override { return inner_->feature_count(); }
  void score(const View<Scalar>& samples, Output<Scalar> scores) const override {
    inner_->score(samples, scores);
  }
  Matrix<Scalar> transform(const View<Scalar>& samples) const override {
    return inner_->transform(samples);
  }
  LinearForm<Scalar> linear_form() const override { return inner_->linear_form(); }
  std::optional<Calibration> calibration() const override {
    return Calibration{temperature_, options_.threshold};
  }

  void write(Writer& out) const override {
    write_options(out, options_);
    write_calibration(out, *calibration());
    write_model(out, *inner_);
  }

 private:
  CalibrationOptions options_;
  std::shared_ptr<Model<Scalar>> unfitted_;  // The inner model, while it may still change.
  ModelPointer<Scalar> inner_;
  double temperature_ = 1;
};

template <typename Scalar>
FitReport CalibratedModel<Scalar>::fit(const TrainingSet<Scalar>& data,
                                       const ProgressCallback& progress) {
  const std::vector<Split> splits = stratified_folds(data.classes, options_.folds, options_.seed);
  check_entries("the held-out scores", data.class_count, data.sample_count());
  Matrix<Scalar> scores(data.class_count, data.sample_count());
  Indices classes;
  std::vector<double> weights;
  bool cancelled = false;
  const ProgressCallback watch = [&](const Progress& step) {
    cancelled = cancelled || (progress && !progress(step));
    return !cancelled;
  };
  for (const Split& split : splits) {
    Matrix<Scalar> storage;
    const auto model = inner_->blank();
    model->fit(data.subset(split.train, storage), watch);
    model->score(data.subset(split.test, storage).samples,
                 scores.middleCols(count(classes), count(split.test)));
    for (const Index i : split.test) {
      classes.push_back(data.classes[i]);
      weights.push_back(data.weight(i));
    }
    if (cancelled) break;
  }
  temperature_ =
      fit_temperature(scores.leftCols(count(classes)).template cast<double>(), classes, weights);
  FitReport report = unfitted_->fit(data, watch);
  report.chosen["temperature"] = temperature_;
  return report;
}

DISCERN_COMPILE_ONCE(class CalibratedModel);

}  // namespace detail

/// Probabilities for any classifier: softmax(scores / temperature), with the temperature fitted on
/// cross-validated scores. The scores and the predicted labels are the classifier's own.
///
///     Calibrated model(WCSDLSR<double>{});
///     model.fit(X, y);
///     Eigen::MatrixXd probabilities = model.predict_proba(X_new);
template <typename Inner>
class Calibrated
    : public detail::Loadable<Calibrated<Inner>, typename Inner::Scalar, typename Inner::Label> {
 public:
  using Scalar = typename Inner::Scalar;

  Calibrated() : Calibrated(Inner()) {}

  /// Only the options of `classifier` are taken.
  explicit Calibrated(const Inner& classifier, const CalibrationOptions& options = {})
      : Calibrated::Loadable(
            std::make_shared<Model>(options, *detail::Access::recipe(classifier))) {}

  /// The classifier, fitted on all the data.
  Inner classifier() const { return detail::Access::rewrap<Inner>(*this, this->model().inner()); }

  double temperature() const { return this->model().calibration()->temperature; }

 private:
  friend detail::Access;
  using Model = detail::CalibratedModel<Scalar>;

  static detail::ModelPointer<Scalar> read_model(const detail::Section& in, Index classes) {
    detail::check_kind(in, Model::name);
    return std::make_shared<Model>(in, detail::Access::read_model<Inner>(in["model"], classes));
  }
};

}  // namespace discern
