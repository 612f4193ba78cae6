// The solver of the boosted trees, against plain slow versions.

#include <set>

#include "support/data.hpp"
#include "support/forms.hpp"
#include "support/plain_forest.hpp"

namespace {

using detail::count;

/// Two numbers, the second with gaps, and three categories of 3, 40 and 35 levels.
struct MixedRows {
  Indices levels = {0, 0, 3, 40, 35};
  MatrixXd samples;  // One a column.
  detail::TrainingSet<double> data;
  Indices folds;

  MixedRows(Index rows, Index classes, std::uint64_t seed) : samples(gaussian(5, rows, seed)) {
    detail::Random random(seed);
    data.samples = samples;
    data.class_count = classes;
    for (Index i = 0; i < rows; ++i) {
      const Index truth = data.classes.emplace_back(i % classes);
      samples.col(i).head(2).array() += detail::as_double(truth);
      for (Index j = 2; j < 5; ++j)
        samples(j, i) = detail::as_double((truth + random.below(levels[j] - 1)) % levels[j]);
      for (const Index j : {1, 3}) {
        if (random.below(4 + 4 * truth) == 0) samples(j, i) = std::nan("");
      }
      data.weights.push_back(i % 2 == 0 ? 0.5 : 1.5);
      folds.push_back(random.below(4) - 1);
    }
  }

  detail::TreeSettings settings(int rounds) const {
    auto chosen = detail::TreeSettings::suited_to(samples.cols(), data.class_count);
    chosen.max_rounds = rounds;
    return chosen;
  }

  detail::BoostingResult fit(int rounds) const {
    return detail::Boosting<double>::fit(data, levels, folds, settings(rounds));
  }
};

MatrixXd scores_of(const detail::Forest& forest, const MatrixXd& samples) {
  MatrixXd scores(forest.class_count, samples.cols());
  forest.score<double>(samples, scores);
  return scores;
}

}  // namespace

TEST_CASE("A split gains what it says, and no cut of its feature gains more", "[trees]") {
  const int seed = GENERATE(Catch::Generators::range(0, 12));
  CAPTURE(seed);
  detail::Random random(seed);
  const Index N = 300, n = seed < 4 ? 1 : 11;
  const Index top = seed % 3 == 2 ? 254 : 20;  // With many bins, a tree sees only some cuts.
  std::vector<detail::BinnedFeature> features(n);
  std::vector<const detail::BinnedFeature*> chosen;
  std::vector<std::vector<int>> bins(N);
  for (detail::BinnedFeature& feature : features) {
    for (std::vector<int>& row : bins) {
      row.push_back(seed % 2 == 1 && random.below(5) == 0 ? 0 : 1 + int(random.below(top)));
      feature.bins.push_back(static_cast<detail::Bin>(row.back()));
    }
    feature.finish();
    chosen.push_back(&feature);
  }
  std::vector<std::uint32_t> rows;
  std::vector<std::array<float, 4>> cells(N);
  for (std::uint32_t i = 0; i < N; ++i) {
    rows.push_back(i);
    for (int k = 0; k < 4; ++k) cells[i][k] = float(random.uniform() - (k < 3 ? 0.5 : 0));
  }
  detail::TreeSettings settings = detail::TreeSettings::suited_to(N, 3);
  settings.lambda = 2;
  const detail::GrownTree tree = detail::TreeGrower<4>(settings).grow(chosen, rows, cells, random);
  REQUIRE(count(tree.splits) == settings.leaves - 1);

  for (Index k = 0; k < count(tree.splits); ++k) {
    const auto gain = [&](int leaf, Index feature, int cut, bool gaps_move) {
      Eigen::Vector4d sides[2] = {Eigen::Vector4d::Zero(), Eigen::Vector4d::Zero()};
      for (Index i = 0; i < N; ++i) {
        if (plain_leaf(tree.splits.data(), k, bins[i]) != leaf) continue;
        const int bin = bins[i][feature];
        for (int c = 0; c < 4; ++c) sides[bin > cut || (bin == 0 && gaps_move)](c) += cells[i][c];
      }
      const auto score = [](const Eigen::Vector4d& s) {
        return s.head(3).squaredNorm() / (s(3) + 2);
      };
      return score(sides[0]) + score(sides[1]) - score(sides[0] + sides[1]);
    };
    const detail::TreeSplit& split = tree.splits[k];
    const double own = gain(split.leaf, split.feature, split.cut, split.gaps_move == 1);
    REQUIRE(tree.gains[k] == Approx(own).margin(1e-3));
    double best = 0;
    for (int leaf = 0; leaf <= k && top == 20; ++leaf) {
      for (int cut = 0; cut <= top && (n == 1 || leaf == split.leaf); ++cut)
        best = std::max(
            {best, gain(leaf, split.feature, cut, false), gain(leaf, split.feature, cut, true)});
    }
    REQUIRE(best <= own + 1e-3);
  }
}

TEST_CASE("Given their splits, the trees are those of a plain dragging loop", "[trees]") {
  const Index classes = GENERATE(2, 3, 10), N = 600, outputs = classes == 2 ? 1 : classes;
  CAPTURE(classes);
  const MixedRows rows(N, classes, 1);
  const detail::TreeSettings settings = rows.settings(30);
  const detail::BoostingResult result = rows.fit(30);
  const detail::Forest& forest = result.forest;
  const int rounds = int(forest.tree_count() / 3);
  REQUIRE(rounds > 10);

  MatrixXd Y = MatrixXd::Constant(classes, N, -1);
  for (Index i = 0; i < N; ++i) Y(rows.data.classes[i], i) = 1;
  Y = Y.bottomRows(outputs).eval();
  double error = 0, held_weight = 0, worst_value = 0, worst_score = 0;
  for (Index fold = 0; fold < 3; ++fold) {
    VectorXd w(N);
    for (Index i = 0; i < N; ++i) w(i) = rows.folds[i] == fold ? 0 : rows.data.weights[i];
    // A training row's codes leave out its part, which the forest does not keep. So the rows' bins
    // are taken from the features themselves.
    const detail::TreeRows tree_rows(rows.data.classes, classes, rows.data.weights,
                                     rows.data.groups, rows.folds);
    detail::Forest unpruned;
    unpruned.column_count = 5;
    const detail::TreeFeatures features(
        [&](Index j) {
          return std::vector<double>(rows.samples.row(j).begin(), rows.samples.row(j).end());
        },
        rows.levels, tree_rows, 0, unpruned);
    std::vector<std::vector<int>> bins(N);
    for (Index i = 0; i < N; ++i) {
      bins[i] = plain_bins(forest, rows.samples.col(i));
      REQUIRE(bins[i].size() == features.all().size());
      for (Index j = 2; j < count(bins[i]) && w(i) > 0; ++j) bins[i][j] = features.all()[j].bins[i];
    }

    MatrixXd F = (Y * w / w.sum()).replicate(1, N);
    for (int round = 0; round < rounds; ++round) {
      const Index tree = fold * rounds + round, first = forest.starts[tree];
      const Index split_count = forest.starts[tree + 1] - first;
      const MatrixXd T = Y.cwiseProduct(Y.cwiseProduct(F).cwiseMax(1));
      MatrixXd G = MatrixXd::Zero(outputs, split_count + 1), H = G;
      std::vector<int> leaves;
      for (Index i = 0; i < N; ++i) {
        leaves.push_back(plain_leaf(forest.splits.data() + first, split_count, bins[i]));
        for (Index c = 0; c < outputs; ++c) {
          G(c, leaves[i]) += w(i) * (T(c, i) - F(c, i));
          H(c, leaves[i]) += w(i) * (Y(c, i) * F(c, i) < 1 ? 1 : outputs == 1 ? 0 : 0.1);
        }
      }
      MatrixXd values = G;
      for (Index k = 0; k < values.size(); ++k) {
        values(k) = 3 * forest.unit * forest.values[(first + tree) * outputs + k];
        const double wanted = settings.rate_in(round) * G(k) / (H(k) + settings.lambda);
        worst_value = std::max(worst_value, std::abs(values(k) - wanted));
      }
      for (Index i = 0; i < N; ++i) F.col(i) += values.col(leaves[i]);
    }
    for (Index i = 0; i < N; ++i) {
      if (rows.folds[i] != fold) continue;
      const VectorXd own = result.held_out.col(i).tail(outputs).cast<double>();
      worst_score = std::max(worst_score, (own - F.col(i)).norm());
      error += rows.data.weights[i] * (F.col(i).cwiseMin(1).cwiseMax(-1) - Y.col(i)).squaredNorm();
      held_weight += rows.data.weights[i];
    }
  }
  CHECK(worst_value < 1.5 * detail::leaf_unit);
  CHECK(worst_score < 1e-5);
  CHECK(result.report.objective[rounds - 1] == Approx(error / held_weight).epsilon(1e-4));
  for (Index i = 0; i < N; ++i) REQUIRE(result.held_out.col(i).hasNaN() == (rows.folds[i] < 0));
}

TEST_CASE("A fold knows nothing of the labels that it holds out", "[trees]") {
  MixedRows rows(500, GENERATE(2, 6), 2);
  const Matrix<float> before = rows.fit(1).held_out;
  for (Index i = 0; i < 500; ++i) {
    if (rows.folds[i] == 1) rows.data.classes[i] = 0;
  }
  const Matrix<float> after = rows.fit(1).held_out;
  for (Index i = 0; i < 500; ++i) {
    if (rows.folds[i] >= 0) REQUIRE((after.col(i) == before.col(i)) == (rows.folds[i] == 1));
  }
}

TEST_CASE("A forest scores alike in blocks, row by row and in every form", "[trees]") {
  const Index classes = GENERATE(2, 11);
  const detail::Forest forest = MixedRows(900, classes, 3).fit(20).forest;
  MatrixXd samples = MixedRows(330, classes, 4).samples;
  samples.col(0).setConstant(std::nan(""));
  samples.col(1).setConstant(-1e300);
  samples.col(2).setConstant(1e300);
  const MatrixXd scores = scores_of(forest, samples);
  VectorXd one(classes), effects(5);
  const double mean = forest.explain(&samples(0, 0), 0, effects.data());
  for (Index i = 0; i < samples.cols(); ++i) {
    REQUIRE(error_of(scores.col(i), plain_forest_scores(forest, samples.col(i))) < 1e-12);
    forest.score_row(&samples(0, i), one.data());
    REQUIRE(one == scores.col(i));
    REQUIRE(forest.explain(&samples(0, i), 0, effects.data()) == mean);
    REQUIRE(mean + effects.sum() == Approx(one(0)).margin(1e-9));
  }
  const MatrixXd by_features = samples.transpose();
  for (const detail::Vectors form : runnable_forms()) {
    const UsingForm in_use(form);
    MatrixXd again(classes, samples.cols());
    forest.score<double>(detail::View<double>(by_features).transpose(), again);
    CHECK(again == scores);
  }
}

TEST_CASE("The effects start from the mean score of the training rows", "[trees]") {
  MixedRows rows(400, 3, 5);
  rows.levels.clear();
  rows.folds.assign(400, -1);
  const detail::Forest forest = rows.fit(20).forest;
  const VectorXd means =
      scores_of(forest, rows.samples) * VectorXd::Map(rows.data.weights.data(), 400) / 400;
  VectorXd effects(5);
  for (Index c = 0; c < 3; ++c)
    CHECK(forest.explain(&rows.samples(0, 0), c, effects.data()) == Approx(means(c)).margin(1e-4));
}

TEST_CASE("A forest holds no value of a row, and no code of a row's own", "[trees]") {
  const MixedRows rows(800, 2, 6);
  const detail::Forest forest = rows.fit(30).forest;
  const MatrixXd& X = rows.samples;
  REQUIRE((forest.numbers.size() == 2 && forest.categories.size() == 4));
  for (const detail::NumberBins& number : forest.numbers) {
    for (const double cut : number.cuts) REQUIRE((X.row(number.column).array() != cut).all());
  }
  for (const detail::LevelBins& table : forest.categories) {
    std::multiset<std::uint64_t> keys;
    for (Index i = 0; i < X.cols(); ++i)
      keys.insert(table.key(X(table.column, i), X(table.other, i)));
    for (const std::uint64_t key : table.keys) REQUIRE(keys.count(key) >= 2);
  }
}

TEST_CASE("Cuts part unequal values into runs of about equal length", "[trees]") {
  CHECK(detail::find_cuts({}, 5).empty());
  CHECK(detail::find_cuts({2, 2, 2}, 5).empty());
  CHECK(detail::find_cuts({4, 1, 1, 1, 1, 1, 1, 2}, 3) == std::vector{1.5, 3.0});
  CHECK(detail::find_cuts({-1.5e308, 1.5e308}, 2) == std::vector{0.0});
  const double next = std::nextafter(1.0, 2.0), after = std::nextafter(next, 2.0);
  CHECK(detail::find_cuts({1, next, after}, 3) == std::vector{1.0, next});

  std::vector<double> values(9000, 500);  // A common value must not take the others' bins.
  for (int i = 0; i < 1000; ++i) values.push_back(i);
  const std::vector<double> cuts = detail::find_cuts(values, 50);
  CHECK((cuts.size() > 45 && cuts.size() < 50));
  for (std::size_t k = 1; k < cuts.size(); ++k) CHECK(cuts[k] - cuts[k - 1] < 50);
}

TEST_CASE("A damaged forest is refused, or else is safe to use", "[trees]") {
  const Index classes = GENERATE(2, 3);
  const MixedRows rows(120, classes, 7);
  const detail::Forest forest = rows.fit(2).forest;
  detail::Writer out;
  detail::write_forest(out, forest);
  const std::string whole = out.bytes();
  const auto read = [&](const std::string& bytes) {
    return detail::read_forest(detail::Section(bytes), 5, classes);
  };
  CHECK(scores_of(read(whole), rows.samples) == scores_of(forest, rows.samples));

  int refused = 0;
  detail::Random random(1);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string bytes = whole;
    bytes[at] = static_cast<char>(bytes[at] ^ (1 << random.below(8)));
    try {
      const detail::Forest damaged = read(bytes);
      const MatrixXd scores = scores_of(damaged, rows.samples);
      VectorXd effects(5);
      const double mean = damaged.explain(&rows.samples(0, 9), 1, effects.data());
      REQUIRE(mean + effects.sum() == Approx(scores(1, 9)).margin(1e-6));
    } catch (const ModelFileError&) {
      ++refused;
    }
  }
  CHECK(refused > 100);
}
