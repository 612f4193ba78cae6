#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <string>

#include "discern/core/limits.hpp"
#include "discern/core/random.hpp"
#include "discern/features/feature_map.hpp"

namespace discern {

/// Multiplies each sample by a Gaussian matrix that keeps lengths on average.
struct RandomProjection {
  int dimensions = 504;  ///< The LCTL paper's, for Extended Yale B.
  std::uint64_t seed = 0;
};

namespace detail {

template <>
inline void list_fields(RandomProjection& options, FieldList& fields) {
  fields.number("dimensions", options.dimensions, Range::positive,
                "outputs of the random projection");
  fields.seed(options.seed);
}

template <typename Scalar>
class ProjectionMap final : public FeatureMap<Scalar> {
 public:
  explicit ProjectionMap(const RandomProjection& options = {}) : options_(options) {}

  std::string kind() const override { return "projection"; }
  std::unique_ptr<FeatureMap<Scalar>> blank() const override {
    return std::make_unique<ProjectionMap>(options_);
  }
  void list_options(FieldList& fields) override { list_fields(options_, fields); }
  bool is_affine() const override { return true; }

  void fit(const TrainingSet<Scalar>& data, FitReport& /*choices*/) override {
    check_entries("the projection", options_.dimensions,
                  greater(data.feature_count(), data.sample_count()));
    Matrix<Scalar> matrix =
        gaussian_matrix<Scalar>(options_.dimensions, data.feature_count(), options_.seed);
    matrix /= std::sqrt(static_cast<Scalar>(options_.dimensions));
    keep(matrix);
  }

  void put_before(Stages<Scalar>& after) const override {
    after.put_first(affine_stage(map_, *map_));
  }

  SparseUse sparse_use() const override { return SparseUse::gives_dense; }

  void list_learned(NamedMatrices<Scalar>& matrices) const override {
    matrices["matrix"] = map_->weights;
  }

  void write(Writer& out) const override {
    write_options(out, options_);
    out.matrix("matrix", map_->weights);
  }

  Index read(const Section& in, Index inputs) override {
    options_ = read_options<RandomProjection>(in);
    keep(in["matrix"].matrix<Scalar>(options_.dimensions, inputs));
    return options_.dimensions;
  }

 private:
  void keep(const Matrix<Scalar>& matrix) {
    map_ = std::make_shared<AffineMap<Scalar>>(
        AffineMap<Scalar>{matrix, Vector<Scalar>::Zero(matrix.rows())});
  }

  RandomProjection options_;
  std::shared_ptr<const AffineMap<Scalar>> map_;
};

DISCERN_COMPILE_ONCE(class ProjectionMap);

}  // namespace detail
}  // namespace discern
