#pragma once

#include <cmath>
#include <memory>
#include <string>
#include <utility>

#include "discern/core/limits.hpp"
#include "discern/core/unit_columns.hpp"
#include "discern/features/feature_map.hpp"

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
    mean_ = moments.mean.template cast<Scalar>();
    factors_.resize(mean_.size());
    for (Index j = 0; j < mean_.size(); ++j) {
      const double deviation = std::sqrt(moments.variances(j));
      // A feature that varies only in its last bits is a constant that was rounded.
      const double noise =
          2 * epsilon<Scalar> * std::abs(moments.mean(j)) + 1 / max_magnitude<Scalar>;
      factors_(j) = deviation > noise ? static_cast<Scalar>(1 / deviation) : 0;
    }
  }

  Matrix<Scalar> apply(const View<Scalar>& samples) const override {
    Matrix<Scalar> result = samples.copy();
    result = (result.colwise() - mean_).array().colwise() * factors_.array();
    return result;
  }

  void fold_into(AffineMap<Scalar>& after) const override {
    after = affine_about<Scalar>(after.weights * factors_.asDiagonal(), mean_, after.intercept);
  }

  void list_learned(NamedMatrices<Scalar>& matrices) const override {
    matrices["mean"] = mean_;
    matrices["factors"] = factors_;
  }

  Vector<double> importances(const Vector<double>& of_outputs) const override { return of_outputs; }

  void write(Writer& out) const override {
    out.matrix("mean", mean_);
    out.matrix("factors", factors_);
  }

  Index read(const Section& in, Index inputs) override {
    mean_ = in["mean"].matrix<Scalar>(inputs, 1);
    factors_ = in["factors"].matrix<Scalar>(inputs, 1);
    return inputs;
  }

 private:
  Vector<Scalar> mean_;
  Vector<Scalar> factors_;
};

template <typename Scalar>
class UnitMap final : public FeatureMap<Scalar> {
 public:
  std::string kind() const override { return "unit"; }
  std::unique_ptr<FeatureMap<Scalar>> blank() const override { return std::make_unique<UnitMap>(); }
  bool is_affine() const override { return false; }
  void fit(const TrainingSet<Scalar>& /*data*/, FitReport& /*choices*/) override {}
  Matrix<Scalar> apply(const View<Scalar>& samples) const override {
    return unit_columns(samples.copy());
  }

  SparseUse sparse_use() const override { return SparseUse::stays_sparse; }
  SampleView<Scalar> apply_sparse(const SparseView<Scalar>& samples,
                                  SampleStorage<Scalar>& storage) const override {
    SparseSamples<Scalar> scaled{samples.feature_count};
    scaled.reserve(samples.entry_count());
    for (Index i = 0; i < samples.sample_count; ++i) {
      const int first = samples.starts[i], size = samples.starts[i + 1] - first;
      for (int k = first; k < first + size; ++k) scaled.add(samples.features[k], samples.values[k]);
      if (size > 0)
        Eigen::Map<Vector<Scalar>>(&scaled.values[scaled.starts[i]], size).stableNormalize();
      scaled.end_sample();
    }
    storage.sparse = std::move(scaled);
    return {{}, storage.sparse.view()};
  }

  bool is_exportable() const override { return true; }
  void put_stage(Stages<Scalar>& after) const override {
    after.put_first({Stage<Scalar>::Kind::unit_length});
  }
  Vector<double> importances(const Vector<double>& of_outputs) const override { return of_outputs; }
  Index read(const Section& /*in*/, Index inputs) override { return inputs; }
};

DISCERN_COMPILE_ONCE(class StandardMap);
DISCERN_COMPILE_ONCE(class UnitMap);

}  // namespace detail
}  // namespace discern
