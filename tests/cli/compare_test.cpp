#include <numeric>

#include "cli/shell.hpp"

TEST_CASE_METHOD(Shell, "compare runs every method on the same seeded splits", "[cli]") {
  const std::string command = "discern compare train.csv --train-per-class 10 --repeats 2 --json";
  std::map<std::string, nlohmann::json> all;
  for (const auto& entry : json(command)) {
    CAPTURE(entry["method"]);
    CHECK(entry["accuracy"] > 0.8);
    CHECK(entry["fit_seconds"] > 0);
    CHECK(entry["predict_seconds"] > 0);
    all[entry["method"]] = entry["split_accuracies"];
  }
  CHECK(all.size() == 14);
  CHECK(all.at("auto").size() == 2);
  CHECK(all.at("rlctl").size() == 2);
  CHECK(json(command + " --methods ridge")[0]["split_accuracies"] == all["ridge"]);
  CHECK(json(command + " --methods ridge --seed 1")[0]["split_accuracies"][0] == all["ridge"][1]);
}

TEST_CASE_METHOD(Shell, "compare marks what a paired test cannot tell from the best", "[cli]") {
  const std::string command =
      "discern compare train.csv --methods ridge --set intercept=false "
      "--sweep lambda=100,110,1e9";
  const auto entries = json(command + " --json");
  for (const auto& entry : entries) {
    const std::vector<double> splits = entry["split_accuracies"];
    CHECK(std::accumulate(splits.begin(), splits.end(), 0.0) / 5 ==
          Approx(entry["accuracy"].get<double>()));
    CHECK(entry["tied_with_best"] == (entry["lambda"] != "1e9"));
  }
  CHECK(matches(ok(command + " --report r.html"), "ridge +(\\S+) .*\\*") == Texts{"100", "110"});
  CHECK_THAT(out, says("corrected resampled t-test"));
  CHECK(matches(read("r.html"), "<td>ridge</td><td>([^<]*).*<td>\\*") == Texts{"100", "110"});
  CHECK_THAT(read("r.html"), says("corrected resampled t-test"));
  CHECK(matches(ok(command + " --latex"), "ridge & (\\S+) .*\\*") == Texts{"100", "110"});
  CHECK_THAT(out, says("\\begin{tabular}") && says("accuracy \\%") && says("5\\% level"));
  CHECK_THAT(ok(command + " --test test.csv --repeats 2"), !says("*"));
}

TEST_CASE_METHOD(Shell, "compare --tune tunes inside each split", "[cli]") {
  const auto entries =
      json("discern compare train.csv --folds 2 --methods ridge,llc --tune lambda=1e12,300 --json");
  CHECK(entries[0]["tuned"] == Texts{"lambda=300", "lambda=300"});
  CHECK(entries[1]["tuned"].empty());
  CHECK(entries[0]["split_accuracies"] ==
        json("discern compare train.csv --folds 2 --methods ridge --set lambda=300 "
             "--json")[0]["split_accuracies"]);
}

TEST_CASE_METHOD(Shell, "A sweep passes over the methods that lack its option", "[cli]") {
  CHECK_THAT(ok("discern compare train.csv --train-fraction 0.5 --methods lctl,ridge --sweep "
                "atoms_per_class=1,3 --csv"),
             says("method,atoms_per_class,accuracy") && says("\nlctl,3,0.") && says("\nridge,,0."));
  fails("discern compare train.csv --sweep alpha=1 --sweep beta=1 --sweep lambda=1", 2, "twice");
}

TEST_CASE_METHOD(Shell, "Test data is checked as evaluate checks it", "[cli]") {
  ok("discern train train.csv -o m --method ridge; sed '2,$s/$/x/' test.csv > other.csv;"
     "sed '2,4s/$/x/' test.csv > some.csv");
  const std::string command =
      GENERATE("discern evaluate m ", "discern compare train.csv --methods ridge --test ");
  fails(command + "other.csv", 1, "other.csv: none of its labels");
  CHECK_THAT(notes(command + "some.csv"), says("3 rows count as wrong"));
}

TEST_CASE_METHOD(Shell, "Test data is never the training data in silence", "[cli]") {
  CHECK_THAT(notes("gzip < train.csv | discern compare train.csv --methods ridge --test -"),
             says("are the training samples"));
  const std::string arrays = "'" DISCERN_TESTS "/release/two_arrays.npz'";
  const std::string command = "discern compare " + arrays + " --methods ridge --samples-in columns";
  fails(command + " --variables first,kinds --test-variables first,kinds", 1, "--test-variables");
}
