#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "discern/features/kernel/kernel_search.hpp"
#include "discern/features/kernel/nystroem_map.hpp"

namespace discern {

/// A pipeline step for features on a common scale, such as pixels and embeddings: the Nystroem map
/// of the kernel exp(-gamma |x - x'|^2).
///
///     Pipeline model({RbfKernel()}, WCSDLSR<float>());
///     model.fit(X, y);
struct RbfKernel {
  std::optional<int> landmarks;  ///< The number of outputs. Automatic: every sample, up to 2000.

  /// Automatic: by leave-one-out on a sample of the data. If some features dwarf the rest, it then
  /// also tries them standardised, and `chosen["kernel_scaled"]` says whether that won.
  std::optional<double> gamma;
  std::uint64_t seed = 0;
  /// If false, a landmark that would be a training sample is a random blend of three.
  bool keep_samples = true;
};

namespace detail {

template <>
inline void list_fields(RbfKernel& options, FieldList& fields) {
  fields.number("landmarks", options.landmarks, Range::positive,
                "points that the kernel compares with");
  fields.number("gamma", options.gamma, Range::positive, "the kernel is exp(-gamma distance^2)");
  fields.seed(options.seed);
  fields.flag("keep_samples", options.keep_samples, "landmarks may be training samples");
}

template <typename Scalar>
class RbfMap final : public NystroemMap<Scalar> {
 public:
  explicit RbfMap(const RbfKernel& options = {}) : options_(options) {}

  std::string kind() const override { return "rbf"; }
  std::unique_ptr<FeatureMap<Scalar>> blank() const override {
    return std::make_unique<RbfMap>(options_);
  }
  void list_options(FieldList& fields) override { list_fields(options_, fields); }
  bool keeps_samples() const override { return options_.keep_samples; }
  std::shared_ptr<KernelStage<Scalar>> kernel() const override { return stage_; }

  void list_learned(NamedMatrices<Scalar>& matrices) const override {
    matrices["landmarks"] = stage_->landmarks.transpose();
    matrices["centre"] = stage_->scale ? stage_->scale->centres : stage_->centre;
    if (stage_->scale) matrices["factors"] = stage_->scale->factors;
  }

  void write(Writer& out) const override {
    write_options(out, options_);
    stage_->write_parts(out);
  }

  Index read(const Section& in, Index inputs) override {
    options_ = read_options<RbfKernel>(in);
    stage_ = std::make_shared<RbfStage<Scalar>>(in, inputs);
    return this->read_whitening(in);
  }

 private:
  static constexpr Index most_rows = 1000;  // Of the search.

  struct Width {
    double gamma = 0;
    double error = 0;
    double penalty = 0;
  };

  std::optional<int> asked_landmarks() const override { return options_.landmarks; }
  Index automatic_landmarks(Index /*distinct_samples*/, Index /*classes*/) const override {
    return 2000;
  }
  std::uint64_t seed() const override { return options_.seed; }
  double tune(const TrainingSet<Scalar>& data, const DistinctSamples<Scalar>& distinct,
              FitReport& choices) override;

  /// The best gamma for the ridge's rows as `points`, among the powers of 2 over their variance.
  Width choose_width(KernelRidge<Scalar>& ridge, const Matrix<Scalar>& points) const;

  static Vector<Scalar> robust_centre(const Matrix<Scalar>& samples);
  static bool is_uneven(const Matrix<Scalar>& points);

  RbfKernel options_;
  std::shared_ptr<RbfStage<Scalar>> stage_;
};

/// The median of each feature among the first few samples.
template <typename Scalar>
Vector<Scalar> RbfMap<Scalar>::robust_centre(const Matrix<Scalar>& samples) {
  const Index few = lesser<Index>(samples.cols(), 7);
  const Matrix<Scalar> sorted = sorted_features<Scalar>(samples.leftCols(few));
  return sorted.row(few / 2).transpose();
}

/// Whether the largest feature of centred points dwarfs a quarter of those that vary.
template <typename Scalar>
bool RbfMap<Scalar>::is_uneven(const Matrix<Scalar>& points) {
  Vector<Scalar> energies = Vector<Scalar>::Zero(points.rows());
  for (Index i = 0; i < points.cols(); ++i) energies += points.col(i).cwiseAbs2();
  Scalar* const end = energies.data() + energies.size();
  std::sort(energies.data(), end);
  const Scalar* const varying = std::upper_bound(energies.data(), end, Scalar(0));
  return varying < end && end[-1] > 100 * varying[(end - varying) / 4];
}

template <typename Scalar>
auto RbfMap<Scalar>::choose_width(KernelRidge<Scalar>& ridge, const Matrix<Scalar>& points) const
    -> Width {
  const Index size = points.cols();
  Matrix<Scalar> squares = gram(points.transpose());
  const Vector<Scalar> lengths = squares.diagonal();
  for (Index j = 0; j < size; ++j)
    squares.col(j).array() = lengths.array() + lengths(j) - 2 * squares.col(j).array();

  // The rows are in random order, so neighbours are random pairs. Their median squared distance is
  // about twice the total variance, and unlike the mean it ignores a few wild rows.
  std::vector<Scalar> pairs;
  for (Index j = 1; j < size; ++j) pairs.push_back(squares(j, j - 1));
  std::sort(pairs.data(), pairs.data() + pairs.size());
  const double variance = pairs.empty() ? 0 : pairs[pairs.size() / 2] / 2;
  const double base = options_.gamma.value_or(variance > 0 ? 1 / variance : 1);

  const auto scaled = [&](int power, Index j, Output<float> d) {
    const auto gamma = static_cast<Scalar>(std::ldexp(base, power));
    const auto distances = gamma * squares.col(j).tail(d.rows());
    d.col(0) = distances.cwiseMin(Scalar(100)).template cast<float>();
  };
  const int reach = options_.gamma ? 0 : 1;
  const auto best =
      KernelSearch<Scalar>(ridge, {-6 * reach, 8 * reach, -reach, -5, 1, scaled}).run();
  return {std::ldexp(base, best.setting), best.error, best.penalty};
}

template <typename Scalar>
double RbfMap<Scalar>::tune(const TrainingSet<Scalar>& data,
                            const DistinctSamples<Scalar>& distinct, FitReport& choices) {
  KernelRidge<Scalar> ridge(data, distinct, distinct.choose(distinct.size(), seed()), most_rows);
  Matrix<Scalar> samples = data.samples.copy_columns(ridge.rows());
  stage_ = std::make_shared<RbfStage<Scalar>>();
  stage_->centre = robust_centre(samples);
  const Matrix<Scalar> points = stage_->embed(samples);
  Width best = choose_width(ridge, points);

  if (!options_.gamma && is_uneven(points)) {
    SoftScale<Scalar> scale;
    scale.fit(sorted_features(samples));
    scale.apply(samples);
    const Width scaled = choose_width(ridge, samples);
    if (scaled.error < best.error) {
      best = scaled;
      stage_->scale = scale;
    }
  }
  choices.chosen["gamma"] = stage_->gamma = best.gamma;
  choices.chosen["kernel_scaled"] = stage_->scale ? 1 : 0;
  return best.penalty;
}

DISCERN_COMPILE_ONCE(class RbfMap);

}  // namespace detail
}  // namespace discern
