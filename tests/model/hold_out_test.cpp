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
    const Indices fold = detail::deal_folds(classes, C, related, 2 + seed % 4, seed);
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

TEST_CASE("Folds are even, and are runs of neighbouring rows", "[folds]") {
  const Indices fold =
      detail::deal_folds(clouds(1200, 1, 2).classes(), 2, {}, 4, GENERATE(0, 1, 2));
  for (const Split& split : detail::splits_of(fold)) CHECK(split.test.size() == 300);
  int changes = 0;
  for (Index i = 2; i < 1200; ++i) changes += fold[i] != fold[i - 2] ? 1 : 0;
  CHECK(changes <= 24);
}

TEST_CASE("Rows that are equal by chance are not copies", "[folds]") {
  CHECK(related_rows(MatrixXd((gaussian(500, 6, 1).array() > 0).cast<double>())).empty());
  const int times = GENERATE(2, 3, 10);
  const MatrixXd copies = gaussian(50, 6, 1).replicate(times, 1);
  CHECK(detail::sorted_classes(related_rows(copies)).size() == 50);
}

TEST_CASE("Copies and repeating ids do not flatter a validation of noise", "[folds]") {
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
