#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include "support/data.hpp"
#include "support/forms.hpp"

TEMPLATE_TEST_CASE("Products equal Eigen's in every shape and storage order", "[linalg]", float,
                   double) {
  const UsingForm form(GENERATE(from_range(runnable_forms())));
  detail::Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const Index most = trial < 50 ? 40 : 420;
    const Index m = 1 + random.below(most), n = 1 + random.below(most),
                k = 1 + random.below(3 * most);
    const Matrix<TestType> A = gaussian<TestType>(m, k, 1), B = gaussian<TestType>(k, n, 2);
    const Matrix<TestType> At = A.transpose(), Bt = B.transpose();
    const MatrixXd& a = A.template cast<double>();
    const MatrixXd expected = a * MatrixXd(B.template cast<double>());
    CHECK(error_of(detail::product(A, B), expected) < allowed<TestType>);
    CHECK(error_of(detail::product(At.transpose(), Bt.transpose()), expected) < allowed<TestType>);
    Matrix<TestType> framed = Matrix<TestType>::Ones(m + 2, n + 2);
    MatrixXd wanted = framed.template cast<double>();
    wanted.block(1, 1, m, n) -= 2 * expected;
    detail::add_product(framed.block(1, 1, m, n), A, Bt.transpose(), -2);
    CHECK(error_of(framed, wanted) < allowed<TestType>);
    CHECK(error_of(detail::gram(A), MatrixXd(a * a.transpose())) < allowed<TestType>);
  }
}

TEMPLATE_TEST_CASE("Cholesky factors and triangular solves equal Eigen's", "[linalg]", float,
                   double) {
  const UsingForm form(GENERATE(from_range(runnable_forms())));
  const Index n = GENERATE(1, 7, 25, 49, 130, 301);
  const Matrix<TestType> G = detail::gram(gaussian<TestType>(n, n + 5, 1));
  const MatrixXd I = MatrixXd::Identity(n, n);
  const Eigen::LLT<MatrixXd> reference(MatrixXd(G.template cast<double>() + 3 * I));
  const MatrixXd inverse = reference.solve(I);
  const detail::Cholesky<TestType> cholesky(G, 3);
  CHECK(error_of(cholesky.matrix(), MatrixXd(reference.matrixL())) < allowed<TestType>);
  CHECK(error_of(cholesky.solve_right(I.cast<TestType>()), inverse) < allowed<TestType>);
  CHECK(error_of(cholesky.hat_matrix(), I - 3 * inverse) < allowed<TestType>);
  CHECK(error_of(cholesky.factor().inverse_column_squares(), inverse.diagonal()) <
        allowed<TestType>);
  Matrix<TestType> solved = cholesky.matrix();
  cholesky.factor().solve(solved);
  CHECK(error_of(solved, I) < allowed<TestType>);
}

TEMPLATE_TEST_CASE("The eigensolver equals Eigen's, at any rank and scale", "[linalg]", float,
                   double) {
  const UsingForm form(GENERATE(from_range(runnable_forms())));
  const Index n = GENERATE(1, 2, 9, 33, 150);
  const Index rank = GENERATE(1, 5, 200);
  const auto scale = static_cast<TestType>(GENERATE(1e-12, 1.0, 1e12));
  const Matrix<TestType> A = scale * detail::gram(gaussian<TestType>(n, rank, 1));
  const detail::SymmetricEigen<TestType> eigen(A);
  const Matrix<TestType> scaled = eigen.vectors * eigen.values.asDiagonal();
  CHECK(error_of(detail::product(scaled, eigen.vectors.transpose()), A) < allowed<TestType>);
  CHECK(error_of(detail::gram(eigen.vectors), MatrixXd::Identity(n, n)) < allowed<TestType>);
  Vector<TestType> sorted = eigen.values;
  std::sort(sorted.begin(), sorted.end());
  const Eigen::SelfAdjointEigenSolver<MatrixXd> reference(MatrixXd(A.template cast<double>()),
                                                          Eigen::EigenvaluesOnly);
  CHECK(error_of(sorted, reference.eigenvalues()) < allowed<TestType>);
}

TEMPLATE_TEST_CASE("Roots and exponentials are right to the last digits", "[linalg]", float,
                   double) {
  const UsingForm form(GENERATE(from_range(runnable_forms())));
  using Distances = detail::Distances<TestType>;
  const double last_digits = 4 * detail::epsilon<TestType>;
  const Index size = GENERATE(1, 5, 67, 1000);
  Matrix<TestType> points = gaussian<TestType>(2, size, 1);
  for (Index i = 0; i < size; ++i)
    points.col(i) *= static_cast<TestType>(std::pow(10, i % 21 - 10));
  points.col(size / 2).setZero();
  const Matrix<TestType> origin = Matrix<TestType>::Zero(2, 1);
  Matrix<TestType> lengths = Matrix<TestType>::Zero(size, 1);
  Distances::add(detail::Norm::euclidean, points, origin, lengths);
  const Matrix<TestType> exponents = Vector<TestType>::LinSpaced(size, -1, 20);
  Matrix<TestType> decayed = exponents;
  Distances::decay(decayed);
  for (Index i = 0; i < size; ++i) {
    const double length = std::hypot(static_cast<double>(points(0, i)), points(1, i));
    REQUIRE(std::abs(lengths(i) - length) <= last_digits * length);
    const double power = std::exp(-std::max<double>(exponents(i), 0));
    REQUIRE(std::abs(decayed(i) - power) <= last_digits * power);
  }
}

TEMPLATE_TEST_CASE("A matrix times one vector equals Eigen's", "[linalg]", float, double) {
  const UsingForm form(GENERATE(from_range(runnable_forms())));
  for (const Index size : {1, 7, 33, 1100}) {
    for (Index rows = 1; rows < 21; ++rows) {
      const Matrix<TestType> At = gaussian<TestType>(size, rows, 1),
                             x = gaussian<TestType>(2, size, 2);
      Vector<TestType> found(rows);
      detail::multiply_vector<TestType>(At.transpose(), x.data(), 2, found.data());
      CHECK(error_of(found, At.transpose().lazyProduct(x.row(0).transpose())) < allowed<TestType>);
    }
  }
}
