#include <fstream>

#include "support/data.hpp"

#ifdef __linux__
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace {

Accumulator<> empty_sums(const std::string& kind) {
  if (kind == "removable") return Accumulator<>::with_removable_classes();
  return Accumulator<>(kind == "balanced" ? ClassWeight::balanced : ClassWeight::none);
}

Ridge<> ridge_from(const Accumulator<>& sums, const std::string& kind = "plain") {
  Ridge<> model;
  model.set("class_weight", kind == "balanced" ? "balanced" : "none");
  model.fit(sums);
  return model;
}

void check_same_ridge(const Ridge<>& model, const Ridge<>& expected, const MatrixXd& X) {
  REQUIRE(model.classes() == expected.classes());
  CHECK(model.lambda() == Approx(expected.lambda()).epsilon(1e-6));
  CHECK(error_of(model.decision_function(X), expected.decision_function(X)) < 1e-7);
}

}  // namespace

TEST_CASE("Batches and shards give the in-memory fit", "[accumulator]") {
  Any model(GENERATE("ridge", "lctl"));
  const bool balanced = GENERATE(false, true);
  model.set("class_weight", balanced ? "balanced" : "none");
  model.set(model.method() == "lctl" ? "mu" : "lambda", "0.5");
  if (model.method() == "lctl") model.set("coder", "ridge");
  Labelled data = clouds(200, 8, 3, 1, 1);
  data.X.array() += 1e5;
  for (int i = 170; i < 200; ++i) data.y[i] = -4;  // A class that comes late, and sorts first.
  const VectorXd weights = gaussian(200, 1, 3).cwiseMax(0.0);
  const Eigen::Map<const Eigen::VectorXi> y(data.y.data(), 200);

  const bool removable = GENERATE(false, true);
  const Accumulator<> empty = empty_sums(removable ? "removable" : balanced ? "balanced" : "plain");
  std::vector<Accumulator<>> shards(3, empty);
  for (Index first = 0; first < 200; first += 20) {
    shards[first / 100].add(data.X.middleRows(first, 20), y.segment(first, 20),
                            weights.segment(first, 20));
  }
  Accumulator<> sums = empty;
  for (const auto& shard : shards) sums.merge(from_bytes<Accumulator<>>(bytes_of(shard)));
  CHECK(sums.weight() == Approx(weights.sum()));

  model.fit(data.X, data.y, weights);
  const MatrixXd expected = model.decision_function(data.X);
  model.fit(sums);
  CHECK(model.classes() == std::vector{-4, 0, 1, 2});
  CHECK(error_of(model.decision_function(data.X), expected) < 1e-8);
}

TEST_CASE("Sums choose about the leave-one-out penalty, at a size that does not grow",
          "[accumulator]") {
  const Labelled data = clouds(400, 100, 4, 1, 8);
  Accumulator<> sums;
  sums.add(data.X, data.y);
  Ridge<> model;
  model.fit(sums);
  CHECK(std::abs(std::log(model.lambda() / fitted(Ridge<>(), data).lambda())) < std::log(2));
  const std::size_t size = bytes_of(sums).size();
  sums.merge(sums);
  CHECK(bytes_of(sums).size() == size);
  CHECK(sums.weight() == 800);
}

TEST_CASE("Widening sums is padding their samples with zeros", "[accumulator]") {
  Labelled data = clouds(60, 5, 3);
  data.X.topRightCorner(30, 2).setZero();
  const Labelled first = data.rows(range(30));
  Accumulator<> sums = empty_sums(GENERATE("plain", "removable")), whole;
  sums.add(first.X.leftCols(3), first.y);
  CHECK_THROWS_WITH(sums.add(data.X, data.y), says("5 features but the sums have 3"));
  sums.widen(5);
  sums.add(data.X.bottomRows(30), first.y);
  whole.add(data.X, data.y);
  CHECK(error_of(ridge_from(from_bytes<Accumulator<>>(bytes_of(sums))).decision_function(data.X),
                 ridge_from(whole).decision_function(data.X)) < 1e-10);
}

TEST_CASE("What needs the samples refuses sums, and names what does not", "[accumulator]") {
  const Labelled data = clouds(30, 4, 3);
  Accumulator<> sums;
  CHECK_THROWS_WITH(Ridge<>().fit(sums), says("no rows"));
  sums.add(data.X, data.y);
  Any nearest("ridge"), balanced("ridge");
  nearest.set("rule", "nearest");
  balanced.set("class_weight", "balanced");
  for (Any model : {Any("wcsdlsr"), Any("lctl"), Any("src"), nearest, Any(Calibrated(Ridge<>()))}) {
    CHECK_THROWS_WITH(model.fit(sums), says("cannot be fitted from sums"));
  }
  CHECK_THROWS_WITH(balanced.fit(sums), says("ClassWeight::balanced"));
}

TEST_CASE("Sums without some rows, or a class, give the model that never saw them",
          "[accumulator]") {
  const std::string kind = GENERATE("plain", "balanced", "removable");
  const Index features = GENERATE(4, 40);  // Removable classes are sums, and then held samples.
  const bool grouped = GENERATE(false, true);
  CAPTURE(kind, features, grouped);
  Labelled data = clouds(320, features, 4, 1, 3);
  data.X.col(0).array() += 1e4;
  SampleInfo info;
  Indices staying, of_class, others;
  for (Index i = 0; i < 320; ++i) {
    info.weights.push_back(0.1 * detail::as_double(i % 7));
    if (grouped) info.groups.push_back(i / 6);
    (data.y[i] == 0 ? of_class : i % 5 == 1 ? others : staying).push_back(i);
    if (data.y[i] != 0) {  // Two features vary only in the class that leaves.
      data.X(i, 1) = 0;
      data.X(i, 2) = 0.3;
    }
  }
  Accumulator<> sums = empty_sums(kind), never = sums;
  sums.add(data.X, data.y, info);
  sums = from_bytes<Accumulator<>>(bytes_of(sums));
  const auto remove = [&](const Indices& rows) {
    sums.remove(data.rows(rows).X, data.rows(rows).y, detail::info_of_rows(info, rows));
  };
  remove(others);
  if (kind == "removable") {
    sums.remove_class(0);
  } else {
    remove(of_class);
  }
  never.add(data.rows(staying).X, data.rows(staying).y, detail::info_of_rows(info, staying));
  CHECK(sums.weight() == Approx(never.weight()));
  check_same_ridge(ridge_from(from_bytes<Accumulator<>>(bytes_of(sums)), kind),
                   ridge_from(never, kind), data.X);

  remove(staying);
  CHECK(sums.classes().empty());
  sums.add(data.X, data.y);
  CHECK(sums.weight() == 320);
}

TEST_CASE("Rows may leave one at a time, down to the last few", "[accumulator]") {
  const std::string kind = GENERATE("plain", "balanced", "removable");
  Labelled data = clouds(300, 5, 3, GENERATE(1, 2, 3), 2);
  data.X.col(0).array() += 1e6;
  data.X.col(1) = data.X.col(1).cwiseMax(3.0) / 10;  // Mostly constant, and then wholly.
  data.X.col(2) = 1e3 * (data.X.col(2).array() - 3).cwiseMax(0.0);
  Accumulator<> sums = empty_sums(kind), never = sums;
  sums.add(data.X, data.y);
  for (Index i = 299; i >= 15; --i) sums.remove(data.X.row(i), {data.y[i]});
  const Labelled rest = data.rows(range(15));
  never.add(rest.X, rest.y);
  check_same_ridge(ridge_from(sums, kind), ridge_from(never, kind), rest.X);
}

TEST_CASE("A removed class leaves nothing of itself in the file", "[accumulator]") {
  const Labelled data = clouds(90, 3, 3);
  const Labelled leaving = data.rows(range(90, 3));
  Indices rest;
  for (const Index i : range(90)) {
    if (data.y[i] != 0) rest.push_back(i);
  }
  Accumulator<> sums = empty_sums("removable"), never = sums, plain;
  sums.add(data.X, data.y);
  sums.remove_class(0);
  never.add(data.rows(rest).X, data.rows(rest).y);
  CHECK(bytes_of(sums) == bytes_of(never));

  // The first sample is the origin of its fold's sums.
  const std::string first(reinterpret_cast<const char*>(data.X.data()), sizeof(double));
  plain.add(data.X, data.y);
  CHECK(bytes_of(plain).find(first) != std::string::npos);
  plain.remove(leaving.X, leaving.y);
  CHECK(bytes_of(plain).find(first) == std::string::npos);
}

TEST_CASE("A removal that cannot be right is refused, and changes nothing", "[accumulator]") {
  const std::string kind = GENERATE("plain", "balanced", "removable");
  const Labelled data = clouds(200, 12, 2), one = data.rows({0});
  Accumulator<> sums = empty_sums(kind);
  sums.add(data.X, data.y);
  const std::string before = bytes_of(sums);
  CHECK_THROWS_WITH(sums.remove(one.X, {7}), says("no class 7"));
  CHECK_THROWS_WITH(sums.remove(one.X, one.y, {500}), says("not among those that were added"));
  CHECK_THROWS_WITH(sums.remove(100 * one.X, one.y), says("not among those that were added"));
  CHECK_THROWS_WITH(sums.remove_class(7),
                    says(kind == "removable" ? "no class 7" : "with_removable_classes"));
  CHECK(bytes_of(sums) == before);
}

TEST_CASE("Removing a wild row restores the sums, or says that it cannot", "[accumulator]") {
  const Labelled data = clouds(300, 5, 3, 1, 2);
  Accumulator<> sums;
  sums.add(data.X, data.y);
  const Ridge<> expected = ridge_from(sums);
  MatrixXd wild = data.X.topRows(1);
  wild(0, 2) = 99'999;
  sums.add(wild, {0});
  sums.remove(wild, {0});
  check_same_ridge(ridge_from(sums), expected, data.X);
  wild(0, 2) = 1e9;
  sums.add(wild, {0});
  CHECK_THROWS_WITH(sums.remove(wild, {0}), says("in column 2 the rows to remove are so much"));
}

TEST_CASE("Groups keep near copies in one fold, as if they were exact copies", "[accumulator]") {
  const Labelled data = clouds(60, 55, 3, 1, 4), test = clouds(300, 55, 3, 2, 4);
  Accumulator<> near, exact, ungrouped;
  const SampleInfo info = {{}, range(60)};
  for (int copy = 0; copy < 4; ++copy) {
    const MatrixXd X = data.X + 1e-6 * gaussian(60, 55, 10 + copy);
    near.add(X, data.y, info);
    ungrouped.add(X, data.y);
    exact.add(data.X, data.y, info);
  }
  CHECK(ridge_from(near).lambda() == Approx(ridge_from(exact).lambda()).epsilon(0.01));
  CHECK(ridge_from(near).score(test.X, test.y) > ridge_from(ungrouped).score(test.X, test.y) + 0.1);
  CHECK_THROWS_WITH(near.add(data.X, data.y, SampleInfo{{}, {1}}), says("groups has 1 entries"));
}

TEST_CASE("An accumulator's limit on features is the one that it states", "[accumulator]") {
  Accumulator<> sums;
  CHECK_THROWS_WITH(sums.widen(20'001), says("20001 features; an accumulator's limit is 20000"));
  sums.widen(20'000);
  CHECK(sums.feature_count() == 20'000);
}

TEST_CASE("Accumulator files of format version 1 open", "[accumulator]") {
  const std::string kind = GENERATE("plain", "balanced");
  const Labelled data = clouds(40, 3, 3, 1, 1);
  const auto stored = Accumulator<>::load(DISCERN_TESTS "/model/version1_sums/" + kind + ".sums");
  CHECK(stored.weight() == 40);
  Ridge<> model;
  model.set("lambda", "1");
  model.set("class_weight", kind == "plain" ? "none" : "balanced");
  model.fit(stored);
  check_same_ridge(model, fitted(model, data), data.X);
}

#ifdef __linux__
TEST_CASE("A batch that runs out of memory leaves the sums as they were", "[accumulator][capped]") {
  const Labelled data = clouds(80, 2500, 4);  // Each fold takes 50 MB.
  const ThreadLimit one_thread(1);
  Accumulator<> sums;
  sums.add(data.X.topRows(1), {0});

  rlimit usual{};
  REQUIRE(getrlimit(RLIMIT_AS, &usual) == 0);
  rlimit tight = usual;
  std::ifstream("/proc/self/statm") >> tight.rlim_cur;
  tight.rlim_cur = tight.rlim_cur * sysconf(_SC_PAGESIZE) + 130'000'000;
  REQUIRE(setrlimit(RLIMIT_AS, &tight) == 0);
  CHECK_THROWS_AS(sums.add(data.X, data.y), std::bad_alloc);
  setrlimit(RLIMIT_AS, &usual);

  CHECK(sums.weight() == 1);
  CHECK(sums.classes() == std::vector{0});
}
#endif
