#include "support/data.hpp"

namespace {

MatrixXd matrix(const std::initializer_list<std::initializer_list<double>>& rows) {
  return MatrixXd(rows);
}
MatrixXd column(std::initializer_list<double> values) {
  return matrix({values}).transpose();
}

template <class Scalar>
MatrixXd lasso(bool by_path, const MatrixXd& D, const MatrixXd& Y, double lambda) {
  const Matrix<Scalar>& atoms = D.cast<Scalar>();
  const Matrix<Scalar> codes = by_path ? lasso_homotopy(atoms, Y, lambda)
                                       : lasso_ista(atoms, Y, lambda, {true, 200'000, 1e-11}).codes;
  return codes.template cast<double>();
}

/// How far the lasso's optimality conditions are broken, relative to the largest correlation.
double violation(const MatrixXd& D, const MatrixXd& Y, const MatrixXd& X, double lambda) {
  const Eigen::ArrayXXd pull = D.transpose() * MatrixXd(Y - D * X);
  const Eigen::ArrayXXd excess =
      (X.array() == 0).select(pull.abs() - lambda, (pull - lambda * X.array().sign()).abs());
  REQUIRE(X.allFinite());
  return excess.maxCoeff() / (MatrixXd(D.transpose() * Y).cwiseAbs().maxCoeff() + 1e-300);
}

}  // namespace

TEMPLATE_TEST_CASE("Both lasso coders solve the awkward cases", "[solvers]", float, double) {
  const bool by_path = GENERATE(true, false);
  const auto check = [&](const MatrixXd& D, const MatrixXd& y, double lambda,
                         const MatrixXd& expected) {
    CHECK(error_of(lasso<TestType>(by_path, D, y, lambda), expected) < allowed<TestType>);
  };
  check(MatrixXd::Identity(3, 3), column({2, -2, 2}), 0.5, column({1.5, -1.5, 1.5}));
  const MatrixXd returning = matrix({{1, 0, 2. / 3}, {0, 1, 2. / 3}, {0, 0, 1. / 3}});
  check(returning, column({1, 1, -0.1}), 0.2, column({0.6, 0.6, 0.3}));
  check(returning, column({1, 1, -0.1}), 0.05, column({0.95, 0.95, 0}));
  check(returning, column({1, 1, -0.1}), 0.01, column({1.05, 1.05, -0.09}));
  check(column({1, 2, 3}), column({1, 2, 3}), 7, column({0.5}));
  check(column({1, 2, 3}), column({1, 2, 3}), 14, column({0}));
  for (const double s : {1e-10, 1.0, 1e10})
    check(MatrixXd::Identity(2, 2), s * column({2, 1}), s / 2, s * column({1.5, 0.5}));
  check(matrix({{1, 0, 0}, {0, 0, 1}}), column({2, 1}), 0.5, column({1.5, 0, 0.5}));
  for (const MatrixXd& D : {matrix({{1, 1, 0}, {0, 0, 1}}), matrix({{1, 0, 0.5}, {0, 1, 0.5}})}) {
    const MatrixXd x = lasso<TestType>(by_path, D, column({2, 1}), 0.5);
    CHECK(error_of(MatrixXd(D * x), column({1.5, 0.5})) < allowed<TestType>);
    CHECK(x.lpNorm<1>() == Approx(2).epsilon(allowed<TestType>));
  }
  const MatrixXd x = lasso<TestType>(by_path, matrix({{1, -1}}), column({1}), 0.5);
  CHECK(std::pow(1 - x(0) + x(1), 2) / 2 + x.lpNorm<1>() / 2 ==
        Approx(0.375).epsilon(allowed<TestType>));
}

TEMPLATE_TEST_CASE("Both lasso coders are optimal at any size, rank and conditioning", "[solvers]",
                   float, double) {
  for (int seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    detail::Random random(seed);
    const Index n = 1 + random.below(20), K = 1 + random.below(40), rank = 1 + random.below(25);
    MatrixXd D = gaussian(n, rank, seed) * gaussian(rank, K, seed + 1000);
    MatrixXd Y = gaussian(n, 3, seed + 2000);
    if (seed % 3 == 1) D = D.array().colwise() * (2 * gaussian(n, 1, seed).col(0)).array().exp();
    if (seed % 3 == 2) {  // Small integers are full of ties and repeats.
      D = gaussian(n, K, seed).array().round();
      Y = (2 * Y).array().round();
    }
    const double lambda =
        std::pow(10, -2 * random.uniform()) * MatrixXd(D.transpose() * Y).cwiseAbs().maxCoeff();
    const MatrixXd path = lasso<TestType>(true, D, Y, lambda),
                   iterated = lasso<TestType>(false, D, Y, lambda);
    CHECK(violation(D, Y, path, lambda) < allowed<TestType>);
    CHECK(violation(D, Y, iterated, lambda) < allowed<TestType>);
    CHECK(MatrixXd(D * MatrixXd(path - iterated)).norm() <= 10 * allowed<TestType> * Y.norm());
  }
}

TEST_CASE("ISTA reports its iterations, and gains from momentum and a warm start", "[solvers]") {
  const MatrixXd D = gaussian(20, 30, 1), Y = gaussian(20, 200, 2);
  const auto fast = lasso_ista(D, Y, 0.5);
  const auto slow = lasso_ista(D, Y, 0.5, {false, 100'000});
  CHECK(fast.converged);
  CHECK(slow.converged);
  CHECK(fast.iterations < slow.iterations);
  CHECK(error_of(fast.codes, slow.codes) < 1e-3);
  CHECK(lasso_ista(D, Y, 0.5, {}, lasso_homotopy(D, Y, 0.5)).iterations == 0);
  CHECK_FALSE(lasso_ista(D, Y, 0.5, {true, 2}).converged);
  CHECK_THROWS_WITH(lasso_ista(D, Y, -1), says("lambda is -1"));
  CHECK_THROWS_WITH(lasso_homotopy(D, D.transpose(), 1), says("20 rows but Y has 30"));
}

TEST_CASE("A dictionary too large for its Gram matrix gives optimal codes", "[solvers]") {
  const MatrixXd D = gaussian(12, 9000, 1), Y = gaussian(12, 3, 2);
  CHECK(violation(D, Y, lasso_homotopy(D, Y, 0.05), 0.05) < 1e-8);
}

TEMPLATE_TEST_CASE("OMP is orthogonal, recovers planted codes, and may stop early", "[solvers]",
                   float, double) {
  using Codes = Matrix<TestType>;
  const Codes D = gaussian<TestType>(80, 120, 1), noise = gaussian<TestType>(80, 20, 2);
  const Codes codes = omp(D, noise, 7);
  const Codes pull = detail::product(D.transpose(), Codes(noise - detail::product(D, codes)));
  CHECK((codes.array() != 0).count() == 7 * 20);
  CHECK((codes.array() != 0).select(pull.cwiseAbs(), TestType(0)).maxCoeff() < allowed<TestType>);

  Codes planted = Codes::Zero(120, 20);
  for (Index i = 0; i < 20; ++i) {
    for (const Index atom : detail::Random(i).choose(4, 120))
      planted(atom, i) = static_cast<TestType>(atom % 2 == 0 ? 1 : -2);
  }
  CHECK(error_of(omp(D, detail::product(D, planted), 10), planted) < allowed<TestType>);

  CHECK(error_of(omp(Codes::Identity(3, 3), column({1, 0, 0}), 3), column({1, 0, 0})) == 0);
  CHECK(omp(Codes::Identity(3, 3), column({0, 0, 0}), 3).isZero(0));
  const Codes unequal = matrix({{10, 0}, {0, 1}}).cast<TestType>();
  CHECK(error_of(omp(unequal, column({1, 2}), 2), column({0.1, 2})) < allowed<TestType>);
  CHECK(error_of(omp(unequal, column({1, 2}), 1), column({0, 2})) < allowed<TestType>);
}

TEMPLATE_TEST_CASE("K-SVD recovers a planted dictionary, and copes with spare atoms", "[solvers]",
                   float, double) {
  const Matrix<TestType> planted = detail::unit_columns(gaussian<TestType>(20, 30, 1));
  Matrix<TestType> codes = gaussian<TestType>(30, 1200, 2);
  for (Index i = 0; i < codes.cols(); ++i) {
    for (const Index atom : detail::Random(i).choose(27, 30)) codes(atom, i) = 0;
  }
  const Matrix<TestType> Y = detail::product(planted, codes);
  const auto result = ksvd(Y.leftCols(30), Y, 3, 60);
  const Matrix<TestType> overlaps =
      detail::product(planted.transpose(), result.dictionary).cwiseAbs();
  CHECK((overlaps.rowwise().maxCoeff().array() > TestType(0.99)).count() >= 27);

  const Matrix<TestType> copies = Matrix<TestType>::Identity(2, 2).replicate(1, 10);
  const auto spare = ksvd(copies.col(0).replicate(1, 4), copies, 1);
  CHECK(error_of(spare.dictionary.colwise().norm(), MatrixXd::Ones(1, 4)) < allowed<TestType>);
  CHECK(spare.report.objective.back() < allowed<TestType>);
}
