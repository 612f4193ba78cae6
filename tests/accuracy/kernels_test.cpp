#include <Eigen/Dense>

#include "accuracy/shapes.hpp"

namespace {

MatrixXd plain_distances(const MatrixXd& left, const MatrixXd& right, detail::Norm norm) {
  MatrixXd distances(left.cols(), right.cols());
  for (Index i = 0; i < left.cols(); ++i) {
    for (Index j = 0; j < right.cols(); ++j) {
      const VectorXd gap = left.col(i) - right.col(j);
      distances(i, j) = norm == detail::Norm::euclidean ? gap.norm() : gap.cwiseAbs().sum();
    }
  }
  return distances;
}

MatrixXd plain_laplace(const MatrixXd& distances) {
  return (-distances).array().exp();
}

MatrixXd plain_inverse(const MatrixXd& matrix) {
  return matrix.llt().solve(MatrixXd::Identity(matrix.rows(), matrix.cols()));
}

/// Three clouds, and kernel ridge regression on all their rows in order.
struct RidgeBench {
  Labelled data = clouds(30, 4, 3, 1, 1.5);
  MatrixXd points = data.X.transpose();
  MatrixXd labels = MatrixXd::Zero(3, 30);
  detail::TrainingSet<double> set{points, data.classes(), 3, {}};

  RidgeBench() {
    for (Index i = 0; i < 30; ++i) labels(data.y[i], i) = 1;
  }

  detail::KernelRidge<double> ridge() const {
    return {set, detail::DistinctSamples<double>(set), range(30), 30};
  }

  /// The sum over the points of the outer products of the fit's gradients, by central differences.
  MatrixXd gradient_products(const MatrixXd& map, detail::Norm norm, double mean,
                             double penalty) const {
    const MatrixXd mapped = map * points;
    const double factor = mean / plain_distances(mapped, mapped, norm).mean();
    const auto kernel = [&](const MatrixXd& others) {
      return plain_laplace(factor * plain_distances(mapped, map * others, norm));
    };
    const MatrixXd A = (labels.array() - 1.0 / 3).matrix() *
                       plain_inverse(kernel(points) + penalty * MatrixXd::Identity(30, 30));
    MatrixXd gradients(90, 4);
    for (Index f = 0; f < 4; ++f) {
      MatrixXd step = MatrixXd::Zero(4, 30);
      step.row(f).setConstant(1e-6);
      const MatrixXd slopes = A * (kernel(points + step) - kernel(points - step));
      gradients.col(f) = Eigen::Map<const VectorXd>(slopes.data(), 90);
    }
    const MatrixXd M = gradients.transpose() * gradients;
    return M / M.trace();
  }
};

template <typename Scalar>
double kernel_accuracy(const FeatureStep& step, const Labelled& data, const Labelled& test) {
  return fitted(Pipeline({step}, WCSDLSR<Scalar>()), data).score(test.X, test.y);
}

}  // namespace

TEMPLATE_TEST_CASE("Distances agree with plain loops at any size", "[kernels]", float, double) {
  const auto norm = GENERATE(detail::Norm::euclidean, detail::Norm::manhattan);
  const Index rows = GENERATE(1, 7, 64, 131), features = GENERATE(1, 19);
  const Matrix<TestType> left = gaussian<TestType>(features, rows, 1);
  const Matrix<TestType> right = gaussian<TestType>(features, 5, 2);
  const MatrixXd expected =
      plain_distances(left.template cast<double>(), right.template cast<double>(), norm);
  Matrix<TestType> values = Matrix<TestType>::Zero(rows, 5);
  detail::Distances<TestType>::add(norm, left, right, values);
  CHECK(error_of(values, expected) < allowed<TestType>);
  detail::Distances<TestType>::decay(values);
  CHECK((values.template cast<double>() - plain_laplace(expected)).norm() < allowed<TestType>);
}

TEST_CASE("A kernel's validation error is that of refitting without each group", "[kernels]") {
  RidgeBench bench;
  const Index group_size = GENERATE(1, 4);
  for (Index i = 0; i < 30; ++i) {
    bench.set.groups.push_back(i / group_size);
    bench.set.weights.push_back(i % 2 == 0 ? 0.5 : 1.5);
  }
  const MatrixXd kernel =
      plain_laplace(plain_distances(bench.points, bench.points, detail::Norm::euclidean) / 4);
  const VectorXd weights = Eigen::Map<const VectorXd>(bench.set.weights.data(), 30);
  const VectorXd priors = bench.labels * weights / 30;
  double expected = 0;
  for (Index i = 0; i < 30; ++i) {
    MatrixXd system = kernel;
    for (Index j = 0; j < 30; ++j)  // A huge penalty is a weight of 0.
      system(j, j) += j / group_size == i / group_size ? 1e12 : 0.2 / weights(j);
    const VectorXd output =
        (bench.labels.colwise() - priors) * plain_inverse(system) * kernel.col(i) + priors;
    expected += weights(i) * (output.cwiseMax(0).cwiseMin(1) - bench.labels.col(i)).squaredNorm();
  }
  Matrix<float> single = kernel.cast<float>();
  CHECK(bench.ridge().validate(single, 0.2).error == Approx(expected).epsilon(1e-4));
}

TEST_CASE("The learned metrics follow the gradients of the kernel's own fit", "[kernels]") {
  const RidgeBench bench;
  auto ridge = bench.ridge();
  detail::MetricLearner<double> learner(ridge);
  const Matrix<float> points = bench.points.cast<float>();

  MatrixXd D = MatrixXd::Identity(4, 4);
  MatrixXd S = D;
  for (int round = 0; round < 2; ++round) {
    D = bench.gradient_products(D, detail::Norm::manhattan, 1.5, 0.3)
            .diagonal()
            .cwiseSqrt()
            .asDiagonal();
    const Eigen::SelfAdjointEigenSolver<MatrixXd> eigen(
        bench.gradient_products(S, detail::Norm::euclidean, 0.75, 0.1));
    S = eigen.eigenvalues().cwiseSqrt().cwiseSqrt().asDiagonal() * eigen.eigenvectors().transpose();
  }
  const auto axes = learner.learn_axes(points, Vector<float>::Ones(4));
  CHECK(error_of(axes.map, D.diagonal()) < 1e-3);
  const MatrixXd found = learner.learn_directions(points, axes.relevance).map.cast<double>();
  CHECK(error_of(found.transpose() * found, S.transpose() * S) < 1e-3);
}

TEST_CASE("Ranks rise with the values, and no outlier sets a scale", "[kernels]") {
  MatrixXd samples = gaussian(3, 300, 1);
  samples.row(1) = (samples.row(1).array() > 1).cast<double>() * 40 + 7;
  samples.row(2).setConstant(5);
  samples(0, 0) = 1e9;
  const MatrixXd sorted = detail::sorted_features(samples);
  detail::SoftScale<double> soft;
  detail::RankScale<double> ranks;
  soft.fit(sorted);
  ranks.fit(sorted);
  CHECK(soft.factors(0) == Approx(1).margin(0.15));
  MatrixXd ranked = sorted.transpose();
  ranks.apply(ranked);
  CHECK(error_of(ranked.row(0), VectorXd::LinSpaced(300, 0, std::sqrt(12.0)).transpose()) < 0.01);
  CHECK(error_of(ranked.row(1), (sorted.col(1).array() - 7).matrix().transpose() / 40) < 1e-12);
  CHECK(ranked.row(2).norm() == 0);
}

TEMPLATE_TEST_CASE("The learned kernel finds the features that matter, in any units", "[kernels]",
                   float, double) {
  Labelled data = chessboard(240, 10, 1), test = chessboard(300, 10, 2);
  for (Labelled* part : {&data, &test}) {
    part->X.col(0) *= 1e-5;
    part->X.col(1) = (3 * part->X.col(1)).array().exp();
    part->X.col(4) *= 1e6;
  }
  const auto model = fitted(Pipeline({LearnedKernel()}, WCSDLSR<TestType>()), data);
  CHECK(model.score(test.X, test.y) > 0.9);
  const VectorXd importances = model.feature_importances();
  CHECK(importances.sum() == Approx(1));
  CHECK(importances.head(2).minCoeff() > 3 * importances.tail(8).maxCoeff());

  const auto loaded = from_bytes<AnyClassifier<TestType, int>>(bytes_of(model));
  CHECK(loaded.decision_function(test.X) == model.decision_function(test.X));
  CHECK(error_of(loaded.feature_importances(), importances) < 1e-6);
}

TEST_CASE("Screening lifts the features that depend on the labels, and no others", "[kernels]") {
  // Chi-squared is 20 here, on one degree of freedom.
  CHECK(detail::dependence_beyond_chance(MatrixXd{{30, 10, 0}, {10, 30, 0}}) ==
        Approx(19 - 3 * std::sqrt(2)));

  Labelled data{gaussian(400, 6, 1), clouds(400, 1, 2).y};
  for (Index i = 0; i < 400; ++i) {
    data.X(i, 0) *= 1 + 3 * data.y[i];   // Only its spread tells.
    data.X(i, 1) = i % 10 == 0 ? 0 : 1;  // Its rare value is the lower one,
    data.X(i, 2) = i % 10 == 1 ? 1 : 0;  // and here the higher.
  }
  const MatrixXd samples = data.X.transpose();
  const Vector<float> weights =
      detail::screen_features(samples, detail::sorted_features(samples), data.classes(), 2);
  CHECK(weights.head(3).minCoeff() > 1.5);
  CHECK(weights.tail(3).maxCoeff() == 1);
}

TEST_CASE("The learned kernel takes more features than it can learn directions for", "[kernels]") {
  const Labelled data = clouds(20, 1100, 2, 1, 2), test = clouds(20, 1100, 2, 2, 2);
  const auto model = fitted(Pipeline({LearnedKernel()}, WCSDLSR<>()), data);
  CHECK(model.report().chosen.at("mix") == 0);
  CHECK(from_bytes<Any>(bytes_of(model)).score(test.X, test.y) > 0.9);
}

TEST_CASE("A kernel's shortcuts give the model that its features give", "[kernels]") {
  const std::optional<int> landmarks = GENERATE(std::optional<int>(), std::optional<int>(12));
  const bool learned = GENERATE(false, true);
  const FeatureStep step =
      learned ? FeatureStep(LearnedKernel{landmarks}) : FeatureStep(RbfKernel{landmarks, {}});
  Indices rows = range(40);
  if (GENERATE(false, true)) rows.insert(rows.end(), {3, 3, 8});
  const Labelled data = chessboard(40, 3, 1).rows(rows), test = chessboard(20, 3, 2);
  const auto model = fitted(Pipeline({step}, Ridge<>()), data);
  CHECK(model.features(test.X).cols() == landmarks.value_or(40));

  const MatrixXd features = model.features(data.X);
  const Eigen::RowVectorXd mean = features.colwise().mean();
  const MatrixXd centred = features.rowwise() - mean;
  VectorXd y(features.rows());
  for (Index i = 0; i < y.size(); ++i) y(i) = data.y[i];
  MatrixXd system = centred.transpose() * centred;
  system.diagonal().array() += model.report().chosen.at("lambda");
  const VectorXd expected =
      ((model.features(test.X).rowwise() - mean) * plain_inverse(system) * centred.transpose() * y)
          .array() +
      y.mean();
  CHECK(error_of(model.decision_function(test.X).col(1), expected) < 1e-4);
}

TEST_CASE("Behind a kernel a whole-number weight equals repeating the row", "[kernels]") {
  const FeatureStep step = GENERATE(FeatureStep(LearnedKernel()), FeatureStep(RbfKernel{15, {}}));
  const Labelled data = chessboard(36, 3, 1);
  std::vector<double> weights;
  Indices rows;
  for (int i = 0; i < 36; ++i) {
    weights.push_back(1 + i % 3);
    rows.insert(rows.end(), 1 + i % 3, i);
  }
  Pipeline model({step}, Ridge<>());
  const MatrixXd expected = fitted(model, data.rows(rows)).decision_function(data.X);
  model.fit(data.X, data.y, weights);
  CHECK(error_of(model.decision_function(data.X), expected) < 1e-4);
}

TEMPLATE_TEST_CASE("No wild cell or column spoils a kernel", "[kernels]", float, double) {
  const FeatureStep step = GENERATE(FeatureStep(LearnedKernel()), FeatureStep(RbfKernel()));
  const std::string fault = GENERATE("cell", "sentinels", "timestamps", "huge noise", "offset");
  CAPTURE(step.index(), fault);
  Labelled data = chessboard(160, 4, 1), test = chessboard(300, 4, 2);
  const double clean = kernel_accuracy<TestType>(step, data, test);
  if (fault == "cell") data.X(5, 0) = 999999;
  for (Index i = 0; fault == "sentinels" && i < 160; i += 13) data.X(i, i % 4) = -9999;
  for (Labelled* part : {&data, &test}) {
    if (fault == "timestamps") part->X.col(3) = 1.7e9 + 1e7 * part->X.col(3).array();
    if (fault == "huge noise") part->X.rightCols(2) *= 1000;
    if (fault == "offset") part->X.array() += 1e4;
  }
  CHECK(clean > 0.95);
  CHECK(kernel_accuracy<TestType>(step, data, test) > clean - 0.03);
}

TEST_CASE("A kernel that standardised its features survives its file", "[kernels]") {
  Labelled data = chessboard(60, 3, 1);
  data.X.col(2) *= 1e4;
  const auto model = fitted(Pipeline({RbfKernel()}, WCSDLSR<>()), data);
  CHECK(model.report().chosen.at("kernel_scaled") == 1);
  CHECK(from_bytes<Any>(bytes_of(model)).decision_function(data.X) ==
        model.decision_function(data.X));
}

TEST_CASE("Groups keep near copies from flattering a kernel's search", "[kernels]") {
  const Labelled data = clouds(50, 6, 2, 1, 3);
  SampleInfo info;
  const Labelled copied = near_copies(data, 3, info.groups);
  Pipeline model({RbfKernel()}, Ridge<>());
  const double flattered = model.fit(copied.X, copied.y).chosen.at("lambda");
  CHECK(model.fit(copied.X, copied.y, info).chosen.at("lambda") > 8 * flattered);
}

TEST_CASE("A rare class gets landmarks of its own", "[kernels]") {
  Labelled data = chessboard(400, 2, 1);
  for (Index i = 0; i < 4; ++i) {
    data.X.row(i) = Eigen::RowVector2d(6, 6) + 0.1 * data.X.row(i);
    data.y[i] = 2;
  }
  const auto model = fitted(Pipeline({RbfKernel{16, 1.0}}, WCSDLSR<>()), data);
  CHECK(model.predict(data.X.topRows(4)) == std::vector<int>(4, 2));
  CHECK(model.score(data.X, data.y) > 0.97);
}

TEMPLATE_TEST_CASE("The kernels are finite on degenerate data", "[kernels]", float, double) {
  const FeatureStep step = GENERATE(FeatureStep(LearnedKernel()), FeatureStep(RbfKernel()),
                                    FeatureStep(LearnedKernel{1}), FeatureStep(RbfKernel{2, 1e30}));
  Pipeline model({step}, WCSDLSR<TestType>());
  model.fit(MatrixXd::Constant(4, 3, 2.5), {0, 1, 0, 1});
  CHECK(model.decision_function(gaussian(5, 3, 1)).allFinite());
  for (int seed = 0; seed < 25; ++seed) {
    CAPTURE(step.index(), seed);
    detail::Random random(seed);
    const Index N = 2 + random.below(20), n = 1 + random.below(8);
    const VectorXd scales = (gaussian(n, 1, seed) * 3 * (seed % 4)).array().exp();
    MatrixXd X = gaussian(N, n, seed);
    if (seed % 3 == 0) X = X.array().round();
    model.fit(X * scales.asDiagonal(), clouds(N, 1, 2 + seed % 5).y);
    CHECK(model.decision_function(gaussian(5, n, 1)).allFinite());
  }
}
