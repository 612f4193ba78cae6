#pragma once

#include <cstdint>
#include <optional>

#include "discern/solvers/transform_problem.hpp"

namespace discern {

struct TransformLearningOptions {
  std::optional<int> atoms;  ///< The rows of T. Automatic: the dimensions of X, at most 600.
  std::optional<double> mu;  ///< Automatic: the number of samples over the dimensions of X.
  double lambda = 0.1;       ///< Codes are TX, moved towards zero by half of this.
  int max_iterations = 30;
  double tolerance = 1e-4;  ///< On the relative change of the objective.
  std::uint64_t seed = 0;
};

namespace detail {

template <>
inline void list_fields(TransformLearningOptions& options, FieldList& fields) {
  fields.number("atoms", options.atoms, Range::positive, "rows of T");
  fields.number("mu", options.mu, Range::positive, "weight of |T|^2 - log det T");
  fields.number("lambda", options.lambda, Range::non_negative, "weight of |Z|_1");
  fields.stopping(options.max_iterations, options.tolerance, "on the change of the objective");
  fields.seed(options.seed);
}

}  // namespace detail

/// Transform learning (Ravishankar and Bresler), without labels, on centred and scaled samples:
///
///     minimise over T, Z   |TX - Z|^2 + mu (|T|^2 - log det T) + lambda |Z|_1
///
///     TransformLearning<double> learner;
///     learner.fit(X);                              // one sample a row
///     Eigen::MatrixXd codes = learner.transform(X);
template <typename Scalar = double>
class TransformLearning {
 public:
  /// The options are checked by `fit`.
  TransformLearning() = default;
  explicit TransformLearning(const TransformLearningOptions& options) : options_(options) {}

  const TransformLearningOptions& options() const { return options_; }

  /// T, with the centring and scaling folded in.
  const AffineMap<Scalar>& transform_map() const {
    if (T_.weights.size() == 0) throw NotFitted("the transform is not fitted; call fit first");
    return T_;
  }

  /// Learns T from X, which has one sample a row. Throws `InvalidInput` for bad data or options.
  template <typename Derived>
  FitReport fit(const Eigen::DenseBase<Derived>& X, const ProgressCallback& progress = {}) {
    return fit_samples(detail::Input<Scalar>(X).samples(), progress);
  }

  /// The sparse codes, samples x atoms. Throws `NotFitted` before `fit`.
  template <typename Derived>
  Matrix<Scalar> transform(const Eigen::DenseBase<Derived>& X) const {
    const detail::Input<Scalar> input(X);
    detail::check_new_samples(input.samples(), transform_map().weights.cols());
    const Matrix<Scalar> outputs = detail::apply(T_, input.samples());
    return detail::soft_threshold(outputs, static_cast<Scalar>(options_.lambda / 2)).transpose();
  }

 private:
  FitReport fit_samples(const detail::View<Scalar>& samples, const ProgressCallback& progress) {
    using namespace detail;
    check_options(options_);
    check_training_samples(samples);
    DenseDesign<Scalar> design(TrainingSet<Scalar>{samples, {}, 0, {}}, true);
    design.normalize();
    const Index span =
        lesser(design.feature_count(), greater<Index>(design.distinct_count() - 1, 1));
    const Index K = options_.atoms ? *options_.atoms : lesser<Index>(span, 600);
    check_system_size("the number of atoms", K);
    const FactoredRidge<Scalar> ridge(design,
                                      options_.mu.value_or(design.weight / as_double(span)));
    const TransformProblem<Scalar> problem(ridge, {options_.lambda});

    const auto start =
        problem.start(gaussian_matrix<Scalar>(K, design.feature_count(), options_.seed), {});
    auto [T, A, report] =
        problem.minimise(start, options_.tolerance, Iterations(options_.max_iterations, progress));
    require(T.allFinite(),
            "the transform left the range of the scalar type; use less extreme options");
    T_ = design.on_raw_samples(T, Vector<Scalar>::Zero(K));
    report.chosen = {{"atoms", as_double(K)}, {"mu", ridge.penalty()}};
    return report;
  }

  TransformLearningOptions options_;
  AffineMap<Scalar> T_;
};

}  // namespace discern
