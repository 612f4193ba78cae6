// Every classifier on a table, and the same model as it is served.

#include <thread>

#include "support/shells.hpp"
#include "support/tables.hpp"

TEMPLATE_TEST_CASE("Every classifier fits a table, and is served with the same answers", "[table]",
                   float, double) {
  const std::string method = GENERATE(from_range(Any::methods()));
  CAPTURE(method);
  const Customers data(240), test(120, 2);
  AnyClassifier<TestType, int> model(method);
  const bool needs_coder = model.capabilities().keeps_samples;
  if (needs_coder) model = Pipeline({StandardScaling()}, model);
  model.fit(data.table(), data.y);
  CHECK(model.score(test.table(), test.y) > (needs_coder ? 0.7 : 0.85));
  CHECK(model.feature_count() == 4);
  CHECK(model.transform(test.table()).rows() == 120);
  CHECK_THAT(detail::comma_list(model.report().notes), says("left out \"email\""));

  const std::string bytes = bytes_of(model);
  const Matrix<TestType> scores = model.decision_function(test.table());
  CHECK(bytes.find("@example.org") == std::string::npos);
  CHECK(from_bytes<decltype(model)>(bytes).decision_function(test.table()) == scores);
  CHECK(bytes_of(from_bytes<decltype(model)>(bytes)) == bytes);
  using Served = FittedModel<TestType, int>;
  if (needs_coder) {
    CHECK_THROWS_WITH(from_bytes<Served>(bytes), says(method) && says("AnyClassifier"));
    return;
  }
  const auto served = from_bytes<Served>(bytes);
  CHECK(served.decision_function(test.table()) == scores);
  CHECK(from_bytes<decltype(model)>(bytes_of(served)).decision_function(test.table()) == scores);
  std::vector<std::vector<int>> answers(3);
  std::vector<std::thread> threads;
  threads.reserve(answers.size());
  for (std::vector<int>& own : answers) {
    threads.emplace_back([&] {
      Row row = served.row();
      for (Index i = 0; i < 120; ++i) {
        test.fill(row, i);
        own.push_back(served.predict(row));
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const std::vector<int>& own : answers) CHECK(own == model.predict(test.table()));
}

TEST_CASE("Every pipeline is served as it was fitted", "[table]") {
  const std::vector<std::vector<FeatureStep>> pipelines = {
      {StandardScaling(), RandomProjection{6}, UnitLength()},
      {StandardScaling(), RbfKernel{40, {}}},
      {LearnedKernel{40}},
      {RbfKernel{30, {}}, UnitLength()},
      {OneHot{{0, 1}}, Impute(), StandardScaling()}};
  Any inner(GENERATE("wcsdlsr", "lctl", "rlctl"));
  inner.set("rule", GENERATE("argmax", "nearest"));
  const Table table = Customers(90).table();
  for (const std::vector<FeatureStep>& steps : pipelines) {
    const auto model = fitted(Pipeline(steps, inner), Customers(90));
    const MatrixXd scores = model.decision_function(table);
    const auto loaded = from_bytes<Pipeline<Any>>(bytes_of(model));
    CHECK(loaded.decision_function(table) == scores);
    CHECK(error_of(from_bytes<FittedModel<>>(bytes_of(model)).decision_function(table), scores) <
          1e-7);
    CHECK(error_of(loaded.transform(table), model.transform(table)) < 1e-7);
    CHECK(error_of(loaded.classifier().decision_function(loaded.features(table)), scores) < 1e-6);
  }
}

TEST_CASE("A kernel model's file holds its landmarks and weights, and little else", "[table]") {
  const auto model = fitted(Pipeline({RbfKernel()}, WCSDLSR<>()), clouds(400, 10, 8));
  CHECK(detail::as_double(bytes_of(model).size()) < 1.15 * 400 * (10 + 8) * sizeof(double));
}

TEST_CASE("A table of plain numbers gives the model of its matrix", "[table]") {
  const Labelled data = clouds(60, 4, 3);
  Table table;
  for (Index j = 0; j < 4; ++j) table.add(detail::concat("x", j), VectorXd(data.X.col(j)));
  LCTL<> model;
  model.fit(table, data.y);
  CHECK(error_of(model.linear_model().weights(), fitted(LCTL<>(), data).linear_model().weights()) <
        1e-10);
  CHECK(fitted(LCTL<>(), data).predict(table) == model.predict(data.X));
  CHECK(from_bytes<LinearModel<>>(bytes_of(model)).predict(table) == model.predict(table));
}

TEST_CASE("A row takes names in any case, and refuses what it cannot read", "[table]") {
  const Customers data(200);
  const auto model = fitted(Calibrated(Ridge<>()), data);
  Row row = model.row(), again = model.row();
  CHECK(row.inspect().size() == 4);
  row.set("plan", "Monthly");
  row.set("bill", 620);
  again.set("PLAN", " monthly ");
  again.set(3, "620.0");
  again.set("email", "nobody@example.org");
  CHECK_THROWS_WITH(again.set("bill", "lots"), says("\"bill\" has \"lots\""));
  CHECK_THROWS_WITH(again.set("pla", "2"), says("no column \"pla\""));
  CHECK(model.predict_proba(again) == model.predict_proba(row));
  row.set("plan", "weekly");
  CHECK(row.inspect()[0].new_levels == 1);
  CHECK_THROWS_WITH(fitted(Ridge<>(), data).predict(row), says("another model"));
}

TEST_CASE("Thousands of levels each keep their own weight", "[table]") {
  const Customers data(24'000, 1, 1200), test(2000, 2, 1200);
  const auto model = fitted(WCSDLSR<>(), data);
  CHECK(model.table_features().size() > 1200);
  CHECK(model.score(test.table(), test.y) > 0.89);
}

TEST_CASE("A stream of a table gives the model of the whole", "[table]") {
  const Customers data(300);
  const auto schema = std::make_shared<const Schema>(learn_schema(data.table(), data.y));
  const Labelled codes{schema->encode(data.table()), data.y};
  SampleStream<double, int> stream = stream_of(codes, 70);
  stream.schema = schema;
  const Any method(GENERATE("ridge", "wcsdlsr"));
  Any model = GENERATE(false, true) ? Any(Pipeline({StandardScaling()}, method)) : method;
  const MatrixXd scores = fitted(model, data).decision_function(data.table());
  model.fit(stream);
  CHECK(error_of(model.decision_function(data.table()), scores) < 1e-3);
}

TEST_CASE("Rows of weight 0 leave no level behind", "[table]") {
  Customers data(100);
  std::vector<double> weights(100, 1);
  for (const int i : {3, 4, 5}) {
    data.towns[i] = "Secretville";
    weights[i] = 0;
  }
  Ridge<> model;
  model.fit(data.table(), data.y, weights);
  CHECK(bytes_of(model).find("Secretville") == std::string::npos);
}

TEST_CASE("The effects of a linear model or of trees add up to the score less its mean",
          "[explain]") {
  const std::string method = GENERATE("wcsdlsr", "lctl", "ridge", "trees");
  CAPTURE(method);
  const Customers data(300);
  const Any model = from_bytes<Any>(bytes_of(fitted(Any(method), data)));
  const MatrixXd scores = model.decision_function(data.table());
  const std::vector<Explanation> all = model.explain(data.table(), {4, 1});
  VectorXd sizes = VectorXd::Zero(4);
  for (Index i = 0; i < 300; ++i) {
    double sum = 0;
    for (const Reason& reason : all[i].reasons) {
      sum += reason.effect;
      sizes(reason.input) += std::abs(reason.effect);
    }
    REQUIRE(all[0].base + sum == Approx(scores(i, 1)).margin(1e-5));
    REQUIRE(all[i].reasons[0].effect >= all[i].reasons[3].effect);
  }
  if (method != "trees") CHECK(all[0].base == Approx(scores.col(1).mean()).margin(1e-9));
  CHECK(sizes(3) < sizes.head(3).minCoeff() / 2);  // Age has no say in who leaves.
}

TEST_CASE("Reasons name the column and the cell, also behind a kernel", "[explain]") {
  const Any model =
      fitted(GENERATE(Any("wcsdlsr"), Any("auto"), Any(Pipeline({LearnedKernel()}, Any()))),
             Customers(300));
  Row row = model.row();
  row.set("plan", "monthly");
  row.set("bill", 500);
  const Explanation why = model.explain(row, {4, 1});
  CHECK(why.score == Approx(model.decision_function(row)(1)));
  for (const Reason& reason : why.reasons) {
    if (reason.column == "plan") CHECK((reason.value == "Monthly" && reason.effect >= 0));
    if (reason.column == "age") CHECK(reason.value == "(missing)");
  }
  CHECK(model.explain(row, {1}).class_index == model.predict_index(row));
  CHECK(model.explain(row, {1}).reasons.size() == 1);
}
