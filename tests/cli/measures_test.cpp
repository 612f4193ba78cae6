// Ranking, deciding and explaining, from the command line.

#include <algorithm>
#include <set>

#include "cli/shell.hpp"

namespace {

/// A fifth of the customers leave: those on a monthly plan who call often. Age tells nothing.
std::string churn_table(int rows, unsigned seed) {
  Noise noise(seed);
  std::ostringstream text;
  text << "id,plan,calls,age,left\n";
  for (int i = 0; i < rows; ++i) {
    const bool monthly = noise.below(2) == 0;
    const int calls = noise.below(10);
    const double risk = (monthly ? 1 : 0) + calls / 6.0 + noise() + noise();
    text << 'c' << i << (monthly ? ",monthly," : ",yearly,") << calls << ',' << 45 + 20 * noise()
         << (risk > 2.2 ? ",yes\n" : ",no\n");
  }
  return text.str();
}

struct Churn : Shell {
  Churn() {
    write("churn.csv", churn_table(800, 1));
    write("later.csv", churn_table(400, 2));
  }

  /// The cells of what predict prints, without the header.
  std::vector<Texts> predicted(const std::string& flags) {
    std::vector<Texts> rows;
    for (const std::string& line :
         split(ok("discern predict m later.csv " + flags + " | tail -n +2")))
      rows.push_back(split(line, ','));
    REQUIRE(rows.size() == 400);
    return rows;
  }
};

}  // namespace

TEST_CASE_METHOD(Churn, "evaluate and compare give the AUC of the printed scores", "[cli]") {
  ok("discern train churn.csv -o m");
  const std::vector<Texts> rows = predicted("--scores");
  const Texts truth = matches(read("later.csv"), ",(yes|no)\n");
  const auto lead = [&](std::size_t i) { return std::stod(rows[i][2]) - std::stod(rows[i][1]); };
  double pairs = 0, in_order = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; truth[i] == "yes" && j < rows.size(); ++j) {
      pairs += truth[j] == "no" ? 1 : 0;
      in_order += truth[j] == "no" && lead(i) > lead(j) ? 1 : 0;
    }
  }
  const auto figures = json("discern evaluate m later.csv --json");
  CHECK(figures["roc_auc"].get<double>() == Approx(in_order / pairs).margin(1e-4));
  CHECK_FALSE(figures.contains("log_loss"));
  CHECK_THAT(ok("discern evaluate m later.csv --latex"), says("ROC AUC"));

  const std::string compare = "discern compare churn.csv --test later.csv --methods wcsdlsr";
  const auto entry = json(compare + " --json")[0];
  CHECK(entry["roc_auc"] == figures["roc_auc"]);
  CHECK(entry["average_precision"] == figures["average_precision"]);
  CHECK(entry["log_loss"].is_null());
  CHECK(json(compare + " --probabilities --json")[0]["log_loss"] < 0.45);
  CHECK_THAT(ok(compare), says("AUC %") && says("AP %") && !says("log loss"));
  CHECK_THAT(ok(compare + ",auto --latex"), says("log loss") && says("& - &"));
  CHECK_THAT(ok(compare + " --csv"), says("roc_auc,average_precision,log_loss\n") && !says("null"));
}

TEST_CASE_METHOD(Churn, "--tune-by takes each measure of scores", "[cli]") {
  for (const std::string goal : {"roc_auc", "average_precision", "log_loss"}) {
    ok("discern train churn.csv -o m --method ridge --set penalty=uniform --tune lambda=1e9,1,1e8 "
       "--tune-by " +
       goal);
    CHECK(matches(err, "lambda=(\\w+) .*\\(chosen\\)") == Texts{"1"});
    CHECK(json("discern info m --json")["probabilities"] == (goal == "log_loss"));
  }
}

TEST_CASE_METHOD(Churn, "A cost moves the answers to the class of least expected cost", "[cli]") {
  const auto check_flagged_from = [&](const std::string& flags, double least) {
    for (const Texts& row : predicted("--probabilities " + flags))
      REQUIRE((row[0] == "yes") == (std::stod(row[2]) > least));
  };
  CHECK_THAT(notes("discern train churn.csv -o m --cost yes=4"), says("without the costs"));
  check_flagged_from("", 0.2);
  check_flagged_from("--cost yes=9", 0.1);
  check_flagged_from("--cost no=3", 0.75);
  CHECK(json("discern info m --json")["costs"]["yes"] == 4);

  const auto costly = json("discern evaluate m later.csv --json");
  const auto even = json("discern evaluate m later.csv --json --cost yes=1");
  const auto errors = [](const nlohmann::json& of) {
    return of["support"].get<double>() * (1 - of["recall"].get<double>()) / 400;
  };
  CHECK(costly["classes"][1]["recall"] > even["classes"][1]["recall"]);
  CHECK(costly["mean_cost"].get<double>() ==
        Approx(errors(costly["classes"][0]) + 4 * errors(costly["classes"][1])));
  CHECK(costly["roc_auc"] == even["roc_auc"]);

  ok("sed 's/,yes$/,>=1/' churn.csv > signs.csv; discern train signs.csv -o s --cost '>=1=2'");
  CHECK_THAT(ok("discern info s"), says(">=1=2"));
}

TEST_CASE_METHOD(Churn, "A cost or a threshold that cannot work is refused", "[cli]") {
  fails("discern train churn.csv -o m --threshold 0.1", 2,
        "--cost LABEL=W; W = 9 flags it from 0.1");
  fails("discern train churn.csv -o m --cost Yes=2", 2, "the classes are no, yes");
  for (const std::string cost : {"yes", "yes=0", "yes=-1", "yes=nan", "yes=1e999", "yes=2x"})
    fails("discern train churn.csv -o m --cost " + cost, 2, "--cost takes LABEL=W");
  fails("discern train churn.csv -o m --cost yes=2 --cost yes=3", 2, "twice");
  fails("test -e m", 1, "");
  fails("discern train churn.csv -o m && discern predict m later.csv --cost yes=2", 1,
        "train it with --probabilities");
  ok("discern train churn.csv -o m --threshold 0.51");
  for (const std::string command : {"predict m later.csv", "evaluate m later.csv", "export m -o h"})
    fails("discern " + command + " --threshold 0.5", 2, "can have no effect");
}

TEST_CASE_METHOD(Churn, "train foretells a test, and info repeats it", "[cli][slow]") {
  const std::string flags = GENERATE("--probabilities", "--method trees", "--method auto");
  const std::string said = notes("discern train churn.csv -o m " + flags);
  const auto info = json("discern info m --json"),
             test = json("discern evaluate m later.csv --json");
  const auto& held = info["held_out"];
  for (const std::string name : {"accuracy", "roc_auc"})
    CHECK((held[name + "_interval"][0] < test[name] && test[name] < held[name + "_interval"][1]));
  const auto printed = [&](const std::string& words) {
    return Approx(std::stod(matches(said, words + " ([0-9.]+)%").at(0)) / 100).margin(0.00051);
  };
  CHECK(held["accuracy"].get<double>() == printed("held-out accuracy"));
  CHECK(held["roc_auc"].get<double>() == printed("ROC AUC"));
  CHECK(std::stod(ok("grep -c ,no churn.csv")) / 800 == printed("largest class gets"));
  CHECK_THAT(ok("discern info m"), says(matches(said, "(held-out accuracy.*)").at(0)));

  double weights = 0;
  for (const auto& candidate : info["candidates"]) {
    weights += candidate["weight"].get<double>();
    CHECK_THAT(said, says(candidate["name"].get<std::string>()) && says("held-out log loss"));
  }
  CHECK(weights == Approx(flags == "--method auto" ? 1 : 0));
  CHECK(json("discern train churn.csv -o m && discern info m --json")["held_out"].is_null());
}

TEST_CASE_METHOD(Churn, "Own probabilities are not fitted again", "[cli][slow]") {
  const std::string method = GENERATE("trees", "auto");
  ok("discern train churn.csv -o m --method " + method);
  const std::vector<Texts> own = predicted("--probabilities");
  ok("discern train churn.csv -o m --probabilities --threshold 0.8 --accept 0.9 --method " +
     method);
  CHECK(predicted("--probabilities --threshold 0 --accept 1") == own);
}

TEST_CASE_METHOD(Churn, "Reasons name the cells, and add up to the score", "[cli]") {
  ok("discern train churn.csv -o m --method " + std::string(GENERATE("wcsdlsr", "trees")));
  CHECK(split(ok("discern predict m later.csv --keep id --explain 2")).at(0) ==
        "id,label,reason_1,effect_1,reason_2,effect_2");
  const Texts lines = split(read("later.csv"));
  const std::vector<Texts> rows = predicted("--scores --explain 9 --explain-class yes");
  const auto base_of = [](const Texts& row) {
    return std::stod(row.at(2)) - std::stod(row.at(4)) - std::stod(row.at(6)) -
           std::stod(row.at(8));
  };
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Texts cells = split(lines[i + 1], ',');
    REQUIRE(rows[i].size() == 9);
    REQUIRE(std::set{rows[i][3], rows[i][5], rows[i][7]} ==
            std::set{"plan=" + cells[1], "calls=" + cells[2], "age=" + cells[3]});
    REQUIRE(std::stod(rows[i][4]) >= std::stod(rows[i][6]));
    REQUIRE(base_of(rows[i]) == Approx(base_of(rows[0])).margin(1e-4));
  }
  for (const Texts& row : predicted("--explain 1")) {
    if (row[0] == "yes") REQUIRE(!matches(row[1], "(plan=monthly|calls=[5-9])").empty());
  }
  fails("discern predict m later.csv --explain 1 --explain-class maybe", 2, "the classes are");
}

TEST_CASE_METHOD(Churn, "--rank sorts the same lines, and explains that class", "[cli]") {
  ok("discern train churn.csv -o m --method " + std::string(GENERATE("wcsdlsr", "trees")));
  const std::string flags = "--keep id --scores --explain 2 ";
  std::vector<Texts> sorted = predicted(flags + "--explain-class yes");
  const auto lead = [](const Texts& row) { return std::stod(row.at(3)) - std::stod(row.at(2)); };
  std::stable_sort(sorted.begin(), sorted.end(),
                   [&](const Texts& a, const Texts& b) { return lead(a) > lead(b); });
  CHECK(predicted(flags + "--rank yes") == sorted);
  CHECK(split(ok("sed '2s/,[0-9],/,,/' later.csv | discern predict m - --keep id --rank no "
                 "--drop-incomplete"))
            .back() == "c0,");
  fails("discern predict m later.csv --rank yes", 2, "--keep");
}

TEST_CASE_METHOD(Shell, "The commands of the page on churn run, and rank the leavers first",
                 "[cli]") {
  ok("mkdir examples; ln -s '" DISCERN_TESTS
     "/../examples/data' examples/data; "
     "sed -n '/^```sh/,/^```$/p' '" DISCERN_TESTS
     "/../docs/churn.md' | grep -v '^```\\|serve' > page; "
     "bash -e page");
  CHECK(json("discern evaluate churn.model test.csv --json")["roc_auc"] > 0.75);
  const Texts calls = split(read("calls.csv"));
  REQUIRE(calls.size() == 501);
  CHECK(split(calls[1], ',').at(1) == "leaves");
  CHECK(split(calls[500], ',').at(1) == "stays");
}
