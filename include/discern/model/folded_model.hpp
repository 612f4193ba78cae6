#pragma once

// Any linear model, with its wrappers folded in: the "linear" section of a model file.

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "discern/model/model.hpp"
#include "discern/model/used_columns.hpp"

namespace discern::detail {

template <typename Scalar>
void write_linear_section(Writer& out, const Model<Scalar>& model) {
  const LinearForm<Scalar> form = model.linear_form();
  if (form.map == nullptr) return;
  out.section("linear", [&] {
    out.affine("map", *form.map);
    if (form.nearest != nullptr) form.nearest->write(out);
    if (const Calibration* calibration = model.calibration()) write_calibration(out, *calibration);
  });
}

template <typename Scalar>
class FoldedModel final : public Model<Scalar> {
 public:
  static constexpr const char* name = "linear";

  using Weights = decltype(AffineMap<Scalar>::weights);

  explicit FoldedModel(bool keeps_samples) : keeps_samples_(keeps_samples) {}

  explicit FoldedModel(const Model<Scalar>& model) {
    const LinearForm<Scalar> form = model.linear_form();
    require(form.map != nullptr, "this ", model.kind(), " model is not linear");
    map_ = *form.map;
    if (form.nearest != nullptr) nearest_ = *form.nearest;
    if (model.calibration() != nullptr) calibration_ = *model.calibration();
    keeps_samples_ = nearest_.has_value();
  }

  FoldedModel(const Section& file, Index classes) {
    const std::optional<Section> in = file.find(name);
    if (!in) {
      reject_file(ModelFileError::Cause::other_method, "the file's ", file["model"]["kind"].text(),
                  " model is not linear; AnyClassifier opens it");
    }
    map_ = (*in)["map"].affine<Scalar>(classes, Section::any);
    if (const auto nearest = in->find("nearest")) nearest_.emplace(*nearest, classes);
    if (const auto calibration = in->find("calibration"))
      calibration_ = read_calibration(*calibration, classes);
    keeps_samples_ = nearest_.has_value();
  }

  std::string kind() const override { return name; }
  std::shared_ptr<Model<Scalar>> blank() const override {
    return std::make_shared<FoldedModel>(keeps_samples_);
  }

  Capabilities capabilities() const override {
    Capabilities can;
    can.linear = true;
    can.exportable = !keeps_samples_;
    can.keeps_samples = keeps_samples_;
    return can;
  }

  FitReport fit(const TrainingSet<Scalar>& /*data*/,
                const ProgressCallback& /*progress*/) override {
    reject("this model was saved by LinearModel, which keeps no method to fit with");
  }

  Index feature_count() const override { return map_.weights.cols(); }

  void score(const View<Scalar>& samples, Output<Scalar> scores) const override {
    apply(map_, samples, scores);
    if (nearest_) nearest_->rescore(scores);
  }

  Matrix<Scalar> transform(const View<Scalar>& samples) const override {
    return apply(map_, samples);
  }
  LinearForm<Scalar> linear_form() const override {
    return {&map_, nearest_ ? &*nearest_ : nullptr};
  }
  const Calibration* calibration() const override {
    return calibration_ ? &*calibration_ : nullptr;
  }

  /// The weights with zeros for the columns that are not used. They are made when first asked for.
  const Weights& wide_weights(const UsedColumns& columns) const {
    const std::lock_guard<std::mutex> lock(widening_);
    if (wide_weights_.size() == 0) wide_weights_ = columns.widen(map_.weights);
    return wide_weights_;
  }

  /// The linear section, which every linear model writes, holds it all.
  void write(Writer& /*out*/) const override {}

 private:
  AffineMap<Scalar> map_;
  std::optional<NearestSample<Scalar>> nearest_;
  std::optional<Calibration> calibration_;
  bool keeps_samples_ = false;
  mutable std::mutex widening_;
  mutable Weights wide_weights_;
};

DISCERN_COMPILE_ONCE(class FoldedModel);

}  // namespace discern::detail
