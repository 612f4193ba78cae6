#include <Eigen/SparseCore>

#include "support/data.hpp"
#include "support/shells.hpp"

namespace {

using SparseRowMajor = Eigen::SparseMatrix<double, Eigen::RowMajor>;

/// Clouds with most entries zero.
Labelled thinned(Index samples, Index features, std::uint64_t seed) {
  Labelled data = clouds(samples, features, 5, seed);
  data.X = (data.X.array().abs() > 0.8).select(data.X, 0);
  return data;
}

/// X with column j at `j * step`.
SparseRowMajor spread_out(const MatrixXd& X, Index step, Index width) {
  SparseRowMajor wide(X.rows(), width);
  for (Index i = 0; i < X.rows(); ++i) {
    wide.startVec(i);
    for (Index j = 0; j < X.cols(); ++j) {
      if (X(i, j) != 0) wide.insertBack(i, j * step) = X(i, j);
    }
  }
  wide.finalize();
  return wide;
}

}  // namespace

TEST_CASE("Every form of a sparse matrix gives the dense scores", "[sparse]") {
  const Labelled data = thinned(40, 12, 1);
  const Any model = fitted(Any(GENERATE("ridge", "llc")), data);
  const MatrixXd expected = model.decision_function(data.X);
  const auto error = [&](const auto& X) { return error_of(model.decision_function(X), expected); };
  const SparseRowMajor by_rows = data.X.sparseView();
  const Eigen::SparseMatrix<double> by_columns = by_rows, transposed = by_rows.transpose();
  SparseRowMajor loose = by_rows;
  loose.reserve(Eigen::VectorXi::Constant(40, 2));
  REQUIRE(!loose.isCompressed());
  CHECK(error(by_rows) < 1e-12);
  CHECK(error(by_columns) < 1e-12);
  CHECK(error(transposed.transpose()) < 1e-12);
  CHECK(error(loose) < 1e-12);
  CHECK(error(2 * by_rows - by_rows) < 1e-12);
  CHECK(error(Eigen::SparseMatrix<float, Eigen::RowMajor, std::int64_t>(by_rows.cast<float>())) <
        1e-5);
  CHECK(error_of(model.decision_function(by_rows.middleRows(7, 9)), expected.middleRows(7, 9)) <
        1e-12);
  CHECK(error_of(model.transform(by_rows), model.transform(data.X)) < 1e-12);
  CHECK(model.predict(SparseRowMajor(0, 12)).empty());

  VectorXd scores(5);
  model.scores_into(by_rows.row(5), scores);
  CHECK(error_of(scores.transpose(), expected.row(5)) < 1e-12);
  model.scores_into(Eigen::SparseVector<double>(transposed.col(6)), scores);
  CHECK(error_of(scores.transpose(), expected.row(6)) < 1e-12);
}

TEST_CASE("A caller's own arrays may be in any order, and are checked", "[sparse]") {
  std::vector<int> starts = {0, 3, 4, 5}, columns = {2, 0, 2, 1, 0};
  std::vector<double> values = {1, 5, 2, 4, -1};
  const Eigen::Map<const SparseRowMajor> X(3, 3, 5, starts.data(), columns.data(), values.data());
  const MatrixXd dense{{5, 0, 3}, {0, 4, 0}, {-1, 0, 0}};
  Pipeline<Ridge<>> model({UnitLength()});
  model.fit(X, {0, 1, 2});
  CHECK(error_of(model.features(X), dense.rowwise().normalized()) < 1e-12);

  values[3] = std::nan("");
  CHECK_THROWS_WITH(model.predict(X), says("NaN at row 1, column 1"));
  CHECK_THROWS_WITH(model.fit(X, {0, 1, 2}), says("NaN at row 1, column 1"));
  columns[4] = 3;
  CHECK_THROWS_WITH(model.predict(X), says("row 2, column 3 but is 3 x 3"));
  starts[2] = 2;
  CHECK_THROWS_WITH(model.predict(X), says("row 1 starts at 3 and ends at 2"));
}

TEST_CASE("Columns that never occur cost nothing, and change nothing", "[sparse]") {
  using Steps = std::vector<FeatureStep>;
  const Steps steps = GENERATE(Steps{}, Steps{UnitLength()},
                               Steps{UnitLength(), RandomProjection{8}}, Steps{StandardScaling()});
  const Labelled data = thinned(60, 16, 1), test = thinned(20, 16, 2);
  constexpr Index width = Index{1} << 24, step = (width - 1) / 15;
  Any narrow = Calibrated(Pipeline(steps, Any(GENERATE("ridge", "llc")))), wide = narrow;
  narrow.fit(SparseRowMajor(data.X.sparseView()), data.y);
  wide.fit(spread_out(data.X, step, width), data.y);
  CHECK(wide.feature_count() == width);
  CHECK(bytes_of(wide).size() < bytes_of(narrow).size() + 300);

  SparseRowMajor X = spread_out(test.X, step, width);
  X.coeffRef(0, 7) = 100;
  const MatrixXd expected = narrow.decision_function(test.X);
  CHECK(error_of(wide.decision_function(X), expected) < 1e-9);
  CHECK(error_of(from_bytes<Any>(bytes_of(wide)).predict_proba(X), narrow.predict_proba(test.X)) <
        1e-9);
  CHECK(wide.predict_index(X.row(0)) == narrow.predict_index(test.X.row(0)));
  CHECK(wide.table_features().back().column == width - 1);
}

TEST_CASE("A model of sparse data also takes dense samples, and shows whole weights", "[sparse]") {
  const Labelled data = thinned(60, 8, 1);
  const SparseRowMajor X = spread_out(data.X, 3, 25);
  Ridge<> model;
  model.fit(X, data.y);
  MatrixXd dense = X;
  const MatrixXd scores = model.decision_function(X);
  const auto linear = from_bytes<LinearModel<>>(bytes_of(model));
  CHECK(error_of(linear.decision_function(dense), scores) < 1e-12);
  CHECK(error_of(run_stages(model.stages(), dense), scores) < 1e-12);
  VectorXd first(5);
  linear.scores_into(dense.row(0), first);
  CHECK(error_of(linear.weights() * dense.row(0).transpose() + linear.intercept(), first) < 1e-12);
  CHECK(model.learned_matrices().at("columns")(7) == 21);
  dense(2, 1) = HUGE_VAL;
  CHECK_THROWS_WITH(linear.predict(dense), says("row 2, column 1"));

  model.fit(SparseRowMajor(4, 25), {0, 1, 1, 1});
  CHECK(model.predict(X.topRows(1))[0] == 1);
}

TEST_CASE("Large sparse data is not made dense, and the refusal's advice works", "[sparse]") {
  constexpr int size = 8000;
  SparseRowMajor X(size, size);
  std::vector<int> y;
  for (int i = 0; i < size; ++i) {
    X.startVec(i);
    X.insertBack(i, y.emplace_back(i % 2)) = 5;
    if (i >= 2) X.insertBack(i, i) = 1;
  }
  X.finalize();
  CHECK_THROWS_WITH(Any("src").fit(X, y), says("src needs dense") && says("random projection"));
  CHECK_THROWS_WITH(Pipeline<Ridge<>>({StandardScaling()}).fit(X, y),
                    says("standard step needs dense"));
  Pipeline<Ridge<>> projected({RandomProjection{6}, StandardScaling()});
  CHECK(projected.capabilities().sparse);
  projected.fit(X, y);
  CHECK(projected.score(X, y) > 0.99);
}
