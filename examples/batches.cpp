// Training from sums, for data that arrives in batches, and dropping a class again.

#include <discern/accumulator.hpp>
#include <discern/baselines/ridge.hpp>
#include <iostream>

#include "digits.hpp"

int main() {
  const Digits digits = load_digits();
  const Eigen::Map<const Eigen::VectorXi> y(digits.y.data(), digits.X.rows());
  discern::Accumulator<int> sums;
  for (Eigen::Index first = 0; first < y.size(); first += 100) {
    const Eigen::Index size = std::min<Eigen::Index>(100, y.size() - first);
    sums.add(digits.X.middleRows(first, size), y.segment(first, size));
  }
  discern::Ridge<double> model;
  model.fit(sums);
  std::cout << "lambda " << model.lambda() << ", accuracy "
            << model.score(digits.X_test, digits.y_test) << '\n';

  auto enrolled = discern::Accumulator<int>::with_removable_classes();
  enrolled.add(digits.X, digits.y);
  enrolled.remove_class(7);
  model.fit(enrolled);
  std::cout << model.classes().size() << " classes are left\n";
}
