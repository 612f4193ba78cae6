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
    matrix_ = gaussian_matrix<Scalar>(options_.dimensions, data.feature_count(), options_.seed);
    matrix_ /= std::sqrt(static_cast<Scalar>(options_.dimensions));
  }

  Matrix<Scalar> apply(const View<Scalar>& samples) const override {
    return product(matrix_, samples);
  }
  void fold_into(AffineMap<Scalar>& after) const override {
    after.weights = product(after.weights, matrix_);
  }

  SparseUse sparse_use() const override { return SparseUse::gives_dense; }
  SampleView<Scalar> apply_sparse(const SparseView<Scalar>& samples,
                                  SampleStorage<Scalar>& storage) const override {
    storage.dense.setZero(matrix_.rows(), samples.sample_count);
    const double work = size_product(samples.entry_count(), matrix_.rows());
    parallel_blocks(samples.sample_count, 256, work, [&](Index first, Index size) {
      samples.middleCols(first, size).for_each([&](Index i, Index feature, Scalar value) {
        storage.dense.col(first + i) += value * matrix_.col(feature);
      });
    });
    return {storage.dense};
  }

  void list_learned(NamedMatrices<Scalar>& matrices) const override {
    matrices["matrix"] = matrix_;
  }

  void write(Writer& out) const override {
    write_options(out, options_);
    out.matrix("matrix", matrix_);
  }

  Index read(const Section& in, Index inputs) override {
    options_ = read_options<RandomProjection>(in);
    matrix_ = in["matrix"].matrix<Scalar>(options_.dimensions, inputs);
    return matrix_.rows();
  }

 private:
  RandomProjection options_;
  Matrix<Scalar> matrix_;
};

DISCERN_COMPILE_ONCE(class ProjectionMap);

}  // namespace detail
}  // namespace discern
