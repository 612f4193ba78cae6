// The design of a large kernel, against the features that it stands for.

#include "support/data.hpp"

TEMPLATE_TEST_CASE("A kernel's design reaches the optimum of its features", "[dragging]", float,
                   double) {
  using Scalar = TestType;
  const bool intercept = GENERATE(true, false);
  const double beta = GENERATE(0.0, 0.1);
  CAPTURE(intercept, beta);
  const Labelled data = clouds(1100, 5, 3, 1, 1.2);
  const Matrix<Scalar> X = data.X.transpose().cast<Scalar>();
  detail::TrainingSet<Scalar> set{X, data.classes(), 3, {}};
  for (int i = 0; i < 1100; ++i) set.weights.push_back(1 + i % 4);

  const auto kernel = std::make_shared<detail::RbfStage<Scalar>>();
  kernel->gamma = 0.3;
  kernel->centre.setZero(5);
  kernel->landmarks = X.leftCols(400);
  const auto whitening = std::make_shared<detail::WhiteningStage<Scalar>>(
      kernel, detail::WhiteningStage<Scalar>::landmark_kernel(*kernel));
  const Matrix<Scalar> features = detail::Stages<Scalar>{{kernel, whitening}}.outputs(set.view());

  const DraggingOptions options{1, beta, 0.5, intercept, DraggingSolver::accelerated, 1000, 1e-6};
  const auto exact = solve_dragging(features, set.classes, options, set.weights);
  detail::KernelDesign<Scalar> design(set, *kernel, whitening->factor(),
                                      detail::pick(set.classes, range(400)), intercept);
  const auto found = detail::TunedDragging<Scalar>::solve(design, options, {});
  CHECK(found.report.stop == StopReason::converged);
  CHECK(found.report.objective.back() == Approx(exact.report.objective.back()).epsilon(1e-3));
  const auto scores = [&](const AffineMap<Scalar>& map) {
    return detail::apply<Scalar>(map, features);
  };
  CHECK(error_of(scores(found.map), scores(exact.map)) < 2e-3);
}
