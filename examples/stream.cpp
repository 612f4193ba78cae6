// Trains WCSDLSR on batches, as one would on more rows than fit in memory.

#include <algorithm>
#include <discern/stream.hpp>
#include <discern/wcsdlsr.hpp>
#include <iostream>

#include "digits.hpp"

int main() {
  const Digits digits = load_digits();
  discern::SampleStream<double, int> stream{{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, digits.X.cols()};
  stream.read = [&](const auto& take) {
    for (Eigen::Index first = 0; first < digits.X.rows(); first += 100) {
      const Eigen::Index size = std::min<Eigen::Index>(100, digits.X.rows() - first);
      const discern::Indices positions(digits.y.begin() + first, digits.y.begin() + first + size);
      take(digits.X.middleRows(first, size), positions, {});
    }
  };
  discern::WCSDLSR<double> model;
  model.fit(stream);
  std::cout << "accuracy " << model.score(digits.X_test, digits.y_test) << '\n';
}
