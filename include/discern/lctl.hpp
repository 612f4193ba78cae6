#pragma once

// Label consistent transform learning (Yin and Wu, 2019). With one sample a column of X, and Q
// marking the atoms of each sample's class:
//
//     minimise over T, Z, A   |TX - Z|^2 + mu (|T|^2 - log det T) + lambda |Z|_1
//                             + alpha (|Q - AZ|^2 + eta1 |A|^2)
//
// The classifier W is then the ridge fit from TX to the one-hot labels.

#include <cstdint>
#include <optional>
#include <type_traits>

#include "discern/methods/declarations.hpp"
#include "discern/methods/transform_method.hpp"
#include "discern/model/estimator.hpp"
#include "discern/samples/float_design.hpp"
#include "discern/solvers/matched_head.hpp"
#include "discern/solvers/transform_problem.hpp"

namespace discern {

enum class LCTLStart {
  labels,    ///< Z = Q + 0.01 GX, with a Gaussian G.
  gaussian,  ///< Z = GX, as in the authors' program.
};

struct LCTLOptions {
  std::optional<int> atoms_per_class;  ///< Automatic: from the numbers of samples and features.
  std::optional<double> mu;            ///< Automatic: the leave-one-out ridge penalty.
  double lambda = 1e-3;                ///< The weight of the codes' penalty.
  double alpha = 0.1;                  ///< The weight of label consistency.
  double eta1 = 1;                     ///< The ridge penalty of A.
  std::optional<double> eta2;          ///< That of W. Automatic: W fits as closely as ridge does.
  TransformCoder coder = TransformCoder::ista;
  bool normalize = true;  ///< Centre X, scale it by one number, and give W an intercept.
  LCTLStart start = LCTLStart::labels;
  Matrix<double> initial_transform;  ///< If not empty, the first T, in place of `start`. Not saved.
  int max_iterations = 10;
  double tolerance = 0.05;  ///< On the relative change of the training scores; 0 never stops early.
  std::uint64_t seed = 0;
  ClassWeight class_weight = ClassWeight::none;
  Rule rule = Rule::argmax;
  PenaltyForm penalty = PenaltyForm::automatic;  ///< How the features share the penalty.

  /// The authors' settings. They expect samples of unit length.
  static LCTLOptions paper() {
    LCTLOptions options;
    options.mu = 0.05;
    options.eta2 = 1e-5;
    options.normalize = false;
    options.start = LCTLStart::gaussian;
    options.tolerance = 0;
    return options;
  }
};

/// The LCTL classifier. X has one sample a row, and y has a label for each row.
///
///     LCTL<double> model;
///     model.fit(X, y);
///     std::vector<int> labels = model.predict(X_new);
///     model.save("faces.model");
///
/// `Scalar` is float or double, and `Label` an integer type or std::string. The calls that all
/// classifiers share are explained in model/classifier.hpp and model/predictor.hpp.
template <typename Scalar = double, typename Label = int>
class LCTL : public detail::Estimator<LCTL<Scalar, Label>, detail::LCTLMethod<Scalar>, Label> {
  using Base = typename LCTL::Estimator;

 public:
  /// LCTL() has the default options, and LCTL(options) takes an `LCTLOptions`.
  using Base::Base;

  /// fit(X, y) learns T and W, and returns a `FitReport`. Bad data throws `InvalidInput`.
  using Base::fit;

  /// predict(X) gives a label for each row. Before `fit`, it and all below throw `NotFitted`.
  using Base::predict;

  /// decision_function(X) gives samples x classes scores: W times `transform`, plus each class's
  /// share of the training samples if `normalize` is on.
  using Base::decision_function;

  /// transform(X) gives Tx for each row, as samples x atoms. These values are not sparse.
  using Base::transform;

  /// The outputs of `transform`, each moved towards zero by lambda / 2, and zero if it is smaller.
  /// That is the code of a sample whose label is not known. It is sparse only with a lambda far
  /// above the default; `RectifiedLCTL` has codes that are.
  template <typename Derived>
  Matrix<Scalar> codes(const Eigen::EigenBase<Derived>& X) const {
    const Matrix<Scalar> outputs = transform(X.derived());
    return detail::soft_threshold(outputs, static_cast<Scalar>(this->learned().code_threshold));
  }

  /// save(path) writes the model to a file, and LCTL::load(path) reads it.
  using Base::load;
  using Base::save;

  /// T, atoms x features, with the centring and scaling folded in.
  const AffineMap<Scalar>& transform_map() const { return this->learned().transform_map; }

  /// W, classes x atoms.
  const Matrix<Scalar>& head() const { return this->learned().head; }

  /// The values that the fit used, whether they were given or chosen.
  int atoms_per_class() const { return static_cast<int>(this->chosen("atoms_per_class")); }
  double mu() const { return this->chosen("mu"); }
  double eta2() const { return this->chosen("eta2"); }
};

namespace detail {

template <>
inline void list_fields(LCTLOptions& options, FieldList& fields) {
  fields.number("atoms_per_class", options.atoms_per_class, Range::positive,
                "rows of T for each class");
  fields.number("mu", options.mu, Range::positive, "weight of |T|^2 - log det T");
  fields.number("lambda", options.lambda, Range::non_negative, "weight of the codes' penalty");
  fields.number("alpha", options.alpha, Range::non_negative, "weight of label consistency");
  fields.number("eta1", options.eta1, Range::positive, "ridge penalty of A");
  fields.number("eta2", options.eta2, Range::positive, "ridge penalty of W");
  list_coder(options.coder, fields);
  fields.flag("normalize", options.normalize, "centre and scale X, and fit an intercept");
  fields.choice("start", options.start, {"labels", "gaussian"}, "the first codes");
  fields.stopping(options.max_iterations, options.tolerance,
                  "on the change of the training scores");
  fields.seed(options.seed);
  list_penalty_form(options.penalty, fields);
  fields.class_weight(options.class_weight);
  fields.rule(options.rule);
}

/// Q repeats each row of the one-hot H once for each of its class's k atoms. So A has one distinct
/// row a class, and with those alone alpha |Q - AZ|^2 is alpha k |H - AZ|^2.
template <typename Scalar>
struct LCTLSolver {
  struct Solution {
    Matrix<Scalar> T, W;
    FitReport report;
  };

  const Design<Scalar>& design;
  const LCTLOptions& options;
  Index k;
  ChosenPenalty mu;

  /// Chooses k and mu, and rescales the samples to suit.
  LCTLSolver(Design<Scalar>& samples, const LCTLOptions& given)
      : design(samples),
        options(given),
        k(transform_atoms_per_class(given.atoms_per_class,
                                    given.initial_transform.rows() / samples.class_count(),
                                    samples)),
        mu(choose_mu(samples, {given.mu, given.penalty}, given.normalize)) {}

  Solution solve(const ProgressCallback& progress) const;

 private:
  auto first_codes(const TransformProblem<Scalar>& problem) const ->
      typename TransformProblem<Scalar>::Codes;
};

template <typename Scalar>
auto LCTLSolver<Scalar>::solve(const ProgressCallback& progress) const -> Solution {
  const FactoredRidge<Scalar> ridge(design, mu.value);
  const TransformProblem<Scalar> problem(
      ridge, {options.lambda, options.coder, options.alpha * as_double(k), options.eta1});
  MatchedHead<Scalar> head_fit(problem, ridge, options.eta2);

  typename TransformProblem<Scalar>::Transform T;
  auto Z = first_codes(problem);
  Matrix<Scalar> A = problem.update_label_map(Z);
  Iterations iterations(options.max_iterations, progress);
  bool settled = false;
  do {
    T = problem.update_transform(Z);  // eq. 8
    settled = head_fit.scores_moved_less_than(options.tolerance, T);
    if (!settled) {                     // Z and A serve only the next T.
      Z = problem.update_codes(T, A);   // eq. 11
      A = problem.update_label_map(Z);  // eq. 13
    }
  } while (iterations.go_on(problem.objective(T, Z, A), settled));
  const Matrix<Scalar> W = head_fit.solve(T);  // eq. 15

  FitReport report = with_choices(problem.with_warnings(iterations.report(), Z), mu.choices);
  report.chosen.insert({{"atoms_per_class", as_double(k)}, {"eta2", head_fit.penalty()}});
  return {problem.expand(T), W, report};
}

template <typename Scalar>
auto LCTLSolver<Scalar>::first_codes(const TransformProblem<Scalar>& problem) const ->
    typename TransformProblem<Scalar>::Codes {
  const Index K = k * design.class_count();
  const Index n = design.feature_count();
  const Matrix<double>& given = options.initial_transform;
  if (given.size() > 0) {
    require(given.rows() == K && given.cols() == n, "initial_transform is ", given.rows(), " x ",
            given.cols(), "; it must be ", K, " x ", n,
            ", a row for each atom and a column for each feature");
    check_values<double>("initial_transform", given);
    return problem.start(given.cast<Scalar>(), {});
  }
  if (options.start == LCTLStart::gaussian)
    return problem.start(gaussian_matrix<Scalar>(K, n, options.seed), {});
  return problem.start_near_labels(k, Scalar(0.01), options.seed);
}

DISCERN_COMPILE_ONCE(struct LCTLSolver);

template <typename Scalar>
struct LCTLMethod : TransformMethod<Scalar> {
  using Options = LCTLOptions;
  static constexpr const char* name = "lctl";

  /// The ridge coder is linear, so with it every step needs only sums over the samples.
  static Capabilities capabilities(const Options& options) {
    Capabilities can = LinearMethod<Scalar>::capabilities(options);
    can.sums = can.stream = options.coder == TransformCoder::ridge;
    return can;
  }

  double code_threshold = 0;

  void read(const Section& in, const Options& options, Index classes) {
    TransformMethod<Scalar>::read(in, options, classes);
    code_threshold = options.lambda / 2;
  }

  FitReport fit(const TrainingSet<Scalar>& data, const Options& options,
                const ProgressCallback& progress);
  FitReport fit_design(const DesignSource<Scalar>& source, const Options& options,
                       const ProgressCallback& progress);

 private:
  FitReport learn(Design<Scalar>& design, const Options& options, const ProgressCallback& progress);

  /// Nothing, if float's rounding could matter beside the tolerance.
  std::optional<FitReport> fit_in_float(const TrainingSet<Scalar>& data, const Options& options,
                                        const ProgressCallback& progress);
};

template <typename Scalar>
FitReport LCTLMethod<Scalar>::learn(Design<Scalar>& design, const Options& options,
                                    const ProgressCallback& progress) {
  const auto [T, W, report] = LCTLSolver<Scalar>(design, options).solve(progress);
  this->keep(design, T, W);
  code_threshold = options.lambda / 2;
  return report;
}

template <typename Scalar>
FitReport LCTLMethod<Scalar>::fit(const TrainingSet<Scalar>& data, const Options& options,
                                  const ProgressCallback& progress) {
  if (std::optional<FitReport> report = fit_in_float(data, options, progress)) return *report;
  DenseDesign<Scalar> design(data, options.normalize);
  return learn(design, options, progress);
}

template <typename Scalar>
std::optional<FitReport> LCTLMethod<Scalar>::fit_in_float(
    [[maybe_unused]] const TrainingSet<Scalar>& data, [[maybe_unused]] const Options& options,
    [[maybe_unused]] const ProgressCallback& progress) {
  if constexpr (std::is_same_v<Scalar, double>) {
    // The ridge coder must give what sums and streams give, and a given start or eta2 may be
    // extreme.
    const bool suits = options.tolerance >= 0.01 && options.normalize &&
                       options.coder == TransformCoder::ista && !options.eta2 &&
                       options.initial_transform.size() == 0;
    if (!suits || lesser(data.feature_count(), data.sample_count()) < 200) return {};
    FloatDesign<Scalar> rounded(data);
    Design<float>* const design = rounded.get();
    if (design == nullptr) return {};
    const LCTLSolver<float> solver(*design, options);
    // The T step's eigenvalues run from about mu up to that of the largest class's codes.
    const double largest = size_product(solver.k, design->class_weights.maxCoeff());
    if (solver.mu.value < 16 * epsilon<float> * largest) return {};
    const auto [T, W, report] = solver.solve(progress);
    this->keep(rounded, T.template cast<Scalar>(), W.template cast<Scalar>());
    code_threshold = options.lambda / 2;
    return report;
  }
  return {};
}

template <typename Scalar>
FitReport LCTLMethod<Scalar>::fit_design(const DesignSource<Scalar>& source, const Options& options,
                                         const ProgressCallback& progress) {
  return learn(*source({options.normalize, options.class_weight}), options, progress);
}

DISCERN_COMPILE_METHOD_ONCE(LCTLMethod);

}  // namespace detail
}  // namespace discern
