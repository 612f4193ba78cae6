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
  AffineMap<Scalar> map;
  map.weights.resize(weights.rows(), weights.cols());
  map.intercept = offset;
  transpose_into(weights.data(), weights.rows(), weights.rows(), weights.cols(), map.weights.data(),
                 weights.cols());
  for (Index c = 0; c < offset.size(); ++c) {
    double sum = offset(c);
    for (Index j = 0; j < origin.size(); ++j) sum -= size_product(origin(j), map.weights(c, j));
    map.intercept(c) = static_cast<Scalar>(sum);
  }
  return map;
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

/// `Rows` outputs, from `row` on, of each sparse sample.
template <int Rows, typename Scalar>
void apply_sparse_rows(const AffineMap<Scalar>& map, Index row, const SparseView<Scalar>& samples,
                       Output<Scalar> out) {
  const Index stride = map.weights.cols();
  const Scalar* const weights = map.weights.data() + row * stride;
  for (Index i = 0; i < samples.sample_count; ++i) {
    Scalar sums[Rows] = {};
    for (int k = samples.starts[i]; k < samples.starts[i + 1]; ++k) {
      DISCERN_UNROLL
      for (Index r = 0; r < Rows; ++r)
        sums[r] += weights[r * stride + samples.features[k]] * samples.values[k];
    }
    for (Index r = 0; r < Rows; ++r) out(row + r, i) = sums[r] + map.intercept(row + r);
  }
}

/// Maps each sparse sample. A few outputs at a time, so that their weights stay in the cache.
template <typename Scalar>
void apply_sparse(const AffineMap<Scalar>& map, const SparseView<Scalar>& samples,
                  Output<Scalar> out) {
  const double work = size_product(samples.entry_count(), out.rows());
  parallel_shares(samples.sample_count, work, [&](Index first, Index size) {
    const SparseView<Scalar> share = samples.middleCols(first, size);
    Index row = 0;
    for (; row + 4 <= out.rows(); row += 4)
      apply_sparse_rows<4, Scalar>(map, row, share, out.middleCols(first, size));
    for (; row < out.rows(); ++row)
      apply_sparse_rows<1, Scalar>(map, row, share, out.middleCols(first, size));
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
