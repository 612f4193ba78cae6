#include "support/data.hpp"
#include "support/shells.hpp"

namespace {

const double gap = std::nan("");

/// Column 0 is a code that tells the class, though not by its size. Column 1 is noise with gaps,
/// and column 2 is a code of noise.
Labelled coded_table(Index rows, std::uint64_t seed) {
  detail::Random random(seed);
  Labelled data{gaussian(rows, 3, seed), {}};
  for (Index i = 0; i < rows; ++i) {
    const Index code = random.below(6);
    data.y.push_back(static_cast<int>(code % 2));
    data.X(i, 0) = static_cast<double>(code);
    if (random.below(5) == 0) data.X(i, 1) = gap;
    data.X(i, 2) = random.below(9) == 0 ? gap : std::floor(1 / (random.uniform() + 0.01));
  }
  return data;
}

}  // namespace

TEST_CASE("OneHot pools rare levels, and Impute fills and marks gaps", "[table]") {
  const MatrixXd X{{7, 1, 4}, {7, gap, 4}, {2, 9, 4}, {2, 3, 4}, {5, gap, 4}, {gap, 2, 4}};
  const std::vector<int> y = {0, 0, 1, 1, 0, 1};
  Pipeline<Ridge<>> model({OneHot{{0}, 2}, Impute()});
  model.fit(X, y);
  // Levels 2 and 7, the others, and a gap; then the two numbers, and the first one's mark.
  const MatrixXd fresh{{2, gap, 1}, {7, 8, gap}, {5, 0, 0}, {99, 0, 0}, {gap, 0, 0}};
  CHECK(model.features(fresh) == MatrixXd{{1, 0, 0, 0, 2, 1, 1},
                                          {0, 1, 0, 0, 8, 4, 0},
                                          {0, 0, 1, 0, 0, 0, 0},
                                          {0, 0, 1, 0, 0, 0, 0},
                                          {0, 0, 0, 1, 0, 0, 0}});
  for (Index i = 0; i < fresh.rows(); ++i)
    CHECK(make_features(model.table_features(), fresh.row(i)) ==
          model.features(fresh).row(i).transpose());

  model.fit(X, y, {1, 1, 5, 1, 1, 1});
  CHECK(model.features(fresh)(0, 4) == 9);
  model.set("max_levels", "1");
  CHECK_THAT(model.fit(X, y).notes.at(0), says("column 0 has 3 levels"));
  CHECK(model.features(X).cols() == 6);
}

TEST_CASE("Impute's fill is the median", "[table]") {
  for (int seed = 0; seed < 20; ++seed) {
    Labelled data = clouds(2 + seed, 1, 2, seed);
    if (seed % 2 == 0) data.X = data.X.array().round();
    const double fill = fitted(Pipeline<Ridge<>>({Impute()}), data).table_features()[0].fill;
    std::sort(data.X.data(), data.X.data() + data.X.size());
    CHECK(fill == data.X((data.X.size() - 1) / 2));
  }
}

TEMPLATE_TEST_CASE("A table with codes and gaps is learned, saved and exported", "[table]", float,
                   double) {
  const Labelled data = coded_table(300, 1), test = coded_table(100, 2);
  using Model = AnyClassifier<TestType, int>;
  const Model model =
      fitted(Calibrated(Pipeline({OneHot{{0, 2}}, Impute(), StandardScaling(), UnitLength()},
                                 Model("ridge"))),
             data);
  CHECK(model.score(test.X, test.y) == 1);
  CHECK(model.predict_index(test.X.row(0)) == test.y[0]);
  const Matrix<TestType> scores = model.decision_function(test.X);
  CHECK(from_bytes<Model>(bytes_of(model)).decision_function(test.X) == scores);
  CHECK(bytes_of(from_bytes<Model>(bytes_of(model))) == bytes_of(model));
  CHECK(error_of(run_stages(model.stages(), test.X), scores) < allowed<TestType>);
  CHECK(model.steps().at(1).kind == "impute");
  CHECK(model.steps().at(2).matrices.at("mean").size() == detail::count(model.table_features()));
  CHECK(cross_validate(model, data.X, data.y, stratified_folds(data.y, 2)).accuracy > 0.95);
}

TEST_CASE("A gap is refused wherever nothing fills it", "[table]") {
  const Labelled data = coded_table(40, 1);
  CHECK_THROWS_WITH(fitted(Pipeline<Ridge<>>({OneHot{{0, 2}}}), data),
                    says("NaN in column 1") && says("Impute"));
  CHECK_THROWS_WITH(fitted(Pipeline<Ridge<>>({StandardScaling(), Impute()}), data),
                    says("NaN at row"));
  CHECK_THROWS_WITH(fitted(Pipeline<Ridge<>>({OneHot{{3}}}), data), says("column 3 but X has 3"));

  Labelled full = data;
  full.X.col(1).setOnes();
  CHECK_THROWS_WITH(fitted(Pipeline<Ridge<>>({OneHot{{0, 2}}}), full).predict(data.X),
                    says("NaN in column 1"));
  const auto nested = fitted(Pipeline({OneHot{{0, 2}}}, Pipeline<Ridge<>>({Impute()})), data);
  CHECK(nested.score(data.X, data.y) == 1);
  full.X(3, 1) = HUGE_VAL;
  CHECK_THROWS_WITH(nested.predict(full.X), says("inf at row 3, column 1"));

  full.X.col(1).setConstant(gap);
  CHECK(fitted(nested, full).score(full.X, full.y) == 1);
}
