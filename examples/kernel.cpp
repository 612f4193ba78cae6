// Curved boundaries: a kernel map in front of a linear classifier.

#include <discern/features/pipeline.hpp>
#include <discern/wcsdlsr.hpp>
#include <iostream>

#include "digits.hpp"

int main() {
  const Digits digits = load_digits();
  discern::RbfKernel kernel;
  kernel.landmarks = 500;
  discern::Pipeline model({discern::UnitLength(), kernel}, discern::WCSDLSR<float>());
  const discern::FitReport report = model.fit(digits.X, digits.y);
  std::cout << "gamma " << report.chosen.at("gamma") << ", accuracy "
            << model.score(digits.X_test, digits.y_test) << '\n';

  discern::Pipeline learned({discern::LearnedKernel()}, discern::WCSDLSR<float>());
  learned.fit(digits.X, digits.y);
  const Eigen::VectorXd importances = learned.feature_importances();
  Eigen::Index pixel = 0;
  importances.maxCoeff(&pixel);
  std::cout << "the learned kernel relies most on pixel " << pixel << ", accuracy "
            << learned.score(digits.X_test, digits.y_test) << '\n';
}
