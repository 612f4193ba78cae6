#include <Eigen/SparseCore>

#include "accuracy/shapes.hpp"

namespace {

const Trial& winning_trial(const FitReport& report) {
  const auto is_chosen = [](const Trial& trial) { return trial.chosen; };
  REQUIRE(std::count_if(report.trials.begin(), report.trials.end(), is_chosen) == 1);
  return *std::find_if(report.trials.begin(), report.trials.end(), is_chosen);
}

}  // namespace

TEMPLATE_TEST_CASE("Auto bends the boundary where it must, and says what it tried", "[auto]", float,
                   double) {
  const Labelled data = chessboard(120, 5, 1), test = chessboard(300, 5, 2);
  const auto model = fitted(Auto<TestType>(), data);
  CHECK(model.method() == "auto");
  CHECK_FALSE(model.is_linear());
  CHECK(model.score(test.X, test.y) > 0.93);
  CHECK(model.report().trials.front().score < 0.7);
  CHECK(winning_trial(model.report()).score > 0.9);

  const auto loaded = from_bytes<Auto<TestType>>(bytes_of(model));
  CHECK(loaded.decision_function(test.X) == model.decision_function(test.X));
  CHECK(winning_trial(loaded.report()).name == winning_trial(model.report()).name);
}

TEST_CASE("Auto keeps to a linear model where that is enough, or is asked for", "[auto]") {
  const Labelled easy = clouds(90, 6, 3, 1, 0.3), bent = chessboard(120, 3, 1);
  const auto model = fitted(Auto<>(), easy);
  CHECK(from_bytes<LinearModel<>>(bytes_of(model)).predict(easy.X) == easy.y);
  CHECK(fitted(Auto<>({AutoFamily::linear}), bent).is_linear());
  const auto exportable = fitted(Auto<>({AutoFamily::exportable}), bent);
  CHECK(exportable.fitted_method() == "rlctl");
  CHECK(exportable.stages().size() == 3);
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
  CHECK(report.trials.size() == 5);
  for (const Trial& trial : report.trials) CHECK(trial.score < 0.7);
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
  CHECK_THAT(report.notes.back(), says("too few rows or groups"));

  model.fit(MatrixXd::Ones(9, 2), {1, 1, 0, 1, 1, 0, 1, 1, 0});
  CHECK(model.predict(MatrixXd::Ones(1, 2)) == std::vector{1});
}

TEST_CASE("Auto chooses among the linear methods for sparse data", "[auto]") {
  const auto thinned = [](const Labelled& data) -> Eigen::SparseMatrix<double> {
    return MatrixXd((data.X.array() - 2).cwiseMax(0)).sparseView();
  };
  const Labelled data = clouds(150, 40, 3, 1, 2), test = clouds(200, 40, 3, 2, 2);
  Auto<> model;
  CHECK(model.fit(thinned(data), data.y).trials.size() == 4);
  CHECK(model.is_linear());
  CHECK(model.score(thinned(test), test.y) > 0.75);
}

TEST_CASE("Auto tells how far it is, and can be cancelled at any step", "[auto]") {
  const Labelled data = chessboard(24, 2, 1);
  Auto<> model;
  std::vector<Progress> steps;
  model.fit(data.X, data.y, [&](const Progress& step) {
    steps.push_back(step);
    return true;
  });
  CHECK(steps.front().stage == "trying wcsdlsr");
  CHECK_THAT(steps.back().stage, says("fitting"));
  CHECK(steps.back().fraction <= 1);
  for (Index i = 1; i < detail::count(steps); ++i) {
    CHECK(steps[i].fraction > steps[i - 1].fraction);
    CHECK(steps[i].iteration <= steps[i].max_iterations);
  }
  for (const int last : {2, 7, steps.back().iteration}) {
    const FitReport report =
        model.fit(data.X, data.y, [&](const Progress& step) { return step.iteration < last; });
    CHECK(report.stop == StopReason::cancelled);
    CHECK(report.iterations() == last);
    CHECK(model.decision_function(data.X).allFinite());
  }
}
