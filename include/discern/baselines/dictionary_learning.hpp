#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "discern/methods/class_atoms.hpp"

namespace discern {

struct DictionaryLearningOptions {
  std::optional<int> atoms;  ///< Automatic: half the samples, at most twice the features or 1500.
  std::optional<int> sparsity;  ///< Automatic: from the features and atoms, at most 30.
  int max_iterations = 50;
  double tolerance = 1e-3;  ///< On the relative change of the objective.
  std::uint64_t seed = 0;
};

/// K-SVD without labels, on the samples as they are, from a start of random samples:
///
///     minimise over D, Z   |X - DZ|^2   with at most `sparsity` non-zeros in each code
///
///     DictionaryLearning<double> learner;
///     learner.fit(X);                              // one sample a row
///     Eigen::MatrixXd codes = learner.transform(X);
template <typename Scalar = double>
class DictionaryLearning {
 public:
  DictionaryLearning() = default;

  /// The options are checked by `fit`.
  explicit DictionaryLearning(const DictionaryLearningOptions& options) : options_(options) {}

  /// The options of the next `fit`.
  const DictionaryLearningOptions& options() const { return options_; }

  /// D, features x atoms, with atoms of unit length. Throws `NotFitted` before `fit`.
  const Matrix<Scalar>& dictionary() const {
    if (dictionary_.size() == 0) throw NotFitted("the dictionary is not fitted; call fit first");
    return dictionary_.atoms();
  }

  /// Learns D from X, which has one sample a row. Bad data or options throw `InvalidInput`.
  template <typename Derived>
  FitReport fit(const Eigen::DenseBase<Derived>& X, const ProgressCallback& progress = {}) {
    return fit_samples(detail::Input<Scalar>(X).samples(), progress);
  }

  /// The OMP codes of the rows of X, as samples x atoms. Throws `NotFitted` before `fit`.
  template <typename Derived>
  Matrix<Scalar> transform(const Eigen::DenseBase<Derived>& X) const {
    const detail::Input<Scalar> input(X);
    detail::check_new_samples(input.samples(), dictionary().rows());
    const auto codes = detail::Pursuit<Scalar>::code(dictionary_, input.samples(), sparsity_);
    return detail::to_dense(codes, dictionary_.size()).transpose();
  }

 private:
  FitReport fit_samples(const detail::View<Scalar>& samples, const ProgressCallback& progress);

  DictionaryLearningOptions options_;
  detail::Dictionary<Scalar> dictionary_;
  Index sparsity_ = 0;
};

namespace detail {

template <>
inline void list_fields(DictionaryLearningOptions& options, FieldList& fields) {
  fields.number("atoms", options.atoms, Range::positive, "atoms in the dictionary");
  fields.number("sparsity", options.sparsity, Range::positive, "most atoms in a code");
  fields.stopping(options.max_iterations, options.tolerance, "on the change of the objective");
  fields.seed(options.seed);
}

}  // namespace detail

template <typename Scalar>
FitReport DictionaryLearning<Scalar>::fit_samples(const detail::View<Scalar>& samples,
                                                  const ProgressCallback& progress) {
  using namespace detail;
  check_options(options_);
  check_training_samples(samples);
  const Index N = samples.cols();
  const Index automatic = lesser<Index>(lesser(ceil_divide(N, 2), 2 * samples.rows()), 1500);
  const Index K = options_.atoms ? lesser<Index>(*options_.atoms, N) : automatic;
  check_system_size("the number of atoms", K);
  FitReport choices;
  choices.chosen["atoms"] = as_double(K);
  if (options_.atoms > N)
    choices.notes.push_back(concat("atoms is lowered to the ", N, " samples that there are"));
  const Index sparsity = choose_sparsity(options_.sparsity, samples.rows(), K, choices);

  KsvdResult<Scalar> result =
      Ksvd<Scalar>::run(samples, samples.copy_columns(Random(options_.seed).choose(K, N)), sparsity,
                        options_.tolerance, Iterations(options_.max_iterations, progress));
  dictionary_ = Dictionary<Scalar>(std::move(result.dictionary));
  sparsity_ = sparsity;
  return with_choices(result.report, choices);
}

}  // namespace discern
