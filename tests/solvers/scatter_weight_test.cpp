// WCSDLSR's automatic beta.

#include <Eigen/SparseCore>

#include "support/data.hpp"
#include "support/shells.hpp"

namespace scatter {

/// Clouds in which class c is as likely as 1 / (c + 1)^steepness, with centres about 3.5 apart.
Labelled unequal_clouds(Index samples, int classes, double steepness, std::uint64_t seed) {
  std::vector<double> ends(classes);
  for (int c = 0; c < classes; ++c)
    ends[c] = (c > 0 ? ends[c - 1] : 0) + std::pow(c + 1, -steepness);
  const MatrixXd centres = 0.55 * gaussian(classes, 20, 99);
  Labelled data{gaussian(samples, 20, seed), {}};
  detail::Random random(seed + 1000);
  for (Index i = 0; i < samples; ++i) {
    const auto end = std::lower_bound(ends.begin(), ends.end(), random.uniform() * ends.back());
    data.X.row(i) += centres.row(data.y.emplace_back(static_cast<int>(end - ends.begin())));
  }
  return data;
}

/// X, with one small entry for each row in a thousand more columns, so that it stays sparse.
Eigen::SparseMatrix<double, Eigen::RowMajor> widened(const MatrixXd& X) {
  Eigen::SparseMatrix<double, Eigen::RowMajor> sparse(X.rows(), X.cols() + 1000);
  sparse.reserve(Eigen::VectorXi::Constant(X.rows(), static_cast<int>(X.cols()) + 1));
  for (Index i = 0; i < X.rows(); ++i) {
    for (Index j = 0; j < X.cols(); ++j) sparse.insert(i, j) = X(i, j);
    sparse.insert(i, X.cols() + i % 1000) = 0.2;
  }
  sparse.makeCompressed();
  return sparse;
}

TEST_CASE("The default finds rare classes about as well as no scatter does", "[dragging]") {
  const auto [classes, steepness] = GENERATE(table<int, double>({{2, 5}, {3, 2.5}, {12, 1.2}}));
  const std::string input = GENERATE("dense", "sparse", "stream");
  const std::uint64_t seed = GENERATE(1, 2);
  CAPTURE(classes, input, seed);
  const Labelled train = unequal_clouds(2500, classes, steepness, seed);
  const Labelled test = unequal_clouds(2000, classes, 0, seed + 10);  // Each class counts alike.
  const auto accuracy = [&](const char* beta) {
    Any model("wcsdlsr");
    model.set("beta", beta);
    if (input == "sparse") {
      model.fit(widened(train.X), train.y);
      return model.score(widened(test.X), test.y);
    }
    input == "dense" ? model.fit(train.X, train.y) : model.fit(stream_of(train, 500));
    return model.score(test.X, test.y);
  };
  const double without_scatter = accuracy("0");
  CHECK(accuracy("auto") > without_scatter - 0.03);
  CHECK(accuracy("0.1") < without_scatter - 0.05);  // Or else this data would show nothing.
}

TEST_CASE("A beta that is given is used as it is, also after loading", "[dragging]") {
  const Labelled unequal = unequal_clouds(300, 2, 4, 1);
  WCSDLSROptions given;
  given.beta = 0.1;
  for (const WCSDLSROptions& options : {given, WCSDLSROptions::paper()}) {
    const auto loaded = from_bytes<WCSDLSR<>>(bytes_of(fitted(WCSDLSR<>(options), unequal)));
    CHECK(fitted(loaded, unequal).report().chosen.at("beta") == 0.1);
  }
  const auto loaded = from_bytes<WCSDLSR<>>(bytes_of(fitted(WCSDLSR<>(), unequal)));
  CHECK(loaded.options().beta == WCSDLSROptions::automatic_beta);
  CHECK(fitted(loaded, unequal).report().chosen.at("beta") < 0.01);
  CHECK(fitted(loaded, clouds(60, 40, 3)).report().chosen.at("beta") == 0.1);
}

TEST_CASE("Thousands of classes need no matrix of classes x classes", "[dragging]") {
  const Vector<double> spreads = Vector<double>::Ones(GENERATE(10, 100000));
  CHECK(detail::scatter_weight<double>(0.1, Vector<double>::Constant(15000, 2), spreads) == 0);
  WCSDLSR<> model;
  model.set("max_iterations", "3");
  CHECK(fitted(model, clouds(1400, 4, 700)).report().chosen.at("beta") == 0);
}

}  // namespace scatter
