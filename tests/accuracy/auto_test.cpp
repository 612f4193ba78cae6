#include <Eigen/SparseCore>

#include "accuracy/shapes.hpp"
#include "support/tables.hpp"

namespace {

/// Unit Gaussians, of which one in `period` is shifted by 1.6 along each of four axes.
Labelled needles(Index samples, Index period, std::uint64_t seed) {
  Labelled data{gaussian(samples, 12, seed), {}};
  for (Index i = 0; i < samples; ++i)
    data.X.row(i).head(4).array() += 1.6 * data.y.emplace_back(i % period == 0);
  return data;
}

/// The least log loss that any model can expect on those.
double ideal_loss(const Labelled& data, Index period) {
  double loss = 0;
  for (Index i = 0; i < data.X.rows(); ++i) {
    const double logit = 1.6 * data.X.row(i).head(4).sum() - 5.12 - std::log(period - 1);
    loss += std::log1p(std::exp(data.y[i] == 1 ? -logit : logit));
  }
  return loss / detail::as_double(data.X.rows());
}

double weight_of(const FitReport& report, const std::string& part) {
  double weight = 0;
  for (const Trial& trial : report.trials)
    weight += trial.name.find(part) != std::string::npos ? trial.weight : 0;
  return weight;
}

}  // namespace

TEMPLATE_TEST_CASE("Auto bends the boundary where it must, and says what it tried", "[auto]", float,
                   double) {
  const Labelled data = chessboard(120, 5, 1), test = chessboard(300, 5, 2);
  const auto model = fitted(Auto<TestType>(), data);
  CHECK(model.method() == "auto");
  CHECK(model.score(test.X, test.y) > 0.93);
  const std::vector<Trial>& trials = model.report().trials;
  CHECK((trials[0].score < 0.7 && trials[0].log_loss > 0.6 && !trials[0].chosen));
  CHECK(weight_of(model.report(), "") == Approx(1));
  CHECK(model.report().warnings.empty());

  const auto loaded = from_bytes<Auto<TestType>>(bytes_of(model));
  CHECK(loaded.predict_proba(test.X) == model.predict_proba(test.X));
  CHECK(from_bytes<FittedModel<TestType, int>>(bytes_of(model)).predict_proba(test.X) ==
        model.predict_proba(test.X));
  CHECK(loaded.report().trials.back().weight == trials.back().weight);
}

TEST_CASE("Auto keeps to the family that is asked for", "[auto]") {
  const Labelled bent = chessboard(120, 3, 1);
  const auto linear = fitted(Auto<>({AutoFamily::linear}), bent);
  CHECK(from_bytes<LinearModel<>>(bytes_of(linear)).predict_proba(bent.X) ==
        linear.predict_proba(bent.X));
  const auto exportable = fitted(Auto<>({AutoFamily::exportable}), bent);
  CHECK(exportable.score(bent.X, bent.y) > 0.95);
  CHECK_NOTHROW(exportable.stages());
}

TEST_CASE("Auto has nearly the true probabilities of a rare class, at any seed", "[auto][slow]") {
  const std::uint64_t seed = GENERATE(1, 2);
  const Labelled data = needles(4000, 40, seed), test = needles(20'000, 40, 9);
  Auto<> model({AutoFamily::any, seed});
  model.fit(data.X, data.y);
  CHECK(log_loss(model.predict_proba(test.X), model.classes(), test.y) <
        1.15 * ideal_loss(test, 40));

  model.set("class_weight", "balanced");
  model.fit(data.X, data.y);
  CHECK(evaluate(test.y, model.predict(test.X)).balanced_accuracy > 0.92);
}

TEST_CASE("A kernel earns its place on many rows, and holds none of them", "[auto]") {
  const Labelled data = shells(GENERATE(300, 3200), 1), test = shells(1000, 2);
  Auto<float> model;
  const FitReport report = model.fit(data.X, data.y);
  CHECK(weight_of(report, "kernel") > 0.5);
  CHECK(model.score(test.X, test.y) > (data.X.rows() > 1000 ? 0.96 : 0.9));
  CHECK(report.held_out->accuracy == Approx(model.score(test.X, test.y)).margin(0.05));
  CHECK_FALSE(model.capabilities().keeps_samples);
  if (data.X.rows() > 1000) return;

  const auto rows_found = [&] {
    const NamedMatrices<float> rbf = model.steps().at(0).matrices;
    Index found = 0;
    for (const auto& mark : rbf.at("landmarks").rowwise()) {
      const Eigen::RowVectorXd row = (mark + rbf.at("centre").transpose()).cast<double>();
      found += (data.X.rowwise() - row).rowwise().norm().minCoeff() < 0.05 ? 1 : 0;
    }
    return found;
  };
  CHECK(rows_found() == 0);
  model.set("keep_samples", "true");
  model.fit(data.X, data.y);
  CHECK(model.capabilities().keeps_samples);
  CHECK(rows_found() == 300);
}

TEST_CASE("A business table gets a small model that exports", "[auto]") {
  const Customers data(4000, 1, 60), test(2000, 2, 60);
  const auto model = fitted(Auto<>(), data);
  CHECK(model.score(test.table(), test.y) > 0.92);
  CHECK(bytes_of(model).size() < 300'000);
  CHECK_NOTHROW(model.stages());
}

TEST_CASE("Auto finds a few useful features among many", "[auto]") {
  Labelled all{gaussian(1300, 300, 1), {}};
  for (Index i = 0; i < 1300; ++i)
    all.y.push_back((all.X(i, 0) > 0.3 && all.X(i, 1) > -0.5) || all.X(i, 2) > 1.2);
  CHECK(fitted(Auto<>(), all.rows(range(400)))
            .score(all.X.bottomRows(900), std::vector(all.y.begin() + 400, all.y.end())) > 0.93);
}

TEST_CASE("Wild cells in new rows do not decide Auto's answers", "[auto]") {
  const auto model = fitted(Auto<>(), clouds(400, 20, 3, 1, 2));
  Labelled test = clouds(1000, 20, 3, 2, 2);
  const double clean = model.score(test.X, test.y);
  for (Index i = 0; i < 1000; i += 3) test.X(i, i % 20) = -9999;
  CHECK(model.score(test.X, test.y) > clean - 0.04);
}

TEST_CASE("Auto scores its candidates on rows that they have not seen", "[auto]") {
  const Labelled noise{gaussian(60, 4, 1), clouds(60, 1, 2).y};
  SampleInfo info;
  Labelled copied = near_copies(noise, 2, info.groups);
  if (GENERATE(false, true)) {  // Exact copies need no groups.
    copied = noise.rows(info.groups);
    info.groups.clear();
  }
  const FitReport report = Auto<>().fit(copied.X, copied.y, info);
  CHECK(report.trials.size() == 4);
  for (const Trial& trial : report.trials) CHECK(trial.score < 0.7);
  CHECK_THAT(report.warnings.at(0), says("not clearly better than guessing"));
}

TEST_CASE("Auto accepts the share of known rows that is asked for, whatever it is made of",
          "[auto][slow]") {
  const int seed = GENERATE(1, 2, 3);
  const Index features = GENERATE(6, 300);
  const Labelled data = clouds(400, features, 10, seed, 1), test = clouds(1000, features, 10, 9, 1);
  CalibrationOptions options;
  options.accept = 0.9;
  const auto answers = fitted(Calibrated(Auto<>(), options), data).predict_or_unknown(test.X);
  const auto refused = std::count(answers.begin(), answers.end(), std::nullopt);
  CHECK((refused > 20 && refused < 200));
}

TEST_CASE("A model of noise gets a warning, and a weak but true one does not", "[auto][slow]") {
  const int seed = GENERATE(1, 2, 3, 4);
  const Any model(GENERATE("trees", "auto"));
  Labelled data{gaussian(600, 5, seed), {}};
  detail::Random random(100 + seed);  // The seed of X would give its numbers again.
  for (int i = 0; i < 600; ++i) data.y.push_back(random.below(5) == 0 ? 1 : 0);
  CHECK_THAT(fitted(model, data).report().warnings.at(0), says("guessing"));
  for (int i = 0; i < 600; ++i) data.X(i, 0) += data.y[i];
  CHECK(fitted(model, data).report().warnings.empty());
}

TEST_CASE("Calibrating Auto takes no further fit", "[auto]") {
  const Labelled data = clouds(200, 12, 10);
  const auto alone = fitted(Auto<>(), data);
  const auto wrapped = fitted(Calibrated(Auto<>(), {5, 0, 0, 0.9}), data);
  CHECK(wrapped.report().objective == alone.report().objective);
  CHECK(wrapped.predict_proba(data.X) == alone.predict_proba(data.X));
  const auto answers = wrapped.predict_or_unknown(clouds(500, 12, 10, 2).X);
  CHECK(std::count(answers.begin(), answers.end(), std::nullopt) == Approx(50).margin(40));
}

TEST_CASE("Auto works on two rows a class, one feature, one group and constant data", "[auto]") {
  Auto<> model;
  const Labelled few{Eigen::Vector4d(0, 1, 10, 11), {0, 0, 1, 1}};
  CHECK(fitted(model, few).predict(few.X) == few.y);

  Labelled levels{VectorXd::LinSpaced(45, 0, 1), {}};
  for (int i = 0; i < 45; ++i) levels.X(i) += 3 * levels.y.emplace_back(i % 3);
  CHECK(fitted(model, levels).predict(levels.X) == levels.y);

  const FitReport report = model.fit(few.X, few.y, SampleInfo{{}, {7, 7, 7, 7}});
  CHECK(report.trials.empty());
  CHECK_THAT(report.notes.front(), says("too few rows or groups"));

  model.fit(MatrixXd::Ones(9, 2), {1, 1, 0, 1, 1, 0, 1, 1, 0});
  CHECK(model.predict(MatrixXd::Ones(1, 2)) == std::vector{1});
}

TEST_CASE("Auto takes small sparse data as dense, and is linear on large", "[auto]") {
  const Labelled bent = chessboard(120, 3, 1);
  Auto<> model;
  model.fit(bent.X.sparseView(), bent.y);
  CHECK(model.decision_function(bent.X) == fitted(Auto<>(), bent).decision_function(bent.X));

  const auto documents = [](std::uint64_t seed) {
    Eigen::SparseMatrix<double, Eigen::RowMajor> X(1500, 6000);
    detail::Random random(seed);
    for (Index i = 0; i < X.rows(); ++i) {
      for (Index k = 0; k < 12; ++k)
        X.coeffRef(i, k < 3 ? i % 3 * 40 + random.below(50) : random.below(6000)) = 1;
    }
    return X;
  };
  const std::vector<int> y = clouds(1500, 1, 3).y;
  model.fit(documents(1), y);
  CHECK(model.is_linear());
  CHECK(model.score(documents(2), y) > 0.9);
}

TEST_CASE("Auto tells how far it is, and can be cancelled at any step", "[auto]") {
  const Labelled data = chessboard(GENERATE(24, 900), 2, 1);
  Auto<> model;
  std::vector<Progress> steps;
  model.fit(data.X, data.y, [&](const Progress& step) {
    steps.push_back(step);
    return true;
  });
  CHECK_THAT(steps.front().stage, says("trying wcsdlsr"));
  CHECK(steps.back().fraction <= 1);
  for (Index i = 1; i < detail::count(steps); ++i) {
    REQUIRE(steps[i].fraction >= steps[i - 1].fraction);
    REQUIRE(steps[i].iteration <= steps[i].max_iterations);
  }
  const int all = steps.back().iteration;
  for (const int last : {2, all / 3, all - 20, all}) {
    const FitReport report =
        model.fit(data.X, data.y, [&](const Progress& step) { return step.iteration < last; });
    CHECK(report.stop == StopReason::cancelled);
    CHECK(report.iterations() == last);
    CHECK(model.predict_proba(data.X).allFinite());
  }
}
