#pragma once

#include <cstdint>
#include <optional>

#include "discern/methods/class_atoms.hpp"
#include "discern/methods/code_method.hpp"
#include "discern/methods/declarations.hpp"
#include "discern/model/estimator.hpp"
#include "discern/solvers/coding/local_coder.hpp"

namespace discern {

struct LLCOptions {
  std::optional<int> atoms_per_class;  ///< Automatic: two thirds of a class's samples, at most 30.
  int neighbours = 30;                 ///< The atoms in a code.
  std::uint64_t seed = 0;
  Rule rule = Rule::argmax;
};

/// Locality-constrained linear coding (Wang et al., 2010). Each unit-length sample is an affine
/// combination of its nearest atoms, and ridge classifies those codes, which `transform` gives.
/// Training finds the atoms by k-means in each class, and then fits the ridge.
/// `fit`, `predict` and the other shared calls are explained in model/classifier.hpp.
template <typename Scalar = double, typename Label = int>
class LLC : public detail::Estimator<LLC<Scalar, Label>, detail::LLCMethod<Scalar>, Label> {
 public:
  /// LLC() has the default options, and LLC(options) takes an `LLCOptions`.
  using LLC::Estimator::Estimator;

  /// D, features x atoms, with atoms of unit length. Throws `NotFitted` before `fit`.
  const Matrix<Scalar>& dictionary() const { return this->learned().dictionary.atoms(); }

  /// The weights from a code to the scores, classes x atoms. Throws `NotFitted` before `fit`.
  const Matrix<Scalar>& head() const { return this->learned().head; }
};

namespace detail {

template <>
inline void list_fields(LLCOptions& options, FieldList& fields) {
  fields.number("atoms_per_class", options.atoms_per_class, Range::positive,
                "atoms for each class");
  fields.number("neighbours", options.neighbours, Range::positive, "nearest atoms in a code");
  fields.seed(options.seed);
  fields.rule(options.rule);
}

template <typename Scalar>
struct LLCMethod : CodeMethod<Scalar, LocalCoder<Scalar>> {
  using Options = LLCOptions;
  static constexpr const char* name = "llc";

  FitReport fit(const TrainingSet<Scalar>& data, const Options& options,
                const ProgressCallback& progress);
};

template <typename Scalar>
FitReport LLCMethod<Scalar>::fit(const TrainingSet<Scalar>& data, const Options& options,
                                 const ProgressCallback& progress) {
  auto codebook = ClassAtoms<Scalar>::for_learning(data, options.atoms_per_class, options.seed);
  codebook.centre(data);
  this->dictionary = Dictionary<Scalar>(codebook.atoms);
  this->sparsity = lesser<Index>(options.neighbours, codebook.atoms.cols());
  if (this->sparsity < options.neighbours) {
    codebook.choices.notes.push_back(
        concat("neighbours is lowered to the ", this->sparsity, " atoms that there are"));
  }
  const double objective = this->fit_head(data, true, codebook.choices);
  return with_choices(one_step_report(objective, progress), codebook.choices);
}

DISCERN_COMPILE_METHOD_ONCE(LLCMethod);

}  // namespace detail
}  // namespace discern
