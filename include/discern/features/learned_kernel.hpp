#pragma once

// A Laplace kernel whose metric is learned from the labels, after the recursive feature machines of
// Radhakrishnan, Beaglehole, Pandit and Belkin:
//
//     k(x, x') = exp(-w |S (a - a')|_2 - (1 - w) |D (r - r')|_1)
//
// a is x standardised and softly clipped, and r is its rank among the training values. The first
// term, with a full matrix S, suits smooth boundaries. The second, with a diagonal D, follows
// single features as trees do. The mix w is chosen by leave-one-out error.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "discern/features/kernel/kernel_search.hpp"
#include "discern/features/kernel/metric_learner.hpp"
#include "discern/features/kernel/nystroem_map.hpp"
#include "discern/features/kernel/screening.hpp"

namespace discern {

/// A pipeline step for tables: a kernel map that learns which features and directions matter. The
/// features may be in any units, and need no scaling before it.
///
///     Pipeline model({LearnedKernel()}, WCSDLSR<double>());
///     model.fit(X, y);
///     Eigen::VectorXd importances = model.feature_importances();
struct LearnedKernel {
  std::optional<int>
      landmarks;  ///< The number of outputs. Automatic: from the samples and classes.
  std::uint64_t seed = 0;
  /// If false, a landmark that would be a training sample is a random blend of three.
  bool keep_samples = true;
};

namespace detail {

template <>
inline void list_fields(LearnedKernel& options, FieldList& fields) {
  fields.number("landmarks", options.landmarks, Range::positive,
                "points that the kernel compares with");
  fields.seed(options.seed);
  fields.flag("keep_samples", options.keep_samples, "landmarks may be training samples");
}

template <typename Scalar>
class LearnedMap final : public NystroemMap<Scalar> {
 public:
  explicit LearnedMap(const LearnedKernel& options = {}) : options_(options) {}

  std::string kind() const override { return "learned"; }
  std::unique_ptr<FeatureMap<Scalar>> blank() const override {
    return std::make_unique<LearnedMap>(options_);
  }
  void list_options(FieldList& fields) override { list_fields(options_, fields); }
  bool keeps_samples() const override { return options_.keep_samples; }
  std::shared_ptr<KernelStage<Scalar>> kernel() const override { return stage_; }

  void list_learned(NamedMatrices<Scalar>& matrices) const override {
    if (stage_->directions.size() > 0) matrices["directions"] = stage_->directions;
    matrices["axes"] = stage_->axes;
  }
  Vector<double> importances(const Vector<double>& /*of_outputs*/) const override {
    return importances_.template cast<double>();
  }
  void write(Writer& out) const override {
    write_options(out, options_);
    out.matrix("importances", importances_);
    stage_->write_parts(out);
  }

  Index read(const Section& in, Index inputs) override {
    options_ = read_options<LearnedKernel>(in);
    importances_ = in["importances"].matrix<Scalar>(inputs, 1);
    stage_ = std::make_shared<LaplaceStage<Scalar>>(in, inputs);
    return this->read_whitening(in);
  }

 private:
  static constexpr Index most_scale_rows = 20'000;
  static constexpr Index most_metric_rows = 1500;
  static constexpr Index most_search_rows = 1000;
  static constexpr Index most_directions = 1024;  // With more features than this, w is 0.

  std::optional<int> asked_landmarks() const override { return options_.landmarks; }
  Index automatic_landmarks(Index distinct_samples, Index classes) const override {
    const Index enough = std::clamp<Index>(greater(distinct_samples / 8, 64 * classes), 1000, 2500);
    // With every sample a landmark the fit is so much cheaper that it pays to take a few more.
    return 2 * distinct_samples <= 3 * enough ? distinct_samples : enough;
  }
  std::uint64_t seed() const override { return options_.seed; }
  double tune(const TrainingSet<Scalar>& data, const DistinctSamples<Scalar>& distinct,
              FitReport& choices) override;

  /// Fits a and r on these rows, and returns a first guess at D.
  Vector<float> fit_scales(const TrainingSet<Scalar>& data, const Indices& rows);

  LearnedKernel options_;
  std::shared_ptr<LaplaceStage<Scalar>> stage_;  // Its directions are w S, and its axes (1 - w) D.
  Vector<Scalar> importances_;
};

template <typename Scalar>
Vector<float> LearnedMap<Scalar>::fit_scales(const TrainingSet<Scalar>& data, const Indices& rows) {
  const Matrix<Scalar> samples = data.samples.copy_columns(rows);
  const Matrix<Scalar> sorted = sorted_features(samples);
  stage_->soft.fit(sorted);
  stage_->ranks.fit(sorted);
  return screen_features(samples, sorted, pick(data.classes, rows), data.class_count);
}

template <typename Scalar>
double LearnedMap<Scalar>::tune(const TrainingSet<Scalar>& data,
                                const DistinctSamples<Scalar>& distinct, FitReport& choices) {
  stage_ = std::make_shared<LaplaceStage<Scalar>>();
  const Indices order = distinct.choose(distinct.size(), seed());
  const Vector<float> first_weights =
      fit_scales(data, {order.begin(), order.begin() + lesser(count(order), most_scale_rows)});
  const auto scaled = [&](const auto& scale, const KernelRidge<Scalar>& ridge) -> Matrix<float> {
    Matrix<Scalar> samples = data.samples.copy_columns(ridge.rows());
    scale.apply(samples);
    return samples.template cast<float>();
  };

  // The metric flatters the rows that it learns from, so the search takes its own from the far end.
  KernelRidge<Scalar> learning(data, distinct, order, most_metric_rows);
  KernelRidge<Scalar> judging(data, distinct, {order.rbegin(), order.rend()}, most_search_rows);
  MetricLearner<Scalar> learner(learning);

  const auto D = learner.learn_axes(scaled(stage_->ranks, learning), first_weights);
  PairDistances<float> along_axes;
  along_axes.measure(Matrix<float>(D.map.col(0).asDiagonal() * scaled(stage_->ranks, judging)),
                     Norm::manhattan);
  stage_->axes = (along_axes.factor * D.map).template cast<Scalar>();
  importances_ = D.relevance.template cast<Scalar>();
  if (data.feature_count() > most_directions) {
    const auto alone = [&](int /*setting*/, Index j, Output<float> d) {
      d.col(0) = along_axes.values.col(j).tail(d.rows());
    };
    choices.chosen["mix"] = 0;
    return KernelSearch<Scalar>(judging, {0, 0, 0, -3, 0, alone}).run().penalty;
  }

  const auto S = learner.learn_directions(scaled(stage_->soft, learning), D.relevance);
  PairDistances<float> smooth;
  smooth.measure(product(S.map, scaled(stage_->soft, judging)), Norm::euclidean);
  const auto mix = [](int setting) { return 0.5 + 0.35 * setting; };
  const auto mixed = [&](int setting, Index j, Output<float> d) {
    const auto w = static_cast<float>(mix(setting));
    d.col(0) =
        w * smooth.values.col(j).tail(d.rows()) + (1 - w) * along_axes.values.col(j).tail(d.rows());
  };
  const auto best = KernelSearch<Scalar>(judging, {-1, 1, 0, -3, 0, mixed}).run();

  const auto w = static_cast<Scalar>(choices.chosen["mix"] = mix(best.setting));
  stage_->directions = w * (smooth.factor * S.map).template cast<Scalar>();
  stage_->axes *= 1 - w;
  importances_ = (1 - w) * importances_ + w * S.relevance.template cast<Scalar>();
  return best.penalty;
}

DISCERN_COMPILE_ONCE(class LearnedMap);

}  // namespace detail
}  // namespace discern
