// The four dragging solvers against each other, and against the optimality conditions.

#include <Eigen/SparseCore>

#include "support/data.hpp"
#include "support/shells.hpp"

namespace {

/// Like short texts: each row has a few words, half of them from its class's own.
struct Documents {
  Eigen::SparseMatrix<double, Eigen::RowMajor> X;
  std::vector<int> y;

  Documents(int rows, int words, int classes, std::uint64_t seed) : X(rows, words) {
    detail::Random random(seed);
    X.reserve(Eigen::VectorXi::Constant(rows, 12));
    for (int i = 0; i < rows; ++i) {
      y.push_back(i % classes);
      X.coeffRef(i, i % words) = 0.3;
      for (int k = 0; k < 10; ++k) {
        const Index word = k % 2 == 0 ? random.below(words) : random.below(30) * classes + y[i];
        X.coeffRef(i, word) = 0.1 + 0.4 * random.uniform();
      }
    }
    X.makeCompressed();
  }
};

template <class Model>
MatrixXd weights_of(const Model& model) {
  return model.linear_model().weights().template cast<double>();
}

}  // namespace

TEST_CASE("Converged means near the optimum, at any alpha, beta and lambda", "[dragging]") {
  const Labelled data = clouds(45, GENERATE(8, 60), 3, 1, 1.5);
  const auto [alpha, beta, lambda] = GENERATE(table<double, double, double>(
      {{1, 0.1, 5}, {1, 1e4, 5}, {1e-3, 0.1, 5}, {1e4, 0, 5}, {1e3, 1e3, 5}, {1, 0, 1e-2}}));
  const DraggingSolver solver = GENERATE(DraggingSolver::accelerated, DraggingSolver::alm);
  CAPTURE(data.X.cols(), alpha, beta, lambda, solver);
  // The same samples in their own span have the same optimum, which L-BFGS finds at any constants.
  MatrixXd X = data.X.transpose();
  const MatrixXd tall =
      X.rows() > 45 ? MatrixXd(detail::Cholesky<double>(X.transpose() * X, 0).matrix().transpose())
                    : X;
  const auto exact =
      solve_dragging(tall, data.classes(), {alpha, beta, lambda, true, {}, 5000, 1e-11});
  REQUIRE(exact.report.stop == StopReason::converged);

  // The paper's method has no momentum, so a fit that nearly passes through its samples is slow.
  const int most = solver == DraggingSolver::alm ? 100000 : 2000;
  const auto result = solve_dragging(X, data.classes(), {alpha, beta, lambda, true, solver, most});
  CHECK(result.report.stop == StopReason::converged);
  CHECK(error_of(MatrixXd(result.map.weights * X), MatrixXd(exact.map.weights * tall)) < 0.02);
}

TEMPLATE_TEST_CASE("Sparse samples reach the dense weights", "[dragging]", float, double) {
  const Documents data(GENERATE(900, 1500), 1200, 19, 1);
  AnyClassifier<TestType, int> model(GENERATE("wcsdlsr", "dlsr", "ridge"));
  const bool weighted = data.X.rows() == 900;
  CAPTURE(model.method(), data.X.rows());
  SampleInfo info;
  for (int i = 0; weighted && i < 900; ++i) info.weights.push_back(1 + i % 3);
  model.set("lambda", "0.7");
  model.set("tolerance", "1e-6");
  model.fit(MatrixXd(data.X), data.y, info);
  const MatrixXd expected = weights_of(model);
  const double objective = model.report().objective.back();

  model.set("tolerance", "1e-9");
  const FitReport report = model.fit(data.X, data.y, info);
  CHECK(report.iterations() > 1);
  CHECK(report.stop == StopReason::converged);
  CHECK(error_of(weights_of(model), expected) < 1e-3);
  CHECK(report.objective.back() == Approx(objective).epsilon(1e-3));
  model.set("tolerance", "1e-4");
  model.fit(data.X, data.y, info);
  CHECK(error_of(weights_of(model), expected) < 0.03);
}

TEST_CASE("Sparse samples tune their own penalty, in any units", "[dragging]") {
  Documents train(1500, 1200, 19, 1), test(600, 1200, 19, 2);
  Any model(GENERATE("wcsdlsr", "dlsr", "ridge"));
  CAPTURE(model.method());
  model.fit(train.X, train.y);
  const double clean = model.score(test.X, test.y);
  CHECK(clean > 0.97);
  CHECK(model.report().warnings.empty());

  detail::Random random(3);
  for (Documents* part : {&train, &test}) {
    for (Index i = 0; i < part->X.rows(); ++i)
      part->X.coeffRef(i, 1199) = 1.7e9 + 1e7 * random.uniform();
  }
  model.fit(train.X, train.y);
  CHECK(model.report().chosen.at("penalty_scaled") == 1);
  CHECK(model.score(test.X, test.y) > clean - 0.02);
}

TEST_CASE("A stream gives the model that the same rows give in memory", "[dragging]") {
  Any model(GENERATE("wcsdlsr", "dlsr", "ridge", "lctl"));
  if (model.method() == "lctl") model.set("coder", "ridge");
  Labelled data = clouds(GENERATE(300, 5000), 6, 3, 1, 1.5);  // Validation keeps 4096 of the rows.
  data.X.col(2) = 1e6 + 1e3 * data.X.col(2).array();
  data.X.row(10) = data.X.row(0);
  SampleInfo info;
  const bool grouped = GENERATE(false, true);
  for (Index i = 0; grouped && i < data.X.rows(); ++i) {
    info.weights.push_back(1 + static_cast<double>(i % 2));
    info.groups.push_back(i / 7);
  }
  CAPTURE(model.method(), data.X.rows(), grouped);
  model.fit(data.X, data.y, info);
  const MatrixXd expected = model.decision_function(data.X);
  model.fit(stream_of(data, 128, info));
  CHECK(error_of(model.decision_function(data.X), expected) < 1e-6);
}

TEST_CASE("A stream that changes between passes is refused", "[dragging]") {
  const Labelled data = clouds(60, 4, 3);
  SampleStream<double, int> stream{{0, 1, 2}, 4};
  int reads = 0;
  stream.read = [&](const auto& take) {
    const Labelled part = data.rows(range(++reads > 3 ? 50 : 60));
    take(part.X, part.classes(), {});
  };
  CHECK_THROWS_WITH(WCSDLSR<>().fit(stream), says("the same rows"));
}
