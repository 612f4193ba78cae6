#pragma once

#include <memory>
#include <utility>

#include "discern/stages/stages.hpp"

namespace discern::detail {

/// The scores of a method that codes each sample first. Only that method can read and run it.
template <typename Method>
class CoderStage final : public BasicStage<typename Method::Scalar> {
 public:
  using Scalar = typename Method::Scalar;
  using Samples = SampleView<Scalar>;

  CoderStage(std::shared_ptr<const Method> method, Index classes)
      : method_(std::move(method)), classes_(classes) {}

  std::string_view kind() const override { return coder_kind; }
  Index input_count() const override { return method_->feature_count(); }
  Index output_count() const override { return classes_; }
  // A coder shares out its own work, which is too uneven for blocks.
  double work() const override { return 0; }
  void write(Writer& /*out*/) const override {}

  Samples apply(const Samples& samples, SampleStorage<Scalar>& storage) const override {
    storage.dense.resize(classes_, samples.sample_count());
    method_->score(samples.dense, storage.dense);
    return {storage.dense};
  }

 private:
  std::shared_ptr<const Method> method_;
  Index classes_;
};

}  // namespace discern::detail
