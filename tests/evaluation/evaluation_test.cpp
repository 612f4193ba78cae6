#include <Eigen/SparseCore>

#include "support/data.hpp"

TEST_CASE("Splits are stratified, disjoint and fixed by their seed", "[evaluation]") {
  const std::vector<int> y = clouds(40, 1, 4).y;
  const auto check = [&](const Split& split, std::ptrdiff_t per_class) {
    Indices all = split.train;
    all.insert(all.end(), split.test.begin(), split.test.end());
    std::sort(all.begin(), all.end());
    CHECK(all == range(40));
    const std::vector<int> labels = detail::pick(y, split.train);
    for (int c = 0; c < 4; ++c) CHECK(std::count(labels.begin(), labels.end(), c) == per_class);
  };
  check(split_per_class(y, 3), 3);
  check(split_fraction(y, 0.7), 7);
  check(split_fraction(y, 0.01), 1);
  Indices tested;
  for (const Split& fold : stratified_folds(y, 5)) {
    check(fold, 8);
    tested.insert(tested.end(), fold.test.begin(), fold.test.end());
  }
  CHECK(detail::sorted_classes(tested) == range(40));
  CHECK(split_per_class(y, 3, 1).train == split_per_class(y, 3, 1).train);
  CHECK(split_per_class(y, 3, 1).train != split_per_class(y, 3, 2).train);
  CHECK_THROWS_WITH(split_per_class(y, 11), says("class 0 has 10 samples"));
  CHECK_THROWS_WITH(split_per_class(y, 10), says("no samples to test"));
  CHECK_THROWS_WITH(split_fraction(y, std::nan("")), says("between 0 and 1"));
}

TEST_CASE("Metrics match a worked example", "[evaluation]") {
  const std::vector<std::string> truth = {"a", "a", "a", "b", "b", "c"},
                                 predicted = {"a", "a", "b", "b", "d", "a"};
  const auto metrics = evaluate(truth, predicted);
  CHECK(metrics.accuracy == 0.5);
  CHECK(metrics.balanced_accuracy == Approx((2. / 3 + 0.5) / 3));
  CHECK(metrics.per_class[0].precision == Approx(2. / 3));
  CHECK(metrics.per_class[1].f1 == 0.5);
  CHECK(metrics.per_class[2].precision == 0);
  CHECK(metrics.per_class[3].support == 0);
  CHECK(metrics.macro_f1 == Approx((2. / 3 + 0.5) / 4));
  CHECK(metrics.confusion_matrix() ==
        Matrix<Index>{{2, 1, 0, 0}, {0, 1, 0, 1}, {1, 0, 0, 0}, {0, 0, 0, 0}});
  CHECK(calibration_error(MatrixXd{{0.9, 0.1}, {0.1, 0.9}, {0.6, 0.4}}, std::vector{0, 1},
                          {0, 0, 0}) == Approx(1.2 / 3));
}

TEST_CASE("Cross-validation fits everything inside each fold, and grid search keeps the best",
          "[evaluation]") {
  const Labelled data = clouds(61, 6, 3, 1, 1);
  const std::vector<Split> folds = stratified_folds(data.y, 4);
  const Pipeline<Ridge<>> model({StandardScaling()});
  const auto result = cross_validate(model, data.X, data.y, folds);
  for (std::size_t f = 0; f < folds.size(); ++f) {
    const Labelled test = data.rows(folds[f].test);
    CHECK(result.accuracies[f] == fitted(model, data.rows(folds[f].train)).score(test.X, test.y));
  }
  CHECK(result.pooled.confusion_matrix().sum() == 61);

  const auto search = grid_search(model, data.X, data.y,
                                  {{"lambda", {"1e9", "1"}}, {"intercept", {"true"}}}, folds);
  CHECK(search.trials.size() == 2);
  CHECK(search.best == 1);
  CHECK(search.model.classifier().lambda() == 1);
  CHECK_THROWS_WITH(grid_search(model, data.X, data.y, {{"lambda", {"1", "-1"}}}, folds),
                    says("lambda is -1"));
}

TEST_CASE("Log loss matches a worked example, and stays finite", "[evaluation]") {
  const MatrixXd P{{0.9, 0.1}, {0.25, 0.75}, {1, 0}};
  const std::vector<int> classes = {7, 3};
  CHECK(log_loss(P, classes, {7, 7, 7}) == Approx(-std::log(0.9 * 0.25) / 3));
  CHECK(log_loss(P, classes, {5, 3, 3}) == Approx(-std::log(1e-30 * 0.75) / 3));
  CHECK_THROWS_WITH(log_loss(P, classes, {7, 7}), says("3 x 2 for 2 labels"));
  CHECK_THROWS_WITH(log_loss(MatrixXd{{0.5, std::nan("")}}, classes, {7}), says("from 0 to 1"));
}

TEST_CASE("The corrected t-test matches SciPy's t distribution", "[evaluation]") {
  CHECK(detail::student_tails(1.5, 1) == Approx(0.3743340836));
  CHECK(detail::student_tails(-2, 2) == Approx(0.1835034191));
  CHECK(detail::student_tails(2.5, 3) == Approx(0.0877066470));
  CHECK(detail::student_tails(2.262, 9) == Approx(0.0500128455));
  CHECK(detail::student_tails(3, 100) == Approx(0.0034079153));

  const std::vector<double> a = {0.9, 0.92, 0.88, 0.95, 0.91}, b = {0.88, 0.91, 0.89, 0.9, 0.87};
  const PairedTest test = corrected_t_test(a, b, stratified_folds(clouds(40, 1, 4).y, 5));
  CHECK(test.difference == Approx(0.022));
  CHECK(test.t == Approx(0.022 / std::sqrt((0.2 + 0.25) * 0.00057)));
  CHECK(test.p_value == detail::student_tails(test.t, 4));
  CHECK(corrected_t_test(a, a, 0.25).p_value == 1);
  CHECK(corrected_t_test({1, 1}, {0.5, 0.5}, 0.25).p_value < 1e-12);
  CHECK_THROWS_WITH(corrected_t_test({1}, {0.5}, 0.25), says("at least two"));
}

TEST_CASE("A search goes by the goal that it is given", "[evaluation]") {
  Labelled data = clouds(400, 1, 1, 1, 1);  // One class in ten, which overlaps the other.
  for (const Index i : range(400, 10)) {
    data.y[i] = 1;
    data.X(i, 0) += 1.2;
  }
  const auto chosen = [&](Goal goal) {
    const auto search =
        grid_search(Ridge<>(), data.X, data.y, {}, {{"class_weight", {"none", "balanced"}}},
                    stratified_folds(data.y, 4), goal);
    return search.trials[search.best].settings.at("class_weight");
  };
  CHECK(chosen(Goal::accuracy) == "none");
  CHECK(chosen(Goal::balanced_accuracy) == "balanced");
  CHECK(chosen(Goal::f1) == "balanced");
}

TEST_CASE("Nested validation tunes on each split's training rows alone", "[evaluation]") {
  const Labelled data = clouds(60, 30, 3, 1, 4);
  SampleInfo info;
  for (Index i = 0; i < 60; ++i) {
    info.weights.push_back(i % 5 == 0 ? 3 : 1);
    info.groups.push_back(i / 2);
  }
  const Tuning tuning{{{"lambda", {"0.01", "10", "1000"}}}, Goal::f1, 3, 7};
  const std::vector<Split> folds = stratified_folds(data.y, 3, 0, info.groups);
  const auto result = nested_cross_validate(Ridge<>(), data.X, data.y, info, tuning, folds);
  for (std::size_t f = 0; f < folds.size(); ++f) {
    const Labelled train = data.rows(folds[f].train), test = data.rows(folds[f].test);
    const SampleInfo own = {detail::pick(info.weights, folds[f].train),
                            detail::pick(info.groups, folds[f].train)};
    const auto search = grid_search(Ridge<>(), train.X, train.y, own, tuning.grid,
                                    stratified_folds(train.y, 3, 7, own.groups), Goal::f1);
    CHECK(result.tuned[f] == search.trials[search.best].settings);
    CHECK(result.accuracies[f] == search.model.score(test.X, test.y));
  }
  const auto leaky = cross_validate(Ridge<>(), data.X, data.y, info, stratified_folds(data.y, 3));
  REQUIRE(!leaky.reports[0].warnings.empty());
  CHECK_THAT(leaky.reports[0].warnings.back(), says("both sides"));
}

TEST_CASE("Sparse X is validated as its dense form is", "[evaluation]") {
  Labelled data = clouds(60, 12, 3, 1, 1.5);
  data.X = data.X.cwiseMax(0.5).array() - 0.5;
  Eigen::SparseMatrix<double> X = data.X.sparseView();
  const std::vector<Split> folds = stratified_folds(data.y, 3);
  const Tuning tuning{{{"lambda", {"0.5", "0.001"}}}, Goal::accuracy, 2};
  const auto sparse = nested_cross_validate(SRC<>(), X, data.y, {}, tuning, folds);
  const auto dense = nested_cross_validate(SRC<>(), data.X, data.y, {}, tuning, folds);
  CHECK(sparse.accuracies == dense.accuracies);
  CHECK(sparse.tuned == dense.tuned);
  CHECK(cross_validate(Ridge<>(), X, data.y, folds).accuracy ==
        Approx(cross_validate(Ridge<>(), data.X, data.y, folds).accuracy).margin(0.05));
  X.coeffRef(41, 2) = std::nan("");
  CHECK_THROWS_WITH(cross_validate(Ridge<>(), X, data.y, folds), says("row 41, column 2"));
}

TEST_CASE("A gap reaches a pipeline that imputes, and is refused by its row otherwise",
          "[evaluation]") {
  Labelled data = clouds(60, 4, 3);
  data.X(41, 2) = std::nan("");
  const std::vector<Split> folds = stratified_folds(data.y, 3);
  CHECK(cross_validate(Pipeline<Ridge<>>({Impute()}), data.X, data.y, folds).accuracy > 0.9);
  CHECK_THROWS_WITH(cross_validate(Ridge<>(), data.X, data.y, folds), says("row 41, column 2"));
}
