#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "discern/features/kernel_width.hpp"

namespace discern {

/// The Nystroem map of the kernel exp(-gamma |x - x'|^2). With k(x) the kernel's values against
/// random training samples, the landmarks, and LL' their own kernel matrix, the features are L^-1
/// k(x).
struct RbfKernel {
  std::optional<int> landmarks;  ///< Automatic: every sample, up to 2000.
  std::optional<double> gamma;   ///< Automatic: by leave-one-out on a sample of the data.
  std::uint64_t seed = 0;
};

namespace detail {

template <>
inline void list_fields(RbfKernel& options, FieldList& fields) {
  fields.number("landmarks", options.landmarks, Range::positive,
                "samples that the kernel compares with");
  fields.number("gamma", options.gamma, Range::positive, "the kernel is exp(-gamma distance^2)");
  fields.seed(options.seed);
}

template <typename Scalar>
class NystroemMap final : public FeatureMap<Scalar> {
 public:
  explicit NystroemMap(const RbfKernel& options = {}) : options_(options) {}

  std::string kind() const override { return "rbf"; }
  std::unique_ptr<FeatureMap<Scalar>> blank() const override {
    return std::make_unique<NystroemMap>(options_);
  }
  void list_options(FieldList& fields) override { list_fields(options_, fields); }
  bool is_affine() const override { return false; }
  bool keeps_samples() const override { return true; }

  void fit(const TrainingSet<Scalar>& data, FitReport& choices) override;
  Matrix<Scalar> curve(const View<Scalar>& samples) const override;
  Matrix<Scalar> apply(const View<Scalar>& samples) const override;
  void fold_into(AffineMap<Scalar>& after) const override;
  void write(Writer& out) const override;
  Index read(const Section& in, Index inputs) override;

 private:
  RbfKernel options_;
  double gamma_ = 0;
  Vector<Scalar> centre_;  // Distances come from inner products, which lose digits far from zero.
  Matrix<Scalar> landmarks_;
  Matrix<Scalar> L_;
};

template <typename Scalar>
void NystroemMap<Scalar>::fit(const TrainingSet<Scalar>& data, FitReport& choices) {
  const Index N = data.sample_count();
  const Index M = lesser<Index>(options_.landmarks.value_or(2000), N);
  check_system_size("the number of landmarks", M);
  check_entries("the kernel features", M, N);
  if (options_.landmarks > N)
    choices.notes.push_back(concat("landmarks is lowered to the ", N, " samples that there are"));

  const FeatureMoments<Scalar> moments(data);
  gamma_ = options_.gamma ? *options_.gamma : choose_gamma(data, moments, options_.seed);
  centre_ = moments.mean.template cast<Scalar>();
  landmarks_ = data.samples.copy_columns(Random(options_.seed).choose(M, N)).colwise() - centre_;
  Matrix<Scalar> kernel(M, M);
  rbf_kernel<Scalar>(landmarks_, landmarks_, gamma_, kernel);
  // The jitter is for equal and nearly equal landmarks, which make the matrix singular.
  L_ = Cholesky<Scalar>(kernel, greater<double>(1e-8, 400 * epsilon<Scalar>)).matrix();
  choices.chosen["landmarks"] = as_double(M);
  choices.chosen["gamma"] = gamma_;
}

template <typename Scalar>
Matrix<Scalar> NystroemMap<Scalar>::curve(const View<Scalar>& samples) const {
  Matrix<Scalar> values(landmarks_.cols(), samples.cols());
  for_blocks(samples.cols(), 1024, [&](Index first, Index size) {
    Matrix<Scalar> block = samples.middleCols(first, size).copy();
    block.colwise() -= centre_;
    rbf_kernel<Scalar>(landmarks_, block, gamma_, values.middleCols(first, size));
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

template <typename Scalar>
void NystroemMap<Scalar>::write(Writer& out) const {
  write_options(out, options_);
  out.real("gamma", gamma_);
  out.matrix("centre", centre_);
  out.matrix("landmarks", landmarks_);
  out.triangle("factor", L_);
}

template <typename Scalar>
Index NystroemMap<Scalar>::read(const Section& in, Index inputs) {
  options_ = read_options<RbfKernel>(in);
  gamma_ = in["gamma"].real();
  centre_ = in["centre"].matrix<Scalar>(inputs, 1);
  landmarks_ = in["landmarks"].matrix<Scalar>(inputs, Section::any);
  L_ = in["factor"].triangle<Scalar>(landmarks_.cols());
  return L_.rows();
}

DISCERN_COMPILE_ONCE(class NystroemMap);

}  // namespace detail
}  // namespace discern
