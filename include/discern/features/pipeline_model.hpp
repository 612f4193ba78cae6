#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "discern/core/checks.hpp"
#include "discern/features/steps.hpp"
#include "discern/features/stream_sample.hpp"
#include "discern/model/table_columns.hpp"
#include "discern/model/wrapper.hpp"

namespace discern::detail {

template <typename Scalar>
class PipelineModel final : public Wrapper<Scalar> {
 public:
  static constexpr const char* name = "pipeline";

  PipelineModel(const std::vector<FeatureStep>& steps, const Model<Scalar>& inner);
  PipelineModel(const Section& in, ModelPointer<Scalar> inner);

  /// The samples after all the maps.
  Matrix<Scalar> features(const SampleView<Scalar>& samples) const {
    return indicators_.before(map_stages()).outputs(samples);
  }

  /// The model that takes those.
  ModelPointer<Scalar> classifier() const;

  std::string kind() const override { return name; }
  std::shared_ptr<Model<Scalar>> blank() const override;
  void list_options(FieldList& fields) override;
  Capabilities capabilities() const override;
  bool takes_codes() const override {
    return maps_.empty() ? inner_->takes_codes() : takes_gaps(0);
  }

  FitReport fit(const TrainingSet<Scalar>& data, const ProgressCallback& progress) override;
  FitReport fit_stream(const BatchSource<Scalar>& source,
                       const ProgressCallback& progress) override;
  HeldOutScores take_held_out() override { return unfitted_->take_held_out(); }

  Stages<Scalar> stages() const override { return stages_; }
  Matrix<Scalar> transform(const SampleView<Scalar>& samples) const override;
  void list_steps(std::vector<FittedStep<Scalar>>& steps) const override;
  Vector<double> importances() const override;

 private:
  using Wrapper<Scalar>::inner_;

  void write(Writer& out) const override;

  /// Fits the first `steps` maps, and replaces the samples by the last one's outputs.
  void fit_maps(Index steps, TrainingSet<Scalar>& data, SampleStorage<Scalar>& storage,
                FitReport& choices);
  /// The maps' stages, each on its own.
  Stages<Scalar> map_stages() const;
  /// Lets a linear method directly behind a kernel take the kernel's values, and makes `stages_`.
  void finish();

  /// Whether the map at `step`, or else the classifier behind the last, takes gaps.
  bool takes_gaps(Index step) const {
    return step < count(maps_) ? maps_[step]->takes_gaps() : inner_->capabilities().gaps;
  }

  static const NystroemMap<Scalar>* as_kernel(const FeatureMap<Scalar>& map) {
    return map.is_exportable() ? nullptr : static_cast<const NystroemMap<Scalar>*>(&map);
  }

  const AffineMap<Scalar>* inner_map() const { return inner_->fitted().linear_map(); }

  Indicators<Scalar> indicators_;
  std::vector<std::unique_ptr<FeatureMap<Scalar>>> maps_;
  std::shared_ptr<Model<Scalar>> unfitted_;  // The inner model, while it may still change.
  Index feature_count_ = 0;                  // That the first map takes.
  bool takes_kernel_values_ = false;         // The inner model has taken in the last map's L^-1.
  Stages<Scalar> stages_;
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
  Index width = feature_count_ = in["features"].size(max_sparse_features);
  indicators_.read(in, width);
  in["steps"].for_each([&](std::string_view kind, const Section& stored) {
    require_intact(maps_.size() < 32, "it has too many steps");
    width = maps_.emplace_back(Maps<Scalar>::of_kind(kind))->read(stored, width);
  });
  takes_kernel_values_ = in.find("takes_kernel_values").has_value();
  require_intact(width == inner_->stages().input_count() &&
                     (!takes_kernel_values_ || (!maps_.empty() && as_kernel(*maps_.back()) &&
                                                inner_map() && inner_->with_map(*inner_map()))),
                 "its steps do not fit its classifier");
  finish();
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
void PipelineModel<Scalar>::fit_maps(Index steps, TrainingSet<Scalar>& data,
                                     SampleStorage<Scalar>& storage, FitReport& choices) {
  feature_count_ = data.feature_count();
  for (Index step = 0; step < steps; ++step) {
    FeatureMap<Scalar>& map = *maps_[step];
    const std::string title = concat("the ", map.kind(), " step");
    if (map.sparse_use() == SparseUse::none) data.make_dense(storage.dense, title);
    map.fit_apply(data, storage, choices);
    if (map.takes_gaps() && !takes_gaps(step + 1) && has_gap(data.samples)) {
      Index output = 0;
      while (!has_gap(data.samples.middleRows(output, 1))) ++output;
      reject_unfilled_gap(map.table_features()[output].column);
    }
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
  if (data.table != nullptr && !maps_.empty() && !takes_gaps(0))
    indicators_ = data.table->indicate(outputs, {capabilities().sparse, false}, storage, choices);
  const bool ends_in_kernel = !maps_.empty() && as_kernel(*maps_.back());
  fit_maps(count(maps_) - (ends_in_kernel ? 1 : 0), outputs, storage, choices);
  FitReport report;
  if (ends_in_kernel) {
    auto& kernel = static_cast<NystroemMap<Scalar>&>(*maps_.back());
    outputs.make_dense(storage.dense, concat("the ", kernel.kind(), " step"));
    report = kernel.fit_with(*unfitted_, outputs, progress, choices);
  } else {
    report = unfitted_->fit(outputs, progress);
  }
  finish();
  return with_choices(report, choices);
}

template <typename Scalar>
FitReport PipelineModel<Scalar>::fit_stream(const BatchSource<Scalar>& source,
                                            const ProgressCallback& progress) {
  if (!capabilities().stream) return unfitted_->fit_stream(source, progress);  // It says why not.
  BatchSource<Scalar> inputs = source;
  SampleStorage<Scalar> storage;
  FitReport choices;
  if (source.table != nullptr && !maps_.empty() && !takes_gaps(0))
    indicators_ = source.table->indicate(inputs, false, choices);
  BatchSource<Scalar> outputs = inputs;
  {
    const StreamSample<Scalar> sample(inputs);
    TrainingSet<Scalar> data = sample.training_set(storage.dense);
    fit_maps(count(maps_), data, storage, choices);
    outputs.feature_count = data.feature_count();
    if (!maps_.empty()) outputs.table = nullptr;
    if (!sample.is_whole_stream())
      choices.notes.push_back(
          concat("the steps were fitted on a sample of ", sample.size(), " rows"));
  }
  const Stages<Scalar> maps = map_stages();
  outputs.read = [&](const typename BatchSource<Scalar>::Take& take) {
    inputs.read([&](TrainingSet<Scalar> batch) {
      storage.dense = maps.outputs(batch.view());
      batch.replace_samples({storage.dense});
      take(batch);
    });
  };
  const FitReport report = unfitted_->fit_stream(outputs, progress);
  finish();
  return with_choices(report, choices);
}

template <typename Scalar>
Stages<Scalar> PipelineModel<Scalar>::map_stages() const {
  Stages<Scalar> all;
  for (const auto& map : maps_) {
    Stages<Scalar> own;
    map->put_before(own);
    all.list.insert(all.list.end(), own.list.begin(), own.list.end());
  }
  return all;
}

template <typename Scalar>
void PipelineModel<Scalar>::finish() {
  const NystroemMap<Scalar>* const kernel = maps_.empty() ? nullptr : as_kernel(*maps_.back());
  if (kernel != nullptr && !takes_kernel_values_ && !inner_->inner() && inner_map()) {
    inner_ = unfitted_ = inner_->with_map(kernel->whitening().pulled_back(*inner_map()));
    takes_kernel_values_ = true;
  }
  stages_ = inner_->stages();
  if (takes_kernel_values_) stages_.put_first(kernel->kernel());
  for (Index step = count(maps_) - (takes_kernel_values_ ? 2 : 1); step >= 0; --step)
    maps_[step]->put_before(stages_);
  stages_ = indicators_.before(std::move(stages_));
}

template <typename Scalar>
ModelPointer<Scalar> PipelineModel<Scalar>::classifier() const {
  if (!takes_kernel_values_) return inner_;
  return inner_->with_map(as_kernel(*maps_.back())->whitening().pushed_on(*inner_map()));
}

template <typename Scalar>
Matrix<Scalar> PipelineModel<Scalar>::transform(const SampleView<Scalar>& samples) const {
  SampleStorage<Scalar> storage;
  return classifier()->transform(indicators_.before(map_stages()).run(samples, storage));
}

template <typename Scalar>
void PipelineModel<Scalar>::list_steps(std::vector<FittedStep<Scalar>>& steps) const {
  std::vector<FittedStep<Scalar>> own(maps_.size());
  Vector<double> sizes = inner_->importances();
  for (Index step = count(maps_) - 1; step >= 0; --step) {
    const FeatureMap<Scalar>& map = *maps_[step];
    const auto unfitted = map.blank();
    FieldList fields;
    unfitted->list_options(fields);
    own[step] = {map.kind(), fields.describe(), {}, map.table_features(), sizes};
    map.list_learned(own[step].matrices);
    sizes = map.importances(sizes);
  }
  indicators_.list_step(steps, sizes);
  steps.insert(steps.end(), own.begin(), own.end());
  inner_->list_steps(steps);
}

template <typename Scalar>
Vector<double> PipelineModel<Scalar>::importances() const {
  Vector<double> sizes = inner_->importances();
  for (auto map = maps_.rbegin(); map != maps_.rend(); ++map) sizes = (*map)->importances(sizes);
  return indicators_.importances(sizes);
}

template <typename Scalar>
void PipelineModel<Scalar>::write(Writer& out) const {
  out.real("features", as_double(feature_count_));
  indicators_.write(out);
  if (takes_kernel_values_) out.text("takes_kernel_values", "");
  out.section("steps", [&] {
    for (const auto& map : maps_) {
      out.section(map->kind(), [&] {
        map->write(out);
        if (const auto* kernel = as_kernel(*map))
          kernel->whitening().write_parts(out, !takes_kernel_values_ || map != maps_.back());
      });
    }
  });
  inner_->write_model(out);
}

DISCERN_COMPILE_ONCE(class PipelineModel);

}  // namespace discern::detail
