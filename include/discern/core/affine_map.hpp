#pragma once

#include "discern/core/kernels/product.hpp"
#include "discern/core/kernels/vector_product.hpp"
#include "discern/core/sparse_view.hpp"

namespace discern {

/// x -> weights * x + intercept
template <typename Scalar>
struct AffineMap {
  /// Row by row, because each output of a single sample is then one run through memory.
  Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> weights;
  Vector<Scalar> intercept;
};

namespace detail {

/// x -> weights * (x - origin) + offset
template <typename Scalar>
AffineMap<Scalar> affine_about(const Matrix<Scalar>& weights, const Vector<Scalar>& origin,
                               const Vector<Scalar>& offset) {
  Vector<double> intercept = offset.template cast<double>();
  for (Index j = 0; j < origin.size(); ++j) {
    intercept -= static_cast<double>(origin(j)) * weights.col(j).template cast<double>();
  }
  return {weights, intercept.cast<Scalar>()};
}

/// Maps each column of `samples`. For one sample it allocates nothing.
template <typename Scalar>
void apply(const AffineMap<Scalar>& map, const View<Scalar>& samples, Output<Scalar> out) {
  if (samples.cols() == 1) {
    const Index step = samples.by_rows() ? samples.stride() : 1;
    multiply_vector(View<Scalar>(map.weights), samples.data(), step, out.data());
    out.col(0) += map.intercept;
    return;
  }
  out.colwise() = map.intercept;
  add_product(out, map.weights, samples);
}

/// Maps each sparse sample. One output at a time, so that its weights stay in the cache.
template <typename Scalar>
void apply_sparse(const AffineMap<Scalar>& map, const SparseView<Scalar>& samples,
                  Output<Scalar> out) {
  const double work = size_product(samples.entry_count(), out.rows());
  parallel_blocks(samples.sample_count, 1024, work, [&](Index first, Index size) {
    for (Index row = 0; row < out.rows(); ++row) {
      const Scalar* const weights = map.weights.data() + row * map.weights.cols();
      for (Index i = first; i < first + size; ++i) {
        Scalar sum = 0;
        for (int k = samples.starts[i]; k < samples.starts[i + 1]; ++k)
          sum += weights[samples.features[k]] * samples.values[k];
        out(row, i) = sum + map.intercept(row);
      }
    }
  });
}

template <typename Scalar>
Matrix<Scalar> apply(const AffineMap<Scalar>& map, const View<Scalar>& samples) {
  Matrix<Scalar> out(map.weights.rows(), samples.cols());
  apply<Scalar>(map, samples, out);
  return out;
}

}  // namespace detail
}  // namespace discern
