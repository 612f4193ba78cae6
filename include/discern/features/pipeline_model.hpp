#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "discern/core/checks.hpp"
#include "discern/features/steps.hpp"
#include "discern/features/stream_sample.hpp"
#include "discern/model/method_model.hpp"
#include "discern/model/wrapper.hpp"

namespace discern::detail {

template <typename Scalar>
class PipelineModel final : public Wrapper<Scalar> {
 public:
  static constexpr const char* name = "pipeline";

  PipelineModel(const std::vector<FeatureStep>& steps, const Model<Scalar>& inner);
  PipelineModel(const Section& in, ModelPointer<Scalar> inner);

  /// The samples after all the maps.
  Matrix<Scalar> features(const SampleView<Scalar>& samples) const;

  std::string kind() const override { return name; }
  std::shared_ptr<Model<Scalar>> blank() const override;
  void list_options(FieldList& fields) override;
  Capabilities capabilities() const override;
  FitReport fit(const TrainingSet<Scalar>& data, const ProgressCallback& progress) override;
  FitReport fit_stream(const BatchSource<Scalar>& source,
                       const ProgressCallback& progress) override;
  Index feature_count() const override { return feature_count_; }
  void score(const View<Scalar>& samples, Output<Scalar> scores) const override;
  void score_sparse(const SparseView<Scalar>& samples, Output<Scalar> scores) const override;
  Matrix<Scalar> transform(const View<Scalar>& samples) const override;
  LinearForm<Scalar> linear_form() const override;
  void list_steps(std::vector<FittedStep<Scalar>>& steps) const override;
  Vector<double> importances() const override;
  Stages<Scalar> stages() const override;
  void write(Writer& out) const override;

 private:
  using Wrapper<Scalar>::inner_;

  /// Fits the maps, and replaces the samples by the last one's outputs.
  void fit_maps(TrainingSet<Scalar>& data, SampleStorage<Scalar>& storage, FitReport& choices);

  /// The samples after the first `steps` maps.
  SampleView<Scalar> mapped(SampleView<Scalar> samples, Index steps,
                            SampleStorage<Scalar>& storage) const;

  /// Whether the map at `step`, or else the classifier behind the last, takes gaps.
  bool takes_gaps(Index step) const {
    return step < count(maps_) ? maps_[step]->takes_gaps() : inner_->capabilities().gaps;
  }

  /// Refuses a gap that the map at `step` has passed on to one that cannot take it.
  void check_gaps(Index step, const View<Scalar>& outputs) const;

  void fold();

  std::vector<std::unique_ptr<FeatureMap<Scalar>>> maps_;
  std::shared_ptr<Model<Scalar>> unfitted_;  // The inner model, while it may still change.
  Index feature_count_ = 0;

  // A linear classifier's scores are `tail_` of the first `curved_` maps, without the affine part
  // of the last of them.
  Index curved_ = 0;
  AffineMap<Scalar> tail_;
};

template <typename Scalar>
PipelineModel<Scalar>::PipelineModel(const std::vector<FeatureStep>& steps,
                                     const Model<Scalar>& inner)
    : unfitted_(inner.blank()) {
  inner_ = unfitted_;
  for (const FeatureStep& step : steps) maps_.push_back(Maps<Scalar>::make(step));
}

template <typename Scalar>
PipelineModel<Scalar>::PipelineModel(const Section& in, ModelPointer<Scalar> inner) {
  inner_ = std::move(inner);
  const double features = in["features"].real();
  require_intact(features >= 1 && features <= max_entries,
                 "its number of features is out of range");
  Index width = feature_count_ = static_cast<Index>(features);
  in["steps"].for_each([&](std::string_view kind, const Section& stored) {
    width = maps_.emplace_back(Maps<Scalar>::of_kind(kind))->read(stored, width);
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
Capabilities PipelineModel<Scalar>::capabilities() const {
  Capabilities can = inner_->capabilities();
  can.sums = false;
  for (auto step = maps_.rbegin(); step != maps_.rend(); ++step) {
    const FeatureMap<Scalar>& map = **step;
    if (map.sparse_use() != SparseUse::stays_sparse)
      can.sparse = map.sparse_use() == SparseUse::gives_dense;
    can.linear = can.linear && map.is_affine();
    can.exportable = can.exportable && map.is_exportable();
    can.gaps = map.takes_gaps();
    can.keeps_samples = can.keeps_samples || map.keeps_samples();
  }
  return can;
}

template <typename Scalar>
void PipelineModel<Scalar>::fit_maps(TrainingSet<Scalar>& data, SampleStorage<Scalar>& storage,
                                     FitReport& choices) {
  feature_count_ = data.feature_count();
  for (Index step = 0; step < count(maps_); ++step) {
    FeatureMap<Scalar>& map = *maps_[step];
    const std::string title = concat("the ", map.kind(), " step");
    data.known_penalty.reset();  // These two describe only the features that the last map made.
    data.inner_products.reset();
    if (data.is_sparse() && map.sparse_use() != SparseUse::none) {
      map.fit(data, choices);
      data.replace_samples(map.apply_sparse(data.sparse, storage));
    } else {
      data.make_dense(storage.dense, title);
      map.fit_apply(data, storage.dense, choices);
    }
    check_gaps(step, data.samples);
    check_values<Scalar>(concat("the output of ", title).c_str(), data.samples.transpose(),
                         map.takes_gaps() ? Gaps::allowed : Gaps::refused);
  }
}

template <typename Scalar>
FitReport PipelineModel<Scalar>::fit(const TrainingSet<Scalar>& data,
                                     const ProgressCallback& progress) {
  TrainingSet<Scalar> outputs = data;
  SampleStorage<Scalar> storage;
  FitReport choices;
  fit_maps(outputs, storage, choices);
  const FitReport report = unfitted_->fit(outputs, progress);
  fold();
  return with_choices(report, choices);
}

template <typename Scalar>
FitReport PipelineModel<Scalar>::fit_stream(const BatchSource<Scalar>& source,
                                            const ProgressCallback& progress) {
  if (!capabilities().stream) return unfitted_->fit_stream(source, progress);  // It says why not.
  BatchSource<Scalar> outputs = source;
  SampleStorage<Scalar> storage;
  FitReport choices;
  {
    const StreamSample<Scalar> sample(source);
    TrainingSet<Scalar> data = sample.training_set(storage.dense);
    fit_maps(data, storage, choices);
    outputs.feature_count = data.feature_count();
    if (!sample.is_whole_stream())
      choices.notes.push_back(
          concat("the steps were fitted on a sample of ", sample.size(), " rows"));
  }
  outputs.read = [&](const typename BatchSource<Scalar>::Take& take) {
    source.read([&](TrainingSet<Scalar> batch) {
      batch.replace_samples(mapped(batch.view(), count(maps_), storage));
      take(batch);
    });
  };
  const FitReport report = unfitted_->fit_stream(outputs, progress);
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
void PipelineModel<Scalar>::check_gaps(Index step, const View<Scalar>& outputs) const {
  if (!takes_gaps(step) || takes_gaps(step + 1) || !has_gap(outputs)) return;
  Index output = 0;
  while (!has_gap(outputs.middleRows(output, 1))) ++output;
  reject("X has NaN in column ", maps_[step]->table_features()[output].column,
         ", which holds numbers; put Impute after OneHot to fill such gaps");
}

template <typename Scalar>
SampleView<Scalar> PipelineModel<Scalar>::mapped(SampleView<Scalar> samples, Index steps,
                                                 SampleStorage<Scalar>& storage) const {
  for (Index step = 0; step < steps; ++step) {
    if (samples.is_sparse()) {
      samples = maps_[step]->apply_sparse(samples.sparse, storage);
    } else {
      storage.dense = maps_[step]->apply(samples.dense);
      samples = {storage.dense};
    }
    check_gaps(step, samples.dense);
  }
  return samples;
}

template <typename Scalar>
Matrix<Scalar> PipelineModel<Scalar>::features(const SampleView<Scalar>& samples) const {
  SampleStorage<Scalar> storage;
  return mapped(samples, count(maps_), storage).to_dense();
}

template <typename Scalar>
void PipelineModel<Scalar>::score(const View<Scalar>& samples, Output<Scalar> scores) const {
  const LinearForm<Scalar> form = inner_->linear_form();
  SampleStorage<Scalar> storage;
  for_blocks(samples.cols(), 1024, [&](Index first, Index size) {
    const View<Scalar> block = samples.middleCols(first, size);
    if (form.map == nullptr) {
      inner_->score(mapped({block}, count(maps_), storage).dense, scores.middleCols(first, size));
    } else if (curved_ == 0) {
      apply<Scalar>(tail_, block, scores.middleCols(first, size));
    } else {
      const Matrix<Scalar> curve =
          maps_[curved_ - 1]->curve(mapped({block}, curved_ - 1, storage).dense);
      check_gaps(curved_ - 1, curve);
      apply<Scalar>(tail_, curve, scores.middleCols(first, size));
    }
  });
  if (form.nearest != nullptr) form.nearest->rescore(scores);
}

template <typename Scalar>
void PipelineModel<Scalar>::score_sparse(const SparseView<Scalar>& samples,
                                         Output<Scalar> scores) const {
  if (linear_form().map != nullptr || (!maps_.empty() && maps_[0]->sparse_use() == SparseUse::none))
    return Model<Scalar>::score_sparse(samples, scores);  // NOLINT(bugprone-parent-virtual-call)
  SampleStorage<Scalar> storage;
  const Index block = capabilities().sparse ? 1024 : dense_block(feature_count_);
  for_blocks(samples.sample_count, block, [&](Index first, Index size) {
    inner_->score_any(mapped({{}, samples.middleCols(first, size)}, count(maps_), storage),
                      scores.middleCols(first, size));
  });
}

template <typename Scalar>
Matrix<Scalar> PipelineModel<Scalar>::transform(const View<Scalar>& samples) const {
  SampleStorage<Scalar> storage;
  return inner_->transform(mapped({samples}, count(maps_), storage).dense);
}

template <typename Scalar>
LinearForm<Scalar> PipelineModel<Scalar>::linear_form() const {
  const LinearForm<Scalar> form = inner_->linear_form();
  if (form.map == nullptr || curved_ > 0) return {};
  return {&tail_, form.nearest};
}

template <typename Scalar>
void PipelineModel<Scalar>::list_steps(std::vector<FittedStep<Scalar>>& steps) const {
  const Index first = count(steps);
  steps.resize(first + count(maps_));
  Vector<double> sizes = inner_->importances();
  for (Index step = count(maps_) - 1; step >= 0; --step) {
    const FeatureMap<Scalar>& map = *maps_[step];
    const auto unfitted = map.blank();
    FieldList fields;
    unfitted->list_options(fields);
    steps[first + step] = {map.kind(), fields.describe(), {}, map.table_features(), sizes};
    map.list_learned(steps[first + step].matrices);
    sizes = map.importances(sizes);
  }
  inner_->list_steps(steps);
}

template <typename Scalar>
Vector<double> PipelineModel<Scalar>::importances() const {
  Vector<double> sizes = inner_->importances();
  for (auto map = maps_.rbegin(); map != maps_.rend(); ++map) sizes = (*map)->importances(sizes);
  return sizes;
}

template <typename Scalar>
Stages<Scalar> PipelineModel<Scalar>::stages() const {
  Stages<Scalar> all = inner_->stages();
  for (auto map = maps_.rbegin(); map != maps_.rend(); ++map) {
    require((*map)->is_exportable(), "a kernel model cannot be exported: its ", (*map)->kind(),
            " step is not linear, and needs its landmarks");
    (*map)->put_stage(all);
  }
  return all;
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

/// Reads a model of one of these methods, which may stand behind pipelines.
template <typename Scalar, template <typename> class... Method>
ModelPointer<Scalar> read_model_among(const Section& in, Index classes) {
  const std::string kind = in["kind"].text();
  if (kind == PipelineModel<Scalar>::name) {
    return std::make_shared<PipelineModel<Scalar>>(
        in, read_model_among<Scalar, Method...>(in["model"], classes));
  }
  ModelPointer<Scalar> model;
  ((kind == Method<Scalar>::name
        ? void(model = std::make_shared<MethodModel<Method<Scalar>>>(in, classes))
        : void()),
   ...);
  if (model) return model;
  reject_file(ModelFileError::Cause::newer, "the file holds a model of the unknown kind ", kind,
              "; update discern");
}

}  // namespace discern::detail
