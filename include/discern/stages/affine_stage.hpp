#pragma once

#include <memory>
#include <utility>

#include "discern/stages/stages.hpp"

namespace discern::detail {

/// x becomes weights x + intercept.
template <typename Scalar>
class AffineStage final : public BasicStage<Scalar> {
 public:
  static constexpr std::string_view name = "affine";
  using Samples = SampleView<Scalar>;

  /// The map may belong to a model, which this then keeps alive.
  explicit AffineStage(std::shared_ptr<const AffineMap<Scalar>> map) : map_(std::move(map)) {}

  static StagePointer<Scalar> of(AffineMap<Scalar> map) {
    return std::make_shared<AffineStage>(std::make_shared<AffineMap<Scalar>>(std::move(map)));
  }

  const AffineMap<Scalar>& map() const { return *map_; }

  std::string_view kind() const override { return name; }
  Index input_count() const override { return map_->weights.cols(); }
  Index output_count() const override { return map_->weights.rows(); }
  double work() const override { return as_double(map_->weights.size()) / 4; }
  bool takes_sparse() const override { return true; }

  void apply_into(const Samples& samples, Output<Scalar> out) const {
    samples.is_sparse() ? apply_sparse(*map_, samples.sparse, out)
                        : detail::apply(*map_, samples.dense, out);
  }

  Samples apply(const Samples& samples, SampleStorage<Scalar>& storage) const override {
    storage.dense.resize(output_count(), samples.sample_count());
    apply_into(samples, storage.dense);
    return {storage.dense};
  }

  StagePointer<Scalar> merged_with(const BasicStage<Scalar>& next) const override {
    const AffineStage* const after = next.template as<AffineStage>();
    if (after == nullptr) return nullptr;
    AffineMap<Scalar> both;
    both.weights.resize(after->output_count(), input_count());
    // A matrix by rows is its transpose by columns.
    assign_product(
        Eigen::Map<Matrix<Scalar>>(both.weights.data(), input_count(), both.weights.rows()),
        View<Scalar>(map_->weights).transpose(), View<Scalar>(after->map().weights).transpose());
    both.intercept = detail::apply<Scalar>(after->map(), map_->intercept);
    return of(std::move(both));
  }

  void write(Writer& out) const override { out.affine(name, *map_); }

 private:
  std::shared_ptr<const AffineMap<Scalar>> map_;
};

DISCERN_COMPILE_ONCE(class AffineStage);

/// The stage of a map that `owner` holds.
template <typename Scalar>
StagePointer<Scalar> affine_stage(const std::shared_ptr<const void>& owner,
                                  const AffineMap<Scalar>& map) {
  return std::make_shared<AffineStage<Scalar>>(
      std::shared_ptr<const AffineMap<Scalar>>(owner, &map));
}

}  // namespace discern::detail
