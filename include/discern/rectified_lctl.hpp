#pragma once

// Rectified LCTL: our extension of LCTL, whose codes are sparse and whose boundaries can bend.
// k-means splits each class into groups, one for each of its atoms. With one sample a column of X:
//
//     minimise over T, t, V   |TX + t - V|^2 + mu (|T|^2 - log det T)
//
// where a sample's code, its column of V, is at least 1 on its own atom, free on the other atoms of
// its class, and at most 0 on all the rest. T has LCTL's closed form, and V is dragged as WCSDLSR's
// targets are. The classifier is the ridge fit from the codes max(Tx + t, 0) to the one-hot labels.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "discern/baselines/ridge.hpp"
#include "discern/methods/declarations.hpp"
#include "discern/methods/own_atoms.hpp"
#include "discern/methods/transform_method.hpp"
#include "discern/model/estimator.hpp"
#include "discern/samples/batches.hpp"
#include "discern/solvers/rectified_problem.hpp"
#include "discern/stages/entry_stages.hpp"

namespace discern {

struct RectifiedLCTLOptions {
  std::optional<int> atoms_per_class;  ///< Automatic: from the numbers of samples and classes.
  std::optional<double> mu;            ///< Automatic: the leave-one-out ridge penalty.
  std::optional<double> eta;           ///< The head's ridge penalty. Automatic: by leave-one-out.
  PenaltyForm penalty = PenaltyForm::automatic;  ///< Whether the features are standardised first.

  /// Use the closed form of T in every round. Otherwise ridge regression, which is as accurate and
  /// far cheaper, stands in for it until the codes have settled.
  bool exact = false;
  int max_iterations = 100;
  double tolerance = 3e-3;  ///< On the change of |TX + t - V|^2, relative to its first value.
  std::uint64_t seed = 0;
  ClassWeight class_weight = ClassWeight::none;
  Rule rule = Rule::argmax;
};

/// The rectified LCTL classifier. X has one sample a row, and y has a label for each row.
///
///     RectifiedLCTL<double> model;
///     model.fit(X, y);
///     std::vector<int> labels = model.predict(X_new);
///     Eigen::MatrixXd codes = model.transform(X_new);
///
/// `Scalar` is float or double, and `Label` an integer type or std::string. The calls that all
/// classifiers share are explained in model/classifier.hpp and model/predictor.hpp.
template <typename Scalar = double, typename Label = int>
class RectifiedLCTL : public detail::Estimator<RectifiedLCTL<Scalar, Label>,
                                               detail::RectifiedLCTLMethod<Scalar>, Label> {
  using Base = typename RectifiedLCTL::Estimator;

 public:
  /// RectifiedLCTL() has the default options, and RectifiedLCTL(options) takes others.
  using Base::Base;

  /// fit(X, y) learns T, t and the head, and returns a `FitReport`. Bad data throws `InvalidInput`.
  using Base::fit;

  /// predict(X) gives a label for each row. Before `fit`, it and all below throw `NotFitted`.
  using Base::predict;

  /// transform(X) gives the codes max(Tx + t, 0), as samples x atoms. With several classes
  /// most of them are 0.
  using Base::transform;

  /// T, atoms x features, and t, with the centring and scaling folded in.
  const AffineMap<Scalar>& transform_map() const { return this->learned().transform_map; }

  /// The map from a code to its scores: classes x atoms, and an intercept.
  const AffineMap<Scalar>& head() const { return this->learned().head; }

  /// The values that the fit used, whether they were given or chosen.
  int atoms_per_class() const { return static_cast<int>(this->chosen("atoms_per_class")); }
  double mu() const { return this->chosen("mu"); }
  double eta() const { return this->chosen("eta"); }
};

namespace detail {

template <>
inline void list_fields(RectifiedLCTLOptions& options, FieldList& fields) {
  fields.number("atoms_per_class", options.atoms_per_class, Range::positive,
                "rows of T for each class");
  fields.number("mu", options.mu, Range::positive, "weight of |T|^2 - log det T");
  fields.number("eta", options.eta, Range::positive, "ridge penalty of the head");
  list_penalty_form(options.penalty, fields);
  fields.flag("exact", options.exact, "the closed form of T in every round, not just the last");
  fields.stopping(options.max_iterations, options.tolerance, "on the change of the codes' error");
  fields.seed(options.seed);
  fields.class_weight(options.class_weight);
  fields.rule(options.rule);
}

template <typename Scalar_>
struct RectifiedLCTLMethod {
  using Scalar = Scalar_;
  using Options = RectifiedLCTLOptions;
  static constexpr const char* name = "rlctl";
  static constexpr ScoreScale score_scale = ScoreScale::one_hot;

  AffineMap<Scalar> transform_map;
  AffineMap<Scalar> head;

  static Capabilities capabilities(const Options& /*options*/) {
    Capabilities can;
    can.weights = can.exportable = true;
    return can;
  }

  FitReport fit(const TrainingSet<Scalar>& data, const Options& options,
                const ProgressCallback& progress);

  Index feature_count() const { return transform_map.weights.cols(); }
  Matrix<Scalar> transform(const View<Scalar>& samples) const;
  Vector<double> importances() const { return importances_; }

  Stages<Scalar> stages(const std::shared_ptr<const void>& owner) const {
    return {{affine_stage(owner, transform_map),
             std::make_shared<RectifyStage<Scalar>>(head.weights.cols()),
             affine_stage(owner, head)}};
  }

  void list_learned(NamedMatrices<Scalar>& matrices) const {
    matrices["T"] = transform_map.weights;
    matrices["T_intercept"] = transform_map.intercept;
    matrices["W"] = head.weights;
    matrices["W_intercept"] = head.intercept;
  }

  void write(Writer& out) const {
    out.affine("T", transform_map);
    out.affine("W", head);
    out.matrix("importances", importances_);
  }

  void read(const Section& in, const Options& /*options*/, Index classes) {
    transform_map = in["T"].affine<Scalar>(Section::any, Section::any);
    head = in["W"].affine<Scalar>(classes, transform_map.weights.rows());
    importances_ = in["importances"].matrix<double>(feature_count(), 1);
  }

 private:
  /// Sets `transform_map`, and gives each feature's standard deviation.
  FitReport fit_transform(const TrainingSet<Scalar>& data, const Options& options,
                          const ProgressCallback& progress, Vector<Scalar>& spreads);

  /// Sets `head`, and returns its penalty.
  double fit_head(const TrainingSet<Scalar>& data, std::optional<double> eta);

  /// The root mean square slope of the scores along each feature, at some random samples.
  Vector<double> sensitivities(const TrainingSet<Scalar>& data, std::uint64_t seed) const;

  Vector<double> importances_;
};

template <typename Scalar>
FitReport RectifiedLCTLMethod<Scalar>::fit(const TrainingSet<Scalar>& data, const Options& options,
                                           const ProgressCallback& progress) {
  Vector<Scalar> spreads;
  FitReport report = fit_transform(data, options, progress, spreads);
  report.chosen["eta"] = fit_head(data, options.eta);
  importances_ = sensitivities(data, options.seed).cwiseProduct(spreads.template cast<double>());
  return report;
}

template <typename Scalar>
FitReport RectifiedLCTLMethod<Scalar>::fit_transform(const TrainingSet<Scalar>& data,
                                                     const Options& options,
                                                     const ProgressCallback& progress,
                                                     Vector<Scalar>& spreads) {
  DenseDesign<Scalar> design(data, true);
  spreads = design.spreads;
  ChosenPenalty mu = choose_mu(design, {options.mu, options.penalty}, true);
  mu.choices.warnings.clear();  // They are about a linear fit, which may fail where this one works.
  // Where no linear fit helps, its penalty is huge, and would keep T from following the codes.
  if (!options.mu) mu.choices.chosen["mu"] = mu.value = lesser(mu.value, design.weight / 100);
  const FactoredRidge<Scalar> ridge(design, mu.value);
  const OwnAtoms<Scalar> atoms(data, design, options.atoms_per_class, options.seed);
  RectifiedProblem<Scalar> problem(ridge, atoms.own, atoms.starts);

  Iterations iterations(options.max_iterations, progress);
  const std::vector<double>& errors = iterations.report().objective;
  double error = 0;
  do {
    options.exact ? problem.update_transform() : problem.update_by_ridge();  // LCTL's eq. 8
    error = problem.drag_codes();
  } while (iterations.go_on(error, !errors.empty() && std::abs(errors.back() - error) <
                                                          options.tolerance * errors.front()));
  problem.update_transform();
  transform_map = problem.transform_map();

  return with_choices(with_choices(iterations.report(), mu.choices), atoms.choices);
}

template <typename Scalar>
double RectifiedLCTLMethod<Scalar>::fit_head(const TrainingSet<Scalar>& data,
                                             std::optional<double> eta) {
  RidgeOptions options;
  options.lambda = eta;
  options.penalty = PenaltyForm::uniform;
  RidgeMethod<Scalar> ridge;
  FitReport report;
  constexpr double most_held_codes = 5e7;
  if (size_product(transform_map.weights.rows(), data.sample_count()) <= most_held_codes) {
    const Matrix<Scalar> codes = transform(data.samples);
    report =
        ridge.fit({codes, data.classes, data.class_count, data.weights, data.groups}, options, {});
  } else {
    BatchSource<Scalar> source = batches_of(data);
    source.feature_count = transform_map.weights.rows();
    source.read = [this, read = source.read](const auto& take) {
      read([&](TrainingSet<Scalar> batch) {
        const Matrix<Scalar> codes = transform(batch.samples);
        batch.samples = codes;
        take(batch);
      });
    };
    report = ridge.fit_design(source.designs(), options, {});
  }
  head = ridge.linear;
  return report.chosen.at("lambda");
}

template <typename Scalar>
Vector<double> RectifiedLCTLMethod<Scalar>::sensitivities(const TrainingSet<Scalar>& data,
                                                          std::uint64_t seed) const {
  const double affordable = 2e8 / size_product(head.weights.size(), feature_count());
  const auto wanted = static_cast<Index>(std::clamp(affordable, 8.0, 256.0));
  const Matrix<Scalar> codes =
      transform(data.samples.copy_columns(Random(seed).choose(wanted, data.sample_count())));
  Vector<double> squares = Vector<double>::Zero(feature_count());
  for (Index i = 0; i < codes.cols(); ++i) {
    // Near a sample the model is linear, through the atoms that are not zero there.
    Matrix<Scalar> active = head.weights;
    for (Index atom = 0; atom < codes.rows(); ++atom) {
      if (codes(atom, i) == 0) active.col(atom).setZero();
    }
    const Matrix<Scalar> slopes = product(active, transform_map.weights);
    for (Index j = 0; j < squares.size(); ++j)
      squares(j) += slopes.col(j).template cast<double>().squaredNorm();
  }
  return (squares / as_double(codes.cols())).cwiseSqrt();
}

template <typename Scalar>
Matrix<Scalar> RectifiedLCTLMethod<Scalar>::transform(const View<Scalar>& samples) const {
  Matrix<Scalar> codes = apply(transform_map, samples);
  codes = codes.cwiseMax(Scalar(0));
  return codes;
}

DISCERN_COMPILE_METHOD_ONCE(RectifiedLCTLMethod);

}  // namespace detail
}  // namespace discern
