#include <Eigen/SparseCore>

#include "accuracy/shapes.hpp"

namespace {

const Trial& winning_trial(const FitReport& report) {
  const auto is_chosen = [](const Trial& trial) { return trial.chosen; };
  REQUIRE(std::count_if(report.trials.begin(), report.trials.end(), is_chosen) == 1);
  return *std::find_if(report.trials.begin(), report.trials.end(), is_chosen);
}

/// An entrant that is wrong on `errors` of the rows, from `first` on.
detail::Entrant entrant_with(int cost, double handicap, Index rows, Index first, Index errors) {
  detail::Entrant entrant{cost, handicap, std::vector<bool>(rows, true)};
  std::fill_n(entrant.right.begin() + first, errors, false);
  return entrant;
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

TEST_CASE("Few rows leave the prior in charge, and many overrule it", "[auto]") {
  const auto winner = [](Index rows, Index cheap_errors, Index favourite_errors) {
    return detail::choose_winner({entrant_with(0, 0.02, rows, 0, cheap_errors),
                                  entrant_with(2, 0, rows, rows / 100, favourite_errors)},
                                 std::vector<double>(rows, 1));
  };
  CHECK(winner(50, 5, 6) == 1);
  CHECK(winner(5000, 500, 600) == 0);
  CHECK(winner(5000, 503, 500) == 0);  // A tie goes to the cheaper model.
  CHECK(winner(5000, 550, 500) == 1);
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

TEST_CASE("The contest's splits are bounded, and keep groups and classes whole", "[auto]") {
  const Index N = GENERATE(40, 500, 3000, 20000);
  Indices classes = range(N), groups = range(N);
  for (Index i = 0; i < N; ++i) {
    classes[i] = i < 8 ? 2 : i / 4 % 2;
    groups[i] = i / 4;
  }
  const std::vector<Split> splits = detail::contest_splits(classes, 3, groups, {750, 800}, 0);
  REQUIRE_FALSE(splits.empty());
  for (const Split& split : splits) {
    CHECK(detail::count(split.train) < std::max<Index>(900, N / 7));
    CHECK(detail::sorted_classes(detail::pick(classes, split.train)).size() == 3);
    const Indices trained = detail::sorted_classes(detail::pick(groups, split.train));
    Index shared = 0;
    for (const Index i : split.test)
      shared += std::binary_search(trained.begin(), trained.end(), groups[i]) ? 1 : 0;
    CHECK(shared == 0);
  }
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

TEST_CASE("A kernel whose features would not fit in memory is fitted in batches", "[auto]") {
  using Made = detail::CandidateModel<double>;
  CHECK_FALSE(Made(detail::Candidate::learned, 100'000, {}).streamed);
  CHECK(Made(detail::Candidate::learned, 1'000'000, {}).streamed);

  const Labelled data = chessboard(200, 3, 1);
  const MatrixXd samples = data.X.transpose();
  const detail::TrainingSet<double> set{samples, data.classes(), 2, {}};
  const auto batched = Made(detail::Candidate::learned, 200, {}).model;
  batched->fit_stream(detail::batches_of(set), {});
  const Labelled test = chessboard(100, 3, 2);
  const MatrixXd scores = batched->transform(MatrixXd(test.X.transpose()));
  int right = 0;
  for (Index i = 0; i < 100; ++i) right += scores(test.y[i], i) > scores(1 - test.y[i], i) ? 1 : 0;
  CHECK(right >= 95);
}
