#include "support/data.hpp"
#include "support/plain.hpp"

namespace {

double log_determinant(const MatrixXd& A) {
  return 2 * A.llt().matrixLLT().diagonal().array().log().sum();
}

}  // namespace

TEMPLATE_TEST_CASE("The T update is the minimiser for wide, square and tall T", "[solvers]", float,
                   double) {
  const Index K = GENERATE(3, 6, 11);
  const double mu = 0.7;
  const MatrixXd X = gaussian(6, 40, 1), Z = gaussian(K, 40, 2);
  const MatrixXd G = X * X.transpose() + mu * plain::identity(6);
  const auto objective = [&](const MatrixXd& T) {
    const MatrixXd square = K >= 6 ? MatrixXd(T.transpose() * T) : MatrixXd(T * G * T.transpose());
    return MatrixXd(T * X - Z).squaredNorm() + mu * (T.squaredNorm() - log_determinant(square) / 2);
  };
  const MatrixXd T =
      TransformUpdate<TestType>(X, mu).solve(Z.cast<TestType>()).template cast<double>();
  const MatrixXd of_log_det =
      K >= 6 ? MatrixXd(plain::solve(T.transpose() * T, T.transpose()).transpose())
             : plain::solve(T * G * T.transpose(), T * G);
  CHECK(error_of(MatrixXd(2 * T * G - mu * of_log_det), MatrixXd(2 * Z * X.transpose())) <
        allowed<TestType>);
  CHECK(error_of(T, plain::transform_update(X, Z, mu)) < allowed<TestType>);
  for (int seed = 0; seed < 20; ++seed)
    CHECK(objective(T + 1e-3 * gaussian(K, 6, seed)) > objective(T));
}

TEMPLATE_TEST_CASE("The T update works with fewer samples than features, and at any rank",
                   "[solvers]", float, double) {
  const Index K = GENERATE(4, 14);
  const MatrixXd X = gaussian(20, 9, 1), Z = gaussian(K, 9, 2);
  const TransformUpdate<TestType> update(X, 0.3);
  const MatrixXd T = update.solve(Z.cast<TestType>()).template cast<double>();
  CHECK(error_of(MatrixXd(T * X), MatrixXd(plain::transform_update(X, Z, 0.3) * X)) <
        allowed<TestType>);
  CHECK(update.solve(Matrix<TestType>::Ones(K, 9)).allFinite());
  CHECK(update.solve(Matrix<TestType>::Zero(K, 9)).allFinite());
}

TEMPLATE_TEST_CASE("The ridge system zeroes its gradient, primal and dual", "[solvers]", float,
                   double) {
  const Index n = GENERATE(5, 30);
  const bool intercept = GENERATE(true, false);
  const MatrixXd X = gaussian(n, 12, 1).array() + 1, T = gaussian(3, 12, 2);
  const VectorXd weights = gaussian(12, 1, 3).array().exp();
  const auto map = RidgeSystem<TestType>(X, intercept, {weights.begin(), weights.end()})
                       .solve(T.cast<TestType>(), 0.4);
  const MatrixXd W = map.weights.template cast<double>();
  const MatrixXd residuals =
      ((T - W * X).colwise() - map.intercept.template cast<double>()) * weights.asDiagonal();
  CHECK(error_of(MatrixXd(residuals * X.transpose()), 0.4 * W) < allowed<TestType>);
  CHECK((intercept ? residuals.rowwise().sum().norm() : map.intercept.norm()) < allowed<TestType>);
}

TEMPLATE_TEST_CASE("Both dragging solvers meet the optimality conditions, and agree", "[solvers]",
                   float, double) {
  const Labelled data = clouds(24, GENERATE(5, 30), 3, 1, 1);
  const MatrixXd X = data.X.transpose(), H = plain::one_hot(data.y, 3);
  const Eigen::ArrayXXd Y = 2 * H.array() - 1;
  DraggingOptions options{
      1.5, 0.3, 4, GENERATE(true, false), DraggingSolver::alm, 20'000, allowed<TestType> / 2000};
  const double bound = allowed<TestType>;
  std::vector<MatrixXd> weights;
  for (const DraggingSolver solver : {DraggingSolver::alm, DraggingSolver::accelerated}) {
    options.solver = solver;
    const auto result = solve_dragging(X.cast<TestType>(), data.classes(), options);
    const MatrixXd W = result.map.weights.template cast<double>(),
                   T = result.targets.template cast<double>();
    const MatrixXd residuals =
        ((W * X).colwise() + result.map.intercept.template cast<double>()) - T;
    const MatrixXd undragged = T.array() - Y - Y * (Y * T.array() - 1).cwiseMax(0.0);
    const MatrixXd scatter = T - plain::class_means(T, H);
    CHECK(error_of(MatrixXd(residuals * X.transpose()), -4 * W) < bound);
    CHECK((1.5 * undragged + 0.3 * scatter - residuals).norm() < bound * T.norm());
    const double objective = residuals.squaredNorm() + 1.5 * undragged.squaredNorm() +
                             0.3 * scatter.squaredNorm() + 4 * W.squaredNorm();
    CHECK(result.report.objective.back() == Approx(objective / 2).epsilon(bound));
    weights.push_back(W);
  }
  CHECK(error_of(weights[0], weights[1]) < bound);
  if (!options.intercept) CHECK(error_of(weights[1], plain::wcsdlsr(X, H, 1.5, 0.3, 4)) < bound);
}

TEST_CASE("LCTL's fast forms equal the paper's steps", "[methods]") {
  const auto [samples, features, atoms] =
      GENERATE(table<Index, Index, int>({{30, 12, 2}, {30, 5, 3}, {15, 25, 2}}));
  const TransformCoder coder =
      GENERATE(TransformCoder::ridge, TransformCoder::ista, TransformCoder::homotopy);
  const Labelled data = clouds(samples, features, 3);
  LCTLOptions options = LCTLOptions::paper();
  options.coder = coder;
  options.lambda = GENERATE(1e-3, 0.2);
  options.initial_transform = gaussian(Index{3} * atoms, features, 5);
  const auto model = fitted(LCTL<>(options), data);
  const auto [T, W] = plain::lctl(data.X.transpose(), data.y, 3, options.initial_transform,
                                  coder != TransformCoder::ridge, options.lambda);
  CHECK(error_of(model.transform_map().weights, T) < 1e-5);
  CHECK(error_of(model.linear_model().weights(), MatrixXd(W * T)) < 1e-5);
  CHECK(model.report().stop == StopReason::max_iterations);
  check_never_rises(model.report());
}
