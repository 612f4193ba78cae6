// A model in double may iterate in float. It must then give what double gives, and stay in double
// on any data where float would not.

#include <Eigen/SparseCore>

#include "support/data.hpp"

namespace {

bool holds_only_floats(const MatrixXd& matrix) {
  return (matrix.cast<float>().cast<double>().array() == matrix.array()).all();
}

}  // namespace

TEST_CASE("LCTL iterates in float only where that changes nothing", "[in float]") {
  const Index features = GENERATE(200, 400);
  const std::string spoiler = GENERATE("none", "offset", "copies", "common factor", "tiny", "huge");
  CAPTURE(features, spoiler);
  Labelled data = clouds(300, features, 4, 1, 3);
  if (spoiler == "offset") data.X.array() += 1e7;
  if (spoiler == "copies") data.X.row(4) = data.X.row(0);
  if (spoiler == "common factor") data.X.colwise() += VectorXd(1e5 * gaussian(300, 1, 2));
  if (spoiler == "tiny") data.X *= 1e-60;
  if (spoiler == "huge") data.X.col(3) *= 1e60;
  LCTLOptions options;
  options.atoms_per_class = 5;
  const auto model = fitted(LCTL<>(options), data);
  CHECK(holds_only_floats(model.head()) ==
        (spoiler == "none" || spoiler == "offset" || spoiler == "copies"));

  options.tolerance = 0;
  options.max_iterations = model.report().iterations();
  const auto in_double = fitted(LCTL<>(options), data);
  CHECK(!holds_only_floats(in_double.head()));
  CHECK(model.mu() == Approx(in_double.mu()).epsilon(1e-4));
  CHECK(error_of(model.decision_function(data.X), in_double.decision_function(data.X)) < 2e-3);
  CHECK(error_of(model.transform(data.X), in_double.transform(data.X)) < 2e-2);
}

TEST_CASE("Sparse samples reach the optimum at any offset, scale and weight", "[in float]") {
  const auto [offset, scale, weight] = GENERATE(table<double, double, double>(
      {{0, 1, 1}, {1e4, 1, 1}, {3, 1e-30, 1}, {3, 1e30, 1}, {0, 1, 1e40}}));
  CAPTURE(offset, scale, weight);
  // Like a table: a category of many levels, a number, and a number that some rows lack.
  constexpr Index rows = 7000, levels = 200;
  const MatrixXd noise = gaussian(rows, 2, 1);
  Eigen::SparseMatrix<double, Eigen::RowMajor> X(rows, levels + 2);
  std::vector<int> y;
  for (Index i = 0; i < rows; ++i) {
    y.push_back(static_cast<int>(i % 3));
    X.startVec(i);
    X.insertBack(i, 0) = scale * (offset + noise(i, 0) + y.back());
    X.insertBack(i, 1 + (i * i + y.back()) % levels) = scale;
    if (i % 7 != 0) X.insertBack(i, levels + 1) = scale * (3 + noise(i, 1) - y.back());
  }
  X.finalize();
  WCSDLSROptions options;
  options.lambda = 5 * scale * scale * weight;
  options.beta = 0.1;
  WCSDLSR<> model(options);
  const std::vector<double> weights(rows, weight);
  model.fit(MatrixXd(X), y, weights);
  const MatrixXd expected = model.decision_function(X);

  detail::TrainingSet<double> data{{}, {y.begin(), y.end()}, 3, weights};
  data.sparse = {X.cols(), rows, X.outerIndexPtr(), X.innerIndexPtr(), X.valuePtr()};
  const auto fit = detail::SparseDragging<double>::fit(data, {{}, {options.lambda}}, {});
  CHECK(fit.report.stop == StopReason::converged);
  CHECK(fit.report.iterations() < 40);
  const MatrixXd scores =
      (X * fit.map.weights.transpose()).rowwise() + fit.map.intercept.transpose();
  CHECK(error_of(scores, expected) < 0.02);
}
