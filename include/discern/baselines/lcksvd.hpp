#pragma once

#include <cstdint>
#include <optional>

#include "discern/baselines/ksvd.hpp"
#include "discern/methods/declarations.hpp"
#include "discern/methods/stacked_ksvd.hpp"
#include "discern/model/estimator.hpp"

namespace discern {

struct LCKSVD1Options {
  double alpha = 0.01;                 ///< The weight of label consistency.
  std::optional<int> atoms_per_class;  ///< Automatic: two thirds of a class's samples, at most 30.
  std::optional<int> sparsity;         ///< Automatic: from the sizes of the data, at most 60.
  int max_iterations = 50;
  double tolerance = 0.1;  ///< On the relative change of the objective. Later sweeps overfit.
  std::uint64_t seed = 0;
  Rule rule = Rule::argmax;
};

struct LCKSVD2Options : LCKSVD1Options {
  double beta = 0.0025;  ///< The weight of the classification error.
};

/// Label consistent K-SVD (Jiang, Lin and Davis, 2011), on unit-length samples X, with Q marking
/// the atoms of each sample's class:
///
///     minimise over D, A, Z   |X - DZ|^2 + alpha |Q - AZ|^2   with sparse Z
///
/// Ridge then classifies the OMP codes, which `transform` gives.
/// `fit`, `predict` and the other shared calls are explained in model/classifier.hpp.
template <typename Scalar = double, typename Label = int>
class LCKSVD1
    : public detail::Estimator<LCKSVD1<Scalar, Label>, detail::LCKSVD1Method<Scalar>, Label> {
 public:
  /// LCKSVD1() has the default options, and LCKSVD1(options) takes an `LCKSVD1Options`.
  using LCKSVD1::Estimator::Estimator;

  /// D, features x atoms, with atoms of unit length. Throws `NotFitted` before `fit`.
  const Matrix<Scalar>& dictionary() const { return this->learned().dictionary.atoms(); }

  /// The weights from a code to the scores, classes x atoms. Throws `NotFitted` before `fit`.
  const Matrix<Scalar>& head() const { return this->learned().head; }
};

/// LC-KSVD1 with beta |H - WZ|^2 added, for the one-hot labels H. The scores are W times the code.
/// `fit`, `predict` and the other shared calls are explained in model/classifier.hpp.
template <typename Scalar = double, typename Label = int>
class LCKSVD2
    : public detail::Estimator<LCKSVD2<Scalar, Label>, detail::LCKSVD2Method<Scalar>, Label> {
 public:
  /// LCKSVD2() has the default options, and LCKSVD2(options) takes an `LCKSVD2Options`.
  using LCKSVD2::Estimator::Estimator;

  /// D, features x atoms, with atoms of unit length. Throws `NotFitted` before `fit`.
  const Matrix<Scalar>& dictionary() const { return this->learned().dictionary.atoms(); }

  /// The weights from a code to the scores, classes x atoms. Throws `NotFitted` before `fit`.
  const Matrix<Scalar>& head() const { return this->learned().head; }
};

namespace detail {

template <>
inline void list_fields(LCKSVD1Options& options, FieldList& fields) {
  fields.number("alpha", options.alpha, Range::positive, "weight of label consistency");
  list_ksvd_fields(options, fields);
}

template <>
inline void list_fields(LCKSVD2Options& options, FieldList& fields) {
  fields.number("beta", options.beta, Range::non_negative, "weight of the classification error");
  list_fields<LCKSVD1Options>(options, fields);
}

template <typename Scalar>
struct LCKSVD1Method : StackedKsvd<Scalar> {
  using Options = LCKSVD1Options;
  static constexpr const char* name = "lcksvd1";

  FitReport fit(const TrainingSet<Scalar>& data, const Options& options,
                const ProgressCallback& progress) {
    FitReport report = this->learn(data, options, options.alpha, 0, progress);
    this->fit_head(data, true, report);
    return report;
  }
};

template <typename Scalar>
struct LCKSVD2Method : StackedKsvd<Scalar> {
  using Options = LCKSVD2Options;
  static constexpr const char* name = "lcksvd2";

  FitReport fit(const TrainingSet<Scalar>& data, const Options& options,
                const ProgressCallback& progress) {
    return this->learn(data, options, options.alpha, options.beta, progress);
  }
};

DISCERN_COMPILE_METHOD_ONCE(LCKSVD1Method);
DISCERN_COMPILE_METHOD_ONCE(LCKSVD2Method);

}  // namespace detail
}  // namespace discern
