#pragma once

#include <cstdint>
#include <optional>

#include "discern/methods/declarations.hpp"
#include "discern/methods/transform_method.hpp"
#include "discern/model/estimator.hpp"
#include "discern/solvers/transform_problem.hpp"

namespace discern {

struct DTLOptions {
  std::optional<int> atoms_per_class;  ///< Automatic: from the numbers of samples and features.
  std::optional<double> mu;            ///< Automatic: the leave-one-out ridge penalty.
  double lambda = 1e-3;                ///< The weight of the codes' penalty.
  double beta = 1;                     ///< The weight of the classification error.
  double eta = 1;                      ///< The ridge penalty of W.
  TransformCoder coder = TransformCoder::ista;
  int max_iterations = 10;
  double tolerance = 0.01;  ///< On the relative change of the objective.
  std::uint64_t seed = 0;
  ClassWeight class_weight = ClassWeight::none;
  Rule rule = Rule::argmax;
  PenaltyForm penalty = PenaltyForm::automatic;  ///< How the features share the penalty.
};

/// Discriminative transform learning (Maggu et al., 2019), on centred and scaled samples:
///
///     minimise over T, Z, W   |TX - Z|^2 + mu (|T|^2 - log det T) + lambda |Z|_1
///                             + beta (|H - WZ|^2 + eta |W|^2)
///
/// The scores are WTx plus the classes' frequencies, and `transform` gives Tx.
template <typename Scalar = double, typename Label = int>
class DTL : public detail::Estimator<DTL<Scalar, Label>, detail::DTLMethod<Scalar>, Label> {
 public:
  using DTL::Estimator::Estimator;

  /// T, with the centring and scaling folded in.
  const AffineMap<Scalar>& transform_map() const { return this->learned().transform_map; }

  /// W, one class a row.
  const Matrix<Scalar>& head() const { return this->learned().head; }
};

namespace detail {

template <>
inline void list_fields(DTLOptions& options, FieldList& fields) {
  fields.number("atoms_per_class", options.atoms_per_class, Range::positive,
                "rows of T for each class");
  fields.number("mu", options.mu, Range::positive, "weight of |T|^2 - log det T");
  fields.number("lambda", options.lambda, Range::non_negative, "weight of the codes' penalty");
  fields.number("beta", options.beta, Range::positive, "weight of the classification error");
  fields.number("eta", options.eta, Range::positive, "ridge penalty of W");
  list_coder(options.coder, fields);
  fields.stopping(options.max_iterations, options.tolerance, "on the change of the objective");
  fields.seed(options.seed);
  list_penalty_form(options.penalty, fields);
  fields.class_weight(options.class_weight);
  fields.rule(options.rule);
}

template <typename Scalar>
struct DTLMethod : TransformMethod<Scalar> {
  using Options = DTLOptions;
  static constexpr const char* name = "dtl";

  FitReport fit(const TrainingSet<Scalar>& data, const Options& options,
                const ProgressCallback& progress);
  FitReport fit_design(const DesignSource<Scalar>& source, const Options& options,
                       const ProgressCallback& progress);

 private:
  FitReport learn(Design<Scalar>& design, const Options& options, const ProgressCallback& progress);
};

template <typename Scalar>
FitReport DTLMethod<Scalar>::fit(const TrainingSet<Scalar>& data, const Options& options,
                                 const ProgressCallback& progress) {
  DenseDesign<Scalar> design(data, true);
  return learn(design, options, progress);
}

template <typename Scalar>
FitReport DTLMethod<Scalar>::learn(Design<Scalar>& design, const Options& options,
                                   const ProgressCallback& progress) {
  const Index k = transform_atoms_per_class(options.atoms_per_class, 0, design);
  const ChosenPenalty mu = choose_mu(design, {options.mu, options.penalty}, true);
  const FactoredRidge<Scalar> ridge(design, mu.value);
  const TransformProblem<Scalar> problem(
      ridge, {options.lambda, options.coder, options.beta, options.eta});

  auto [T, W, report] =
      problem.minimise(problem.start_near_labels(k, Scalar(0.1), options.seed), options.tolerance,
                       Iterations(options.max_iterations, progress));
  this->keep(design, T, W);
  report.chosen["atoms_per_class"] = as_double(k);
  return with_choices(report, mu.choices);
}

template <typename Scalar>
FitReport DTLMethod<Scalar>::fit_design(const DesignSource<Scalar>& source, const Options& options,
                                        const ProgressCallback& progress) {
  return learn(*source({true, options.class_weight}), options, progress);
}

DISCERN_COMPILE_METHOD_ONCE(DTLMethod);

}  // namespace detail
}  // namespace discern
