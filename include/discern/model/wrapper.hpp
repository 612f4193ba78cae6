#pragma once

#include <string>
#include <vector>

#include "discern/model/model.hpp"

namespace discern::detail {

/// A model that holds another, and passes on every question about what was learned.
template <typename Scalar>
class Wrapper : public Model<Scalar> {
 public:
  std::string method() const override { return inner_->method(); }
  ModelPointer<Scalar> inner() const override { return inner_; }
  Index feature_count() const override { return inner_->feature_count(); }

  void score(const View<Scalar>& samples, Output<Scalar> scores) const override {
    inner_->score(samples, scores);
  }
  void score_sparse(const SparseView<Scalar>& samples, Output<Scalar> scores) const override {
    inner_->score_sparse(samples, scores);
  }
  Matrix<Scalar> transform(const View<Scalar>& samples) const override {
    return inner_->transform(samples);
  }

  LinearForm<Scalar> linear_form() const override { return inner_->linear_form(); }
  const Calibration* calibration() const override { return inner_->calibration(); }
  void list_learned(NamedMatrices<Scalar>& matrices) const override {
    inner_->list_learned(matrices);
  }
  void list_steps(std::vector<FittedStep<Scalar>>& steps) const override {
    inner_->list_steps(steps);
  }
  Vector<double> importances() const override { return inner_->importances(); }
  Stages<Scalar> stages() const override { return inner_->stages(); }

 protected:
  ModelPointer<Scalar> inner_;
};

DISCERN_COMPILE_ONCE(class Wrapper);

}  // namespace discern::detail
