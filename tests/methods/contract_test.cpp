// What every classifier promises, in both scalars.

#include <Eigen/SparseCore>
#include <thread>

#include "support/data.hpp"
#include "support/shells.hpp"

#define EVERY_CLASSIFIER(name) \
  TEMPLATE_TEST_CASE("Every classifier " name, "[contract]", float, double)

// The typed classes are thin shells over the same models, and typed_test.cpp covers what they add.
#define WITH_EACH_METHOD(Label)                                    \
  const std::string method = GENERATE(from_range(Any::methods())); \
  CAPTURE(method);                                                 \
  AnyClassifier<TestType, Label> model(method)

EVERY_CLASSIFIER("learns, and predicts the argmax of its scores from any layout") {
  WITH_EACH_METHOD(int);
  model.set("rule", GENERATE("argmax", "nearest"));
  const Labelled data = clouds(60, 12, 3), test = clouds(45, 12, 3, 2);
  const FitReport report = model.fit(data.X, data.y);
  CHECK(report.iterations() >= 1);
  CHECK(model.score(test.X, test.y) > 0.9);
  CHECK(model.transform(test.X).rows() == 45);

  const Matrix<TestType> X = test.X.cast<TestType>();
  const Eigen::Matrix<TestType, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> by_rows = X;
  const Matrix<TestType> scores = model.decision_function(X);
  const std::vector<int> predicted = model.predict(X);
  CHECK(error_of(model.decision_function(by_rows), scores) < allowed<TestType>);
  CHECK(error_of(model.decision_function(X.middleRows(3, 9)), scores.middleRows(3, 9)) <
        allowed<TestType>);
  CHECK(model.predict(X.topRows(0)).empty());
  Vector<TestType> one(3);
  for (Index i = 0, best = 0; i < 45; ++i) {
    scores.row(i).maxCoeff(&best);
    CHECK(predicted[i] == best);
    CHECK(model.predict_index(X.row(i)) == best);
    RankedClass<TestType> two[2];
    CHECK(model.best_classes(X.row(i), two) == 2);
    CHECK(two[0].index == best);
    CHECK(two[1].score <= two[0].score);
    model.scores_into(by_rows.row(i), one);
    CHECK(error_of(one.transpose(), scores.row(i)) < allowed<TestType>);
  }
}

EVERY_CLASSIFIER("gives back the labels that it was given, sorted") {
  WITH_EACH_METHOD(int);
  const MatrixXd X = MatrixXd::Identity(3, 3);
  for (const std::vector<int>& y : {std::vector{-1, 7, 2'000'000'000}, std::vector{9, 2, 5}}) {
    model.fit(X, y);
    CHECK(model.predict(X) == y);
  }
  CHECK(model.classes() == std::vector{2, 5, 9});
  model.fit(X, Eigen::Vector3i(3, 1, 2));
  CHECK(model.predict(X) == std::vector{3, 1, 2});
  AnyClassifier<TestType, std::string> named(method);
  const std::vector<std::string> names = {"pear", "", "\xC3\xA4pfel"};
  named.fit(X, names);
  CHECK(named.predict(X) == names);
}

EVERY_CLASSIFIER("names what is wrong, and keeps its earlier model") {
  WITH_EACH_METHOD(int);
  const Labelled data = clouds(12, 5, 3);
  CHECK_THROWS_AS(model.predict(data.X), NotFitted);
  model.fit(data.X, data.y);
  const std::string before = bytes_of(model);

  CHECK_THROWS_WITH(model.fit(data.X.transpose(), data.y),
                    says("5 rows but y has 12") && says("transpose"));
  CHECK_THROWS_WITH(model.predict(data.X.transpose()),
                    says("12 columns") && says("5 features") && says("transpose"));
  CHECK_THROWS_WITH(model.predict(data.X.leftCols(4)), says("4 columns") && !says("transpose"));
  CHECK_THROWS_WITH(model.fit(MatrixXd(0, 5), std::vector<int>()), says("no rows"));
  CHECK_THROWS_WITH(model.fit(data.X, std::vector<int>(12, 4)), says("one class"));
  CHECK_THROWS_WITH(model.fit(data.X, data.y, std::vector<double>(12, -1)), says("weight 0 is -1"));
  CHECK_THROWS_WITH(model.set("rule", "vote"), says("rule is vote") && says("argmax, nearest"));
  CHECK_THROWS_WITH(model.set("rool", "nearest"), says("no option rool") && says("rule"));
  for (const double bad : {std::nan(""), HUGE_VAL}) {
    MatrixXd X = data.X;
    X(7, 2) = bad;
    if (std::isnan(bad) && model.capabilities().gaps) {
      CHECK(model.decision_function(X).allFinite());
      CHECK(fitted(model, {X, data.y}).decision_function(X).allFinite());
      continue;
    }
    CHECK_THROWS_WITH(model.fit(X, data.y), says("row 7, column 2"));
    CHECK_THROWS_WITH(model.predict(X), says("row 7, column 2"));
    CHECK_THROWS_WITH(model.predict_index(X.row(7)), says("column 2"));
  }
  CHECK_THROWS_WITH(model.fit(2 * data.X, data.y,
                              [](const Progress&) -> bool { throw std::runtime_error("mine"); }),
                    "mine");
  CHECK(bytes_of(model) == before);
}

EVERY_CLASSIFIER("does what its capabilities say, and refuses the rest with the reason") {
  WITH_EACH_METHOD(int);
  if (GENERATE(false, true)) model.set("rule", "nearest");
  const Capabilities can = model.capabilities();
  const Labelled data = clouds(60, 12, 3);
  const auto check = [&](bool capable, const char* refusal, const std::function<void()>& fit) {
    CAPTURE(refusal);
    if (!capable) {
      CHECK_THROWS_WITH(fit(), says(method) && says(refusal));
      return;
    }
    fit();
    CHECK(model.score(data.X, data.y) > 0.9);
  };
  Accumulator<int> sums;
  sums.add(data.X, data.y);
  check(can.sums, "from sums", [&] { model.fit(sums); });
  check(can.stream, "from a stream", [&] { model.fit(stream_of<TestType>(data, 25)); });
  check(can.weights, "no sample weights", [&] { model.fit(data.X, data.y, VectorXd::Ones(60)); });
  check(true, "groups", [&] { model.fit(data.X, data.y, SampleInfo{{}, range(60)}); });
  check(true, "sparse", [&] { model.fit(data.X.sparseView(), data.y); });
  CHECK(error_of(model.decision_function(data.X.sparseView()), model.decision_function(data.X)) <
        allowed<TestType>);

  if (can.linear) CHECK(model.is_linear());
  if (can.exportable) {
    CHECK(error_of(run_stages(model.stages(), data.X), model.decision_function(data.X)) <
          allowed<TestType>);
  } else if (model.fitted_method() == method) {
    CHECK_THROWS_WITH(model.stages(), says("cannot be exported"));
  }
  const bool has_weights = model.is_linear() && !can.keeps_samples;
  CHECK(model.learned_matrices().count("weights") == (has_weights ? 1 : 0));
  if (model.fitted_method() == method && !can.keeps_samples)
    CHECK(!model.learned_matrices().empty());
  CHECK(model.has_probabilities() == can.probabilities);
}

EVERY_CLASSIFIER("reports its progress, and can be cancelled") {
  WITH_EACH_METHOD(int);
  const Labelled data = clouds(60, 12, 3);
  std::vector<double> seen;
  const FitReport whole = model.fit(data.X, data.y, [&](const Progress& step) {
    seen.push_back(step.objective);
    return step.iteration == detail::count(seen);
  });
  CHECK(whole.objective == seen);
  const FitReport cut = model.fit(data.X, data.y, [](const Progress&) { return false; });
  CHECK(cut.stop == StopReason::cancelled);
  CHECK(cut.iterations() == 1);
  CHECK(model.score(data.X, data.y) > 0.9);
}

EVERY_CLASSIFIER("copes with repeats, zeros, constants, collinearity and too many atoms") {
  WITH_EACH_METHOD(int);
  Labelled data = clouds(40, 10, 2, 1, 0.3), test = clouds(40, 10, 2, 2, 0.3);
  const double plain = fitted(model, data).score(test.X, test.y);
  for (Labelled* part : {&data, &test}) {
    part->X.conservativeResize(40, 13);
    part->X.rightCols(3) << VectorXd::Constant(40, 0.1), VectorXd::Zero(40),
        part->X.col(0) - part->X.col(1);
  }
  data.X.bottomRows(2).setZero();
  data.X.middleRows(10, 10) = data.X.topRows(10);
  CHECK(fitted(model, data).score(test.X, test.y) >= plain - 0.05);

  for (const OptionInfo& option : model.describe_options()) {
    if (option.name != "atoms_per_class") continue;
    model.set(option.name, "30");
    const FitReport report = model.fit(data.X, data.y);
    CHECK(model.score(test.X, test.y) >= plain - 0.05);
    CHECK(report.notes.empty() == model.is_linear());  // Only a dictionary needs a sample an atom.
  }
  for (const double value : {0.0, 3.0}) {
    model.fit(MatrixXd::Constant(4, 13, value), {0, 1, 0, 1});
    CHECK(model.decision_function(test.X).allFinite());
  }
}

EVERY_CLASSIFIER("does not depend on the data's units") {
  WITH_EACH_METHOD(int);
  const Labelled data = clouds(45, GENERATE(8, 60), 3), test = clouds(30, data.X.cols(), 3, 2);
  const std::vector<int> expected = fitted(model, data).predict(test.X);
  for (const double factor : {1e-6, 1e6})
    CHECK(fitted(model, {factor * data.X, data.y}).predict(factor * test.X) == expected);
}

EVERY_CLASSIFIER("repeats itself, survives its file bit for bit, and serves many threads") {
  WITH_EACH_METHOD(int);
  model.set("rule", GENERATE("argmax", "nearest"));
  const Labelled data = clouds(40, 9, 4);
  model.metadata()["mine"] = {"a", ""};
  model.fit(data.X, data.y);
  const std::string bytes = bytes_of(model);
  CHECK(bytes_of(fitted(model, data)) == bytes);
  const auto loaded = from_bytes<decltype(model)>(bytes);
  CHECK(bytes_of(loaded) == bytes);
  CHECK(loaded.transform(data.X) == model.transform(data.X));

  const Matrix<TestType> expected = model.decision_function(data.X);
  std::vector<Matrix<TestType>> scores(4);
  std::vector<std::thread> threads;
  threads.reserve(scores.size());
  for (auto& own : scores) threads.emplace_back([&] { own = loaded.decision_function(data.X); });
  for (std::thread& thread : threads) thread.join();
  for (const auto& own : scores) CHECK(own == expected);

  if (model.is_linear()) {
    CHECK(from_bytes<LinearModel<TestType>>(bytes).decision_function(data.X) == expected);
  } else {
    CHECK_THROWS_WITH(from_bytes<LinearModel<TestType>>(bytes), says("not linear"));
  }
}

EVERY_CLASSIFIER("is finite at random sizes, ranks and conditioning") {
  WITH_EACH_METHOD(int);
  for (int seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    detail::Random random(seed);
    const Index N = 2 + random.below(30), n = 1 + random.below(30), rank = 1 + random.below(30);
    const VectorXd scales = (gaussian(n, 1, seed) * (seed % 4)).array().exp();
    const Labelled data{
        gaussian(N, rank, seed) * gaussian(rank, n, seed + 50) * scales.asDiagonal(),
        clouds(N, 1, 2 + static_cast<int>(random.below(8))).y};
    CHECK(fitted(model, data).decision_function(gaussian(5, n, 1)).allFinite());
  }
}
