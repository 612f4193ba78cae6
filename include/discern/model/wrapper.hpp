#pragma once

#include <string>
#include <vector>

#include "discern/model/held_out_estimate.hpp"

namespace discern::detail {

/// A model that holds another, and passes on every question about what was learned.
template <typename Scalar>
class Wrapper : public Model<Scalar> {
 public:
  std::string method() const override { return inner_->method(); }
  ModelPointer<Scalar> inner() const override { return inner_; }
  bool is_balanced() const override { return inner_->is_balanced(); }
  bool takes_codes() const override { return inner_ && inner_->takes_codes(); }
  ScoreScale score_scale() const override { return inner_->score_scale(); }
  Stages<Scalar> stages() const override { return inner_->stages(); }
  std::optional<Calibration> calibration() const override { return inner_->calibration(); }
  Matrix<Scalar> transform(const SampleView<Scalar>& samples) const override {
    return inner_->transform(samples);
  }
  void list_learned(NamedMatrices<Scalar>& matrices) const override {
    inner_->list_learned(matrices);
  }
  void list_steps(std::vector<FittedStep<Scalar>>& steps) const override {
    inner_->list_steps(steps);
  }
  Vector<double> importances() const override { return inner_->importances(); }

  std::optional<Estimate> take_estimate(const TrainingSet<Scalar>& data) override {
    return HeldOutEstimate<Scalar>::take(*this, data);
  }

 protected:
  ModelPointer<Scalar> inner_;
};

DISCERN_COMPILE_ONCE(class Wrapper);

}  // namespace discern::detail
