#include <discern/evaluation/splits.hpp>
#include <set>

#include "support/catch.hpp"

namespace grouped_splits {

using namespace discern;

struct Visits {
  Indices y;
  Indices groups;
};

/// Sixty groups of 1 to 8 rows in three classes. A mixed group has rows of any class.
Visits visits(std::uint64_t seed, bool mixed) {
  detail::Random random(seed);
  Visits data;
  for (Index group = 0; group < 60; ++group) {
    for (Index rows = random.below(8); rows >= 0; --rows) {
      data.y.push_back(mixed ? random.below(3) : group % 3);
      data.groups.push_back(1000 - 7 * group);
    }
  }
  return data;
}

double count_of(Index label, const Indices& y) {
  return detail::as_double(std::count(y.begin(), y.end(), label));
}

void check_groups_are_whole(const Split& split, const Indices& groups) {
  const Indices trained = detail::pick(groups, split.train);
  for (const Index row : split.test) REQUIRE(count_of(groups[row], trained) == 0);
}

TEST_CASE("No split divides a group, and classes stay evenly spread", "[evaluation]") {
  const std::uint64_t seed = GENERATE(1, 2, 3, 4, 5);
  const Visits data = visits(seed, GENERATE(false, true));
  const auto check_tested_share = [&](const Split& split, double share) {
    check_groups_are_whole(split, data.groups);
    CHECK(split.train.size() + split.test.size() == data.y.size());
    for (Index c = 0; c < 3; ++c) {
      CHECK(count_of(c, detail::pick(data.y, split.test)) / count_of(c, data.y) ==
            Approx(share).margin(0.04));
    }
  };
  std::set<Index> tested;
  for (const Split& fold : stratified_folds(data.y, 5, seed, data.groups)) {
    check_tested_share(fold, 0.2);
    for (const Index row : fold.test) REQUIRE(tested.insert(row).second);
  }
  CHECK(tested.size() == data.y.size());
  check_tested_share(split_fraction(data.y, 0.7, seed, data.groups), 0.3);

  const Split few = split_per_class(data.y, 10, seed, data.groups);
  check_groups_are_whole(few, data.groups);
  for (Index c = 0; c < 3; ++c) CHECK(count_of(c, detail::pick(data.y, few.train)) == 10);
  CHECK(few.test.size() > data.y.size() / 2);

  CHECK(split_fraction(data.y, 0.7, 1, data.groups).test !=
        split_fraction(data.y, 0.7, 2, data.groups).test);
  CHECK(split_fraction(data.y, 0.7, 1, detail::to_labels<std::string>(data.groups)).test ==
        split_fraction(data.y, 0.7, 1, data.groups).test);
}

TEST_CASE("Every grouped split trains on every class, however rare", "[evaluation]") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Visits data = visits(seed, true);
    data.y[0] = 3;
    data.y[50] = data.y[100] = 4;
    std::vector<Split> splits = stratified_folds(data.y, 2, seed, data.groups);
    splits.push_back(split_fraction(data.y, 0.1, seed, data.groups));
    for (const Split& split : splits)
      CHECK(detail::sorted_classes(detail::pick(data.y, split.train)).size() == 5);
  }
}

TEST_CASE("Groups that allow no split are refused", "[evaluation]") {
  const Indices y = {0, 0, 0, 1, 1, 1};
  CHECK_THROWS_WITH(stratified_folds(y, 2, 0, y), says("all the samples of a class"));
  CHECK_THROWS_WITH(split_fraction(y, 0.5, 0, y), says("all the samples of a class"));
  CHECK_THROWS_WITH(stratified_folds(y, 3, 0, {0, 0, 1, 0, 1, 1}), says("too few groups for 3"));
  CHECK_THROWS_WITH(split_per_class(y, 1, 0, {0, 1}), says("groups has 2 entries"));
}

}  // namespace grouped_splits
