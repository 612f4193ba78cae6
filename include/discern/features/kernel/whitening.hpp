#pragma once

#include <memory>
#include <mutex>
#include <utility>

#include "discern/core/limits.hpp"
#include "discern/linalg/cholesky.hpp"
#include "discern/stages/affine_stage.hpp"
#include "discern/stages/kernel_stages.hpp"

namespace discern::detail {

/// x becomes L^-1 x, where LL' is the kernel between a kernel stage's landmarks.
///
/// L is far larger than the rest of a model, and a classifier that starts with an affine map takes
/// it into its weights. So L is then left out of the file, and made again if it is asked for.
template <typename Scalar>
class WhiteningStage final : public BasicStage<Scalar> {
 public:
  static constexpr std::string_view name = "whitening";
  using Samples = SampleView<Scalar>;
  using Kernel = std::shared_ptr<const KernelStage<Scalar>>;

  /// The lower triangle of the kernel between the landmarks.
  static Matrix<Scalar> landmark_kernel(const KernelStage<Scalar>& kernel);

  /// `values` is from `landmark_kernel`.
  WhiteningStage(Kernel kernel, const Matrix<Scalar>& values)
      : kernel_(std::move(kernel)), L_(Cholesky<Scalar>(values, jitter_).matrix()) {}

  WhiteningStage(Kernel kernel, const Section& in) : kernel_(std::move(kernel)) {
    if (const auto jitter = in.find("jitter")) jitter_ = greater(jitter_, jitter->real());
    if (const auto factor = in.find("factor")) L_ = factor->triangle<Scalar>(input_count());
  }

  const Matrix<Scalar>& factor() const {
    const std::lock_guard<std::mutex> lock(making_);
    if (L_.size() == 0) L_ = Cholesky<Scalar>(landmark_kernel(*kernel_), jitter_).matrix();
    return L_;
  }

  std::string_view kind() const override { return name; }
  Index input_count() const override { return kernel_->output_count(); }
  double work() const override { return size_product(input_count(), input_count()) / 8; }

  Samples apply(const Samples& samples, SampleStorage<Scalar>& storage) const override {
    Triangular<Scalar>(factor()).solve(storage.dense = samples.dense.copy());
    return {storage.dense};
  }

  /// The map of this stage's inputs that does what `map` does to its outputs.
  AffineMap<Scalar> pulled_back(const AffineMap<Scalar>& map) const {
    Matrix<Scalar> weights = map.weights;
    Triangular<Scalar>(factor()).solve_right(weights);
    return {weights, map.intercept};
  }

  /// The reverse of that.
  AffineMap<Scalar> pushed_on(const AffineMap<Scalar>& map) const {
    return {product(map.weights, Matrix<Scalar>(factor().template triangularView<Eigen::Lower>())),
            map.intercept};
  }

  StagePointer<Scalar> merged_with(const BasicStage<Scalar>& next) const override {
    const auto* const after = next.template as<AffineStage<Scalar>>();
    return after ? AffineStage<Scalar>::of(pulled_back(after->map())) : nullptr;
  }

  /// Whoever reads the stages has no solver, so this is an affine one to them.
  void write(Writer& out) const override {
    const Index M = input_count();
    out.affine("affine", pulled_back({Matrix<Scalar>::Identity(M, M), Vector<Scalar>::Zero(M)}));
  }

  /// Its part of the step's section.
  void write_parts(Writer& out, bool with_factor) const {
    out.real("jitter", jitter_);
    if (with_factor) out.triangle("factor", factor());
  }

 private:
  Kernel kernel_;
  // It is for nearly equal landmarks, which make the matrix singular.
  double jitter_ = greater<double>(1e-8, 400 * epsilon<Scalar>);
  mutable std::mutex making_;
  mutable Matrix<Scalar> L_;
};

template <typename Scalar>
Matrix<Scalar> WhiteningStage<Scalar>::landmark_kernel(const KernelStage<Scalar>& kernel) {
  const View<Scalar> points = kernel.landmarks;
  const Index M = points.cols();
  check_system_size("the number of landmarks", M);
  Matrix<Scalar> values(M, M);
  parallel_blocks(M, 96, product_work(M, M / 2, points.rows() + 32), [&](Index first, Index size) {
    kernel.compare(points.middleCols(first, M - first), points.middleCols(first, size),
                   values.block(first, first, M - first, size));
  });
  values.diagonal().setOnes();
  return values;
}

DISCERN_COMPILE_ONCE(class WhiteningStage);

}  // namespace discern::detail
