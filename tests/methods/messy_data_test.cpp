// Self-tuning on data that is spoiled in the ordinary ways.

#include <functional>

#include "support/data.hpp"

namespace {

/// Rows that allow about 94%, to train and to test on.
struct Blobs {
  Labelled train, test;

  Blobs(Index rows, Index features, std::uint64_t seed) {
    const double noise = std::sqrt(static_cast<double>(features) / 10);
    train = clouds(rows, features, 4, 2 * seed + 1, noise);
    test = clouds(1000, features, 4, 2 * seed + 2, noise);
  }

  /// Adds columns of noise with this spread and mean.
  void add_noise(Index columns, double spread, double mean = 0) {
    for (Labelled* part : {&train, &test}) {
      part->X.conservativeResize(Eigen::NoChange, part->X.cols() + columns);
      part->X.rightCols(columns) =
          spread * gaussian(part->X.rows(), columns, part->X.rows()).array() + mean;
    }
  }

  void scale(Index columns, double factor) {
    for (Labelled* part : {&train, &test}) part->X.leftCols(columns) *= factor;
  }

  void set_cells(Index cells, double value) {
    detail::Random random(5);
    for (Index k = 0; k < cells; ++k)
      train.X(random.below(train.X.rows()), random.below(train.X.cols() / 4)) = value;
  }

  template <class Model>
  double accuracy_of(Model model) const {
    return fitted(model, train).score(test.X, test.y);
  }
};

struct Spoiling {
  std::string name;
  std::function<void(Blobs&)> spoil;
  /// Takes from clean data what no method could get back from the spoiled.
  std::function<void(Blobs&)> weaken = [](Blobs&) {};
  bool has_wild_cells = false;
};

const std::vector<Spoiling> spoilings = {
    {"a wild cell", [](Blobs& data) { data.set_cells(1, 999999); }, [](Blobs&) {}, true},
    {"sentinels", [](Blobs& data) { data.set_cells(6, -9999); }, [](Blobs&) {}, true},
    {"a wild row", [](Blobs& data) { data.train.X.row(3) *= 300; }, [](Blobs&) {}, true},
    {"heavy tails",
     [](Blobs& data) {
       for (Labelled* part : {&data.train, &data.test})
         part->X.leftCols(4).array() /= gaussian(part->X.rows(), 4, 9).array().abs();
     },
     [](Blobs& data) { data.scale(4, 0); }},
    {"timestamps", [](Blobs& data) { data.add_noise(1, 1e10, 1.7e12); }},
    {"many huge columns", [](Blobs& data) { data.add_noise(45, 1000); },
     [](Blobs& data) { data.add_noise(45, 1); }},
    {"tiny columns", [](Blobs& data) { data.scale(data.train.X.cols() * 3 / 4, 1e-9); }},
    {"huge and tiny columns",
     [](Blobs& data) {
       data.scale(data.train.X.cols() / 2, 1e-4);
       data.scale(data.train.X.cols() / 4, 1e9);
     }},
    {"an offset",
     [](Blobs& data) {
       for (Labelled* part : {&data.train, &data.test}) part->X.array() += 1e4;
     }},
};

/// The better of ridge at its best fixed penalty, and the method itself on standardised features.
double yardstick(const Blobs& data, const std::string& method) {
  double best = data.accuracy_of(Pipeline({StandardScaling()}, Any(method)));
  for (const double lambda : {1.0, 30.0, 1e3})
    best = std::max(best, data.accuracy_of(Ridge<>(RidgeOptions{lambda})));
  return best;
}

double best_from_sums(const Accumulator<>& sums, const Labelled& test) {
  double best = 0;
  for (const double lambda : {1.0, 30.0, 1e3}) {
    Ridge<> model(RidgeOptions{lambda});
    model.fit(sums);
    best = std::max(best, model.score(test.X, test.y));
  }
  return best;
}

bool warns(const FitReport& report, const std::string& of) {
  return std::any_of(
      report.warnings.begin(), report.warnings.end(),
      [&](const std::string& warning) { return warning.find(of) != std::string::npos; });
}

}  // namespace

TEST_CASE("No kind of spoiling costs a self-tuned fit more than 2 points", "[messy][slow]") {
  // Few features; more than the search tries everything for; and more than there are rows.
  const auto [rows, features] = GENERATE(table<Index, Index>({{600, 20}, {800, 140}, {240, 260}}));
  for (std::size_t kind = 0; kind < spoilings.size(); ++kind) {
    Blobs data(rows, features, kind);
    Blobs clean = data;
    spoilings[kind].spoil(data);
    spoilings[kind].weaken(clean);
    const std::string& method = linear_methods[(kind + features / 20) % linear_methods.size()];
    CAPTURE(rows, features, spoilings[kind].name, method);
    const double wanted = yardstick(clean, method) - 0.02;
    CHECK(data.accuracy_of(Any(method)) >= wanted);
    CHECK(data.accuracy_of(AnyClassifier<float, int>(method)) >= wanted);
    if (features > 140) continue;
    Accumulator<> sums;
    sums.add(data.train.X, data.train.y);
    Ridge<float> from_sums;
    from_sums.fit(sums);
    // Sums cannot tell their cells apart, so there a wild one stays, and the penalty must cope.
    const double from_rows = spoilings[kind].has_wild_cells ? best_from_sums(sums, data.test)
                                                            : yardstick(clean, "ridge");
    CHECK(from_sums.score(data.test.X, data.test.y) >= from_rows - 0.02);
  }
}

TEST_CASE("A scaled penalty is a uniform one on standardised features", "[messy]") {
  Blobs data(80, GENERATE(10, 100), 1);
  data.scale(5, 1e3);
  Any model(GENERATE("ridge", "wcsdlsr"));
  model.set("lambda", "20");
  const auto standardised = fitted(Pipeline({StandardScaling()}, model), data.train);
  CHECK(fitted(model, data.train).report().chosen.at("penalty_scaled") == 0);
  model.set("penalty", "scaled");
  CHECK(error_of(fitted(model, data.train).decision_function(data.test.X),
                 standardised.decision_function(data.test.X)) < 1e-8);
}

TEST_CASE("Near copies in groups count as exact copies do, and without groups are named",
          "[messy]") {
  const Blobs data(100, GENERATE(95, 600), 1);
  Indices rows = range(500);
  for (Index& row : rows) row %= 100;
  Labelled copies = data.train.rows(rows);
  Any model(GENERATE("ridge", "wcsdlsr"));
  const double exact = model.fit(copies.X, copies.y).chosen.at("lambda");
  CHECK_FALSE(warns(model.report(), "near copies"));
  copies.X += 1e-6 * gaussian(500, copies.X.cols(), 4);
  CHECK(model.fit(copies.X, copies.y, SampleInfo{{}, rows}).chosen.at("lambda") ==
        Approx(exact).epsilon(0.2));
  CHECK_FALSE(warns(model.report(), "near copies"));
  CHECK(warns(model.fit(copies.X, copies.y), "near copies"));
}

TEST_CASE("A degenerate fit says so, and a sound one does not", "[messy]") {
  const Blobs data(200, 20, 1);
  for (const std::string& method : linear_methods) {
    const std::vector<std::string> warnings = fitted(Any(method), data.train).report().warnings;
    CAPTURE(method, warnings);
    CHECK(warnings.empty());
  }
  Any model(GENERATE("lctl", "dtl"));
  CHECK(
      warns(fitted(model, {gaussian(200, 20, 8), data.train.y}).report(), "largest of its search"));
  model.set("lambda", "100");
  CHECK(warns(fitted(model, data.train).report(), "every code is zero"));
  detail::Iterations iterations(5);
  CHECK_THROWS_WITH(iterations.go_on(std::nan(""), false), says("objective became NaN"));
}
