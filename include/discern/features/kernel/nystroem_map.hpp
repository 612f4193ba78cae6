#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "discern/core/kernels/distances.hpp"
#include "discern/core/limits.hpp"
#include "discern/features/feature_map.hpp"
#include "discern/linalg/cholesky.hpp"
#include "discern/samples/distinct_samples.hpp"
#include "discern/solvers/k_means.hpp"

namespace discern::detail {

/// The Nystroem map of a kernel. With k(x) the kernel's values against some landmarks, and LL'
/// their own kernel matrix, the features are L^-1 k(x). Their inner products approximate the
/// kernel.
template <typename Scalar>
class NystroemMap : public FeatureMap<Scalar> {
 public:
  bool is_affine() const override { return false; }
  bool keeps_samples() const override { return true; }
  void fit(const TrainingSet<Scalar>& data, FitReport& choices) override {
    fit_landmarks(data, DistinctSamples<Scalar>(data), choices);
  }
  void fit_apply(TrainingSet<Scalar>& data, Matrix<Scalar>& storage, FitReport& choices) override;
  Matrix<Scalar> curve(const View<Scalar>& samples) const override;
  Matrix<Scalar> apply(const View<Scalar>& samples) const override;
  void fold_into(AffineMap<Scalar>& after) const override;

 protected:
  virtual std::optional<int> asked_landmarks() const = 0;
  virtual Index automatic_landmarks(Index distinct_samples, Index classes) const = 0;
  virtual std::uint64_t seed() const = 0;

  /// Learns what `embed` and `compare` need, and returns the ridge penalty that suits the kernel.
  virtual double tune(const TrainingSet<Scalar>& data, const DistinctSamples<Scalar>& distinct,
                      FitReport& choices) = 0;

  /// The samples as points of the space in which the kernel measures distances.
  virtual Matrix<Scalar> embed(Matrix<Scalar> samples) const = 0;

  /// The kernel between embedded points, `left` down and `right` across, on one thread.
  virtual void compare(const View<Scalar>& left, const View<Scalar>& right,
                       Output<Scalar> out) const = 0;

  const Matrix<Scalar>& landmarks() const { return landmarks_; }

  void write_landmarks(Writer& out) const {
    out.matrix("landmarks", landmarks_);
    out.triangle("factor", L_);
  }

  /// Returns their number.
  Index read_landmarks(const Section& in, Index dimensions) {
    landmarks_ = in["landmarks"].matrix<Scalar>(dimensions, Section::any);
    L_ = in["factor"].triangle<Scalar>(landmarks_.cols());
    return L_.rows();
  }

 private:
  static constexpr Index block = 192;

  /// Returns the lower triangle of the landmarks' kernel matrix.
  Matrix<Scalar> fit_landmarks(const TrainingSet<Scalar>& data,
                               const DistinctSamples<Scalar>& distinct, FitReport& choices);
  Matrix<Scalar> cluster_centres(const TrainingSet<Scalar>& data,
                                 const DistinctSamples<Scalar>& distinct, Index wanted) const;
  Matrix<Scalar> landmark_kernel() const;

  /// The kernel between all the samples, from that between the distinct ones.
  static Matrix<Scalar> repeated(const Matrix<Scalar>& kernel, const Indices& kinds) {
    Matrix<Scalar> all(count(kinds), count(kinds));
    for (Index j = 0; j < all.cols(); ++j) {
      for (Index i = 0; i < all.rows(); ++i) all(i, j) = kernel(kinds[i], kinds[j]);
    }
    return all;
  }

  Matrix<Scalar> landmarks_;
  Matrix<Scalar> L_;
  double penalty_ = 0;
};

template <typename Scalar>
void NystroemMap<Scalar>::fit_apply(TrainingSet<Scalar>& data, Matrix<Scalar>& storage,
                                    FitReport& choices) {
  const DistinctSamples<Scalar> distinct(data);
  Matrix<Scalar> kernel = fit_landmarks(data, distinct, choices);
  const Index N = data.sample_count();
  if (L_.rows() < distinct.size()) {
    kernel.resize(0, 0);
    storage = apply(data.samples);
  } else {
    // Every sample is a landmark, so its features are its row of L, and their inner products are
    // the kernel itself.
    storage = View<Scalar>(L_).transpose().copy();
    if (N > L_.rows()) storage = View<Scalar>(storage).copy_columns(distinct.kinds);
    if (4 * N <= 5 * L_.rows()) {
      mirror_lower(kernel);
      if (N > L_.rows()) kernel = repeated(kernel, distinct.kinds);
      data.inner_products = std::make_shared<const Matrix<Scalar>>(std::move(kernel));
    }
  }
  data.samples = storage;
  data.known_penalty = penalty_;
}

template <typename Scalar>
Matrix<Scalar> NystroemMap<Scalar>::fit_landmarks(const TrainingSet<Scalar>& data,
                                                  const DistinctSamples<Scalar>& distinct,
                                                  FitReport& choices) {
  const std::optional<int> asked = asked_landmarks();
  const Index M = lesser<Index>(
      asked ? *asked : automatic_landmarks(distinct.size(), data.class_count), distinct.size());
  check_system_size("the number of landmarks", M);
  check_entries("the kernel features", M, data.sample_count());
  if (asked > M)
    choices.notes.push_back(concat("landmarks is lowered to the ", M, " distinct samples"));

  penalty_ = tune(data, distinct, choices);
  choices.chosen["landmarks"] = as_double(M);
  landmarks_ = M == distinct.size() ? embed(data.samples.copy_columns(distinct.firsts))
                                    : cluster_centres(data, distinct, M);
  Matrix<Scalar> kernel = landmark_kernel();
  // The jitter is for nearly equal landmarks, which make the matrix singular.
  L_ = Cholesky<Scalar>(kernel, greater<double>(1e-8, 400 * epsilon<Scalar>)).matrix();
  return kernel;
}

/// Centres of clusters cover the data better than as many of its samples do. Each class is
/// clustered on its own, and a rare class gets more than its share.
template <typename Scalar>
Matrix<Scalar> NystroemMap<Scalar>::cluster_centres(const TrainingSet<Scalar>& data,
                                                    const DistinctSamples<Scalar>& distinct,
                                                    Index wanted) const {
  std::vector<Indices> members(data.class_count);
  for (const Index i : distinct.choose(distinct.size(), seed()))
    members[data.classes[i]].push_back(i);
  std::stable_sort(members.begin(), members.end(),
                   [](const Indices& a, const Indices& b) { return a.size() < b.size(); });
  double claims = 0;
  for (const Indices& rows : members) claims += std::sqrt(as_double(rows.size()));

  Matrix<Scalar> centres;
  Index placed = 0;
  Index rows_left = distinct.size();
  for (Indices& rows : members) {
    if (rows.empty()) continue;
    const double claim = std::sqrt(as_double(rows.size()));
    const Index left = wanted - placed;
    rows_left -= count(rows);
    const auto share = static_cast<Index>(std::lround(as_double(left) * claim / claims));
    const Index k = lesser(greater(share, left - rows_left), lesser(left, count(rows)));
    claims -= claim;
    if (k == 0) continue;
    rows.resize(lesser<Index>(count(rows), 20 * k));
    const KMeans<Scalar> clusters(embed(data.samples.copy_columns(rows)),
                                  pick(distinct.weights, pick(distinct.kinds, rows)), k, 2);
    if (placed == 0) centres.resize(clusters.centres.rows(), wanted);
    centres.middleCols(placed, k) = clusters.centres;
    placed += k;
  }
  return centres;
}

/// Only its lower triangle.
template <typename Scalar>
Matrix<Scalar> NystroemMap<Scalar>::landmark_kernel() const {
  const View<Scalar> points = landmarks_;
  const Index M = points.cols();
  Matrix<Scalar> kernel(M, M);
  parallel_blocks(M, block / 2, product_work(M, M / 2, points.rows() + 32),
                  [&](Index first, Index size) {
                    compare(points.middleCols(first, M - first), points.middleCols(first, size),
                            kernel.block(first, first, M - first, size));
                  });
  kernel.diagonal().setOnes();
  return kernel;
}

template <typename Scalar>
Matrix<Scalar> NystroemMap<Scalar>::curve(const View<Scalar>& samples) const {
  Matrix<Scalar> values(landmarks_.cols(), samples.cols());
  const double work = product_work(values.rows(), values.cols(), landmarks_.rows() + 32);
  parallel_blocks(samples.cols(), block, work, [&](Index first, Index size) {
    compare(landmarks_, embed(samples.middleCols(first, size).copy()),
            values.middleCols(first, size));
  });
  return values;
}

template <typename Scalar>
Matrix<Scalar> NystroemMap<Scalar>::apply(const View<Scalar>& samples) const {
  Matrix<Scalar> features = curve(samples);
  Triangular<Scalar>(L_).solve(features);
  return features;
}

template <typename Scalar>
void NystroemMap<Scalar>::fold_into(AffineMap<Scalar>& after) const {
  Matrix<Scalar> weights = after.weights;
  Triangular<Scalar>(L_).solve_right(weights);
  after.weights = weights;
}

DISCERN_COMPILE_ONCE(class NystroemMap);

}  // namespace discern::detail
