#include "accuracy/shapes.hpp"

namespace {

/// Two overlapping clouds, of which class 0 has a fifth of the rows.
Labelled with_a_rare_class(Index rows, std::uint64_t seed) {
  Labelled data{gaussian(rows, 4, seed), {}};
  for (Index i = 0; i < rows; ++i) {
    data.y.push_back(i % 5 == 0 ? 0 : 1);
    data.X(i, 0) += i % 5 == 0 ? 1.5 : 0;
  }
  return data;
}

}  // namespace

TEST_CASE("A validation's measures are the means of its splits'", "[measures]") {
  const Labelled data = GENERATE(with_a_rare_class(200, 1), clouds(90, 3, 3, 1, 1.5));
  const Any plain("ridge");
  const Any model = GENERATE(true, false) ? Any(Calibrated(plain)) : plain;
  const std::vector<Split> folds = stratified_folds(data.y, 3);
  double area = 0, precision = 0, loss = 0, accuracy = 0;
  for (const Split& fold : folds) {
    const Any own = fitted(model, data.rows(fold.train));
    const Labelled test = data.rows(fold.test);
    const MatrixXd scores =
        own.has_probabilities() ? own.predict_proba(test.X) : own.decision_function(test.X);
    accuracy += own.score(test.X, test.y) / 3;
    area += roc_auc(scores, own.classes(), test.y) / 3;
    precision += average_precision(scores, own.classes(), test.y) / 3;
    if (own.has_probabilities()) loss += log_loss(scores, own.classes(), test.y) / 3;
  }
  const auto found = cross_validate(model, data.X, data.y, folds);
  CHECK(found.accuracy == Approx(accuracy));
  CHECK(found.roc_auc.value() == Approx(area));
  CHECK(found.average_precision.value() == Approx(precision));
  CHECK(found.log_loss.has_value() == model.capabilities().probabilities);
  CHECK(found.log_loss.value_or(0) == Approx(loss));
}

TEST_CASE("A search can choose by each measure of scores", "[measures]") {
  Labelled data = with_a_rare_class(200, 2);
  data.X.col(1) = 30 * data.X.col(1) + data.X.col(0);  // A large penalty would trust this alone.
  const Any plain("ridge"), model = Calibrated(plain);
  const Grid grid = {{"lambda", {"1e9", "1", "1e8"}}, {"penalty", {"uniform"}}};
  const std::vector<Split> folds = stratified_folds(data.y, 4);
  for (const Goal goal : {Goal::roc_auc, Goal::average_precision, Goal::log_loss}) {
    CHECK(grid_search(model, data.X, data.y, {}, grid, folds, goal).best == 1);
    const auto nested = nested_cross_validate(model, data.X, data.y, {}, {grid, goal, 2}, folds);
    CHECK(nested.tuned.at(0).at("lambda") == "1");
    CHECK(nested.roc_auc > 0.75);
  }
  CHECK_THROWS_WITH(grid_search(plain, data.X, data.y, {}, grid, folds, Goal::log_loss),
                    says("inside Calibrated"));
  const std::vector<Split> one_row = {{range(199), {199}}};
  CHECK_FALSE(cross_validate(plain, data.X, data.y, one_row).roc_auc);
  CHECK_THROWS_WITH(grid_search(plain, data.X, data.y, {}, grid, one_row, Goal::roc_auc),
                    says("test rows of two classes"));
}

TEST_CASE("A fit with probabilities foretells a test, and saves that", "[measures]") {
  const Labelled data = with_a_rare_class(600, 3), test = with_a_rare_class(3000, 4);
  Any linear_auto("auto"), balanced("ridge");
  linear_auto.set("family", "linear");
  balanced.set("class_weight", "balanced");
  const std::vector<Any> models = {Calibrated(Any("wcsdlsr")), Calibrated(balanced), linear_auto,
                                   Any("auto"), Pipeline({StandardScaling()}, linear_auto)};
  for (const Any& unfitted : models) {
    const Any model = fitted(unfitted, data);
    const Estimate estimate = from_bytes<Any>(bytes_of(model)).report().held_out.value();
    CHECK(estimate.rows == 600);
    CHECK(estimate.largest_class_share == Approx(0.8));
    CHECK(estimate.roc_auc == model.report().held_out->roc_auc);
    const MatrixXd p = model.predict_proba(test.X);
    const double accuracy = model.score(test.X, test.y), area = roc_auc(p, model.classes(), test.y);
    CHECK(
        (accuracy > estimate.accuracy_interval.low && accuracy < estimate.accuracy_interval.high));
    CHECK((area > estimate.roc_auc_interval.low && area < estimate.roc_auc_interval.high));
    CHECK(estimate.roc_auc_interval.high - estimate.roc_auc_interval.low < 0.2);
    CHECK(*estimate.log_loss == Approx(log_loss(p, model.classes(), test.y)).margin(0.06));
    CHECK(*estimate.average_precision ==
          Approx(average_precision(p, model.classes(), test.y)).margin(0.1));
  }
  CHECK_FALSE(fitted(Any("ridge"), data).report().held_out);
}

TEST_CASE("Copies of rows do not narrow an estimate", "[measures]") {
  const Labelled data = with_a_rare_class(200, 5);
  Indices four_times;
  for (Index i = 0; i < 800; ++i) four_times.push_back(i % 200);
  const auto width = [](const Labelled& rows) {
    const Any model = fitted(Any(Calibrated(Any("ridge"))), rows);
    const Interval interval = model.report().held_out->roc_auc_interval;
    return interval.high - interval.low;
  };
  CHECK(width(data.rows(four_times)) == Approx(width(data)).epsilon(0.15));
}

TEST_CASE("An estimate allows for what the final model learns from its further rows",
          "[measures][slow]") {
  // Without noise in the labels, every further row still helps.
  const int seed = GENERATE(1, 2, 3);
  const Labelled test = shells(20'000, 9);
  const auto model = fitted(BoostedTrees<>(), shells(20'000, seed));
  const Estimate estimate = model.report().held_out.value();
  const double accuracy = model.score(test.X, test.y);
  CHECK(accuracy > estimate.accuracy);
  CHECK(accuracy < estimate.accuracy_interval.high);
}
