#pragma once

#include <cstdint>
#include <optional>

#include "discern/baselines/ksvd.hpp"
#include "discern/methods/declarations.hpp"
#include "discern/methods/stacked_ksvd.hpp"
#include "discern/model/estimator.hpp"

namespace discern {

struct DKSVDOptions {
  double beta = 0.1;                   ///< The weight of the classification error.
  std::optional<int> atoms_per_class;  ///< Automatic: two thirds of a class's samples, at most 30.
  std::optional<int> sparsity;         ///< Automatic: from the sizes of the data, at most 60.
  int max_iterations = 50;
  double tolerance = 0.1;  ///< On the relative change of the objective. Later sweeps overfit.
  std::uint64_t seed = 0;
  Rule rule = Rule::argmax;
};

/// Discriminative K-SVD (Zhang and Li, 2010), on unit-length samples X with one-hot labels H:
///
///     minimise over D, W, Z   |X - DZ|^2 + beta |H - WZ|^2   with sparse Z
///
/// The scores are W times the OMP code, which `transform` gives.
/// `fit`, `predict` and the other shared calls are explained in model/classifier.hpp.
template <typename Scalar = double, typename Label = int>
class DKSVD : public detail::Estimator<DKSVD<Scalar, Label>, detail::DKSVDMethod<Scalar>, Label> {
 public:
  /// DKSVD() has the default options, and DKSVD(options) takes a `DKSVDOptions`.
  using DKSVD::Estimator::Estimator;

  /// D, features x atoms, with atoms of unit length. Throws `NotFitted` before `fit`.
  const Matrix<Scalar>& dictionary() const { return this->learned().dictionary.atoms(); }

  /// The weights from a code to the scores, classes x atoms. Throws `NotFitted` before `fit`.
  const Matrix<Scalar>& head() const { return this->learned().head; }
};

namespace detail {

template <>
inline void list_fields(DKSVDOptions& options, FieldList& fields) {
  fields.number("beta", options.beta, Range::positive, "weight of the classification error");
  list_ksvd_fields(options, fields);
}

template <typename Scalar>
struct DKSVDMethod : StackedKsvd<Scalar> {
  using Options = DKSVDOptions;
  static constexpr const char* name = "dksvd";

  FitReport fit(const TrainingSet<Scalar>& data, const Options& options,
                const ProgressCallback& progress) {
    return this->learn(data, options, 0, options.beta, progress);
  }
};

DISCERN_COMPILE_METHOD_ONCE(DKSVDMethod);

}  // namespace detail
}  // namespace discern
