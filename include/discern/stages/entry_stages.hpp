#pragma once

// The stages that give as many outputs as they take.

#include <cmath>
#include <memory>
#include <utility>

#include "discern/core/unit_columns.hpp"
#include "discern/stages/affine_stage.hpp"

namespace discern::detail {

/// x becomes (x - mean) * factors.
template <typename Scalar>
struct ScaleStage final : BasicStage<Scalar> {
  static constexpr std::string_view name = "standard";
  using Samples = SampleView<Scalar>;

  Vector<Scalar> mean, factors;

  ScaleStage() = default;
  ScaleStage(const Section& in, Index inputs)
      : mean(in["mean"].matrix<Scalar>(inputs, 1)),
        factors(in["factors"].matrix<Scalar>(inputs, 1)) {}

  std::string_view kind() const override { return name; }
  Index input_count() const override { return mean.size(); }

  Samples apply(const Samples& samples, SampleStorage<Scalar>& storage) const override {
    Matrix<Scalar>& X = storage.dense = samples.dense.copy();
    for (Index i = 0; i < X.cols(); ++i) X.col(i) = (X.col(i) - mean).cwiseProduct(factors);
    return {X};
  }

  StagePointer<Scalar> merged_with(const BasicStage<Scalar>& next) const override {
    const auto* const after = next.template as<AffineStage<Scalar>>();
    if (after == nullptr) return nullptr;
    Matrix<Scalar> weights = View<Scalar>(after->map().weights).copy();
    for (Index j = 0; j < weights.cols(); ++j) weights.col(j) *= factors(j);
    return AffineStage<Scalar>::of(affine_about<Scalar>(weights, mean, after->map().intercept));
  }

  void write(Writer& out) const override {
    out.section(name, [&] { write_parts(out); });
  }

  void write_parts(Writer& out) const {
    out.matrix("mean", mean);
    out.matrix("factors", factors);
  }
};

/// x is divided by its length, unless that is 0.
template <typename Scalar>
struct UnitStage final : BasicStage<Scalar> {
  static constexpr std::string_view name = "unit";
  using Samples = SampleView<Scalar>;

  Index size;

  explicit UnitStage(Index inputs) : size(inputs) {}

  std::string_view kind() const override { return name; }
  Index input_count() const override { return size; }
  bool takes_sparse() const override { return true; }
  void write(Writer& out) const override { out.text(name, ""); }

  Samples apply(const Samples& samples, SampleStorage<Scalar>& storage) const override {
    if (!samples.is_sparse()) return {storage.dense = unit_columns(samples.dense.copy())};
    const SparseView<Scalar>& given = samples.sparse;
    SparseSamples<Scalar>& scaled = storage.sparse = {size};
    scaled.reserve(given.entry_count());
    for (Index i = 0; i < given.sample_count; ++i) {
      for (int k = given.starts[i]; k < given.starts[i + 1]; ++k)
        scaled.add(given.features[k], given.values[k]);
      scale_to_unit_length(scaled.values.data() + scaled.starts[i],
                           given.starts[i + 1] - given.starts[i]);
      scaled.end_sample();
    }
    return {{}, scaled.view()};
  }
};

/// Each negative entry becomes 0.
template <typename Scalar>
struct RectifyStage final : BasicStage<Scalar> {
  static constexpr std::string_view name = "rectify";
  using Samples = SampleView<Scalar>;

  Index size;

  explicit RectifyStage(Index inputs) : size(inputs) {}

  std::string_view kind() const override { return name; }
  Index input_count() const override { return size; }
  void write(Writer& out) const override { out.text(name, ""); }

  Samples apply(const Samples& samples, SampleStorage<Scalar>& storage) const override {
    storage.dense = samples.dense.copy();
    storage.dense = storage.dense.cwiseMax(Scalar(0));
    return {storage.dense};
  }
};

/// Each entry is kept between its `low` and its `high`. A gap gets its entry of `fills`,
/// or without those stays one.
template <typename Scalar>
struct ClampStage final : BasicStage<Scalar> {
  static constexpr std::string_view name = "clamp";
  using Samples = SampleView<Scalar>;

  Vector<Scalar> low, high, fills;

  ClampStage() = default;
  ClampStage(const Section& in, Index inputs)
      : low(in["low"].matrix<Scalar>(inputs, 1)), high(in["high"].matrix<Scalar>(inputs, 1)) {
    if (const auto stored = in.find("fills")) fills = stored->matrix<Scalar>(inputs, 1);
  }

  std::string_view kind() const override { return name; }
  Index input_count() const override { return low.size(); }
  bool takes_gaps() const override { return true; }

  Samples apply(const Samples& samples, SampleStorage<Scalar>& storage) const override {
    Matrix<Scalar>& X = storage.dense = samples.dense.copy();
    for (Index i = 0; i < X.cols(); ++i) {
      for (Index j = 0; j < X.rows(); ++j) {
        Scalar& x = X(j, i);
        x = std::isnan(x) && fills.size() > 0 ? fills(j) : lesser(greater(x, low(j)), high(j));
      }
    }
    return {X};
  }

  void write(Writer& out) const override {
    out.section(name, [&] {
      out.matrix("low", low);
      out.matrix("high", high);
      if (fills.size() > 0) out.matrix("fills", fills);
    });
  }
};

DISCERN_COMPILE_ONCE(struct ScaleStage);
DISCERN_COMPILE_ONCE(struct UnitStage);
DISCERN_COMPILE_ONCE(struct RectifyStage);
DISCERN_COMPILE_ONCE(struct ClampStage);

}  // namespace discern::detail
