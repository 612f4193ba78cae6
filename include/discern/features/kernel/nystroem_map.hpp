#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "discern/core/limits.hpp"
#include "discern/features/feature_map.hpp"
#include "discern/features/kernel/blending.hpp"
#include "discern/features/kernel/kernel_design.hpp"
#include "discern/features/kernel/whitening.hpp"
#include "discern/samples/dense_design.hpp"
#include "discern/samples/distinct_samples.hpp"
#include "discern/solvers/k_means.hpp"

namespace discern::detail {

/// The Nystroem map of a kernel. With k(x) the kernel's values against some landmarks, and LL'
/// their own kernel matrix, the features are L^-1 k(x). Their inner products approximate the
/// kernel.
template <typename Scalar>
class NystroemMap : public FeatureMap<Scalar> {
 public:
  bool is_exportable() const override { return false; }

  void fit(const TrainingSet<Scalar>& data, FitReport& choices) override {
    fit_landmarks(data, DistinctSamples<Scalar>(data), choices);
  }

  /// Fits this map, and then `model` behind it.
  FitReport fit_with(Model<Scalar>& model, const TrainingSet<Scalar>& data,
                     const ProgressCallback& progress, FitReport& choices);

  void put_before(Stages<Scalar>& after) const override {
    after.put_first(whitening_);
    after.put_first(kernel());
  }

  /// The kernel's values alone.
  virtual std::shared_ptr<KernelStage<Scalar>> kernel() const = 0;
  /// L^-1, which follows them.
  const WhiteningStage<Scalar>& whitening() const { return *whitening_; }

 protected:
  virtual std::optional<int> asked_landmarks() const = 0;
  virtual Index automatic_landmarks(Index distinct_samples, Index classes) const = 0;
  virtual std::uint64_t seed() const = 0;

  /// Makes the `kernel` but for its landmarks, and returns the ridge penalty that suits the kernel.
  virtual double tune(const TrainingSet<Scalar>& data, const DistinctSamples<Scalar>& distinct,
                      FitReport& choices) = 0;

  /// Returns the number of landmarks.
  Index read_whitening(const Section& in) {
    whitening_ = std::make_shared<WhiteningStage<Scalar>>(kernel(), in);
    return whitening_->input_count();
  }

 private:
  /// Returns the lower triangle of the landmarks' kernel matrix.
  Matrix<Scalar> fit_landmarks(const TrainingSet<Scalar>& data,
                               const DistinctSamples<Scalar>& distinct, FitReport& choices);
  Landmarks<Scalar> cluster_centres(const TrainingSet<Scalar>& data,
                                    const DistinctSamples<Scalar>& distinct, Index wanted) const;

  bool has_every_sample(const DistinctSamples<Scalar>& distinct) const {
    return this->keeps_samples() && whitening_->input_count() == distinct.size();
  }

  /// `values` are from `fit_landmarks`, or empty if they are not to stand for inner products.
  std::unique_ptr<Design<Scalar>> design_of(const TrainingSet<Scalar>& data,
                                            const DistinctSamples<Scalar>& distinct,
                                            Matrix<Scalar> values,
                                            const DesignRequest& request) const;

  /// The kernel between all the samples, from that between the distinct ones.
  static Matrix<Scalar> repeated(const Matrix<Scalar>& kernel, const Indices& kinds) {
    Matrix<Scalar> all(count(kinds), count(kinds));
    for (Index j = 0; j < all.cols(); ++j) {
      for (Index i = 0; i < all.rows(); ++i) all(i, j) = kernel(kinds[i], kinds[j]);
    }
    return all;
  }

  std::shared_ptr<const WhiteningStage<Scalar>> whitening_;
  // Only a fit needs these two.
  Indices classes_;  // Of the landmarks.
  double penalty_ = 0;
};

template <typename Scalar>
FitReport NystroemMap<Scalar>::fit_with(Model<Scalar>& model, const TrainingSet<Scalar>& data,
                                        const ProgressCallback& progress, FitReport& choices) {
  const DistinctSamples<Scalar> distinct(data);
  Matrix<Scalar> values = fit_landmarks(data, distinct, choices);
  if (!has_every_sample(distinct) || 4 * data.sample_count() > 5 * values.rows())
    values.resize(0, 0);
  const auto designs = [&](const DesignRequest& request) {
    auto design = design_of(request.weighting == ClassWeight::balanced ? balanced(data) : data,
                            distinct, std::move(values), request);
    design->known_penalty = penalty_;
    return design;
  };
  return model.fit_behind({{kernel(), whitening_}}, designs, data, progress);
}

template <typename Scalar>
std::unique_ptr<Design<Scalar>> NystroemMap<Scalar>::design_of(
    const TrainingSet<Scalar>& data, const DistinctSamples<Scalar>& distinct, Matrix<Scalar> values,
    const DesignRequest& request) const {
  const Matrix<Scalar>& L = whitening_->factor();
  const Index N = data.sample_count();
  if (request.by_passes && KernelDesign<Scalar>::pays(N, L.rows(), data.class_count))
    return std::make_unique<KernelDesign<Scalar>>(data, *kernel(), L, classes_, request.centre);

  Matrix<Scalar> features;
  if (has_every_sample(distinct)) {
    // A landmark's features are its row of L, and their inner products are the kernel itself.
    features = View<Scalar>(L).transpose().copy();
    if (N > L.rows()) features = View<Scalar>(features).copy_columns(distinct.kinds);
    mirror_lower(values);
    if (N > L.rows() && values.size() > 0) values = repeated(values, distinct.kinds);
  } else {
    features = Stages<Scalar>{{kernel()}}.outputs(data.view());
    Triangular<Scalar>(L).solve(features);
  }
  return std::make_unique<DenseDesign<Scalar>>(std::move(features), values, data, request.centre);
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
  Landmarks<Scalar> marks =
      M == distinct.size()
          ? Landmarks<Scalar>{kernel()->embed(data.samples.copy_columns(distinct.firsts)),
                              pick(data.classes, distinct.firsts), std::vector<bool>(M, true)}
          : cluster_centres(data, distinct, M);
  classes_ = marks.classes;
  kernel()->landmarks = this->keeps_samples() ? std::move(marks.points) : marks.blended(seed());
  Matrix<Scalar> values = WhiteningStage<Scalar>::landmark_kernel(*kernel());
  whitening_ = std::make_shared<WhiteningStage<Scalar>>(kernel(), values);
  return values;
}

/// Centres of clusters cover the data better than as many of its samples do. Each class is
/// clustered on its own, and a rare class gets more than its share.
template <typename Scalar>
Landmarks<Scalar> NystroemMap<Scalar>::cluster_centres(const TrainingSet<Scalar>& data,
                                                       const DistinctSamples<Scalar>& distinct,
                                                       Index wanted) const {
  std::vector<Indices> members(data.class_count);
  for (const Index i : distinct.choose(distinct.size(), seed()))
    members[data.classes[i]].push_back(i);
  std::stable_sort(members.begin(), members.end(),
                   [](const Indices& a, const Indices& b) { return a.size() < b.size(); });
  double claims = 0;
  for (const Indices& rows : members) claims += std::sqrt(as_double(rows.size()));

  Landmarks<Scalar> centres;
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
    const KMeans<Scalar> clusters(kernel()->embed(data.samples.copy_columns(rows)),
                                  pick(distinct.weights, pick(distinct.kinds, rows)), k, 2);
    if (placed == 0) centres.points.resize(clusters.centres.rows(), wanted);
    centres.points.middleCols(placed, k) = clusters.centres;
    centres.classes.resize(placed + k, data.classes[rows[0]]);
    for (const Indices& own : class_members(clusters.cluster_of, k))
      centres.is_sample.push_back(own.size() < 2);
    placed += k;
  }
  return centres;
}

DISCERN_COMPILE_ONCE(class NystroemMap);

}  // namespace discern::detail
