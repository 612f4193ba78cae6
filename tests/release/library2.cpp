// Uses each name that the manual gained with model format 2, as that manual shows it.

#include <Eigen/SparseCore>
#include <array>
#include <discern/accumulator.hpp>
#include <discern/auto.hpp>
#include <discern/calibrated.hpp>
#include <discern/discern.hpp>
#include <discern/features/pipeline.hpp>
#include <discern/model/linear_model.hpp>
#include <discern/stream.hpp>
#include <sstream>

#include "expect.hpp"

namespace {

using namespace discern;
using Eigen::MatrixXd;

/// Sixty samples of six features, in three classes that any method can tell apart.
struct Data {
  MatrixXd X = MatrixXd(60, 6);
  std::vector<int> y;
  Indices groups;

  Data() {
    for (int i = 0; i < 60; ++i) {
      y.push_back(i % 3);
      groups.push_back(i / 6);
      for (int j = 0; j < 6; ++j)
        X(i, j) = (j % 3 == i % 3 ? 4 : 0) + std::sin(i * (j + 1.0) + 1) / 2;
    }
  }
};

template <typename Model>
Model reloaded(const Predictor<>& model) {
  std::ostringstream out;
  model.save(out);
  const std::string bytes = out.str();
  return Model::load(bytes.data(), bytes.size());
}

void automatic(const Data& data) {
  Auto<> model;
  double fraction = -1;
  std::string stage;
  const FitReport report = model.fit(data.X, data.y, [&](const Progress& progress) {
    fraction = progress.fraction;
    if (stage.empty()) stage = progress.stage;
    return true;
  });
  EXPECT(fraction > 0 && fraction <= 1 && !stage.empty());
  EXPECT(report.warnings.empty());
  bool has_winner = false;
  for (const Trial& trial : report.trials)
    has_winner = has_winner || (trial.chosen && trial.score > 0.9 && !trial.name.empty());
  EXPECT(has_winner);
  EXPECT(model.method() == "auto" && model.fitted_method() != "auto");
  EXPECT(reloaded<Auto<>>(model).score(data.X, data.y) == 1);

  AutoOptions options{AutoFamily::exportable, 1, ClassWeight::balanced, Rule::argmax};
  EXPECT(Auto<>(options).capabilities().exportable);
  EXPECT(AutoOptions().family == AutoFamily::any);
  options.family = AutoFamily::linear;
  Auto<> linear(options);
  linear.fit(data.X, data.y);
  EXPECT(linear.is_linear() && linear.linear_model().score(data.X, data.y) == 1);
}

void codes(const Data& data) {
  RectifiedLCTLOptions options{2, 0.5, 0.25, PenaltyForm::uniform, true, 50, 1e-3, 1};
  options.class_weight = ClassWeight::balanced;
  options.rule = Rule::argmax;
  RectifiedLCTL<> model(options);
  model.fit(data.X, data.y);
  const auto learned = reloaded<RectifiedLCTL<>>(model).learned_matrices();
  const Eigen::VectorXd code =
      (learned.at("T") * data.X.row(0).transpose() + learned.at("T_intercept")).cwiseMax(0);
  EXPECT(is_near(model.transform(data.X).row(0).transpose(), code));
  EXPECT(is_near(model.decision_function(data.X).row(0).transpose(),
                 learned.at("W") * code + learned.at("W_intercept")));

  using Kind = Stage<double>::Kind;
  const std::vector<Stage<double>> stages = model.stages();
  EXPECT(stages.size() == 3 && stages[0].kind == Kind::affine && stages[1].kind == Kind::rectify);
  EXPECT(is_near(stages[2].map.weights, learned.at("W")));

  LCTLOptions lctl_options;
  lctl_options.penalty = PenaltyForm::scaled;
  LCTL<> lctl(lctl_options);
  EXPECT(lctl.fit(data.X, data.y).chosen.at("penalty_scaled") == 1);
  EXPECT(is_near(lctl.codes(data.X), lctl.transform(data.X), 0.1));
  EXPECT(WCSDLSROptions().penalty == PenaltyForm::automatic);
}

void one_sample(const Data& data) {
  WCSDLSR<> model;
  const ThreadLimit limit(1);
  model.fit(data.X, data.y, SampleInfo{std::vector<double>(60, 2.0), data.groups});
  std::array<RankedClass<>, 2> best;
  EXPECT(model.best_classes(data.X.row(1), best) == 2);
  EXPECT(best[0].index == 1 && is_near(best[0].score, model.decision_function(data.X)(1, 1)));
  EXPECT(is_near(model.feature_importances().sum(), 1));
  EXPECT(is_near(model.learned_matrices().at("weights"), model.linear_model().weights()));
  EXPECT(is_near(model.learned_matrices().at("intercept"), model.linear_model().intercept()));

  const Capabilities can = model.capabilities();
  EXPECT(can.weights && can.stream && can.sparse && can.linear && can.exportable);
  EXPECT(!can.sums && !can.gaps && !can.keeps_samples && SRC<>().capabilities().keeps_samples);
}

void sparse_samples(const Data& data) {
  Eigen::SparseMatrix<double, Eigen::RowMajor> X = data.X.sparseView();
  X.conservativeResize(60, 1000);
  Ridge<> model(RidgeOptions{1.0});
  model.fit(X, data.y);
  EXPECT(model.feature_count() == 1000 && model.learned_matrices().at("columns").size() == 6);
  EXPECT(model.linear_model().weights().cols() == 1000);
  EXPECT(model.predict(X) == data.y && model.predict(MatrixXd(X)) == data.y);
}

void steps(const Data& data) {
  MatrixXd X = data.X;
  for (Index i = 0; i < 60; ++i) X(i, 0) = 10 * data.y[i];
  X(4, 1) = std::nan("");
  Pipeline table({OneHot{{0}, 1, 10}, Impute(), UnitLength()}, Ridge<>());
  table.fit(X, data.y);
  EXPECT(table.capabilities().gaps && reloaded<Pipeline<Ridge<>>>(table).score(X, data.y) == 1);
  EXPECT(table.stages().front().kind == Stage<double>::Kind::table);
  int levels = 0, gaps = 0;
  for (const TableFeature& feature : table.table_features()) {
    EXPECT(feature.importance >= 0 && feature.importance <= 1);
    if (feature.kind == TableFeature::Kind::level && feature.column == 0)
      levels += static_cast<int>(feature.level);
    if (feature.kind == TableFeature::Kind::gap && feature.column == 1) ++gaps;
  }
  EXPECT(levels == 30 && gaps == 1);

  Pipeline learned({LearnedKernel{20, 1}}, WCSDLSR<>());
  EXPECT(learned.fit(data.X, data.y).chosen.count("mix") == 1);
  EXPECT(reloaded<Pipeline<WCSDLSR<>>>(learned).score(data.X, data.y) == 1);
  EXPECT(is_near(learned.feature_importances().sum(), 1));
  const FittedStep<double> step = learned.steps().at(0);
  EXPECT(step.kind == "learned" && step.options.at(0).value == "20");
  Pipeline rbf({RbfKernel{20}}, Ridge<>());
  rbf.fit(data.X, data.y);
  EXPECT(rbf.steps().at(0).matrices.at("landmarks").size() == 120);
  EXPECT(describe_options(RbfKernel()).at(0).name == "landmarks");
}

void strangers(const Data& data) {
  CalibrationOptions options;
  options.accept = 0.9;
  Calibrated model(WCSDLSR<>(), options);
  model.fit(data.X, data.y);
  const MatrixXd X{{0, 4, 0, 0, 4, 0}, {4, 4, -4, 4, 4, -4}};
  auto linear = reloaded<LinearModel<>>(model);
  EXPECT(linear.accept() == 0.9 && linear.calibration().strangers.has_value());
  EXPECT(linear.predict_index_or_unknown(X.row(0)) == 1);
  EXPECT(!linear.predict_index_or_unknown(X.row(1)).has_value());
  linear.set_accept(1);
  EXPECT(linear.predict_index_or_unknown(X.row(1)).has_value());
  model.set_threshold(0.75);
  EXPECT(reloaded<LinearModel<>>(model).calibration().threshold == 0.75);

  const MatrixXd probabilities = model.predict_proba(X.topRows(1));
  EXPECT(is_near(log_loss(probabilities, model.classes(), std::vector<int>{1}),
                 -std::log(probabilities(0, 1))));
}

void batches(const Data& data) {
  Ridge<> whole(RidgeOptions{1.0}), model = whole;
  whole.fit(data.X, data.y);
  SampleStream<double, int> stream{{0, 1, 2}, 6};
  stream.read = [&](const auto& take) {
    for (Index first = 0; first < 60; first += 30) {
      const Indices positions(data.y.begin() + first, data.y.begin() + first + 30);
      take(data.X.middleRows(first, 30), positions, {});
    }
  };
  int sums_over_shards = 0;
  stream.sum_over_shards = [&](double* /*values*/, Index /*size*/) { ++sums_over_shards; };
  model.fit(stream);
  EXPECT(sums_over_shards > 0);
  EXPECT(is_near(model.decision_function(data.X), whole.decision_function(data.X)));

  auto sums = Accumulator<int>::with_removable_classes();
  sums.add(data.X, data.y, SampleInfo{{}, data.groups});
  sums.add(data.X.topRows(2) * 2, std::vector<int>{0, 7});
  sums.remove(data.X.topRows(1) * 2, std::vector<int>{0});
  sums.remove_class(7);
  model.fit(sums);
  EXPECT(is_near(model.decision_function(data.X), whole.decision_function(data.X)));
}

void evaluation(const Data& data) {
  EXPECT(split_per_class(data.y, 4, 1, data.groups).train.size() == 12);
  EXPECT(split_fraction(data.y, 0.5, 1, data.groups).test.size() == 30);
  const std::vector<Split> folds = stratified_folds(data.y, 5, 1, data.groups);
  for (const Index tested : folds[0].test) {
    for (const Index trained : folds[0].train) EXPECT(data.groups[tested] != data.groups[trained]);
  }
  EXPECT(is_near(evaluate({0, 0, 0, 1}, std::vector<int>{0, 0, 1, 1}).macro_f1, 11.0 / 15));

  const SampleInfo info{{}, data.groups};
  const Grid grid = {{"lambda", {"1", "2"}}};
  EXPECT(cross_validate(Ridge<>(), data.X, data.y, info, folds).accuracy == 1);
  for (const Goal goal : {Goal::accuracy, Goal::balanced_accuracy, Goal::f1})
    EXPECT(grid_search(Ridge<>(), data.X, data.y, info, grid, folds, goal).model.lambda() == 1);
  const Tuning tuning{grid, Goal::f1, 2, 1};
  const auto nested = nested_cross_validate(Ridge<>(), data.X, data.y, info, tuning, folds);
  EXPECT(nested.tuned.size() == 5 && nested.tuned[0].at("lambda") == "1");

  const PairedTest test =
      corrected_t_test({0.9, 0.8, 0.9, 0.8, 0.85}, {0.8, 0.8, 0.8, 0.8, 0.8}, folds);
  EXPECT(is_near(test.difference, 0.05) && is_near(test.t, 1.490712));
  EXPECT(is_near(test.p_value, 0.2103, 1e-3));
}

}  // namespace

int main() try {
  const Data data;
  automatic(data);
  codes(data);
  one_sample(data);
  sparse_samples(data);
  steps(data);
  strangers(data);
  batches(data);
  evaluation(data);
  return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
