#pragma once

// A sample becomes a kernel's values against some landmarks.

#include <optional>

#include "discern/core/kernels/distances.hpp"
#include "discern/stages/feature_scales.hpp"
#include "discern/stages/stages.hpp"

namespace discern::detail {

template <typename Scalar>
struct KernelStage : BasicStage<Scalar> {
  using Samples = SampleView<Scalar>;

  Matrix<Scalar> landmarks;  ///< Embedded, one a column.

  /// The samples as points of the space in which the kernel measures distances.
  virtual Matrix<Scalar> embed(Matrix<Scalar> samples) const = 0;
  /// The kernel between embedded points, `left` down and `right` across, on one thread.
  virtual void compare(const View<Scalar>& left, const View<Scalar>& right,
                       Output<Scalar> out) const = 0;
  virtual void write_parts(Writer& out) const = 0;

  Index output_count() const override { return landmarks.cols(); }
  double work() const override { return size_product(landmarks.cols(), landmarks.rows() + 32) / 4; }

  Samples apply(const Samples& samples, SampleStorage<Scalar>& storage) const override {
    const Index N = samples.sample_count();
    storage.dense.resize(landmarks.cols(), N);
    const double all_work = product_work(landmarks.cols(), N, landmarks.rows() + 32);
    parallel_blocks(N, 192, all_work, [&](Index first, Index size) {
      compare(landmarks, embed(samples.dense.middleCols(first, size).copy()),
              storage.dense.middleCols(first, size));
    });
    return {storage.dense};
  }

  void write(Writer& out) const override {
    out.section(this->kind(), [&] { write_parts(out); });
  }
};

/// exp(-gamma |x - x'|^2)
template <typename Scalar>
struct RbfStage final : KernelStage<Scalar> {
  static constexpr std::string_view name = "rbf";

  double gamma = 0;
  Vector<Scalar> centre;  ///< Distances come from inner products, which lose digits far from zero.
  std::optional<SoftScale<Scalar>> scale;  ///< In place of the centre, if there is one.

  RbfStage() = default;
  RbfStage(const Section& in, Index inputs) : gamma(in["gamma"].real()) {
    if (in.find("factors")) {
      scale.emplace().read(in, inputs);
    } else {
      centre = in["centre"].matrix<Scalar>(inputs, 1);
    }
    this->landmarks = in["landmarks"].matrix<Scalar>(inputs, Section::any);
  }

  std::string_view kind() const override { return name; }
  Index input_count() const override { return this->landmarks.rows(); }

  Matrix<Scalar> embed(Matrix<Scalar> samples) const override {
    if (scale) scale->apply(samples);
    for (Index i = 0; !scale && i < samples.cols(); ++i) samples.col(i) -= centre;
    return samples;
  }

  void compare(const View<Scalar>& left, const View<Scalar>& right,
               Output<Scalar> out) const override {
    assign_product(out, left.transpose(), right);
    Vector<Scalar> squares(left.cols());
    for (Index i = 0; i < left.cols(); ++i) squares(i) = left.stored().col(i).squaredNorm();
    for (Index j = 0; j < out.cols(); ++j) {
      const Scalar square = right.stored().col(j).squaredNorm();
      out.col(j) = static_cast<Scalar>(gamma) * (squares.array() + square - 2 * out.col(j).array());
      Distances<Scalar>::decay(out.col(j));
    }
  }

  void write_parts(Writer& out) const override {
    out.real("gamma", gamma);
    scale ? scale->write(out) : out.matrix("centre", centre);
    out.matrix("landmarks", this->landmarks);
  }
};

/// exp(-|directions (a - a')|_2 - |axes (r - r')|_1), where a is x softly clipped, and r its ranks.
template <typename Scalar>
struct LaplaceStage final : KernelStage<Scalar> {
  static constexpr std::string_view name = "learned";

  SoftScale<Scalar> soft;
  RankScale<Scalar> ranks;
  Matrix<Scalar> directions;  ///< Empty if there is no such term.
  Vector<Scalar> axes;

  LaplaceStage() = default;
  LaplaceStage(const Section& in, Index inputs) : axes(in["axes"].matrix<Scalar>(inputs, 1)) {
    if (const auto stored = in.find("directions")) {
      soft.read(in, inputs);
      directions = stored->matrix<Scalar>(inputs, inputs);
    }
    ranks.read(in, inputs);
    this->landmarks = in["landmarks"].matrix<Scalar>(directions.rows() + inputs, Section::any);
  }

  std::string_view kind() const override { return name; }
  Index input_count() const override { return axes.size(); }

  Matrix<Scalar> embed(Matrix<Scalar> samples) const override {
    Matrix<Scalar> points(directions.rows() + axes.size(), samples.cols());
    if (directions.size() > 0) {
      Matrix<Scalar> a = samples;
      soft.apply(a);
      assign_product(points.topRows(directions.rows()), directions, a);
    }
    ranks.apply(samples);
    for (Index i = 0; i < samples.cols(); ++i)
      points.col(i).tail(axes.size()) = axes.cwiseProduct(samples.col(i));
    return points;
  }

  void compare(const View<Scalar>& left, const View<Scalar>& right,
               Output<Scalar> out) const override {
    const Index smooth = directions.rows(), ranked = axes.size();
    for_blocks(right.cols(), kernel_block, [&](Index first, Index size) {
      auto values = out.middleCols(first, size);
      values.setZero();
      if (smooth > 0) {
        Distances<Scalar>::add(Norm::euclidean, left.middleRows(0, smooth),
                               right.block(0, first, smooth, size), values);
      }
      Distances<Scalar>::add(Norm::manhattan, left.middleRows(smooth, ranked),
                             right.block(smooth, first, ranked, size), values);
      Distances<Scalar>::decay(values);
    });
  }

  void write_parts(Writer& out) const override {
    if (directions.size() > 0) {
      soft.write(out);
      out.matrix("directions", directions);
    }
    ranks.write(out);
    out.matrix("axes", axes);
    out.matrix("landmarks", this->landmarks);
  }
};

DISCERN_COMPILE_ONCE(struct KernelStage);
DISCERN_COMPILE_ONCE(struct RbfStage);
DISCERN_COMPILE_ONCE(struct LaplaceStage);

}  // namespace discern::detail
