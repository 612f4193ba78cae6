#pragma once

#include <cmath>
#include <memory>
#include <string>
#include <utility>

#include "discern/core/limits.hpp"
#include "discern/features/feature_map.hpp"
#include "discern/stages/entry_stages.hpp"

namespace discern {

/// Gives each feature mean 0 and variance 1. A constant feature becomes 0.
struct StandardScaling {};

/// Scales each sample to length 1. A zero sample stays zero.
struct UnitLength {};

namespace detail {

template <typename Scalar>
class StandardMap final : public FeatureMap<Scalar> {
 public:
  std::string kind() const override { return "standard"; }
  std::unique_ptr<FeatureMap<Scalar>> blank() const override {
    return std::make_unique<StandardMap>();
  }
  bool is_affine() const override { return true; }

  void fit(const TrainingSet<Scalar>& data, FitReport& /*choices*/) override {
    const FeatureMoments<Scalar> moments(data);
    stage_ = std::make_shared<ScaleStage<Scalar>>();
    stage_->mean = moments.mean.template cast<Scalar>();
    stage_->factors.resize(data.feature_count());
    for (Index j = 0; j < data.feature_count(); ++j) {
      const double deviation = std::sqrt(moments.variances(j));
      // A feature that varies only in its last bits is a constant that was rounded.
      const double noise =
          2 * epsilon<Scalar> * std::abs(moments.mean(j)) + 1 / max_magnitude<Scalar>;
      stage_->factors(j) = deviation > noise ? static_cast<Scalar>(1 / deviation) : 0;
    }
  }

  void put_before(Stages<Scalar>& after) const override { after.put_first(stage_); }

  void list_learned(NamedMatrices<Scalar>& matrices) const override {
    matrices["mean"] = stage_->mean;
    matrices["factors"] = stage_->factors;
  }

  Vector<double> importances(const Vector<double>& of_outputs) const override { return of_outputs; }

  void write(Writer& out) const override { stage_->write_parts(out); }

  Index read(const Section& in, Index inputs) override {
    stage_ = std::make_shared<ScaleStage<Scalar>>(in, inputs);
    return inputs;
  }

 private:
  std::shared_ptr<ScaleStage<Scalar>> stage_;
};

template <typename Scalar>
class UnitMap final : public FeatureMap<Scalar> {
 public:
  std::string kind() const override { return "unit"; }
  std::unique_ptr<FeatureMap<Scalar>> blank() const override { return std::make_unique<UnitMap>(); }
  SparseUse sparse_use() const override { return SparseUse::stays_sparse; }

  void fit(const TrainingSet<Scalar>& data, FitReport& /*choices*/) override {
    size_ = data.feature_count();
  }

  void put_before(Stages<Scalar>& after) const override {
    after.put_first(std::make_shared<UnitStage<Scalar>>(size_));
  }

  Vector<double> importances(const Vector<double>& of_outputs) const override { return of_outputs; }
  Index read(const Section& /*in*/, Index inputs) override { return size_ = inputs; }

 private:
  Index size_ = 0;
};

DISCERN_COMPILE_ONCE(class StandardMap);
DISCERN_COMPILE_ONCE(class UnitMap);

}  // namespace detail
}  // namespace discern
