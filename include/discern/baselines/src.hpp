#pragma once

#include <cstdint>
#include <optional>

#include "discern/methods/class_atoms.hpp"
#include "discern/methods/declarations.hpp"
#include "discern/methods/src_lambda.hpp"
#include "discern/model/estimator.hpp"
#include "discern/solvers/homotopy.hpp"
#include "discern/solvers/ista.hpp"
#include "discern/solvers/omp.hpp"

namespace discern {

/// How SRC finds its codes: the lasso exactly, the lasso by iteration, or greedily.
enum class SRCCoder { homotopy, ista, omp };

struct SRCOptions {
  /// As `lambda`: the value that classifies left-out training samples best.
  static constexpr double automatic_lambda = detail::automatic_near(0.01);

  std::optional<int> atoms_per_class;  ///< Random samples of each class. Automatic: all of them.
  SRCCoder coder = SRCCoder::homotopy;
  double lambda = automatic_lambda;  ///< The l1 penalty of `homotopy` and `ista`.
  std::optional<int> sparsity;  ///< Of `omp`. Automatic: from the features and atoms, at most 30.
  int max_iterations = 2000;    ///< Of `ista`.
  double tolerance = 1e-4;      ///< Of `ista`.
  std::uint64_t seed = 0;
  Rule rule = Rule::argmax;
};

/// Sparse representation classification (Wright et al., 2009). The unit-length training samples are
/// the atoms D. A unit-length sample x is coded by
///
///     minimise over z   1/2 |x - Dz|^2 + lambda |z|_1
///
/// and a class scores minus the length of the residual that its own atoms leave.
/// `transform` gives z.
/// `fit`, `predict` and the other shared calls are explained in model/classifier.hpp.
template <typename Scalar = double, typename Label = int>
class SRC : public detail::Estimator<SRC<Scalar, Label>, detail::SRCMethod<Scalar>, Label> {
 public:
  /// SRC() has the default options, and SRC(options) takes an `SRCOptions`.
  using SRC::Estimator::Estimator;

  /// D, features x atoms, with atoms of unit length. Throws `NotFitted` before `fit`.
  const Matrix<Scalar>& dictionary() const { return this->learned().atoms(); }

  /// The position in `classes()` of each atom's class. Throws `NotFitted` before `fit`.
  const Indices& atom_classes() const { return this->learned().atom_classes(); }
};

namespace detail {

template <>
inline void list_fields(SRCOptions& options, FieldList& fields) {
  fields.number("atoms_per_class", options.atoms_per_class, Range::positive,
                "samples kept of each class; auto keeps all");
  fields.choice("coder", options.coder, {"homotopy", "ista", "omp"}, "how the codes are found");
  fields.number("lambda", options.lambda, SRCOptions::automatic_lambda, Range::non_negative,
                "l1 penalty, for homotopy and ista");
  fields.number("sparsity", options.sparsity, Range::positive, "most atoms in a code, for omp");
  fields.stopping(options.max_iterations, options.tolerance,
                  "on the optimality conditions, for ista");
  fields.seed(options.seed);
  fields.rule(options.rule);
}

template <typename Scalar_>
struct SRCMethod {
  using Scalar = Scalar_;
  using Options = SRCOptions;
  static constexpr const char* name = "src";
  static constexpr ScoreScale score_scale = ScoreScale::relative;

  static Capabilities capabilities(const Options& /*options*/) {
    Capabilities can;
    can.keeps_samples = true;
    return can;
  }

  const Matrix<Scalar>& atoms() const { return dictionary_.atoms(); }
  const Indices& atom_classes() const { return classes_; }
  Index feature_count() const { return atoms().rows(); }

  FitReport fit(const TrainingSet<Scalar>& data, const Options& options,
                const ProgressCallback& progress);
  void score(const View<Scalar>& samples, Output<Scalar> scores) const;

  Matrix<Scalar> transform(const View<Scalar>& samples) const {
    return to_dense(code(unit_columns(samples.copy())), dictionary_.size());
  }

  void list_learned(NamedMatrices<Scalar>& matrices) const { matrices["dictionary"] = atoms(); }

  void write(Writer& out) const {
    out.matrix("atoms", atoms());
    out.numbers<std::int64_t>("classes", classes_);
    out.real("lambda", options_.lambda);
  }

  void read(const Section& in, const Options& options, Index classes) {
    Matrix<Scalar> stored = in["atoms"].matrix<Scalar>(Section::any, Section::any);
    classes_ = in["classes"].indices(stored.cols(), classes);
    keep(std::move(stored), options);
    if (options.lambda != Options::automatic_lambda) return;
    options_.lambda = in["lambda"].real();
    require_intact(options_.lambda > 0 && options_.lambda < 1, "its lambda is out of range");
  }

 private:
  FitReport keep(Matrix<Scalar> unit_samples, const Options& options);
  SparseCodes<Scalar> code(const Matrix<Scalar>& signals) const;

  Options options_;  // With the lambda that was chosen.
  Dictionary<Scalar> dictionary_;
  Indices classes_;
  Index sparsity_ = 0;
};

template <typename Scalar>
FitReport SRCMethod<Scalar>::fit(const TrainingSet<Scalar>& data, const Options& options,
                                 const ProgressCallback& progress) {
  ClassAtoms<Scalar> chosen(data, options.atoms_per_class.value_or(data.sample_count()),
                            options.seed);
  classes_ = chosen.classes;
  FitReport choices = keep(std::move(chosen.atoms), options);
  if (options.coder != SRCCoder::omp) {
    if (options.lambda == Options::automatic_lambda)
      options_.lambda = SrcLambda<Scalar>(data, chosen, dictionary_, options.seed).choose(0.01);
    choices.chosen["lambda"] = options_.lambda;
  }
  const FitReport report = with_choices(one_step_report(0, progress), choices);
  return options.atoms_per_class ? with_choices(report, chosen.choices) : report;
}

template <typename Scalar>
FitReport SRCMethod<Scalar>::keep(Matrix<Scalar> unit_samples, const Options& options) {
  options_ = options;
  dictionary_ = Dictionary<Scalar>(std::move(unit_samples));
  FitReport choices;
  if (options.coder == SRCCoder::omp) {
    sparsity_ = choose_sparsity(options.sparsity, feature_count(), dictionary_.size(), choices);
  }
  return choices;
}

template <typename Scalar>
SparseCodes<Scalar> SRCMethod<Scalar>::code(const Matrix<Scalar>& signals) const {
  if (options_.coder == SRCCoder::homotopy)
    return Homotopy<Scalar>::code(dictionary_, signals, options_.lambda);
  if (options_.coder == SRCCoder::omp)
    return Pursuit<Scalar>::code(dictionary_, signals, sparsity_);
  const Ista<Scalar> ista(atoms(), {true, options_.max_iterations, options_.tolerance});
  SparseCodes<Scalar> codes;
  for_blocks(signals.cols(), 1024, [&](Index first, Index size) {
    const Matrix<Scalar> start = Matrix<Scalar>::Zero(dictionary_.size(), size);
    append_sparse(ista.solve(signals.middleCols(first, size), options_.lambda, start).codes, codes);
  });
  return codes;
}

template <typename Scalar>
void SRCMethod<Scalar>::score(const View<Scalar>& samples, Output<Scalar> scores) const {
  const Matrix<Scalar> signals = unit_columns(samples.copy());
  score_by_residuals(atoms(), classes_, signals, code(signals), scores);
}

DISCERN_COMPILE_METHOD_ONCE(SRCMethod);

}  // namespace detail
}  // namespace discern
