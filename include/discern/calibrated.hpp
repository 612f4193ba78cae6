#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "discern/evaluation/splits.hpp"
#include "discern/model/calibration_fit.hpp"
#include "discern/model/classifier.hpp"
#include "discern/model/wrapper.hpp"

namespace discern {

struct CalibrationOptions {
  int folds = 5;         ///< The classifier is fitted once for each, and once on all the data.
  double threshold = 0;  ///< `predict_or_unknown` gives no label below this probability.
  std::uint64_t seed = 0;

  /// Below 1, `predict_or_unknown` gives no label to what is unlike every class, and keeps about
  /// this share of the samples of known classes.
  double accept = 1;
};

namespace detail {
template <typename Scalar>
class CalibratedModel;
}

/// Probabilities for any classifier, and the answer "unknown". The probabilities are
/// softmax(scores / temperature + offsets), fitted on cross-validated scores. The scores and
/// `predict` stay the classifier's own.
///
///     Calibrated model(WCSDLSR<double>{});
///     model.fit(X, y);
///     Eigen::MatrixXd probabilities = model.predict_proba(X_new);
template <typename Inner>
class Calibrated : public Classifier<typename Inner::Scalar, typename Inner::Label> {
  using Base = Classifier<typename Inner::Scalar, typename Inner::Label>;

 public:
  using Scalar = typename Inner::Scalar;

  Calibrated() : Calibrated(Inner()) {}

  /// Only the options of `classifier` are taken. All options are checked by `fit`.
  explicit Calibrated(const Inner& classifier, const CalibrationOptions& options = {})
      : Base(std::make_shared<Model>(options, Base::recipe_of(classifier))) {}

  /// The classifier, fitted on all the data. Before `fit` it throws `NotFitted`.
  Inner classifier() const {
    return this->template around<Inner>(this->template model_as<Model>().inner(), this->columns());
  }

  /// What the scores are divided by. `calibration()` has the rest.
  double temperature() const { return this->fitted_calibration().temperature; }

  /// Opens a model of this kind, from a binary stream, a path or memory. Throws `ModelFileError`.
  static Calibrated load(std::istream& in) { return Base::template load_as<Calibrated>(in); }
  static Calibrated load(const std::filesystem::path& path) {
    return detail::load_path<Calibrated>(path);
  }
  static Calibrated load(const void* bytes, std::size_t size) {
    return detail::load_bytes<Calibrated>(bytes, size);
  }

 private:
  friend Base;
  using Model = detail::CalibratedModel<Scalar>;

  static detail::ModelPointer<Scalar> read_model(const detail::Section& in, Index classes) {
    detail::check_kind(in, Model::name);
    return std::make_shared<Model>(in, Base::template read_model_of<Inner>(in["model"], classes),
                                   classes);
  }
};

namespace detail {

template <>
inline void list_fields(CalibrationOptions& options, FieldList& fields) {
  fields.number("folds", options.folds, Range::positive, "folds that give the held-out scores");
  fields.number("threshold", options.threshold, Range::fraction,
                "probability below which the answer is unknown");
  fields.seed(options.seed);
  fields.number("accept", options.accept, Range::fraction,
                "share of known samples to keep while refusing strangers");
}

template <typename Scalar>
class CalibratedModel final : public Wrapper<Scalar> {
 public:
  static constexpr const char* name = "calibrated";

  CalibratedModel(const CalibrationOptions& options, const Model<Scalar>& inner)
      : options_(options), unfitted_(inner.blank()) {
    inner_ = unfitted_;
  }

  CalibratedModel(const Section& in, ModelPointer<Scalar> inner, Index classes)
      : options_(read_options<CalibrationOptions>(in)),
        calibration_(read_calibration(in["calibration"], classes)) {
    inner_ = std::move(inner);
  }

  std::string kind() const override { return name; }
  std::shared_ptr<Model<Scalar>> blank() const override {
    return std::make_shared<CalibratedModel>(options_, *inner_);
  }

  void list_options(FieldList& fields) override {
    list_fields(options_, fields);
    unfitted_->list_options(fields);
  }

  Capabilities capabilities() const override {
    Capabilities can = inner_->capabilities();
    can.sums = can.stream = false;
    return can;
  }

  FitReport fit(const TrainingSet<Scalar>& data, const ProgressCallback& progress) override;
  const Calibration* calibration() const override { return &calibration_; }

  void write(Writer& out) const override {
    write_options(out, options_);
    write_calibration(out, calibration_);
    write_model(out, *inner_);
  }

 private:
  using Wrapper<Scalar>::inner_;

  HeldOutScores cross_validate(const TrainingSet<Scalar>& data, const ProgressCallback& progress,
                               const bool& cancelled) const;

  CalibrationOptions options_;
  std::shared_ptr<Model<Scalar>> unfitted_;  // The inner model, while it may still change.
  Calibration calibration_;
};

template <typename Scalar>
FitReport CalibratedModel<Scalar>::fit(const TrainingSet<Scalar>& data,
                                       const ProgressCallback& progress) {
  bool cancelled = false;
  const ProgressCallback watch = [&](const Progress& step) {
    cancelled = cancelled || (progress && !progress(step));
    return !cancelled;
  };
  if (options_.accept < 1)
    check_entries("the classes' mean scores", data.class_count, data.class_count);
  FitReport remarks;
  {
    const HeldOutScores held = cross_validate(data, watch, cancelled);
    LogLossFit(held).solve(calibration_);
    if (options_.accept < 1) {
      calibration_.strangers = fit_stranger_gate(held);
      remarks = remarks_on_strangers(held, options_.accept);
    }
  }
  calibration_.threshold = options_.threshold;
  calibration_.accept = options_.accept;

  remarks.chosen["temperature"] = calibration_.temperature;
  return with_choices(unfitted_->fit(data, watch), remarks);
}

template <typename Scalar>
HeldOutScores CalibratedModel<Scalar>::cross_validate(const TrainingSet<Scalar>& data,
                                                      const ProgressCallback& progress,
                                                      const bool& cancelled) const {
  const std::vector<Split> splits =
      stratified_folds(data.classes, options_.folds, options_.seed, data.groups);
  check_entries("the held-out scores", data.class_count, data.sample_count());
  HeldOutScores held;
  held.scores.resize(data.class_count, data.sample_count());
  std::vector<bool> class_is_scored(data.class_count);
  SampleStorage<Scalar> storage;
  std::shared_ptr<Model<Scalar>> model;
  const auto add_scores = [&](const Indices& rows) {
    if (rows.empty()) return;
    Matrix<Scalar> scores(data.class_count, count(rows));
    model->score_any(data.view().pick(rows, storage), scores);
    require(scores.allFinite(), "the held-out scores left the range of the scalar type; rescale X");
    held.scores.middleCols(count(held.classes), count(rows)) = scores.template cast<double>();
    for (const Index i : rows) {
      held.classes.push_back(data.classes[i]);
      held.weights.push_back(data.weight(i));
      class_is_scored[data.classes[i]] = true;
    }
  };
  for (const Split& split : splits) {
    model = inner_->blank();
    model->fit(data.subset(split.train, storage), progress);
    add_scores(split.test);
    if (cancelled) break;
  }
  held.unseen_count = count(held.classes);

  // A class with one sample, or one group, is never held out. Without any scores of its own it
  // would get no probability, and all its samples would be strangers.
  Indices never_held_out;
  for (Index i = 0; i < data.sample_count(); ++i) {
    if (!class_is_scored[data.classes[i]]) never_held_out.push_back(i);
  }
  add_scores(never_held_out);
  held.scores.conservativeResize(Eigen::NoChange, count(held.classes));
  return held;
}

DISCERN_COMPILE_ONCE(class CalibratedModel);

}  // namespace detail
}  // namespace discern
