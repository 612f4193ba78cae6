// What each method's own class adds to the shared shell.

#include "support/data.hpp"
#include "support/plain.hpp"

TEMPLATE_TEST_CASE("A method's class keeps its options, and opens only its own files", "[methods]",
                   LCTL<>, WCSDLSR<>, Ridge<>, DLSR<>, DTL<>, SRC<>, LLC<>, KSVD<>, DKSVD<>,
                   LCKSVD1<>, LCKSVD2<>) {
  typename TestType::Options options;
  options.rule = Rule::nearest;
  const Labelled data = clouds(30, 6, 3);
  const TestType model = fitted(TestType(options), data);
  const auto loaded = from_bytes<TestType>(bytes_of(model));
  CHECK(loaded.options().rule == Rule::nearest);
  CHECK(loaded.decision_function(data.X) == model.decision_function(data.X));
  const Any other = fitted(Any(model.method() == "ridge" ? "lctl" : "ridge"), data);
  CHECK_THROWS_WITH(from_bytes<TestType>(bytes_of(other)), says("kind " + other.method()));
}

TEST_CASE("A bad option is refused by fit, with its name, value and rule", "[methods]") {
  const Labelled data = clouds(30, 6, 3);
  LCTLOptions options;
  options.mu = -2;
  CHECK_THROWS_WITH(fitted(LCTL<>(options), data),
                    "mu is -2; it must be a number above 0, or auto");
  options.mu = std::nan("");
  CHECK_THROWS_AS(fitted(LCTL<>(options), data), InvalidInput);
  options.mu.reset();
  options.atoms_per_class = 2'000'000'000;
  CHECK_THROWS_WITH(fitted(LCTL<>(options), data), says("the limit is 40000"));
  CHECK_THROWS_WITH(Ridge<>().fit(gaussian(20'001, 1, 1), range(20'001)), says("20001 classes"));
}

TEST_CASE("LCTL's parts make its scores, and its head fits as closely as ridge", "[methods]") {
  const Labelled data = clouds(90, GENERATE(20, 120), 3, 1, 3);
  const auto model = fitted(LCTL<>(), data);
  const MatrixXd H = plain::one_hot(data.y, 3).transpose();
  const MatrixXd scores = model.decision_function(data.X);
  CHECK(model.transform(data.X).cols() == Index{3} * model.atoms_per_class());
  CHECK(error_of(MatrixXd(model.transform(data.X) * model.head().transpose()).array() + 1. / 3,
                 scores) < 1e-8);
  const double residual = (fitted(Ridge<>(), data).decision_function(data.X) - H).norm();
  CHECK((scores - H).norm() == Approx(residual).epsilon(0.01));
  CHECK(model.mu() > 0);
  CHECK(model.eta2() > 0);
}

TEST_CASE("DLSR solves its problem", "[methods]") {
  const Labelled data = clouds(40, 6, 3, 1, 1.5);
  const auto model = fitted(DLSR<>({2.0, 10'000, 1e-12}), data);
  const Eigen::ArrayXXd H = plain::one_hot(data.y, 3), B = 2 * H - 1;
  const Eigen::ArrayXXd gap = model.decision_function(data.X).transpose().array() - H;
  const MatrixXd residuals = gap - B * (B * gap).cwiseMax(0.0);
  const MatrixXd W = model.linear_model().weights();
  CHECK(error_of(MatrixXd(residuals * data.X), -2 * W) < 1e-7);
  CHECK(model.report().objective.back() == Approx(residuals.squaredNorm() + 2 * W.squaredNorm()));
}

TEST_CASE("SRC scores each class by its residual, with every coder", "[methods]") {
  const Labelled data = clouds(30, 10, 3), test = clouds(9, 10, 3, 2);
  SRCOptions options;
  options.coder = GENERATE(SRCCoder::homotopy, SRCCoder::ista, SRCCoder::omp);
  options.atoms_per_class = 6;
  const auto model = fitted(SRC<>(options), data);
  const MatrixXd codes = model.transform(test.X), signals = test.X.rowwise().normalized();
  REQUIRE(model.dictionary().cols() == 18);
  for (Index c = 0; c < 3; ++c) {
    const MatrixXd residuals =
        signals - codes.middleCols(6 * c, 6) * model.dictionary().middleCols(6 * c, 6).transpose();
    CHECK(error_of(model.decision_function(test.X).col(c), -residuals.rowwise().norm()) < 1e-8);
  }
  CHECK(model.predict(test.X) == test.y);
}

TEST_CASE("LLC's codes sum to one, and solve their system over the nearest atoms", "[methods]") {
  LLCOptions options;
  options.neighbours = 5;
  const auto model = fitted(LLC<>(options), clouds(60, 10, 3));
  const MatrixXd X = clouds(8, 10, 3, 2).X.rowwise().normalized();
  const MatrixXd codes = model.transform(X);
  for (Index i = 0; i < X.rows(); ++i) {
    const MatrixXd offsets = model.dictionary().colwise() - X.row(i).transpose();
    Indices nearest = range(offsets.cols());
    std::sort(nearest.begin(), nearest.end(),
              [&](Index a, Index b) { return offsets.col(a).norm() < offsets.col(b).norm(); });
    nearest.resize(5);
    const MatrixXd local = detail::View<double>(offsets).copy_columns(nearest);
    const MatrixXd S = local.transpose() * local;
    const MatrixXd w =
        plain::solve(S + 1e-4 * S.trace() * plain::identity(5), MatrixXd::Ones(5, 1));
    for (Index k = 0; k < 5; ++k) CHECK(codes(i, nearest[k]) == Approx(w(k) / w.sum()));
    CHECK(codes.row(i).sum() == Approx(1));
  }
}

TEST_CASE("The nearest rule is minus the distance among centred unit outputs", "[methods]") {
  const Labelled data = clouds(30, 6, 3), test = clouds(5, 6, 3, 2);
  Any model = fitted(Any("ridge"), data);
  const MatrixXd outputs = model.decision_function(data.X);
  const Eigen::RowVectorXd centre = outputs.colwise().mean();
  const MatrixXd points = (outputs.rowwise() - centre).rowwise().normalized();
  const MatrixXd queries =
      (model.decision_function(test.X).rowwise() - centre).rowwise().normalized();
  MatrixXd expected = MatrixXd::Constant(5, 3, -2);
  for (Index i = 0; i < 5; ++i) {
    for (Index j = 0; j < 30; ++j)
      expected(i, data.y[j]) =
          std::max(expected(i, data.y[j]), -(queries.row(i) - points.row(j)).norm());
  }
  model.set("rule", "nearest");
  CHECK(error_of(fitted(model, data).decision_function(test.X), expected) < 1e-8);
}

TEMPLATE_TEST_CASE("The learners without labels give sparse codes at any scale", "[methods]", float,
                   double) {
  const MatrixXd X = clouds(200, 12, 4).X;
  const double scale = GENERATE(1e-6, 1e6);
  TransformLearning<TestType> transform, scaled;
  CHECK_THROWS_AS(transform.transform(X), NotFitted);
  transform.fit(X);
  scaled.fit(scale * X);
  const Matrix<TestType> codes = transform.transform(X);
  CHECK(error_of(scaled.transform(scale * X), codes) < 10 * allowed<TestType>);
  CHECK((codes.array() == 0).count() > 100);
  CHECK((codes.array() != 0).count() > 100);

  DictionaryLearning<TestType> dictionary;
  const FitReport report = dictionary.fit(scale * X);
  const Matrix<TestType> sparse = dictionary.transform(scale * X);
  CHECK((sparse.array() != 0).count() <= 200 * 3);
  CHECK(error_of(detail::product(sparse, dictionary.dictionary().transpose()), scale * X) < 0.3);
  CHECK(report.objective.back() < report.objective.front());
}
