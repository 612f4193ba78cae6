#include <discern/core/random.hpp>
#include <discern/evaluation/metrics.hpp>

#include "support/catch.hpp"

using namespace discern;

namespace {

/// Scores with many ties, classes of unequal sizes, and weights of which some are 0.
struct Scored {
  Eigen::MatrixXd scores;
  std::vector<int> classes, y;
  std::vector<double> weights;

  Scored(int rows, int class_count, std::uint64_t seed) : scores(rows, class_count) {
    detail::Random random(seed);
    const Index grain = seed % 2 == 0 ? 4 : 1000;
    for (int c = 0; c < class_count; ++c) classes.push_back(c);
    for (int i = 0; i < rows; ++i) {
      const Index drawn = std::max(random.below(class_count), random.below(class_count));
      y.push_back(i < class_count ? i : static_cast<int>(drawn));
      weights.push_back(static_cast<double>(i < class_count ? 1 : random.below(4)));
      for (int c = 0; c < class_count; ++c)
        scores(i, c) = static_cast<double>(random.below(grain) + (c == y[i] ? grain / 4 : 0));
    }
  }

  double score(Index i, int c) const {
    return scores(i, c) - (scores.cols() == 2 ? scores(i, 1 - c) : 0);
  }

  /// The weight of the members, or of the others, whose score for c is at least `threshold`.
  double flagged(int c, bool members, double threshold = -detail::infinity) const {
    double sum = 0;
    for (Index i = 0; i < scores.rows(); ++i)
      sum += (y[i] == c) == members && score(i, c) >= threshold ? weights[i] : 0;
    return sum;
  }

  double precision(int c, double threshold) const {
    const double found = flagged(c, true, threshold);
    return found / (found + flagged(c, false, threshold));
  }

  double plain_auc(int c) const {
    double won = 0;
    for (Index i = 0; i < scores.rows(); ++i) {
      for (Index j = 0; j < scores.rows(); ++j) {
        if (y[i] != c || y[j] == c) continue;
        const double lead = score(i, c) - score(j, c);
        won += weights[i] * weights[j] * (lead > 0 ? 1 : lead == 0 ? 0.5 : 0);
      }
    }
    return won / flagged(c, true) / flagged(c, false);
  }

  double plain_average_precision(int c) const {
    double sum = 0;
    for (Index i = 0; i < scores.rows(); ++i)
      sum += y[i] == c && weights[i] > 0 ? weights[i] * precision(c, score(i, c)) : 0;
    return sum / flagged(c, true);
  }

  std::vector<int> measured() const {
    if (classes.size() > 2) return classes;
    return {flagged(0, true) < flagged(1, true) ? 0 : 1};
  }
};

}  // namespace

TEST_CASE("The ranking measures are those of all pairs and all thresholds", "[measures]") {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    CAPTURE(seed);
    Scored data(60, 2 + static_cast<int>(seed % 3), seed);
    const std::vector<double> given = seed < 12 ? data.weights : std::vector<double>();
    if (given.empty()) data.weights.assign(60, 1);
    double auc = 0, precision = 0;
    for (const int c : data.measured()) {
      auc += data.plain_auc(c) / static_cast<double>(data.measured().size());
      precision += data.plain_average_precision(c) / static_cast<double>(data.measured().size());
    }
    CHECK(roc_auc(data.scores, data.classes, data.y, given) == Approx(auc).epsilon(1e-12));
    CHECK(average_precision(data.scores.cast<float>(), data.classes, data.y, given) ==
          Approx(precision).epsilon(1e-12));
  }
}

TEST_CASE("A curve's points are what their thresholds flag", "[measures]") {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const Scored data(80, 2 + static_cast<int>(seed % 3), seed);
    const auto rankings = class_rankings(data.scores, data.classes, data.y, data.weights);
    REQUIRE(rankings.size() == data.measured().size());
    for (const ClassRanking& ranking : rankings) {
      const auto c = static_cast<int>(ranking.class_index());
      const std::vector<OperatingPoint> curve = ranking.curve();
      double area = 0;
      for (std::size_t k = 1; k < curve.size(); ++k) {
        const OperatingPoint &point = curve[k], &before = curve[k - 1];
        const double found = data.flagged(c, true, point.threshold);
        const double wrong = data.flagged(c, false, point.threshold);
        CHECK(point.recall == Approx(found / data.flagged(c, true)));
        CHECK(point.false_positive_rate == Approx(wrong / data.flagged(c, false)));
        CHECK(point.precision == Approx(data.precision(c, point.threshold)).margin(1e-12));
        const Gain gain = ranking.gain((found + wrong) / (ranking.members() + ranking.others()));
        CHECK(gain.recall == Approx(point.recall).margin(1e-12));
        CHECK(gain.precision == Approx(point.precision).margin(1e-12));
        area += (point.false_positive_rate - before.false_positive_rate) *
                (point.recall + before.recall) / 2;
      }
      CHECK(area == Approx(data.plain_auc(c)));
      CHECK(ranking.gain(1).lift == Approx(1));
    }
  }
}

TEST_CASE("The measures agree with worked examples", "[measures]") {
  const std::vector<std::string> classes = {"no", "yes"}, y = {"no", "no", "yes", "yes"};
  Eigen::MatrixXd p(4, 2);
  p << 0.9, 0.1, 0.6, 0.4, 0.65, 0.35, 0.2, 0.8;
  CHECK(roc_auc(p, classes, y) == Approx(0.75));
  CHECK(average_precision(p, classes, y) == Approx((1 + 2.0 / 3) / 2));
  CHECK(log_loss(p, classes, y, {2, 0, 1, 1}) == Approx(-std::log(0.9 * 0.9 * 0.35 * 0.8) / 4));
  CHECK(class_rankings(p, classes, y)[0].gain(0.25).lift == Approx(2));
  CHECK(class_rankings(p, classes, y)[0].class_index() == 1);
  CHECK(class_rankings(p, classes, y, {1, 1, 1, 2})[0].class_index() == 0);

  SECTION("Probabilities too small to change their complements keep their order") {
    p << 1, 1e-30, 1, 2e-30, 1, 3e-30, 1, 4e-30;
    CHECK(roc_auc(p, classes, y) == 1);
  }
  SECTION("Equal scores are a pick at random") {
    p.setConstant(0.5);
    CHECK(roc_auc(p, classes, y) == 0.5);
    CHECK(class_rankings(p, classes, y)[0].gain(0.1).lift == Approx(1));
  }
  SECTION("A label with no column is one of the rest, and a class with no sample is left out") {
    CHECK(roc_auc(p, classes, {"other", "other", "yes", "yes"}) == Approx(0.75));
    Eigen::MatrixXd three(4, 3);
    three << p, Eigen::Vector4d::Zero();
    CHECK(roc_auc(three, std::vector<std::string>{"no", "yes", "never"}, y) == Approx(0.75));
  }
  SECTION("What has no meaning is refused") {
    const std::vector<std::string> same(4, "no");
    CHECK_FALSE(measure_scores(p, classes, same).roc_auc);
    CHECK_THROWS_WITH(roc_auc(p, classes, same), says("and of another"));
    CHECK_THROWS_WITH(roc_auc(p, classes, y, {0, 0, 0, 0}), says("every sample weight is 0"));
    CHECK_THROWS_WITH(roc_auc(p, classes, y, {1, -1, 1, 1}), says("sample weight 1 is -1"));
    CHECK_THROWS_WITH(roc_auc(p.topRows(3), classes, y), says("scores is 3 x 2 for 4 labels"));
    CHECK_THROWS_WITH(class_rankings(p, classes, y)[0].gain(0), says("above 0"));
    p(2, 0) = std::nan("");
    CHECK_THROWS_WITH(average_precision(p, classes, y), says("row 2 has a score that is NaN"));
  }
}

TEST_CASE("Calibration bins have equal weights, and keep equal probabilities together",
          "[measures]") {
  const std::vector<int> classes = {0, 1};
  std::vector<int> y(20000);
  Eigen::MatrixXd p(20000, 2);
  detail::Random random(1);
  for (Index i = 0; i < p.rows(); ++i) {
    p(i, 0) = std::pow(random.uniform(), 3);
    p(i, 1) = 1 - p(i, 0);
    y[i] = random.uniform() < p(i, 0) ? 0 : 1;
  }
  const std::vector<CalibrationBin> bins = calibration_bins(p, classes, y);
  REQUIRE(bins.size() == 10);
  for (int b = 0; b < 10; ++b) {
    CHECK(bins[b].weight == 2000);
    CHECK(bins[b].probability == Approx(std::pow((b + 0.5) / 10, 3)).margin(0.02));
    CHECK(bins[b].observed == Approx(bins[b].probability).margin(0.04));
  }

  Eigen::MatrixXd three(4, 3);
  three << 0.5, 0.25, 0.25, 0.25, 0.5, 0.25, 0.25, 0.25, 0.5, 0, 0, 1;
  const auto few = calibration_bins(three, std::vector{0, 1, 2}, {0, 0, 0, 2}, 10, {2, 1, 1, 1});
  REQUIRE(few.size() == 2);
  CHECK((few[0].probability == 0.5 && few[0].weight == 4 && few[1].observed == 1));
  CHECK(few[0].observed == Approx(0.5));
}
