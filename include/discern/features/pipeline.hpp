#pragma once

#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "discern/features/random_projection.hpp"
#include "discern/features/rbf_kernel.hpp"
#include "discern/features/scaling.hpp"
#include "discern/model/classifier.hpp"

namespace discern {

using FeatureStep = std::variant<StandardScaling, UnitLength, RandomProjection, RbfKernel>;

namespace detail {

template <typename Scalar>
std::unique_ptr<FeatureMap<Scalar>> make_map(const FeatureStep& step) {
  if (const auto* options = std::get_if<RbfKernel>(&step))
    return std::make_unique<NystroemMap<Scalar>>(*options);
  if (const auto* options = std::get_if<RandomProjection>(&step))
    return std::make_unique<ProjectionMap<Scalar>>(*options);
  if (std::holds_alternative<UnitLength>(step)) return std::make_unique<UnitMap<Scalar>>();
  return std::make_unique<StandardMap<Scalar>>();
}

template <typename Scalar>
class PipelineModel final : public Model<Scalar> {
 public:
  static constexpr const char* name = "pipeline";

  PipelineModel(const std::vector<FeatureStep>& steps, const Model<Scalar>& inner);
  PipelineModel(const Section& in, ModelPointer<Scalar> inner);

  const auto& maps() const { return maps_; }

  /// For a linear classifier, the scores are `tail()` of the first `curved()` maps, without the
  /// affine part of the last of them.
  Index curved() const { return curved_; }
  const AffineMap<Scalar>& tail() const { return tail_; }

  /// The samples after the first `steps` maps.
  Matrix<Scalar> features(View<Scalar> samples, Index steps) const;

  std::string kind() const override { return name; }
  ModelPointer<Scalar> inner() const override { return inner_; }
  std::shared_ptr<Model<Scalar>> blank() const override;
  void list_options(FieldList& fields) override;
  FitReport fit(const TrainingSet<Scalar>& data, const ProgressCallback& progress) override;
  Index feature_count() const override { return feature_count_; }
  void score(const View<Scalar>& samples, Output<Scalar> scores) const override;
  Matrix<Scalar> transform(const View<Scalar>& samples) const override;
  LinearForm<Scalar> linear_form() const override;
  std::optional<Calibration> calibration() const override { return inner_->calibration(); }
  void write(Writer& out) const override;

 private:
  void fold();

  std::vector<std::unique_ptr<FeatureMap<Scalar>>> maps_;
  std::shared_ptr<Model<Scalar>> unfitted_;  // The inner model, while it may still change.
  ModelPointer<Scalar> inner_;
  Index feature_count_ = 0;
  Index curved_ = 0;
  AffineMap<Scalar> tail_;
};

template <typename Scalar>
PipelineModel<Scalar>::PipelineModel(const std::vector<FeatureStep>& steps,
                                     const Model<Scalar>& inner)
    : unfitted_(inner.blank()), inner_(unfitted_) {
  for (const FeatureStep& step : steps) maps_.push_back(make_map<Scalar>(step));
}

template <typename Scalar>
PipelineModel<Scalar>::PipelineModel(const Section& in, ModelPointer<Scalar> inner)
    : inner_(std::move(inner)) {
  const double features = in["features"].real();
  require_intact(features >= 1 && features <= max_entries,
                 "its number of features is out of range");
  Index width = feature_count_ = static_cast<Index>(features);
  in["steps"].for_each([&](std::string_view kind, const Section& stored) {
    for (const FeatureStep& step : std::initializer_list<FeatureStep>{
             StandardScaling(), UnitLength(), RandomProjection(), RbfKernel()}) {
      auto map = make_map<Scalar>(step);
      if (map->kind() != kind) continue;
      width = map->read(stored, width);
      maps_.push_back(std::move(map));
      return;
    }
    reject_file(ModelFileError::Cause::newer, "the model has a step of the unknown kind ", kind,
                "; update discern");
  });
  require_intact(width == inner_->feature_count(), "its steps do not fit its classifier");
  fold();
}

template <typename Scalar>
std::shared_ptr<Model<Scalar>> PipelineModel<Scalar>::blank() const {
  auto copy = std::make_shared<PipelineModel>(std::vector<FeatureStep>(), *inner_);
  for (const auto& map : maps_) copy->maps_.push_back(map->blank());
  return copy;
}

template <typename Scalar>
void PipelineModel<Scalar>::list_options(FieldList& fields) {
  for (const auto& map : maps_) map->list_options(fields);
  unfitted_->list_options(fields);
}

template <typename Scalar>
FitReport PipelineModel<Scalar>::fit(const TrainingSet<Scalar>& data,
                                     const ProgressCallback& progress) {
  feature_count_ = data.feature_count();
  TrainingSet<Scalar> mapped = data;
  Matrix<Scalar> storage;
  FitReport choices;
  for (const auto& map : maps_) {
    map->fit(mapped, choices);
    storage = map->apply(mapped.samples);
    check_values<Scalar>(concat("the output of the ", map->kind(), " step").c_str(),
                         storage.transpose());
    mapped.samples = storage;
  }
  const FitReport report = unfitted_->fit(mapped, progress);
  fold();
  return with_choices(report, choices);
}

template <typename Scalar>
void PipelineModel<Scalar>::fold() {
  const AffineMap<Scalar>* const linear = inner_->linear_form().map;
  if (linear == nullptr) return;
  tail_ = *linear;
  for (curved_ = count(maps_); curved_ > 0; --curved_) {
    maps_[curved_ - 1]->fold_into(tail_);
    if (!maps_[curved_ - 1]->is_affine()) break;
  }
}

template <typename Scalar>
Matrix<Scalar> PipelineModel<Scalar>::features(View<Scalar> samples, Index steps) const {
  if (steps == 0) return samples.copy();
  Matrix<Scalar> mapped;
  for (Index i = 0; i < steps; ++i) {
    mapped = maps_[i]->apply(samples);
    samples = mapped;
  }
  return mapped;
}

template <typename Scalar>
void PipelineModel<Scalar>::score(const View<Scalar>& samples, Output<Scalar> scores) const {
  const LinearForm<Scalar> form = inner_->linear_form();
  for_blocks(samples.cols(), 1024, [&](Index first, Index size) {
    const View<Scalar> block = samples.middleCols(first, size);
    if (form.map == nullptr) {
      inner_->score(features(block, count(maps_)), scores.middleCols(first, size));
    } else if (curved_ == 0) {
      apply<Scalar>(tail_, block, scores.middleCols(first, size));
    } else {
      apply<Scalar>(tail_, maps_[curved_ - 1]->curve(features(block, curved_ - 1)),
                    scores.middleCols(first, size));
    }
  });
  if (form.nearest != nullptr) form.nearest->rescore(scores);
}

template <typename Scalar>
Matrix<Scalar> PipelineModel<Scalar>::transform(const View<Scalar>& samples) const {
  return inner_->transform(features(samples, count(maps_)));
}

template <typename Scalar>
LinearForm<Scalar> PipelineModel<Scalar>::linear_form() const {
  const LinearForm<Scalar> form = inner_->linear_form();
  if (form.map == nullptr || curved_ > 0) return {};
  return {&tail_, form.nearest};
}

template <typename Scalar>
void PipelineModel<Scalar>::write(Writer& out) const {
  out.real("features", as_double(feature_count_));
  out.section("steps", [&] {
    for (const auto& map : maps_) out.section(map->kind(), [&] { map->write(out); });
  });
  write_model(out, *inner_);
}

DISCERN_COMPILE_ONCE(class PipelineModel);

}  // namespace detail

/// Feature maps in front of any classifier. It is a classifier itself: `fit` fits the maps too, and
/// `save` writes one file. `set` reaches the options of the maps and of the classifier.
///
///     Pipeline model({StandardScaling(), RbfKernel()}, WCSDLSR<float>());
///     model.fit(X, y);
template <typename Inner>
class Pipeline
    : public detail::Loadable<Pipeline<Inner>, typename Inner::Scalar, typename Inner::Label> {
 public:
  using Scalar = typename Inner::Scalar;

  Pipeline() : Pipeline({}, Inner()) {}

  /// Only the options of `classifier` are taken.
  explicit Pipeline(const std::vector<FeatureStep>& steps, const Inner& classifier = Inner())
      : Pipeline::Loadable(std::make_shared<Model>(steps, *detail::Access::recipe(classifier))) {}

  /// The fitted classifier, which takes `features(X)`.
  Inner classifier() const { return detail::Access::rewrap<Inner>(*this, this->model().inner()); }

  /// What the maps make of X, one sample a row.
  template <typename Derived>
  Matrix<Scalar> features(const Eigen::DenseBase<Derived>& X) const {
    const detail::Input<Scalar> input(X);
    detail::check_new_samples(input.samples(), this->feature_count());
    const auto& fitted = static_cast<const Model&>(this->model());
    return fitted.features(input.samples(), detail::count(fitted.maps())).transpose();
  }

 private:
  friend detail::Access;
  using Model = detail::PipelineModel<Scalar>;

  static detail::ModelPointer<Scalar> read_model(const detail::Section& in, Index classes) {
    detail::check_kind(in, Model::name);
    return std::make_shared<Model>(in, detail::Access::read_model<Inner>(in["model"], classes));
  }
};

}  // namespace discern
