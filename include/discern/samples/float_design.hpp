#pragma once

#include <cmath>
#include <optional>

#include "discern/core/kernels/scratch.hpp"
#include "discern/linalg/cholesky.hpp"
#include "discern/samples/dense_design.hpp"

namespace discern::detail {

/// A centred design in float for samples in double, where products take half the time.
///
/// The mean is taken off in double, so an offset costs no digits. There is a design only if float
/// loses nothing that a fit could use: no feature leaves its range, and no direction in which the
/// samples vary drowns in the rounding of the others.
template <typename Scalar>
class FloatDesign {
 public:
  explicit FloatDesign(const TrainingSet<Scalar>& data);

  /// Null if float will not do.
  Design<float>* get() { return design_ ? &*design_ : nullptr; }

  // The rest is as in `Design`, in the samples' own scalar.

  Vector<Scalar> spreads;
  Vector<Scalar> priors() const { return design_->priors().template cast<Scalar>(); }

  AffineMap<Scalar> on_raw_samples(const Matrix<Scalar>& weights,
                                   const Vector<Scalar>& offset) const {
    return affine_about<Scalar>(weights * design_->scales.template cast<Scalar>().asDiagonal(),
                                origin_ + design_->mean.template cast<Scalar>(), offset);
  }

 private:
  /// Fills `rounded`, and returns whether every feature is in range.
  bool round(const View<Scalar>& samples, Matrix<float>& rounded) const;

  bool resolves_every_direction() const;

  Vector<Scalar> origin_;
  std::optional<DenseDesign<float>> design_;
};

template <typename Scalar>
FloatDesign<Scalar>::FloatDesign(const TrainingSet<Scalar>& data) {
  Vector<Scalar> weights(data.sample_count());
  for (Index i = 0; i < weights.size(); ++i) weights(i) = static_cast<Scalar>(data.weight(i));
  if (weights.minCoeff() < 1e-6 || weights.maxCoeff() > 1e6) return;
  origin_ = product(data.samples, weights) / weights.sum();
  {
    Matrix<float> rounded(data.feature_count(), data.sample_count());
    prefer_large_pages(rounded.data(), rounded.size());
    if (!round(data.samples, rounded)) return;
    design_.emplace(
        TrainingSet<float>{rounded, data.classes, data.class_count, data.weights, data.groups},
        true);
  }
  spreads = design_->spreads.template cast<Scalar>();
  if (!resolves_every_direction()) design_.reset();
}

template <typename Scalar>
bool FloatDesign<Scalar>::round(const View<Scalar>& samples, Matrix<float>& rounded) const {
  const Vector<Scalar> first_sample = samples.middleCols(0, 1).copy();
  const Index share = ceil_divide(samples.cols(), 8);
  Matrix<Scalar> reaches = Matrix<Scalar>::Zero(samples.rows(), 8);  // From the first sample.
  parallel_blocks(samples.cols(), share, as_double(rounded.size()), [&](Index begin, Index size) {
    Matrix<Scalar> block(samples.rows(), 16);
    auto reach = reaches.col(begin / share);
    for_blocks(size, block.cols(), [&](Index offset, Index width) {
      samples.middleCols(begin + offset, width).copy_to(block.leftCols(width));
      for (Index i = 0; i < width; ++i) {
        reach = reach.cwiseMax((block.col(i) - first_sample).cwiseAbs());
        rounded.col(begin + offset + i) = (block.col(i) - origin_).template cast<float>();
      }
    });
  });
  constexpr double bound = 1e8;  // Weighted sums of squares then stay well inside float's range.
  for (Index j = 0; j < samples.rows(); ++j) {
    const double reach = reaches.row(j).maxCoeff();
    const double size = greater<double>(1, std::abs(origin_(j)));
    if (reach > bound || (reach > 0 && reach < size / bound) || size > bound * bound) return false;
  }
  return true;
}

/// A pivot is what a row of the Gram matrix adds to those before it. A sample's copy adds nothing.
template <typename Scalar>
bool FloatDesign<Scalar>::resolves_every_direction() const {
  const Matrix<float>& gram = design_->gram.matrix;
  const Cholesky<float> cholesky(gram, 0);
  Index lost = 0;
  for (Index j = 0; j < gram.rows(); ++j) {
    const float pivot = cholesky.matrix()(j, j);
    if (gram(j, j) > 0 && !(pivot * pivot > 16 * cholesky.penalties()(j))) ++lost;
  }
  return lost <= (design_->is_wide() ? gram.rows() - design_->distinct_count() : 0);
}

}  // namespace discern::detail
