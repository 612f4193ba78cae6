#include <array>

#include "support/data.hpp"

namespace {

/// Unit Gaussians, with one sample in 20 shifted by 2.5 along the first axis.
Labelled rare_positives(Index samples, std::uint64_t seed) {
  Labelled data{gaussian(samples, 4, seed), {}};
  for (Index i = 0; i < samples; ++i) data.X(i, 0) += 2.5 * data.y.emplace_back(i % 20 == 0);
  return data;
}

double share_answered(const Predictor<>& model, const MatrixXd& X) {
  const auto answers = model.predict_or_unknown(X);
  return 1 - detail::as_double(std::count(answers.begin(), answers.end(), std::nullopt)) /
                 detail::as_double(X.rows());
}

}  // namespace

TEST_CASE("A rare class gets its true probability", "[calibration]") {
  const Any inner(GENERATE("wcsdlsr", "lctl", "ridge"));
  const Labelled data = rare_positives(2000, 1);
  auto model = fitted(Calibrated(inner), data);
  MatrixXd X = MatrixXd::Zero(5, 4);
  X.col(0) << 0, 1.5, 2.5, 3.35, 5;
  const MatrixXd probabilities = model.predict_proba(X);
  for (Index i = 0; i < X.rows(); ++i) {
    const double truth = 1 / (1 + 19 * std::exp(2.5 * (1.25 - X(i, 0))));
    CHECK(probabilities(i, 1) == Approx(truth).margin(0.1));
  }
  CHECK(model.decision_function(X) == fitted(inner, data).decision_function(X));
  CHECK(model.predict(X) == std::vector{0, 0, 1, 1, 1});

  model.set_threshold(0.8);
  using Answers = std::vector<std::optional<int>>;
  CHECK(model.predict_or_unknown(X.bottomRows(3)) == Answers{std::nullopt, 1, 1});
}

TEST_CASE("A rare class among three gets its own slope, and the likeliest class is the answer",
          "[calibration]") {
  const Any inner(GENERATE("wcsdlsr", "lctl", "dlsr"));
  const std::uint64_t seed = GENERATE(1, 2);
  Labelled data{gaussian(15'000, 4, seed), {}};
  for (int i = 0; i < 15'000; ++i) data.X(i, data.y.emplace_back(i % 25 == 0 ? 2 : i % 2)) += 2;
  const auto model = fitted(Calibrated(inner), data);
  const MatrixXd P = model.predict_proba(data.X);
  const std::vector<int> answers = model.predict(data.X);
  double shortfall = 0, sure = 0, unlikely = 0;
  for (Index i = 0; i < P.rows(); ++i) {
    const Eigen::Array3d odds =
        (2 * data.X.row(i).head(3).transpose()).array().exp() * Eigen::Array3d(12, 12, 1);
    unlikely += P(i, answers[i]) < P.row(i).maxCoeff() ? 1 : 0;
    if (odds(2) < 0.7 * odds.sum()) continue;
    shortfall += odds(2) / odds.sum() - P(i, 2);
    ++sure;
  }
  CHECK(std::abs(shortfall / sure) < 0.06);
  CHECK(unlikely == 0);
}

TEST_CASE("Balanced classes have the probabilities that the same weights give", "[calibration]") {
  const Labelled data = rare_positives(600, 1);
  std::vector<double> weights;
  for (const int label : data.y) weights.push_back(label == 1 ? 10 : 10.0 / 19);
  Any weighted = Calibrated(Any(GENERATE("wcsdlsr", "auto"))), balanced = weighted;
  weighted.fit(data.X, data.y, weights);
  balanced.set("class_weight", "balanced");
  CHECK(error_of(fitted(balanced, data).predict_proba(data.X), weighted.predict_proba(data.X)) <
        1e-3);
}

TEST_CASE("With costs the answer is the class of least expected cost", "[calibration]") {
  const Labelled data = clouds(300, 3, 3, 1, 2);
  auto model = fitted(Calibrated(Ridge<>()), data);
  const std::vector<int> usual = model.predict(data.X);
  model.set_costs({{2, 5}, {0, 0.5}});
  const auto served = from_bytes<FittedModel<double, int>>(bytes_of(model));
  const MatrixXd gains = served.predict_proba(data.X) * Eigen::Vector3d(0.5, 1, 5).asDiagonal();
  const std::vector<int> answers = served.predict(data.X);
  CHECK(answers != usual);
  for (Index i = 0; i < 300; ++i) {
    REQUIRE(gains(i, answers[i]) == gains.row(i).maxCoeff());
    REQUIRE(model.predict_index(data.X.row(i)) == answers[i]);
  }
  CHECK_THROWS_WITH(model.set_costs({{7, 2}}), says("no class \"7\""));
  CHECK_THROWS_WITH(model.set_costs({{1, 0}}), says("above 0"));
  CHECK_THROWS_WITH(fitted(Ridge<>(), data).set_costs({{1, 2}}), says("Calibrated"));
  model.set_costs({});
  CHECK(model.predict(data.X) == usual);
}

TEST_CASE("Offsets do no harm where the classes need none", "[calibration]") {
  const Labelled test = clouds(1000, 20, 20, 9, 1.2);
  const auto model = fitted(Calibrated(Ridge<>()), clouds(300, 20, 20, GENERATE(1, 2, 3), 1.2));
  const MatrixXd scores = model.decision_function(test.X);
  ScoreCurve shared = model.calibration();
  shared.offsets.setZero();
  shared.slopes.setZero();
  MatrixXd plain = scores.transpose();
  for (Index i = 0; i < plain.cols(); ++i) {
    shared.logits(&plain(0, i), &plain(0, i));
    detail::softmax(&plain(0, i), 20);
  }
  plain.transposeInPlace();
  CHECK(log_loss(model.predict_proba(test.X), model.classes(), test.y) <
        1.02 * log_loss(plain, model.classes(), test.y));
}

TEST_CASE("Scores that tell nothing give each class its share", "[calibration]") {
  const Labelled noise{gaussian(200, 3, 5), clouds(200, 1, 4).y};
  CHECK(fitted(Calibrated(Ridge<>()), noise).predict_proba(noise.X).maxCoeff() < 0.4);
  const Labelled constant{MatrixXd::Ones(40, 2), rare_positives(40, 1).y};
  CHECK(fitted(Calibrated(Ridge<>()), constant).predict_proba(constant.X)(0, 0) ==
        Approx(0.95).margin(0.05));
}

TEST_CASE("Calibration leaves groups out together", "[calibration]") {
  // Each row of noise comes five times, nearly the same, so that its copies give it away.
  SampleInfo info;
  for (Index i = 0; i < 200; ++i) info.groups.push_back(i % 40);
  Labelled data = Labelled{gaussian(40, 60, 1), clouds(40, 1, 2).y}.rows(info.groups);
  data.X += 0.01 * gaussian(200, 60, 2);
  Calibrated model(Ridge<>({1.0}));
  const auto confidence = [&] {
    return model.predict_proba(gaussian(100, 60, 3)).rowwise().maxCoeff().mean();
  };
  model.fit(data.X, data.y);
  CHECK(confidence() > 0.75);
  model.fit(data.X, data.y, info);
  CHECK(confidence() < 0.65);
}

TEST_CASE("Strangers are unknown, and the wanted share of the rest is not", "[calibration]") {
  const Labelled all = clouds(1200, 60, 30), fresh = clouds(1200, 60, 30, 2);
  Indices enrolled, others;
  for (Index i = 0; i < 1200; ++i) (all.y[i] < 20 ? enrolled : others).push_back(i);
  CalibrationOptions options;
  options.accept = 0.9;
  const auto model = fitted(Calibrated(Ridge<>(), options), all.rows(enrolled));
  const MatrixXd known = fresh.rows(enrolled).X;
  auto linear = from_bytes<LinearModel<>>(bytes_of(model));
  CHECK(linear.predict_or_unknown(fresh.X) == model.predict_or_unknown(fresh.X));
  CHECK(share_answered(linear, known) == Approx(0.9).margin(0.04));
  CHECK(share_answered(linear, fresh.rows(others).X) < 0.02);
  CHECK(share_answered(linear, 5 * gaussian(300, 60, 7)) < 0.02);

  // The public description gives the same answers.
  const StrangerGate gate = linear.calibration().strangers.value();
  const MatrixXd scores = linear.decision_function(known);
  for (Index i = 0, best = 0; i < 100; ++i) {
    scores.row(i).maxCoeff(&best);
    const VectorXd z = scores.row(i).transpose() - gate.centre;
    const double cosine = z.normalized().dot(gate.means.col(best).normalized());
    CHECK(linear.predict_index_or_unknown(known.row(i)).has_value() ==
          (cosine >= gate.least_similarity));
  }
  linear.set_accept(0.5);
  CHECK(share_answered(from_bytes<LinearModel<>>(bytes_of(linear)), known) ==
        Approx(0.5).margin(0.07));
  linear.set_accept(1);
  CHECK(share_answered(linear, fresh.X) == 1);
}

TEST_CASE("Strangers are told with two classes, and a class may have one sample", "[calibration]") {
  CalibrationOptions options;
  options.accept = 0.9;
  const auto pair = fitted(Calibrated(Ridge<>(), options), clouds(400, 10, 2));
  CHECK(share_answered(pair, clouds(400, 10, 2, 2).X) == Approx(0.9).margin(0.05));
  CHECK(share_answered(pair, 30 * gaussian(300, 10, 7)) < 0.1);
  CHECK_THAT(pair.report().notes.back(), says("strangers may pass"));
  CHECK(pair.report().warnings.empty());
  CHECK_THAT(fitted(pair, clouds(200, 10, 2, 1, 4)).report().warnings.at(0),
             says("many strangers will pass"));

  Labelled data = clouds(100, 30, 5, 1, 0.2);
  data.X.row(0) = gaussian(1, 30, 8);
  data.y[0] = 5;
  CHECK(fitted(Calibrated(Ridge<>(), options), data).predict_or_unknown(data.X)[0] == 5);
}

TEST_CASE("A threshold moves on a fitted or loaded model, and on that one alone", "[calibration]") {
  const Labelled data = clouds(200, 4, 3, 1, 1.5);
  const Any strict = fitted(Pipeline({UnitLength()}, Calibrated(Ridge<>(), {5, 0.8})), data);
  const Any loose = fitted(Pipeline({UnitLength()}, Calibrated(Ridge<>())), data);
  Any moved = loose;
  moved.set_threshold(0.8);
  CHECK(share_answered(strict, data.X) < 0.9);
  CHECK(share_answered(loose, data.X) == 1);
  CHECK(moved.predict_or_unknown(data.X) == strict.predict_or_unknown(data.X));
  const Any loaded = from_bytes<Any>(bytes_of(moved));
  CHECK(loaded.predict_or_unknown(data.X) == strict.predict_or_unknown(data.X));
  CHECK(bytes_of(fitted(loaded, data)) == bytes_of(strict));
  CHECK_THROWS_WITH(moved.set_threshold(1.5), says("threshold is 1.5"));
  CHECK_THROWS_WITH(moved.set_accept(0.9), says("accept below 1"));
  CHECK_THROWS_WITH(fitted(Ridge<>(), data).set_threshold(0.5), says("Calibrated"));
}
