#pragma once

#include <optional>

#include "discern/core/types.hpp"

namespace discern {

/// The measures that need more than the predicted labels. Each is missing where it has no meaning:
/// the first two if all the samples are of one class, and the last without probabilities.
struct ScoreMeasures {
  std::optional<double> roc_auc;
  std::optional<double> average_precision;
  std::optional<double> log_loss;
};

struct Interval {
  double low = 0, high = 1;
};

/// How a model should do on new rows, judged by training rows that were each scored by a fit that
/// had not seen them. The accuracy is that of the likeliest class, whatever the costs.
///
/// A test has its own luck, and the intervals allow for it: a test on `test_rows()` new rows, or on
/// more, should fall inside them 95 times in 100.
struct Estimate : ScoreMeasures {
  Index rows = 0;  ///< Those that were held out.
  double accuracy = 0;
  double largest_class_share = 0;  ///< The accuracy of always answering that class.
  Interval accuracy_interval = {};
  Interval roc_auc_interval = {};

  /// A quarter as many, as when a fifth of a table is kept for testing.
  Index test_rows() const { return detail::ceil_divide(rows, 4); }
};

}  // namespace discern
