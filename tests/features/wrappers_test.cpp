#include "support/data.hpp"

namespace {

Labelled rings(std::uint64_t seed) {
  Labelled data{gaussian(200, 2, seed).rowwise().normalized(), clouds(200, 1, 2).y};
  for (Index i = 0; i < 200; ++i) data.X.row(i) *= 1 + data.y[i];
  data.X += 0.1 * gaussian(200, 2, seed + 10);
  return data;
}

}  // namespace

TEMPLATE_TEST_CASE("A pipeline is its maps and then its classifier, in one file", "[features]",
                   float, double) {
  using Steps = std::vector<FeatureStep>;
  const RandomProjection projection{5, 1};
  const Steps steps =
      GENERATE_COPY(Steps{}, Steps{StandardScaling(), projection}, Steps{projection, UnitLength()},
                    Steps{UnitLength(), RbfKernel{20, 1.0}, StandardScaling()});
  AnyClassifier<TestType, int> inner(GENERATE("wcsdlsr", "src"));
  inner.set("rule", GENERATE("argmax", "nearest"));
  const Labelled data = clouds(45, 8, 3), test = clouds(20, 8, 3, 2);
  const auto model = fitted(Pipeline(steps, inner), data);
  const Matrix<TestType> scores = model.decision_function(test.X);
  inner.fit(model.features(data.X), data.y);
  CHECK(error_of(inner.decision_function(model.features(test.X)), scores) < allowed<TestType>);
  CHECK(error_of(model.classifier().transform(model.features(test.X)), model.transform(test.X)) <
        allowed<TestType>);
  CHECK(from_bytes<decltype(inner)>(bytes_of(model)).decision_function(test.X) == scores);
  CHECK(bytes_of(from_bytes<Pipeline<decltype(inner)>>(bytes_of(model))) == bytes_of(model));
  if (model.is_linear())
    CHECK(from_bytes<LinearModel<TestType>>(bytes_of(model)).decision_function(test.X) == scores);
}

TEST_CASE("Each map does what it says", "[features]") {
  Labelled data = clouds(30, 4, 3);
  data.X.col(3).setConstant(0.1);
  const auto features = [&](const FeatureStep& step) {
    return fitted(Pipeline<Ridge<>>({step}), data).features(data.X);
  };
  const MatrixXd standard = features(StandardScaling());
  CHECK(standard.colwise().mean().norm() < 1e-12);
  CHECK(error_of(standard.colwise().squaredNorm(), Eigen::RowVector4d(30, 30, 30, 0)) < 1e-12);
  CHECK(error_of(features(UnitLength()), data.X.rowwise().normalized()) < 1e-12);
  CHECK(error_of(detail::gram(features(RandomProjection{4000, 1})), detail::gram(data.X)) < 0.1);
  CHECK(features(RandomProjection{3, 1}) != features(RandomProjection{3, 2}));
  MatrixXd kernel(30, 30);
  for (Index i = 0; i < 30; ++i)
    kernel.col(i) =
        (-0.3 * (data.X.rowwise() - data.X.row(i)).rowwise().squaredNorm()).array().exp();
  CHECK(error_of(detail::gram(features(RbfKernel{100, 0.3})), kernel) < 1e-6);
}

TEMPLATE_TEST_CASE("The kernel map learns rings, in any units and with repeated samples",
                   "[features]", float, double) {
  Labelled data = rings(1);
  const Labelled test = rings(2);
  data.X.bottomRows(50) = data.X.topRows(50);
  const double unit = GENERATE(1e-6, 1e6);
  Pipeline model({RbfKernel()}, WCSDLSR<TestType>());
  model.fit((data.X.array() + 100) * unit, data.y);
  CHECK(model.score((test.X.array() + 100) * unit, test.y) > 0.98);
  CHECK(fitted(WCSDLSR<TestType>(), data).score(test.X, test.y) < 0.7);
}

TEST_CASE("Probabilities are calibrated, and unsure answers are unknown", "[calibration]") {
  const Any inner(GENERATE("wcsdlsr", "lctl"));
  const Labelled data = clouds(600, 10, 4, 1, 2), test = clouds(4000, 10, 4, 2, 2);
  const auto model = fitted(Calibrated(inner, {5, 0.7}), data);
  const MatrixXd probabilities = model.predict_proba(test.X);
  CHECK(error_of(probabilities.rowwise().sum(), VectorXd::Ones(4000)) < 1e-12);
  CHECK(calibration_error(probabilities, model.classes(), test.y) < 0.05);
  const std::vector<int> labels = fitted(inner, data).predict(test.X);
  const auto answers = from_bytes<LinearModel<>>(bytes_of(model)).predict_or_unknown(test.X);
  for (Index i = 0; i < 300; ++i) {
    CHECK(answers[i].value_or(-1) == (probabilities.row(i).maxCoeff() >= 0.7 ? labels[i] : -1));
  }
  CHECK(from_bytes<Calibrated<Any>>(bytes_of(model)).predict_proba(test.X) == probabilities);
  CHECK_THROWS_WITH(model.classifier().predict_proba(test.X), says("Calibrated"));
  CHECK_THROWS_WITH(fitted(model, clouds(4, 10, 4)), says("too few samples to hold any out"));
  CHECK_THROWS_WITH(fitted(Calibrated(inner, {5, 1.5}), data), says("threshold is 1.5"));
}
