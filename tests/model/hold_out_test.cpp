// Which rows stay together when some are held out.

#include <Eigen/SparseCore>
#include <set>

#include "support/tables.hpp"

TEST_CASE("Folds keep groups and copies whole, and train on every class", "[folds]") {
  for (int seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    detail::Random random(seed);
    const Index N = 8 + random.below(200), C = 2 + random.below(5);
    Indices sources(N), groups, classes(N);
    for (Index i = 0; i < N; ++i) {
      sources[i] = random.below(4) == 0 ? random.below(N) : i;
      classes[i] = i < C ? i : random.below(C);
      if (seed % 2 == 0) groups.push_back(1000 - random.below(N));
    }
    const MatrixXd X = Labelled{gaussian(N, 3, seed), std::vector<int>(N)}.rows(sources).X;
    const Indices related = related_rows(X, classes, groups);
    CHECK(related_rows(X.sparseView(), classes, groups) == related);
    const Indices fold =
        detail::deal_folds(classes, C, {related, seed % 3 == 0}, 2 + seed % 4, seed);
    int parted = 0;
    for (Index i = 0; i < N; ++i) {
      for (Index k = 0; k < i; ++k) {
        const bool together =
            sources[i] == sources[k] || (!groups.empty() && groups[i] == groups[k]);
        parted += together && fold[i] != fold[k] ? 1 : 0;
      }
    }
    CHECK(parted == 0);
    for (const Split& split : detail::splits_of(fold))
      CHECK(detail::count(detail::sorted_classes(detail::pick(classes, split.train))) == C);
  }
}

TEST_CASE("Folds are even, and are runs of neighbouring rows only in a series", "[folds]") {
  const int seed = GENERATE(0, 1, 2);
  const auto changes_in = [&](const MatrixXd& X) {
    const detail::TrainingSet<double> data{X.transpose(), clouds(1200, 1, 2).classes(), 2, {}};
    const Indices fold = detail::deal_folds(data, 4, seed);
    for (const Split& split : detail::splits_of(fold)) CHECK(split.test.size() == 300);
    int changes = 0;
    for (Index i = 2; i < 1200; ++i) changes += fold[i] != fold[i - 2] ? 1 : 0;
    return changes;
  };
  MatrixXd X = gaussian(1200, 4, seed);
  CHECK(changes_in(X) > 800);
  std::sort(X.col(0).begin(), X.col(0).end());
  CHECK(changes_in(X) > 800);
  for (Index i = 1; i < X.rows(); ++i) X.row(i) += X.row(i - 1);
  CHECK(changes_in(X) <= 24);
}

TEST_CASE("A file that is sorted by a column is learned as well as a shuffled one",
          "[folds][slow]") {
  const int seed = GENERATE(1, 2);
  const auto draw = [](Index rows, int own_seed) {
    Labelled data{gaussian(rows, 4, own_seed), {}};
    for (Index i = 0; i < rows; ++i) {
      const double wave = std::sin(5 * data.X(i, 0)) + data.X(i, 0) + 0.5 * data.X(i, 1);
      data.y.push_back(wave > 0.7 ? 2 : wave > -0.7 ? 1 : 0);
    }
    return data;
  };
  const Labelled data = draw(1500, seed), test = draw(2000, 9);
  Indices order = range(1500);
  std::sort(order.begin(), order.end(),
            [&](Index a, Index b) { return data.X(a, 0) < data.X(b, 0); });
  const Any model(GENERATE("trees", "auto"));
  const Any sorted = fitted(model, data.rows(order));
  CHECK(sorted.score(test.X, test.y) > fitted(model, data).score(test.X, test.y) - 0.02);
  CHECK(sorted.report().held_out->accuracy == Approx(sorted.score(test.X, test.y)).margin(0.05));
}

TEST_CASE("Rows that are equal by chance are not copies", "[folds]") {
  CHECK(related_rows(MatrixXd((gaussian(500, 6, 1).array() > 0).cast<double>())).empty());
  const int times = GENERATE(2, 3, 10);
  const MatrixXd copies = gaussian(50, 6, 1).replicate(times, 1);
  CHECK(detail::sorted_classes(related_rows(copies)).size() == 50);
}

TEST_CASE("Copies and repeating ids do not flatter a validation of noise", "[folds][slow]") {
  const int seed = GENERATE(1, 2, 3);
  Indices patients = range(480);
  for (Index& patient : patients) patient %= 80;
  detail::Random(seed).shuffle(patients);
  const Labelled copies = Labelled{gaussian(80, 60, seed), clouds(80, 1, 2).y}.rows(patients);
  const auto sure = fitted(Calibrated(Ridge<>({0.01})), copies).predict_proba(gaussian(100, 60, 9));
  CHECK(sure.rowwise().maxCoeff().mean() < 0.65);

  Table visits;
  visits.add("patient_id", patients);
  visits.add("x", VectorXd(gaussian(480, 1, seed)));
  const std::vector<Split> folds = stratified_folds(copies.y, 4, 0, related_rows(visits, copies.y));
  CHECK(cross_validate(Ridge<>(), visits, copies.y, folds).accuracy < 0.62);
  CHECK_THAT(Auto<>().fit(visits, copies.y).warnings.at(0), says("guessing"));
}
