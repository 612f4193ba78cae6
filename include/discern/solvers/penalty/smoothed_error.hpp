#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "discern/core/training_set.hpp"

namespace discern::detail {

/// The weight of the `rows` that `scores` gets wrong, where a near miss or a narrow win counts in
/// part. That is steadier than the count, and no wild sample can weigh more than any other.
template <typename Scalar>
double smoothed_error(Matrix<Scalar> scores, const TrainingSet<Scalar>& data, const Indices& rows) {
  std::vector<double> margins, sizes;
  for (Index k = 0; k < scores.cols(); ++k) {
    const Scalar own =
        std::exchange(scores(data.classes[rows[k]], k), std::numeric_limits<Scalar>::lowest());
    sizes.push_back(std::abs(margins.emplace_back(own - scores.col(k).maxCoeff())));
  }
  const auto median = sizes.begin() + count(sizes) / 2;
  std::nth_element(sizes.begin(), median, sizes.end());
  const double width = greater(*median / 8, 1e-30);
  double error = 0;
  for (Index k = 0; k < scores.cols(); ++k)
    error += data.weight(rows[k]) * (1 - std::tanh(margins[k] / width / 2)) / 2;
  return error;
}

}  // namespace discern::detail
