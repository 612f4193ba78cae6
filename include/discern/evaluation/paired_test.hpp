#pragma once

#include <cmath>
#include <vector>

#include "discern/evaluation/splits.hpp"

namespace discern {

/// What `corrected_t_test` finds.
struct PairedTest {
  double difference = 0;  ///< The mean of a - b.
  double t = 0;        ///< The statistic, with one degree of freedom fewer than there are splits.
  double p_value = 1;  ///< Two-sided: the chance of so large a difference between equal methods.
};

namespace detail {

/// The chance that Student's t is further from 0 than `t`. With a whole number of degrees of
/// freedom, its integral is a finite series in the cosine of atan(t / sqrt(degrees)).
inline double student_tails(double t, Index degrees) {
  const double angle = std::atan(std::abs(t) / std::sqrt(as_double(degrees)));
  const double cosine = std::cos(angle), right_angle = std::acos(0.0);
  const bool odd = degrees % 2 == 1;
  double series = 0, term = odd ? cosine : 1;
  for (Index power = degrees % 2; power <= degrees - 2; power += 2) {
    series += term;
    term *= cosine * cosine * as_double(power + 1) / as_double(power + 2);
  }
  series *= std::sin(angle);
  return greater(0.0, 1 - (odd ? (angle + series) / right_angle : series));
}

}  // namespace detail

/// Whether two methods differ, by the corrected resampled t-test of Nadeau and Bengio (2003).
///
/// `a` and `b` have each method's score on the same J splits, J >= 2. `test_to_train` is the number
/// of test rows over the number of training rows: 1 / (k - 1) for k folds. The splits share
/// training rows, so their scores are not independent, and the plain paired test finds differences
/// that are not there. This one takes the variance of the mean to be (1 / J + test_to_train) times
/// that of the differences.
inline PairedTest corrected_t_test(const std::vector<double>& a, const std::vector<double>& b,
                                   double test_to_train) {
  detail::require(a.size() == b.size() && a.size() >= 2, "there are ", a.size(), " and ", b.size(),
                  " scores; a paired test needs as many of each, and at least two");
  detail::require(test_to_train >= 0 && std::isfinite(test_to_train), "test_to_train is ",
                  test_to_train, "; it must be finite and at least 0");
  const double J = detail::as_double(a.size());
  PairedTest test;
  for (std::size_t j = 0; j < a.size(); ++j) test.difference += (a[j] - b[j]) / J;
  detail::require(std::isfinite(test.difference), "every score of a paired test must be finite");
  if (test.difference == 0) return test;
  double variance = 0;
  for (std::size_t j = 0; j < a.size(); ++j)
    variance += std::pow(a[j] - b[j] - test.difference, 2) / (J - 1);
  test.t = variance > 0 ? test.difference / std::sqrt((1 / J + test_to_train) * variance)
                        : std::copysign(detail::infinity, test.difference);
  test.p_value = detail::student_tails(test.t, detail::count(a) - 1);
  return test;
}

/// The same test, with the ratio of test rows to training rows taken from `splits`.
inline PairedTest corrected_t_test(const std::vector<double>& a, const std::vector<double>& b,
                                   const std::vector<Split>& splits) {
  double tested = 0, trained = 0;
  for (const Split& split : splits) {
    tested += detail::as_double(split.test.size());
    trained += detail::as_double(split.train.size());
  }
  detail::require(trained > 0, "the splits have no training rows");
  return corrected_t_test(a, b, tested / trained);
}

}  // namespace discern
