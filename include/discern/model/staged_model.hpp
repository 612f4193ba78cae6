#pragma once

#include <memory>
#include <string>
#include <utility>

#include "discern/model/model.hpp"

namespace discern::detail {

/// The model of a file that `LinearModel` or `FittedModel` saved: stages, and no method.
template <typename Scalar>
class StagedModel final : public Model<Scalar> {
 public:
  static bool is_its_kind(const std::string& kind) { return kind == "linear" || kind == "stages"; }

  explicit StagedModel(Fitted<Scalar> stored) : stored_(std::move(stored)) {}

  std::string kind() const override { return stored_.linear_map() ? "linear" : "stages"; }
  std::shared_ptr<Model<Scalar>> blank() const override {
    return std::make_shared<StagedModel>(stored_);
  }

  Capabilities capabilities() const override {
    Capabilities can;
    can.linear = stored_.linear_map() != nullptr;
    can.exportable = !stored_.stages.has("nearest") && !stored_.stages.has("rbf") &&
                     !stored_.stages.has("learned");
    can.keeps_samples = !can.exportable;
    can.gaps = stored_.stages.takes_gaps();
    can.probabilities = stored_.calibration.has_value();
    return can;
  }

  FitReport fit(const TrainingSet<Scalar>& /*data*/,
                const ProgressCallback& /*progress*/) override {
    reject("this model was saved by LinearModel or FittedModel, which keep no method to fit with");
  }

  ScoreScale score_scale() const override { return ScoreScale::relative; }
  Stages<Scalar> stages() const override { return stored_.stages; }
  std::optional<Calibration> calibration() const override { return stored_.calibration; }

  Matrix<Scalar> transform(const SampleView<Scalar>& samples) const override {
    Stages<Scalar> outputs = stored_.stages;
    if (outputs.list.back()->kind() == "nearest") outputs.list.pop_back();
    return outputs.outputs(samples);
  }

 private:
  void write(Writer& /*out*/) const override {}

  Fitted<Scalar> stored_;
};

DISCERN_COMPILE_ONCE(class StagedModel);

}  // namespace discern::detail
