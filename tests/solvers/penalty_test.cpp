#include "support/data.hpp"
#include "support/plain.hpp"

TEST_CASE("The leave-one-out error equals refitting without each group", "[penalty]") {
  const Index n = GENERATE(4, 40);
  const bool intercept = GENERATE(true, false);
  const Index group_count = GENERATE(0, 2, 8);  // With two, a group outnumbers the features.
  CAPTURE(n, intercept, group_count);
  Indices rows = range(15);
  rows.insert(rows.end(), {0, 0, 4});
  Indices groups;
  for (const Index row : rows) groups.push_back(group_count > 0 ? row % group_count : row);
  Labelled data = clouds(15, n, 3, 1, 1).rows(rows);
  data.X(7, 1) = 300;  // Left out, this row is far more wrong than any row may count for.
  const VectorXd weights = (gaussian(18, 1, 3) / 2).array().exp();
  const MatrixXd X = data.X.transpose(), H = plain::one_hot(data.y, 3);
  const auto refitted = [&](double penalty) {
    double error = 0;
    for (Index i = 0; i < 18; ++i) {
      Indices kept;
      for (Index j = 0; j < 18; ++j) {
        if (groups[j] != groups[i]) kept.push_back(j);
      }
      const Labelled rest = data.rows(kept);
      const auto map =
          RidgeSystem<double>(rest.X.transpose(), intercept, detail::pick(weights, kept))
              .solve(plain::one_hot(rest.y, 3), penalty);
      const double square = (map.weights * X.col(i) + map.intercept - H.col(i)).squaredNorm();
      error += weights(i) * std::min(square, 2.0);
    }
    return error;
  };
  const detail::DenseDesign<double> design({X,
                                            data.classes(),
                                            3,
                                            {weights.begin(), weights.end()},
                                            group_count > 0 ? groups : Indices()},
                                           intercept);
  const detail::Probes probes(design, true);
  detail::LeaveOneOut<double> validation(design, design.gram, probes);
  for (const double penalty : {0.2, 5.0})
    CHECK(validation.error(penalty) == Approx(refitted(penalty)).epsilon(1e-8));
  const double best = detail::AutomaticPenalty<double>::uniform(design).value;
  for (const double factor : {0.1, 0.3, 3.0})
    CHECK(validation.error(best) < 1.001 * validation.error(best * factor));
}

TEST_CASE("The ridge system chooses the penalty that Ridge does", "[penalty]") {
  const Labelled data = clouds(60, GENERATE(10, 80), 3, 1, 2);
  RidgeOptions options;
  options.penalty = PenaltyForm::uniform;
  CHECK(RidgeSystem<double>(data.X.transpose()).best_penalty(plain::one_hot(data.y, 3)) ==
        Approx(fitted(Ridge<>(options), data).lambda()));
}

TEST_CASE("A uniform penalty finds a signal in features far smaller than the rest", "[penalty]") {
  Labelled data = clouds(600, GENERATE(6, 90, 200), 3, 1, 0.3);
  const Index large = data.X.cols() * GENERATE(1, 4) / 5;
  data.X.leftCols(large) = 1e4 * gaussian(600, large, 7);
  RidgeOptions options;
  options.penalty = PenaltyForm::uniform;
  CHECK(fitted(Ridge<>(options), data).lambda() < 1e3);
}
