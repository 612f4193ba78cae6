#include <discern/core/random.hpp>
#include <discern/model/held_out_estimate.hpp>

#include "support/catch.hpp"

using namespace discern;

namespace {

/// The estimate from new rows of one fixed model. Each row comes `copies` times, as one group.
Estimate estimate_from_draws(Index rows, Index classes, double lead, Index copies,
                             detail::Random& random) {
  Eigen::MatrixXd probabilities(rows, classes);
  Indices truth, groups;
  for (Index i = 0; i < rows; ++i) {
    groups.push_back(i / copies);
    if (i % copies > 0) {
      truth.push_back(truth.back());
      probabilities.row(i) = probabilities.row(i - 1);
      continue;
    }
    truth.push_back(std::min(random.below(classes), random.below(classes)));
    double total = 0;
    for (Index c = 0; c < classes; ++c)
      total += probabilities(i, c) = std::exp(random.normal_pair().first + (c == truth[i]) * lead);
    probabilities.row(i) /= total;
  }
  return detail::estimate_of(probabilities, truth, {}, groups);
}

}  // namespace

TEST_CASE("A test falls in the estimate's intervals 95 times in 100", "[measures]") {
  using Case = std::tuple<Index, double, Index>;
  const auto [classes, lead, copies] =
      GENERATE(Case(2, 1, 1), Case(2, 2.5, 1), Case(4, 1.5, 1), Case(2, 1, 4));
  CAPTURE(classes, lead, copies);
  detail::Random random(5);
  const auto holds = [](const Interval& interval, double figure) {
    return figure >= interval.low && figure <= interval.high ? 1 : 0;
  };
  int accuracies = 0, areas = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const Estimate estimate = estimate_from_draws(400 * copies, classes, lead, copies, random);
    const Estimate test = estimate_from_draws(estimate.test_rows(), classes, lead, copies, random);
    accuracies += holds(estimate.accuracy_interval, test.accuracy);
    areas += holds(estimate.roc_auc_interval, *test.roc_auc);
  }
  CHECK(accuracies / 3.0 == Approx(95).margin(4));
  CHECK(areas / 3.0 == Approx(95).margin(4));
}

TEST_CASE("An estimate has the usual measures, and never claims to be certain", "[measures]") {
  Eigen::MatrixXd p(4, 2);
  p << 0.9, 0.1, 0.6, 0.4, 0.65, 0.35, 0.2, 0.8;
  const Estimate weighted = detail::estimate_of(p, {0, 0, 1, 1}, {3, 1, 1, 1}, {});
  CHECK(weighted.accuracy == Approx(5.0 / 6));
  CHECK(weighted.largest_class_share == Approx(4.0 / 6));
  CHECK(*weighted.roc_auc == Approx(7.0 / 8));
  CHECK(*weighted.average_precision == Approx(5.0 / 6));
  CHECK(*weighted.log_loss == Approx(-std::log(0.729 * 0.6 * 0.35 * 0.8) / 6));

  const Estimate perfect = detail::estimate_of(p, {0, 0, 0, 1}, {}, {});
  CHECK((perfect.accuracy == 1 && perfect.accuracy_interval.high == 1));
  CHECK(perfect.accuracy_interval.low < 0.5);
  CHECK(perfect.roc_auc_interval.low < 0.5);
  CHECK_FALSE(detail::estimate_of(p, {0, 0, 0, 0}, {}, {}).roc_auc);
}
