#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "discern/features/kernel/feature_scales.hpp"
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
};

namespace detail {

template <>
inline void list_fields(RbfKernel& options, FieldList& fields) {
  fields.number("landmarks", options.landmarks, Range::positive,
                "points that the kernel compares with");
  fields.number("gamma", options.gamma, Range::positive, "the kernel is exp(-gamma distance^2)");
  fields.seed(options.seed);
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
  void list_learned(NamedMatrices<Scalar>& matrices) const override {
    matrices["landmarks"] = this->landmarks().transpose();
    matrices["centre"] = scale_ ? scale_->centres : centre_;
    if (scale_) matrices["factors"] = scale_->factors;
  }
  void write(Writer& out) const override;
  Index read(const Section& in, Index inputs) override;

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
  Matrix<Scalar> embed(Matrix<Scalar> samples) const override;
  void compare(const View<Scalar>& left, const View<Scalar>& right,
               Output<Scalar> out) const override;

  /// The best gamma for the ridge's rows as `points`, among the powers of 2 over their variance.
  Width choose_width(KernelRidge<Scalar>& ridge, const Matrix<Scalar>& points) const;

  static Vector<Scalar> robust_centre(const Matrix<Scalar>& samples);
  static bool is_uneven(const Matrix<Scalar>& points);

  RbfKernel options_;
  double gamma_ = 0;
  Vector<Scalar> centre_;  // Distances come from inner products, which lose digits far from zero.
  std::optional<SoftScale<Scalar>> scale_;  // Applied first, if there is one.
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
  centre_ = robust_centre(samples);
  const Matrix<Scalar> points = embed(samples);
  Width best = choose_width(ridge, points);

  if (!options_.gamma && is_uneven(points)) {
    SoftScale<Scalar> scale;
    scale.fit(sorted_features(samples));
    scale.apply(samples);
    const Width scaled = choose_width(ridge, samples);
    if (scaled.error < best.error) {
      best = scaled;
      scale_ = scale;
    }
  }
  choices.chosen["gamma"] = gamma_ = best.gamma;
  choices.chosen["kernel_scaled"] = scale_ ? 1 : 0;
  return best.penalty;
}

template <typename Scalar>
Matrix<Scalar> RbfMap<Scalar>::embed(Matrix<Scalar> samples) const {
  if (scale_) {
    scale_->apply(samples);
  } else {
    samples.colwise() -= centre_;
  }
  return samples;
}

template <typename Scalar>
void RbfMap<Scalar>::compare(const View<Scalar>& left, const View<Scalar>& right,
                             Output<Scalar> out) const {
  assign_product(out, left.transpose(), right);
  const Vector<Scalar> squares = left.stored().colwise().squaredNorm();
  for (Index j = 0; j < out.cols(); ++j) {
    const Scalar square = right.stored().col(j).squaredNorm();
    out.col(j) = static_cast<Scalar>(gamma_) * (squares.array() + square - 2 * out.col(j).array());
    Distances<Scalar>::decay(out.col(j));
  }
}

template <typename Scalar>
void RbfMap<Scalar>::write(Writer& out) const {
  write_options(out, options_);
  out.real("gamma", gamma_);
  if (scale_) {
    out.needs_version(2);
    scale_->write(out);
  } else {
    out.matrix("centre", centre_);
  }
  this->write_landmarks(out);
}

template <typename Scalar>
Index RbfMap<Scalar>::read(const Section& in, Index inputs) {
  options_ = read_options<RbfKernel>(in);
  gamma_ = in["gamma"].real();
  if (in.find("factors")) {
    scale_.emplace().read(in, inputs);
  } else {
    centre_ = in["centre"].matrix<Scalar>(inputs, 1);
  }
  return this->read_landmarks(in, inputs);
}

DISCERN_COMPILE_ONCE(class RbfMap);

}  // namespace detail
}  // namespace discern
