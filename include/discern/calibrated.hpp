#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "discern/model/classifier.hpp"
#include "discern/model/curve_fit.hpp"
#include "discern/model/hold_out.hpp"
#include "discern/model/stranger_fit.hpp"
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

/// Probabilities for any classifier, and the answer "unknown". They are fitted on
/// cross-validated scores. The scores stay the classifier's own, and `predict` gives the likeliest
/// class. `Auto` and `BoostedTrees` have probabilities already, and are fitted only once.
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
    return this->template around<Inner>(*this->template model_as<Model>().inner(), false);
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
    can.probabilities = true;
    return can;
  }

  FitReport fit(const TrainingSet<Scalar>& data, const ProgressCallback& progress) override;
  HeldOutScores take_held_out() override { return std::exchange(held_out_, {}); }
  std::optional<Calibration> calibration() const override { return calibration_; }

 private:
  using Wrapper<Scalar>::inner_;

  void write(Writer& out) const override {
    write_options(out, options_);
    write_calibration(out, calibration_);
    inner_->write_model(out);
  }

  std::vector<Split> folds_of(const TrainingSet<Scalar>& data) const;

  CalibrationOptions options_;
  std::shared_ptr<Model<Scalar>> unfitted_;  // The inner model, while it may still change.
  Calibration calibration_;
  HeldOutScores held_out_;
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
  const bool has_own = inner_->capabilities().probabilities;
  if (!has_own) held_out_ = HoldOut<Scalar>::run(*inner_, data, folds_of(data), watch);
  FitReport report = unfitted_->fit(data, watch);
  if (has_own) held_out_ = unfitted_->take_held_out();
  calibration_ =
      has_own
          ? *inner_->calibration()
          : Calibration{CurveFit<Scalar>::fit(held_out_, data.class_count, inner_->score_scale())};
  calibration_.threshold = options_.threshold;
  calibration_.accept = options_.accept;
  report.chosen["temperature"] = calibration_.temperature;
  if (options_.accept == 1) return report;

  require(held_out_.unseen_count > 0,
          "there are too few samples to hold any out, and so to tell strangers");
  calibration_.strangers = fit_stranger_gate(held_out_);
  return with_choices(report, remarks_on_strangers(held_out_, options_.accept));
}

template <typename Scalar>
std::vector<Split> CalibratedModel<Scalar>::folds_of(const TrainingSet<Scalar>& data) const {
  const Index folds = options_.folds;
  require(folds >= 2, "folds is ", folds, "; it must be at least 2");
  check_entries("the folds' row numbers", folds, data.sample_count());
  std::vector<Split> splits;
  if (folds <= data.sample_count()) splits = splits_of(deal_folds(data, folds, options_.seed));
  require(count(splits) == folds, "there are too few ", data.groups.empty() ? "samples" : "groups",
          " to hold any out of ", folds,
          " folds; copies of a row count as one, and a class needs two");
  return splits;
}

DISCERN_COMPILE_ONCE(class CalibratedModel);

}  // namespace detail
}  // namespace discern
