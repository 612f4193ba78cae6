#include <algorithm>

#include "support/data.hpp"
#include "support/shells.hpp"

TEST_CASE("What a temporary linear model gives outlives it", "[shell]") {
  const auto model = fitted(Ridge<>(), clouds(12, 3, 3));
  STATIC_REQUIRE(!std::is_reference_v<decltype(model.linear_model().weights())>);
  const auto& weights = model.linear_model().weights();
  const auto& intercept = model.linear_model().intercept();
  const auto& classes = model.linear_model().classes();
  const LinearModel<> kept = model.linear_model();
  CHECK(weights == kept.weights());
  CHECK(intercept == kept.intercept());
  CHECK(classes == model.classes());
  CHECK(kept.weights().data() == kept.weights().data());
  CHECK(model.learned_matrices().at("weights") == weights);
}

TEST_CASE("A model that was moved from works as an unfitted one", "[shell]") {
  const Labelled data = clouds(12, 3, 3);
  Any first = fitted(Pipeline<Ridge<>>({UnitLength()}), data), second = first, target;
  const Any taken = std::move(first);
  target = std::move(second);
  for (Any* model : {&first, &second}) {  // NOLINT(bugprone-use-after-move)
    CHECK(!model->is_fitted());
    CHECK(model->method() == "ridge");
    CHECK_THROWS_AS(model->predict(data.X), NotFitted);
    model->set("rule", "argmax");
    CHECK(bytes_of(fitted(*model, data)) == bytes_of(taken));
  }
}

TEST_CASE("A typed model that was assigned another kind refuses its own calls", "[shell]") {
  const Labelled data = clouds(12, 3, 3);
  LCTL<> lctl;
  Pipeline<Ridge<>> pipeline;
  Calibrated<Ridge<>> calibrated;
  for (Classifier<>* base : std::vector<Classifier<>*>{&lctl, &pipeline, &calibrated})
    *base = fitted(WCSDLSR<>(), data);
  CHECK_THROWS_WITH(lctl.head(), says("lctl object was assigned a wcsdlsr"));
  CHECK_THROWS_AS(lctl.options(), InvalidInput);
  CHECK_THROWS_AS(lctl.mu(), InvalidInput);
  CHECK_THROWS_AS(pipeline.features(data.X), InvalidInput);
  CHECK_THROWS_AS(pipeline.classifier(), InvalidInput);
  CHECK_THROWS_AS(calibrated.classifier(), InvalidInput);
  CHECK_THROWS_AS(calibrated.temperature(), InvalidInput);
}

TEST_CASE("A model loads from a pointer and a size", "[shell]") {
  const std::string bytes = bytes_of(fitted(Ridge<>(), clouds(12, 3, 3)));
  CHECK(bytes_of(Ridge<>::load(bytes.data(), bytes.size())) == bytes);
  CHECK(bytes_of(Any::load(bytes.data(), bytes.size())) == bytes);
  CHECK(LinearModel<float>::load(bytes.data(), bytes.size()).feature_count() == 3);
  CHECK_THROWS_WITH(Any::load(bytes.data(), bytes.size() - 1), says("cut short"));
  CHECK_THROWS_WITH(Any::load(nullptr, 0), says("empty"));
}

TEST_CASE("The best classes are the highest scores, in order", "[shell]") {
  const Labelled data = clouds(300, 5, 300);
  const auto model = fitted(Ridge<>({1.0}), data);
  VectorXd scores(300);
  model.scores_into(data.X.row(280), scores);
  Indices order = range(300);
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return scores(a) > scores(b); });
  for (const Index k : {0, 1, 7, 400}) {
    std::vector<RankedClass<>> best(k);
    REQUIRE(model.best_classes(data.X.row(280), best) == std::min<Index>(k, 300));
    for (Index i = 0; i < std::min<Index>(k, 300); ++i) {
      CHECK(best[i].index == order[i]);
      CHECK(best[i].score == Approx(scores(order[i])));
    }
  }
}

TEST_CASE("A model that learned nothing says so, and a sound one does not", "[shell]") {
  const auto warnings = [](const Any& model) {
    return detail::comma_list(from_bytes<Any>(bytes_of(model)).report().warnings);
  };
  Labelled data = clouds(GENERATE(200, 5000), 1, 2);
  for (Index i = 0; i < data.X.rows(); ++i) data.X(i) = data.y[i] = i % 50 == 0 ? 1 : 0;
  CHECK_THAT(warnings(fitted(Any("ridge"), data)), !says("largest class"));
  data.X = gaussian(data.X.rows(), 1, 1);
  CHECK_THAT(warnings(fitted(Any("ridge"), data)),
             says("no better than always answering the largest class"));
}

TEST_CASE("The nearest rule tells apart the levels of one feature", "[shell]") {
  const int classes = GENERATE(3, 5);
  const auto levels = [&](std::uint64_t seed) {
    Labelled data{0.05 * gaussian(60, 1, seed), clouds(60, 1, classes).y};
    for (Index i = 0; i < 60; ++i) data.X(i) += data.y[i];
    return data;
  };
  Any model(GENERATE("ridge", "wcsdlsr", "lctl"));
  model.set("rule", "nearest");
  const std::string bytes = bytes_of(fitted(model, levels(1)));
  CHECK(from_bytes<LinearModel<>>(bytes).score(levels(2).X, levels(2).y) == 1);
}

TEST_CASE("Affine steps are merged into the stages around them", "[shell]") {
  const Labelled data = clouds(30, 6, 3);
  const Pipeline inner({RandomProjection{4}, UnitLength(), StandardScaling()}, Ridge<>());
  const auto model = fitted(Pipeline({UnitLength(), StandardScaling()}, Calibrated(inner)), data);
  CHECK(model.stages().size() == 4);
  CHECK(model.steps().size() == 5);
  CHECK(model.steps()[2].options.at(0).value == "4");
  CHECK(error_of(run_stages(model.stages(), data.X), model.decision_function(data.X)) < 1e-12);

  const auto kernel = fitted(Pipeline<Ridge<>>({RbfKernel()}), data);
  CHECK(!kernel.capabilities().exportable);
  CHECK(kernel.capabilities().keeps_samples);
  CHECK_THROWS_WITH(kernel.stages(), says("cannot be exported"));
  Any nearest = fitted(Ridge<>({1.0, true, ClassWeight::none, Rule::nearest}), data);
  nearest.set("rule", "argmax");
  CHECK(nearest.capabilities().keeps_samples);
  CHECK(!fitted(nearest, data).capabilities().keeps_samples);
  CHECK(describe_options(RbfKernel{7, {}}).at(0).value == "7");
}

TEST_CASE("Importances follow what a column does, not its units", "[shell]") {
  Labelled data{gaussian(600, 4, 1), {}};
  for (Index i = 0; i < 600; ++i) {
    data.X(i, 3) = static_cast<double>(i % 40);  // A code of noise, with many levels.
    data.y.push_back(2 * data.X(i, 0) + data.X(i, 1) > 0 ? 1 : 0);
  }
  data.X.col(0) *= 1000;
  using Steps = std::vector<FeatureStep>;
  const Steps steps = GENERATE(Steps{}, Steps{StandardScaling()}, Steps{OneHot{{3}}, Impute()});
  const auto model = from_bytes<Any>(bytes_of(fitted(Pipeline<Ridge<>>(steps), data)));
  const VectorXd shares = model.feature_importances();
  REQUIRE(shares.size() == 4);
  CHECK(shares.sum() == Approx(1));
  CHECK(shares(0) / shares(1) == Approx(2).margin(0.3));
  CHECK(shares.tail(2).maxCoeff() < 0.6 * shares(1));
  CHECK(model.table_features()[0].importance / model.table_features()[1].importance ==
        Approx(shares(0) / shares(1)));
  CHECK(fitted(Any("llc"), data).feature_importances().size() == 0);
}
