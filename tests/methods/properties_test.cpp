#include "support/data.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

TEMPLATE_TEST_CASE("Linear methods separate one feature, even far from zero", "[methods]", float,
                   double) {
  const std::string method = GENERATE(from_range(linear_methods));
  const Labelled data{VectorXd::LinSpaced(10, 0, 9).array() + GENERATE(0.0, 10000.0),
                      {0, 0, 0, 0, 0, 1, 1, 1, 1, 1}};
  AnyClassifier<TestType, int> model(method);
  model.set("rule", GENERATE("argmax", "nearest"));
  CHECK(fitted(model, data).predict(data.X) == data.y);
}

namespace {

/// How far the scores from whole-number weights are from those of rows repeated as often.
template <typename Model>
double weights_against_repeats(Model& model, const Labelled& data) {
  std::vector<int> weights;
  Indices rows;
  for (int i = 0; i < data.X.rows(); ++i)
    rows.insert(rows.end(), weights.emplace_back(i * i % 7 % 4), i);
  const MatrixXd expected =
      fitted(model, data.rows(rows)).decision_function(data.X).template cast<double>();
  model.fit(data.X, data.y, weights);
  return error_of(model.decision_function(data.X), expected);
}

}  // namespace

TEST_CASE("A whole-number weight equals repeating the row", "[methods]") {
  const std::string method = GENERATE(from_range(linear_methods));
  const Labelled data = clouds(24, GENERATE(6, 60), 3, 1, 1);
  CAPTURE(method, data.X.cols());
  Any model(method);
  model.set("class_weight", GENERATE("none", "balanced"));
  CHECK(weights_against_repeats(model, data) < 1e-5);
}

TEMPLATE_TEST_CASE("Rounding does not choose the penalty for repeated rows", "[methods]", float,
                   double) {
  const Index features = GENERATE(6, 20, 60);
  AnyClassifier<TestType, int> model("ridge");
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    CAPTURE(features, seed);
    const Labelled data = clouds(24, features, 3, seed, 1);
    CHECK(weights_against_repeats(model, data) < 10 * allowed<TestType>);
  }
}

TEST_CASE("Balanced weights lift a rare class, and dictionaries refuse weights", "[methods]") {
  const std::string method = GENERATE(from_range(linear_methods));
  Indices rows = range(400, 2);
  rows.insert(rows.end(), {1, 3, 5, 7, 9, 11, 13, 15});
  const Labelled data = clouds(400, 4, 2, 1, 1.5).rows(rows), test = clouds(400, 4, 2, 2, 1.5);
  Any model(method);
  const double unweighted = fitted(model, data).score(test.X, test.y);
  model.set("class_weight", "balanced");
  CHECK(fitted(model, data).score(test.X, test.y) > unweighted + 0.05);
  CHECK_THROWS_WITH(Any("src").fit(data.X, data.y, VectorXd::Ones(208)), says("no sample weights"));
}

TEST_CASE("Giving every row twice does not spoil the automatic penalty", "[methods]") {
  const Labelled data = clouds(60, 80, 4, 1, 4), test = clouds(1000, 80, 4, 2, 4);
  Indices twice = range(120);
  for (Index& row : twice) row %= 60;
  const Any model(GENERATE(from_range(linear_methods)));
  CHECK(fitted(model, data.rows(twice)).score(test.X, test.y) ==
        Approx(fitted(model, data).score(test.X, test.y)).margin(0.01));
}

TEST_CASE("Renaming, reordering and precision change no more than the method implies",
          "[methods]") {
  const std::string method = GENERATE(from_range(Any::methods()));
  CAPTURE(method);
  const Labelled data = clouds(60, 12, 3), test = clouds(60, 12, 3, 2);
  const Any model = fitted(Any(method), data);
  // A random start or a greedy step may change the scores, but not the labels of clear samples.
  const bool unique =
      method == "ridge" || method == "wcsdlsr" || method == "dlsr" || method == "src";
  const auto check = [&](const MatrixXd& scores) {
    if (unique) CHECK(error_of(scores, model.decision_function(test.X)) < 2e-3);
    int right = 0;
    for (Index i = 0; i < 60; ++i)
      right += scores(i, test.y[i]) == scores.row(i).maxCoeff() ? 1 : 0;
    CHECK(right >= 57);
  };
  Labelled renamed = data;
  for (int& label : renamed.y) label = -label;
  check(fitted(model, renamed).decision_function(test.X).rowwise().reverse());
  check(fitted(model, data.rows(detail::Random(1).choose(60, 60))).decision_function(test.X));
  check(fitted(model, {data.X.rowwise().reverse(), data.y})
            .decision_function(test.X.rowwise().reverse()));
  const MatrixXd single =
      fitted(AnyClassifier<float, int>(method), data).decision_function(test.X).cast<double>();
  check(single);
  if (model.is_linear()) CHECK(error_of(single, model.decision_function(test.X)) < 1e-2);
}

TEST_CASE("Objectives never rise", "[methods]") {
  const auto [samples, features] = GENERATE(table<Index, Index>({{60, 8}, {60, 30}, {12, 30}}));
  const Labelled data = clouds(samples, features, 3, 1, 1.5);
  for (const char* method : {"lctl", "dtl", "dlsr", "wcsdlsr"}) {
    CAPTURE(method, samples, features);
    Any model(method);
    model.set("tolerance", "0");
    model.set("max_iterations", "15");
    check_never_rises(model.fit(data.X, data.y), 1e-7);
    if (method != std::string("lctl") && method != std::string("dtl")) continue;
    model.set("atoms_per_class", "7");
    model.set("lambda", "0.3");
    check_never_rises(model.fit(data.X, data.y), 1e-7);
  }
  check_never_rises(TransformLearning<>().fit(data.X), 1e-7);
}

TEST_CASE("Many samples, which the penalty search samples from, are fitted as well", "[methods]") {
  const Labelled data = clouds(9000, 6, 3, 1, 1), test = clouds(2000, 6, 3, 2, 1);
  const Any model(GENERATE("ridge", "lctl", "wcsdlsr", "llc"));
  CHECK(fitted(model, data).score(test.X, test.y) >
        fitted(model, data.rows(range(600))).score(test.X, test.y) - 0.02);
}

#ifdef _OPENMP
TEST_CASE("Threads change no byte on a repeat, and the result only by rounding",
          "[methods][slow]") {
  const Any blank(GENERATE(from_range(Any::methods())));
  const Labelled data = clouds(240, GENERATE(90, 300), 4, 1, 1);
  const int usual = omp_get_max_threads();
  MatrixXd alone;
  for (const int threads : {1, 2, 3}) {
    omp_set_num_threads(threads);
    const Any model = fitted(blank, data);
    CHECK(bytes_of(fitted(blank, data)) == bytes_of(model));
    CHECK(omp_get_max_threads() == threads);
    if (threads == 1) alone = model.decision_function(data.X);
    if (model.is_linear()) CHECK(error_of(model.decision_function(data.X), alone) < 1e-7);
    CHECK(model.score(data.X, data.y) > 0.98);
  }
  omp_set_num_threads(usual);
}
#endif
