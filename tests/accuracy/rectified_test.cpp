#include <Eigen/Dense>

#include "accuracy/shapes.hpp"

namespace {

/// The outputs TX + t of the method as its documentation states it, with the whole of V and the
/// paper's SVD. X is centred, with one sample a column, and each class has one atom.
MatrixXd plain_rectified(const MatrixXd& X, const std::vector<int>& y, double mu, int rounds,
                         bool exact) {
  const Index n = X.rows(), N = X.cols();
  const MatrixXd system = X * X.transpose() + mu * MatrixXd::Identity(n, n);
  const MatrixXd whiten = system.llt().matrixL().solve(MatrixXd::Identity(n, n));
  MatrixXd V = MatrixXd::Zero(*std::max_element(y.begin(), y.end()) + 1, N);
  for (Index i = 0; i < N; ++i) V(y[i], i) = 1;
  MatrixXd last = V;
  for (int round = 0;; ++round) {
    const MatrixXd M = V * (whiten * X).transpose();
    MatrixXd T = M * whiten;
    if (exact || round == rounds) {
      const Eigen::JacobiSVD<MatrixXd> svd(M, Eigen::ComputeThinU | Eigen::ComputeThinV);
      const Eigen::ArrayXd s = svd.singularValues();
      const VectorXd gains = (s > 1e-6).select((s + (s * s + 2 * mu).sqrt()) / 2, 0);
      T = svd.matrixU() * gains.asDiagonal() * svd.matrixV().transpose() * whiten;
    }
    MatrixXd F = (T * X).colwise() + V.rowwise().mean();
    if (round == rounds) return F;
    MatrixXd dragged = F.cwiseMin(0);
    for (Index i = 0; i < N; ++i) dragged(y[i], i) = std::max(F(y[i], i), 1.0);
    V = dragged + round / (round + 3.0) * (dragged - last);
    last = dragged;
  }
}

}  // namespace

TEST_CASE("Rectified LCTL agrees with its plain statement", "[rectified]") {
  const auto [samples, features, exact] = GENERATE(
      table<Index, Index, bool>({{60, 3, true}, {60, 3, false}, {60, 9, false}, {20, 30, false}}));
  CAPTURE(samples, features, exact);
  const Labelled data = clouds(samples, features, 5, 1, 1.5);
  RectifiedLCTLOptions options;
  options.atoms_per_class = 1;
  options.mu = 0.7;
  options.eta = 0.1;
  options.exact = exact;
  options.max_iterations = 6;
  options.tolerance = 0;
  const auto model = fitted(RectifiedLCTL<>(options), data);

  MatrixXd X = (data.X.rowwise() - data.X.colwise().mean()).transpose();
  X *= std::sqrt(static_cast<double>(samples)) / X.norm();
  const MatrixXd codes = plain_rectified(X, data.y, 0.7, 6, exact).cwiseMax(0);
  CHECK(error_of(model.transform(data.X), codes.transpose()) < 1e-6);

  MatrixXd H = MatrixXd::Zero(5, samples);
  for (Index i = 0; i < samples; ++i) H(data.y[i], i) = 1;
  const MatrixXd Z = codes.colwise() - codes.rowwise().mean();
  const MatrixXd system = Z * Z.transpose() + 0.1 * MatrixXd::Identity(5, 5);
  const MatrixXd scores =
      (H * system.llt().solve(Z).transpose() * Z).colwise() + H.rowwise().mean();
  CHECK(error_of(model.decision_function(data.X), scores.transpose()) < 1e-6);
}

TEMPLATE_TEST_CASE("Rectified LCTL bends its boundary, in mixed units", "[rectified]", float,
                   double) {
  Labelled data = chessboard(200, 4, 1), test = chessboard(300, 4, 2);
  const double unit = GENERATE(1.0, 1e4);
  for (Labelled* part : {&data, &test}) part->X.col(0) *= unit;
  const auto model = fitted(RectifiedLCTL<TestType>(), data);
  CHECK(model.score(test.X, test.y) > 0.93);
  CHECK(fitted(LCTL<TestType>(), data).score(test.X, test.y) < 0.7);
  const VectorXd importances = model.feature_importances();
  CHECK(importances.head(2).minCoeff() > 2 * importances.tail(2).maxCoeff());
  CHECK(model.report().stop == StopReason::converged);
  const Matrix<TestType> codes = model.transform(test.X);
  const Index k = model.atoms_per_class();
  Index zeros = 0;  // On the other class's atoms; a sample's own class is free to use its own.
  for (Index i = 0; i < 300; ++i)
    zeros += (codes.row(i).segment((1 - test.y[i]) * k, k).array() == 0).count();
  CHECK(zeros > 150 * k);
}

TEST_CASE("Rectified LCTL's codes are mostly zero", "[rectified]") {
  const MatrixXd codes =
      fitted(RectifiedLCTL<>(), clouds(120, 12, 8)).transform(clouds(80, 12, 8, 2).X);
  CHECK(codes.minCoeff() == 0);
  CHECK(2 * (codes.array() == 0).count() > codes.size());
}

TEST_CASE("Rectified LCTL takes a whole-number weight as a repeated row", "[rectified]") {
  const Labelled data = clouds(36, GENERATE(5, 90), 3, 1, 1.5);
  std::vector<double> weights;
  Indices rows;
  for (int i = 0; i < 36; ++i) {
    weights.push_back(1 + i % 2);
    rows.insert(rows.end(), 1 + i % 2, i);
  }
  RectifiedLCTL<> model;
  const MatrixXd expected = fitted(model, data.rows(rows)).decision_function(data.X);
  model.fit(data.X, data.y, weights);
  CHECK(error_of(model.decision_function(data.X), expected) < 1e-4);
}

TEST_CASE("Rectified LCTL's matrices give its scores", "[rectified]") {
  const Labelled data = chessboard(80, 3, 1);
  const auto model = fitted(RectifiedLCTL<>(), data);
  auto learned = model.learned_matrices();
  const MatrixXd codes =
      ((learned["T"] * data.X.transpose()).colwise() + learned["T_intercept"].col(0)).cwiseMax(0);
  const MatrixXd scores = (learned["W"] * codes).colwise() + learned["W_intercept"].col(0);
  CHECK(error_of(scores.transpose(), model.decision_function(data.X)) < 1e-10);
  CHECK(model.stages().size() == 3);
}

TEST_CASE("k-means finds the weighted means of clear clusters", "[rectified]") {
  const Labelled data = clouds(60, 8, 3, 1, 0.1);
  std::vector<double> weights;
  MatrixXd sums = MatrixXd::Zero(8, 3);
  for (Index i = 0; i < 60; ++i) {
    weights.push_back(i < 30 ? 1 : 3);
    sums.col(data.y[i]) += weights.back() * data.X.row(i).transpose();
  }
  const MatrixXd points = data.X.transpose();
  const detail::KMeans<double> clusters(points, weights, 3, 5);
  CHECK(error_of(clusters.centres, sums / 40) < 1e-12);
  CHECK(clusters.nearest(points) == data.classes());
}
