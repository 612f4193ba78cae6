#pragma once

#include <algorithm>

#include "discern/core/types.hpp"

namespace discern::detail {

/// The automatic weight of the within-class scatter: `full`, or less for the strongest of three
/// reasons. It reads only the total weight of each class and the spread of each feature.
///
/// The term draws a class's targets back to their mean, which undoes some of the dragging. That
/// steadies a fit to few samples. But it holds down the score of a class that is one of very many,
/// or far smaller than another, until that class is never the answer.
template <typename Scalar>
double scatter_weight(double full, const Vector<Scalar>& class_weights,
                      const Vector<Scalar>& spreads) {
  double smallest = infinity, largest = 0, samples = 0, features = 0;
  for (Index c = 0; c < class_weights.size(); ++c) {
    smallest = lesser<double>(smallest, class_weights(c));
    largest = greater<double>(largest, class_weights(c));
    samples += class_weights(c);
  }
  for (Index j = 0; j < spreads.size(); ++j) features += spreads(j) > 0 ? 1 : 0;

  const double evenness = 2 * smallest / largest;
  const double few_classes = 64 / as_double(class_weights.size());
  // Many samples need no steadying, but a tenth of the term still saves most of the iterations.
  const double few_samples = std::clamp(3 * features / samples, 0.1, 1.0);
  const double share = lesser(lesser(evenness * evenness, few_classes * few_classes), few_samples);
  // Without the term the solvers keep no means, which are classes x classes.
  return share < 0.01 ? 0 : share * full;
}

}  // namespace discern::detail
