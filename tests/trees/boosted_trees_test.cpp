// What BoostedTrees adds to the contract of every classifier.

#include "support/tables.hpp"

namespace {

/// Rows of Gaussian numbers, labelled by `rule`.
template <class Rule>
Labelled labelled_by(Index rows, Index columns, std::uint64_t seed, const Rule& rule) {
  Labelled data{gaussian(rows, columns, seed), {}};
  for (Index i = 0; i < rows; ++i) data.y.push_back(rule(VectorXd(data.X.row(i))) ? 1 : 0);
  return data;
}

/// Two categories of 30 levels. The label depends on the pair, or else on nothing.
struct LevelPairs {
  Table table;
  std::vector<int> y;

  LevelPairs(Index rows, std::uint64_t seed, bool is_noise) {
    detail::Random random(seed);
    Indices a, b;
    for (Index i = 0; i < rows; ++i) {
      a.push_back(random.below(30));
      b.push_back(random.below(30));
      y.push_back(int(detail::Random(is_noise ? random.bits() : 0, 30 * a[i] + b[i]).below(2)));
    }
    table.add("a", a, Role::category);
    table.add("b", b, Role::category);
  }
};

}  // namespace

TEST_CASE("Trees find three useful features in 600", "[trees]") {
  const auto rule = [](const VectorXd& x) { return (x(7) > 0.3 && x(300) > -0.5) || x(599) > 1.2; };
  const auto model = fitted(BoostedTrees<>(), labelled_by(500, 600, 1, rule));
  const Labelled test = labelled_by(500, 600, 2, rule);
  CHECK(model.score(test.X, test.y) > 0.96);
  const VectorXd shares = model.feature_importances();
  CHECK(shares(7) + shares(300) + shares(599) > 0.7 * shares.sum());
}

TEST_CASE("Trees learn from gaps, and send an unexpected one with most rows", "[trees]") {
  Labelled data = labelled_by(600, 2, 1, [](const VectorXd& x) { return x(0) > 1; });
  const MatrixXd gap{{std::nan(""), 0}};
  CHECK(fitted(BoostedTrees<>(), data).predict(gap)[0] == 0);
  for (int& label : data.y) label = 1 - label;
  data.X *= -1;
  CHECK(fitted(BoostedTrees<>(), data).predict(gap)[0] == 1);
  for (Index i = 0; i < 600; i += 10) {
    data.X(i, 0) = std::nan("");
    data.y[i] = 0;
  }
  CHECK(fitted(BoostedTrees<>(), data).predict_proba(gap)(0, 0) > 0.95);
}

TEST_CASE("Trees learn pairs of levels, and are not flattered by them", "[trees]") {
  BoostedTrees<> model;
  const LevelPairs train(5000, 1, false), test(1000, 2, false), noise(2000, 3, true);
  model.fit(train.table, train.y);
  CHECK(model.score(test.table, test.y) > 0.95);
  model.fit(noise.table, noise.y);
  CHECK(model.report().held_out.value().accuracy < 0.55);
  CHECK((model.predict_proba(test.table).array() - 0.5).abs().mean() < 0.05);
}

TEST_CASE("The trees' estimate and probabilities hold on new rows", "[trees]") {
  const int towns = GENERATE(6, 300);
  const Customers train(3000, 1, towns), test(3000, 2, towns);
  const auto model = fitted(BoostedTrees<>(), train);
  const double accuracy = model.score(test.table(), test.y);
  CHECK(accuracy > 0.85);
  CHECK(model.report().held_out.value().accuracy == Approx(accuracy).margin(0.03));
  CHECK(model.predict_proba(test.table()).rowwise().maxCoeff().mean() ==
        Approx(accuracy).margin(0.03));
}

TEST_CASE("Trees hold a group's rows out together", "[trees]") {
  Labelled data{0.01 * gaussian(600, 3, 1) + gaussian(100, 3, 2).replicate(6, 1), {}};
  SampleInfo info;
  for (Index i = 0; i < 600; ++i) {
    info.groups.push_back(i % 100);
    data.y.push_back(int(i % 2));
  }
  BoostedTrees<> model;
  CHECK(model.fit(data.X, data.y).held_out.value().accuracy > 0.9);
  CHECK(model.fit(data.X, data.y, info).held_out.value().accuracy < 0.7);
}

TEST_CASE("Weights move the trees' probabilities, and their scale does not", "[trees]") {
  const Labelled data = clouds(400, 2, 2, 1, 3);
  const auto mean_probability = [&](double first, double second) {
    std::vector<double> weights;
    for (const int label : data.y) weights.push_back(label == 0 ? first : second);
    BoostedTrees<> model;
    model.fit(data.X, data.y, weights);
    return model.predict_proba(data.X).col(1).mean();
  };
  CHECK(mean_probability(1, 1) == Approx(0.5).margin(0.03));
  CHECK(mean_probability(1, 8) > 0.8);
  CHECK(mean_probability(0x1p-40, 0x1p-37) == Approx(mean_probability(1, 8)));
  CHECK(mean_probability(1e9, 1e-9) < 0.02);
}

TEST_CASE("The same seed gives the same trees on any number of threads", "[trees]") {
  const Customers data(2000, 1, 100);
  const std::string bytes = bytes_of(fitted(BoostedTrees<>(), data));
  for (const int threads : {1, 3}) {
    const ThreadLimit limit(threads);
    CHECK(bytes_of(fitted(BoostedTrees<>(), data)) == bytes);
  }
  BoostedTreesOptions options;
  options.seed = 1;
  CHECK(fitted(BoostedTrees<>(options), data).predict_proba(data.table()) !=
        from_bytes<BoostedTrees<>>(bytes).predict_proba(data.table()));
}

TEST_CASE("Trees cope with few rows, lone rows, many classes and nothing but gaps", "[trees]") {
  BoostedTrees<> model;
  for (const int classes : {2, 3, 5}) {
    for (const Index each : {1, 2, 3, 5}) {
      CAPTURE(classes, each);
      const Labelled data = clouds(classes * each, 6, classes, 1, 0.01);
      CHECK(fitted(model, data).predict(data.X) == data.y);
    }
  }
  Labelled lone = clouds(60, 4, 2);
  lone.y[0] = 2;
  lone.X.row(0).setConstant(9);
  CHECK(fitted(model, lone).score(lone.X, lone.y) > 0.95);

  const Labelled many = clouds(600, 10, 100, 1, 0.1), more = clouds(300, 10, 100, 2, 0.1);
  BoostedTreesOptions brief;
  brief.max_iterations = 40;
  CHECK(fitted(BoostedTrees<>(brief), many).score(more.X, more.y) > 0.9);

  model.fit(MatrixXd::Constant(40, 2, std::nan("")), clouds(40, 1, 2).y);
  CHECK(model.predict_proba(MatrixXd::Zero(1, 2))(0) == Approx(0.5).margin(0.01));
}

TEST_CASE("The trees' options are obeyed or refused, and their progress rises", "[trees]") {
  const Labelled data = clouds(200, 4, 3, 1, 1);
  BoostedTrees<> model;
  model.set("leaves", "2");
  model.set("max_iterations", "5");
  double fraction = 0;
  const FitReport report = model.fit(data.X, data.y, [&](const Progress& step) {
    return std::exchange(fraction, step.fraction) < step.fraction && !step.stage.empty();
  });
  CHECK(report.stop == StopReason::max_iterations);
  CHECK(fraction == Approx(1));
  CHECK(model.tree_count() == 20);
  CHECK(model.stages()[0].forest->splits.size() == 20);
  model.set("leaves", "129");
  CHECK_THROWS_WITH(model.fit(data.X, data.y), says("leaves is 129") && says("2 to 128"));
  model.set("rate", "2");
  CHECK_THROWS_WITH(model.fit(data.X, data.y), says("rate is 2"));
}
