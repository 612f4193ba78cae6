#pragma once

// The stages whose outputs are logits.

#include <cmath>
#include <utility>
#include <vector>

#include "discern/stages/score_curve.hpp"
#include "discern/stages/stages.hpp"

namespace discern::detail {

/// Scores become logits.
template <typename Scalar>
struct CurveStage final : BasicStage<Scalar> {
  static constexpr std::string_view name = "curve";
  using Samples = SampleView<Scalar>;

  ScoreCurve curve;

  explicit CurveStage(ScoreCurve fitted) : curve(std::move(fitted)) {}

  std::string_view kind() const override { return name; }
  Index input_count() const override { return curve.offsets.size(); }
  double work() const override { return size_product(20, input_count()); }

  Samples apply(const Samples& samples, SampleStorage<Scalar>& storage) const override {
    Matrix<Scalar>& scores = storage.dense = samples.dense.copy();
    std::vector<double> logits(scores.rows());
    for (Index i = 0; i < scores.cols(); ++i) {
      curve.logits(&scores(0, i), logits.data());
      for (Index c = 0; c < scores.rows(); ++c) scores(c, i) = static_cast<Scalar>(logits[c]);
    }
    return {scores};
  }

  void write(Writer& out) const override {
    out.section(name, [&] { write_curve(out, curve); });
  }
};

/// Turns probabilities into logits whose mean is 0, in place.
inline void centred_logarithms(double* values, Index size) {
  double mean = 0;
  for (Index c = 0; c < size; ++c) {
    values[c] = std::log(values[c] + 1e-30);
    mean += values[c] / as_double(size);
  }
  for (Index c = 0; c < size; ++c) values[c] -= mean;
}

/// The weighted mean of its members' probabilities, as logits. Each member gives logits too.
template <typename Scalar>
struct MixtureStage final : BasicStage<Scalar> {
  static constexpr std::string_view name = "mixture";
  using Samples = SampleView<Scalar>;

  std::vector<Stages<Scalar>> members;
  std::vector<double> weights;  ///< They add up to 1.

  std::string_view kind() const override { return name; }
  Index input_count() const override { return members[0].input_count(); }
  Index output_count() const override { return members[0].output_count(); }
  bool takes_sparse() const override { return true; }

  double work() const override {
    double total = 0;
    for (const Stages<Scalar>& member : members) total += member.work();
    return total;
  }

  bool has(std::string_view wanted) const override {
    return wanted == name ||
           std::any_of(members.begin(), members.end(),
                       [&](const Stages<Scalar>& member) { return member.has(wanted); });
  }

  bool takes_gaps() const override {
    return std::all_of(members.begin(), members.end(),
                       [](const Stages<Scalar>& member) { return member.takes_gaps(); });
  }

  Samples apply(const Samples& samples, SampleStorage<Scalar>& storage) const override {
    const Index C = output_count(), N = samples.sample_count();
    std::vector<double> mixed(C * N), own(C);
    storage.dense.resize(C, N);
    for (Index m = 0; m < count(members); ++m) {
      members[m].score(samples, storage.dense);
      for (Index i = 0; i < N; ++i) {
        std::copy_n(&storage.dense(0, i), C, own.begin());
        softmax(own.data(), C);
        for (Index c = 0; c < C; ++c) mixed[i * C + c] += weights[m] * own[c];
      }
    }
    for (Index i = 0; i < N; ++i) centred_logarithms(&mixed[i * C], C);
    for (Index k = 0; k < C * N; ++k) storage.dense(k) = static_cast<Scalar>(mixed[k]);
    return {storage.dense};
  }

  void write(Writer& out) const override {
    out.section(name, [&] {
      out.numbers<double>("weights", weights);
      out.section("members", [&] {
        for (const Stages<Scalar>& member : members) member.write(out);
      });
    });
  }
};

/// The weights of so many members.
inline std::vector<double> read_weights(const Section& in, Index members) {
  std::vector<double> weights = in["weights"].numbers<double>();
  require_intact(members > 0 && count(weights) == members, "its mixture has the wrong size");
  for (const double weight : weights)
    require_intact(weight > 0 && weight <= 1, "a weight is no share");
  return weights;
}

DISCERN_COMPILE_ONCE(struct CurveStage);
DISCERN_COMPILE_ONCE(struct MixtureStage);

}  // namespace discern::detail
