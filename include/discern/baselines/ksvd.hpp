#pragma once

#include <cstdint>
#include <optional>

#include "discern/methods/class_atoms.hpp"
#include "discern/methods/code_method.hpp"
#include "discern/methods/declarations.hpp"
#include "discern/model/estimator.hpp"

namespace discern {

struct KSVDOptions {
  std::optional<int> atoms_per_class;  ///< Automatic: two thirds of a class's samples, at most 30.
  std::optional<int> sparsity;         ///< Automatic: from the features and atoms, at most 30.
  int max_iterations = 50;
  double tolerance = 0.01;  ///< On the relative change of the objective.
  std::uint64_t seed = 0;
  Rule rule = Rule::argmax;
};

/// K-SVD (Aharon, Elad and Bruckstein, 2006) on unit-length samples, then ridge on their OMP codes,
/// which `transform` gives:
///
///     minimise over D, Z   |X - DZ|^2   with at most `sparsity` non-zeros in each code
///
/// `fit`, `predict` and the other shared calls are explained in model/classifier.hpp.
template <typename Scalar = double, typename Label = int>
class KSVD : public detail::Estimator<KSVD<Scalar, Label>, detail::KSVDMethod<Scalar>, Label> {
 public:
  /// KSVD() has the default options, and KSVD(options) takes a `KSVDOptions`.
  using KSVD::Estimator::Estimator;

  /// D, features x atoms, with atoms of unit length. Throws `NotFitted` before `fit`.
  const Matrix<Scalar>& dictionary() const { return this->learned().dictionary.atoms(); }

  /// The weights from a code to the scores, classes x atoms. Throws `NotFitted` before `fit`.
  const Matrix<Scalar>& head() const { return this->learned().head; }
};

namespace detail {

/// The fields that all the K-SVD classifiers have.
template <typename Options>
void list_ksvd_fields(Options& options, FieldList& fields) {
  fields.number("atoms_per_class", options.atoms_per_class, Range::positive,
                "atoms for each class");
  fields.number("sparsity", options.sparsity, Range::positive, "most atoms in a code");
  fields.stopping(options.max_iterations, options.tolerance, "on the change of the objective");
  fields.seed(options.seed);
  fields.rule(options.rule);
}

template <>
inline void list_fields(KSVDOptions& options, FieldList& fields) {
  list_ksvd_fields(options, fields);
}

template <typename Scalar>
struct KSVDMethod : CodeMethod<Scalar, Pursuit<Scalar>> {
  using Options = KSVDOptions;
  static constexpr const char* name = "ksvd";

  FitReport fit(const TrainingSet<Scalar>& data, const Options& options,
                const ProgressCallback& progress);
};

template <typename Scalar>
FitReport KSVDMethod<Scalar>::fit(const TrainingSet<Scalar>& data, const Options& options,
                                  const ProgressCallback& progress) {
  auto start = ClassAtoms<Scalar>::for_learning(data, options.atoms_per_class, options.seed);
  this->sparsity =
      choose_sparsity(options.sparsity, data.feature_count(), start.atoms.cols(), start.choices);
  const Matrix<Scalar> signals = unit_columns(data.samples.copy());
  KsvdResult<Scalar> result =
      Ksvd<Scalar>::run(signals, start.atoms, this->sparsity, options.tolerance,
                        Iterations(options.max_iterations, progress));
  this->dictionary = Dictionary<Scalar>(std::move(result.dictionary));
  this->fit_head(data, true, start.choices);
  return with_choices(result.report, start.choices);
}

DISCERN_COMPILE_METHOD_ONCE(KSVDMethod);

}  // namespace detail
}  // namespace discern
