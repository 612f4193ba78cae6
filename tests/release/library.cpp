// Uses every public name of version 0.1.0, from the header that held it. Never edit this file.

#include <discern/accumulator.hpp>
#include <discern/any_classifier.hpp>
#include <discern/baselines/dictionary_learning.hpp>
#include <discern/baselines/dksvd.hpp>
#include <discern/baselines/dlsr.hpp>
#include <discern/baselines/dtl.hpp>
#include <discern/baselines/ksvd.hpp>
#include <discern/baselines/lcksvd.hpp>
#include <discern/baselines/llc.hpp>
#include <discern/baselines/ridge.hpp>
#include <discern/baselines/src.hpp>
#include <discern/baselines/tl.hpp>
#include <discern/calibrated.hpp>
#include <discern/core/affine_map.hpp>
#include <discern/core/errors.hpp>
#include <discern/core/options.hpp>
#include <discern/core/progress.hpp>
#include <discern/core/types.hpp>
#include <discern/discern.hpp>
#include <discern/evaluation/cross_validation.hpp>
#include <discern/evaluation/grid_search.hpp>
#include <discern/evaluation/metrics.hpp>
#include <discern/evaluation/splits.hpp>
#include <discern/features/pipeline.hpp>
#include <discern/features/random_projection.hpp>
#include <discern/features/rbf_kernel.hpp>
#include <discern/features/scaling.hpp>
#include <discern/lctl.hpp>
#include <discern/model/classifier.hpp>
#include <discern/model/linear_model.hpp>
#include <discern/model/predictor.hpp>
#include <discern/solvers/dragging.hpp>
#include <discern/solvers/homotopy.hpp>
#include <discern/solvers/ista.hpp>
#include <discern/solvers/ksvd.hpp>
#include <discern/solvers/label_coder.hpp>
#include <discern/solvers/omp.hpp>
#include <discern/solvers/ridge_system.hpp>
#include <discern/solvers/transform_update.hpp>
#include <discern/wcsdlsr.hpp>
#include <iostream>
#include <sstream>
#include <tuple>

namespace {

using namespace discern;
using Count = std::optional<int>;
using Real = std::optional<double>;
using Seed = std::uint64_t;
using Text = std::string;

int failures = 0;

template <typename Found, typename Wanted>
void same(int line, const Found& found, const Wanted& wanted) {
  if (found == static_cast<Found>(wanted)) return;
  std::cerr << "line " << line << ": found " << found << ", wanted " << wanted << '\n';
  ++failures;
}

void close_to(int line, double found, double wanted) {
  if (std::abs(found - wanted) > 1e-3 || std::isnan(found)) same(line, found, wanted);
}

#define SAME(found, ...) same(__LINE__, found, __VA_ARGS__)
#define CLOSE(found, ...) close_to(__LINE__, found, __VA_ARGS__)

template <typename Error, typename Call>
bool throws(const Call& call) {
  try {
    call();
  } catch (const Error&) {
    return true;
  }
  return false;
}

/// These are the struct's first fields, with these types, in this order.
template <typename... Types, typename Struct, typename... Members>
void fields(int line, Members Struct::*... members) {
  static_assert(std::is_same_v<std::tuple<Types...>, std::tuple<Members...>>);
  const Struct object{Types()...};
  const std::vector<const void*> places = {&(object.*members)...};
  same(line, places[0], static_cast<const void*>(&object));
  same(line, std::is_sorted(places.begin(), places.end(), std::less<>()), true);
  // A new field between two of them would leave a gap that their alignment does not explain.
  const std::vector<std::size_t> sizes = {sizeof(Types)...}, alignments = {alignof(Types)...};
  for (std::size_t i = 1; i < places.size(); ++i) {
    const std::size_t step =
        static_cast<const char*>(places[i]) - static_cast<const char*>(places[i - 1]);
    same(line, (step - sizes[i - 1]) / alignments[i], 0);
  }
}

void options_of_linear_methods() {
  {
    using O = LCTLOptions;
    fields<Count, Real, double, double, double, Real, TransformCoder, bool, LCTLStart,
           Matrix<double>, int, double, Seed, ClassWeight, Rule>(
        __LINE__, &O::atoms_per_class, &O::mu, &O::lambda, &O::alpha, &O::eta1, &O::eta2, &O::coder,
        &O::normalize, &O::start, &O::initial_transform, &O::max_iterations, &O::tolerance,
        &O::seed, &O::class_weight, &O::rule);
    SAME(O::paper().start == LCTLStart::gaussian, true);
  }
  {
    using O = WCSDLSROptions;
    fields<double, double, Real, bool, DraggingSolver, int, double, ClassWeight, Rule>(
        __LINE__, &O::alpha, &O::beta, &O::lambda, &O::intercept, &O::solver, &O::max_iterations,
        &O::tolerance, &O::class_weight, &O::rule);
    SAME(O::paper().solver == DraggingSolver::alm, true);
  }
  {
    using O = RidgeOptions;
    fields<Real, bool, ClassWeight, Rule>(__LINE__, &O::lambda, &O::intercept, &O::class_weight,
                                          &O::rule);
  }
  {
    using O = DLSROptions;
    fields<Real, int, double, ClassWeight, Rule>(__LINE__, &O::lambda, &O::max_iterations,
                                                 &O::tolerance, &O::class_weight, &O::rule);
  }
  using O = DTLOptions;
  fields<Count, Real, double, double, double, TransformCoder, int, double, Seed, ClassWeight, Rule>(
      __LINE__, &O::atoms_per_class, &O::mu, &O::lambda, &O::beta, &O::eta, &O::coder,
      &O::max_iterations, &O::tolerance, &O::seed, &O::class_weight, &O::rule);
}

void options_of_dictionary_methods() {
  {
    using O = SRCOptions;
    fields<Count, SRCCoder, double, Count, int, double, Seed, Rule>(
        __LINE__, &O::atoms_per_class, &O::coder, &O::lambda, &O::sparsity, &O::max_iterations,
        &O::tolerance, &O::seed, &O::rule);
  }
  {
    using O = LLCOptions;
    fields<Count, int, Seed, Rule>(__LINE__, &O::atoms_per_class, &O::neighbours, &O::seed,
                                   &O::rule);
  }
  {
    using O = KSVDOptions;
    fields<Count, Count, int, double, Seed, Rule>(__LINE__, &O::atoms_per_class, &O::sparsity,
                                                  &O::max_iterations, &O::tolerance, &O::seed,
                                                  &O::rule);
  }
  {
    using O = DKSVDOptions;
    fields<double, Count, Count, int, double, Seed, Rule>(__LINE__, &O::beta, &O::atoms_per_class,
                                                          &O::sparsity, &O::max_iterations,
                                                          &O::tolerance, &O::seed, &O::rule);
  }
  using O = LCKSVD1Options;
  fields<double, Count, Count, int, double, Seed, Rule>(__LINE__, &O::alpha, &O::atoms_per_class,
                                                        &O::sparsity, &O::max_iterations,
                                                        &O::tolerance, &O::seed, &O::rule);
  const LCKSVD2Options second{O(), 0.5};
  static_assert(std::is_same_v<decltype(second.beta), double>);
  SAME(second.beta, 0.5);
}

void other_structs() {
  {
    using O = TransformLearningOptions;
    fields<Count, Real, double, int, double, Seed>(__LINE__, &O::atoms, &O::mu, &O::lambda,
                                                   &O::max_iterations, &O::tolerance, &O::seed);
  }
  {
    using O = DictionaryLearningOptions;
    fields<Count, Count, int, double, Seed>(__LINE__, &O::atoms, &O::sparsity, &O::max_iterations,
                                            &O::tolerance, &O::seed);
  }
  {
    using O = DraggingOptions;
    fields<double, double, double, bool, DraggingSolver, int, double>(
        __LINE__, &O::alpha, &O::beta, &O::lambda, &O::intercept, &O::solver, &O::max_iterations,
        &O::tolerance);
  }
  fields<bool, int, double>(__LINE__, &IstaOptions::accelerated, &IstaOptions::max_iterations,
                            &IstaOptions::tolerance);
  fields<int, double, Seed>(__LINE__, &CalibrationOptions::folds, &CalibrationOptions::threshold,
                            &CalibrationOptions::seed);
  fields<int, Seed>(__LINE__, &RandomProjection::dimensions, &RandomProjection::seed);
  fields<Count, Real, Seed>(__LINE__, &RbfKernel::landmarks, &RbfKernel::gamma, &RbfKernel::seed);
  fields<Indices, Indices>(__LINE__, &Split::train, &Split::test);
  fields<int, int, double>(__LINE__, &Progress::iteration, &Progress::max_iterations,
                           &Progress::objective);
  fields<Text, Text, Text, Text>(__LINE__, &OptionInfo::name, &OptionInfo::value,
                                 &OptionInfo::allowed, &OptionInfo::help);
  fields<StopReason, std::vector<double>, std::map<Text, double>, std::vector<Text>>(
      __LINE__, &FitReport::stop, &FitReport::objective, &FitReport::chosen, &FitReport::notes);
  fields<double, double, double, Index>(__LINE__, &ClassMetrics::precision, &ClassMetrics::recall,
                                        &ClassMetrics::f1, &ClassMetrics::support);
}

template <typename Enum>
void enumerators(int line, std::initializer_list<Enum> values) {
  int place = 0;
  for (const Enum value : values) same(line, static_cast<int>(value), place++);
}

void enums() {
  using Cause = ModelFileError::Cause;
  enumerators(__LINE__, {Rule::argmax, Rule::nearest});
  enumerators(__LINE__, {ClassWeight::none, ClassWeight::balanced});
  enumerators(__LINE__, {LCTLStart::labels, LCTLStart::gaussian});
  enumerators(__LINE__, {TransformCoder::ista, TransformCoder::homotopy, TransformCoder::ridge});
  enumerators(__LINE__, {SRCCoder::homotopy, SRCCoder::ista, SRCCoder::omp});
  enumerators(__LINE__, {DraggingSolver::accelerated, DraggingSolver::alm});
  enumerators(__LINE__, {Preset::defaults, Preset::paper});
  enumerators(__LINE__, {StopReason::converged, StopReason::max_iterations, StopReason::cancelled});
  enumerators(__LINE__, {Cause::io, Cause::not_a_model, Cause::truncated, Cause::damaged,
                         Cause::newer, Cause::other_method, Cause::other_labels});
}

/// Thirty samples of six features, in three classes that any method can tell apart.
struct Data {
  Matrix<double> X = Matrix<double>(30, 6);
  std::vector<int> y;

  Data() {
    for (int i = 0; i < 30; ++i) {
      y.push_back(i % 3);
      for (int j = 0; j < 6; ++j) X(i, j) = (j % 3 == i % 3 ? 4 : 0) + std::sin(i * (j + 1.0)) / 2;
    }
  }
};

template <typename Model>
Model reloaded(const Predictor<>& model) {
  std::stringstream file;
  model.save(file);
  return Model::load(file);
}

template <typename Model, typename Options>
Model fitted(const Data& data, const Options& options, const char* name) {
  Model model(options);
  static_assert(std::is_same_v<typename Model::Options, Options>);
  static_assert(std::is_same_v<decltype(model.options()), const Options&>);
  model.fit(data.X, data.y);
  SAME(model.method(), name);
  SAME(model.score(data.X, data.y), 1);
  return reloaded<Model>(model);
}

template <typename Model>
void has_dictionary(const Model& model) {
  SAME(model.dictionary().rows(), 6);
  SAME(model.head().cols(), model.dictionary().cols());
}

void methods(const Data& data) {
  const auto lctl = fitted<LCTL<>>(data, LCTLOptions{2, 0.5}, "lctl");
  const AffineMap<double>& map = lctl.transform_map();
  SAME(map.weights.rows(), map.intercept.size());
  SAME(lctl.head().rows(), 3);
  SAME(lctl.atoms_per_class(), 2);
  SAME(lctl.mu(), 0.5);
  SAME(lctl.eta2(), lctl.report().chosen.at("eta2"));
  SAME(fitted<WCSDLSR<>>(data, WCSDLSROptions{1, 0.1, 2.0}, "wcsdlsr").lambda(), 2);
  SAME(fitted<Ridge<>>(data, RidgeOptions{2.0}, "ridge").lambda(), 2);
  SAME(fitted<DLSR<>>(data, DLSROptions{2.0}, "dlsr").lambda(), 2);
  const auto dtl = fitted<DTL<>>(data, DTLOptions(), "dtl");
  SAME(dtl.head().cols(), dtl.transform_map().weights.rows());
  const auto src = fitted<SRC<>>(data, SRCOptions(), "src");
  SAME(src.atom_classes().size(), src.dictionary().cols());
  has_dictionary(fitted<LLC<>>(data, LLCOptions(), "llc"));
  has_dictionary(fitted<KSVD<>>(data, KSVDOptions(), "ksvd"));
  has_dictionary(fitted<DKSVD<>>(data, DKSVDOptions(), "dksvd"));
  has_dictionary(fitted<LCKSVD1<>>(data, LCKSVD1Options(), "lcksvd1"));
  has_dictionary(fitted<LCKSVD2<>>(data, LCKSVD2Options(), "lcksvd2"));

  TransformLearning<> transform(TransformLearningOptions{4});
  transform.fit(data.X);
  SAME(transform.transform(data.X).cols(), *transform.options().atoms);
  SAME(transform.transform_map().weights.cols(), 6);
  DictionaryLearning<> dictionary(DictionaryLearningOptions{4});
  dictionary.fit(data.X);
  SAME(dictionary.transform(data.X).cols(), *dictionary.options().atoms);
  SAME(dictionary.dictionary().rows(), 6);
}

void calls_of_a_classifier(const Data& data) {
  WCSDLSR<> wcsdlsr;
  Classifier<double, int>& model = wcsdlsr;
  SAME(model.is_fitted(), false);
  SAME(throws<NotFitted>([&] { model.predict(data.X); }), true);
  SAME(throws<InvalidInput>([&] { model.set("beta", "-1"); }), true);
  model.set("beta", "0.5");
  SAME(wcsdlsr.options().beta, 0.5);
  SAME(model.describe_options()[0].name, "alpha");

  const ProgressCallback cancel = [](const Progress& step) { return step.iteration < 1; };
  const std::vector<double> weights(30, 2.0);
  SAME(Text(to_string(model.fit(data.X, data.y, cancel).stop)), "cancelled");
  SAME(model.fit(data.X, data.y, weights, cancel).iterations(), 1);
  model.fit(data.X, data.y, [](const Progress&) { return true; });
  model.fit(data.X, data.y, {});
  model.fit(data.X.topRows(3), {0, 1, 2}, {1.0, 2.0, 1.0});
  model.fit(data.X.topRows(3), {0, 1, 2}, {1, 2, 1});
  model.fit(data.X.topRows(2), {0, 1}, {1.0, 2.0});
  model.fit(data.X, Eigen::Map<const Eigen::VectorXi>(data.y.data(), 30),
            Eigen::VectorXd::Ones(30));
  model.fit(data.X, data.y, weights);

  SAME(model.feature_count(), 6);
  SAME(model.predict(data.X)[4], 1);
  SAME(model.classes()[model.predict_index(data.X.row(5))], 2);
  SAME(model.transform(data.X).rows(), 30);
  Vector<double> scores(3);
  model.scores_into(data.X.row(0), scores);
  CLOSE(scores(1), model.decision_function(data.X)(0, 1));

  SAME(model.is_linear(), true);
  const LinearModel<double, int> linear = model.linear_model();
  CLOSE(linear.weights().row(1).dot(data.X.row(0)) + linear.intercept()(1), scores(1));

  model.metadata() = Metadata{{"unit", {"cm"}}};
  const std::filesystem::path path = "release_library.model";
  model.save(path);
  SAME(WCSDLSR<>::load(path).metadata().at("unit")[0], "cm");
  SAME(LinearModel<float>::load("release_library.model").predict(data.X)[4], 1);
  SAME(AnyClassifier<float>::load(path.string()).predict(data.X)[4], "1");
  std::filesystem::remove(path);
  try {
    SAME(reloaded<LCTL<>>(model).method(), "a refusal");
  } catch (const ModelFileError& error) {
    SAME(error.cause() == ModelFileError::Cause::other_method, true);
  }
}

void shells(const Data& data) {
  AnyClassifier<double, int> any("lctl", Preset::paper);
  SAME(AnyClassifier<>::methods()[0], any.method());
  SAME(AnyClassifier<>().method(), "wcsdlsr");
  any = Ridge<>();
  SAME(any.method(), "ridge");
  AnyClassifier<> named("ridge");
  named.fit(data.X.topRows(2), {"ash", "elm"});
  SAME(named.predict(data.X)[1], "elm");

  const std::vector<FeatureStep> steps = {StandardScaling(), RandomProjection{5, 1}, UnitLength(),
                                          RbfKernel{10, 0.5, 1}};
  Pipeline pipeline(steps, Ridge<>());
  pipeline.fit(data.X, data.y);
  SAME(pipeline.classifier().feature_count(), pipeline.features(data.X).cols());
  SAME(reloaded<Pipeline<Ridge<>>>(pipeline).score(data.X, data.y), 1);
  SAME(Pipeline({StandardScaling(), RbfKernel()}, WCSDLSR<float>()).method(), "wcsdlsr");

  Calibrated calibrated(Ridge<>(), {3, 0.5, 1});
  calibrated.fit(data.X, data.y);
  SAME(calibrated.has_probabilities(), true);
  SAME(calibrated.threshold(), 0.5);
  SAME(calibrated.temperature(), calibrated.report().chosen.at("temperature"));
  SAME(calibrated.classifier().score(data.X, data.y), 1);
  const Matrix<double> probabilities = calibrated.predict_proba(data.X);
  CLOSE(probabilities.sum(), 30);
  const std::vector<std::optional<int>> answers =
      reloaded<Calibrated<Ridge<>>>(calibrated).predict_or_unknown(data.X);
  SAME(answers[1].value_or(-1), 1);
  CLOSE(calibration_error(probabilities, calibrated.classes(), data.y, 1),
        1 - probabilities.rowwise().maxCoeff().mean());
}

void accumulators(const Data& data) {
  Accumulator<int> sums(ClassWeight::balanced), other(ClassWeight::balanced);
  sums.add(data.X, data.y);
  other.add(data.X.leftCols(5), data.y, std::vector<double>(30, 0.5));
  other.widen(6);
  sums.merge(other);
  std::stringstream file;
  sums.save(file);
  const auto loaded = Accumulator<>::load(file);
  SAME(loaded.weight(), 45);
  SAME(loaded.feature_count(), 6);
  SAME(loaded.classes().size(), 3);
  Ridge<> model;
  model.fit(loaded, [](const Progress&) { return true; });
  SAME(model.score(data.X, data.y), 1);
}

void evaluation(const Data& data) {
  SAME(split_per_class(data.y, 4, 1).train.size(), 12);
  SAME(split_fraction(data.y, 0.5, 1).test.size(), 15);
  const std::vector<Split> folds = stratified_folds(data.y, 3, 1);

  const Metrics<int> metrics = evaluate({0, 0, 0, 1}, std::vector<int>{0, 0, 1, 1});
  SAME(metrics.accuracy, 0.75);
  CLOSE(metrics.balanced_accuracy, 5.0 / 6);
  SAME(metrics.classes.size(), metrics.per_class.size());
  SAME(metrics.confusion.at({0, 1}), metrics.confusion_matrix()(0, 1));

  const ProgressCallback go_on = [](const Progress&) { return true; };
  const CrossValidation<int> result = cross_validate(Ridge<>(), data.X, data.y, folds, go_on);
  SAME(result.accuracy, result.pooled.accuracy);
  SAME(result.deviation, 0);
  SAME(result.accuracies.size(), result.reports.size());
  SAME(result.fit_seconds + result.predict_seconds > 0, true);
  SAME(cross_validate(Ridge<>(), data.X, data.y, folds, {}).accuracy, 1);

  const Grid grid = {{"lambda", {"1", "2"}}};
  const GridSearch<Ridge<>> search = grid_search(Ridge<>(), data.X, data.y, grid, folds, go_on);
  const GridSearch<Ridge<>>::Trial& best = search.trials[search.best];
  SAME(best.settings.at("lambda"), "1");
  SAME(best.validation.accuracy, 1);
  SAME(search.model.lambda(), 1);
  SAME(grid_search(Ridge<>(), data.X, data.y, {{"lambda", {"1", "2"}}}, folds, {}).best, 0);
}

void solvers(const Data& data) {
  const Matrix<double> D = Matrix<double>::Identity(6, 6);
  const Matrix<double> Y = data.X.transpose();
  SAME(omp(D, Y, 1)(0, 0), 4);
  const Matrix<double> codes = lasso_homotopy(D, Y, 0.1);
  const IstaResult<double> ista = lasso_ista(D, Y, 0.1, IstaOptions(), Matrix<double>(Y));
  CLOSE(ista.codes(0, 0), codes(0, 0));
  SAME(ista.converged, ista.iterations > 0);
  const KsvdResult<double> learned = ksvd(D, Y, 2, 1);
  SAME(learned.dictionary.cols(), 6);
  SAME(learned.report.iterations(), 1);

  const std::vector<double> weights(30, 1.0);
  const RidgeSystem<> system(Y, true, weights);
  CLOSE(system.solve(Y, 1e-9).weights.trace(), 6);
  SAME(system.best_penalty(Y) > 0, true);
  CLOSE(TransformUpdate<>(Y, 1e-9).solve(Y).trace(), 6);
  const DraggingResult<double> dragged =
      solve_dragging(Y, Indices(data.y.begin(), data.y.end()), DraggingOptions(), weights);
  SAME(dragged.map.weights.rows(), dragged.targets.rows());
  SAME(dragged.targets.cols(), 30);
  SAME(Text(to_string(dragged.report.stop)), "converged");
}

}  // namespace

int main() {
  options_of_linear_methods();
  options_of_dictionary_methods();
  other_structs();
  enums();
  const Data data;
  methods(data);
  calls_of_a_classifier(data);
  shells(data);
  accumulators(data);
  evaluation(data);
  solvers(data);
  return failures == 0 ? 0 : 1;
}
