#include "cli/shell.hpp"

TEST_CASE_METHOD(Shell, "Wrong usage and bad input give one message that helps", "[cli]") {
  fails("discern trian", 2, "train, predict");
  fails("discern train train.csv -o m --method lclt", 2, "lctl, wcsdlsr");
  fails("discern train train.csv -o m --metod lctl", 2, "--method");
  fails("discern train train.csv -o m --set lamda=1", 2, "lambda");
  fails("discern train train.csv -o m --set beta=-1", 2, "beta is -1");
  fails("discern compare train.csv --methods ridge --set lctl.mu=1", 2, "not among");
  fails("discern train absent.csv -o m", 1, "absent.csv: cannot open");
  fails("discern train train.csv -o no/m", 1, "cannot write");
  fails("discern predict train.csv test.csv", 1, "not a discern model");
  ok("discern train train.csv -o m");
  fails("discern predict m test.csv --probabilities", 1, "train it with --probabilities");
  fails("discern predict m test.csv > /dev/full", 1, "cannot write the output");
  CHECK_THAT(ok("discern --help"), says("Examples") && says("lcksvd2") && says("beta=auto"));
}

TEST_CASE_METHOD(Shell, "A flag that has no effect is named", "[cli]") {
  write("odd.csv", awkward_labels);
  const std::string train = "train odd.csv -o m ";
  CHECK_THAT(notes("discern " + train + "--method lctl --seed 1 --preset paper"),
             !says("no effect"));
  for (const auto& [command, flag] : std::vector<std::pair<std::string, std::string>>{
           {train + "--folds 2", "--folds"},
           {train + "--method ridge --seed 1", "--seed"},
           {train + "--method ridge --preset paper", "--preset"},
           {train + "--set beta=1 --tune beta=2,3", "beta=1"},
           {"compare odd.csv --methods ridge --set lambda=1 --sweep lambda=2", "lambda=1"},
           {"predict m odd.csv --unknown none", "--unknown"},
           {"export m -o m.npz --float", "--float"}})
    CHECK(matches(notes("discern " + command), "warning: .*(" + flag + ").* no effect").size() ==
          1);
}

TEST_CASE_METHOD(Shell, "A count with a leading zero is decimal", "[cli]") {
  const std::string info =
      ok("discern train train.csv -o m --method ridge --seed 010 --kernel rbf "
         "--landmarks 020 --set gamma=1 --project 09 && discern info m");
  CHECK(matches(info, "seed +(.*)").at(0) == "10");
  CHECK(matches(info, "landmarks +(.*)").at(0) == "20");
  CHECK_THAT(ok("discern train train.csv -o m --method lctl --seed 0 && discern info m"),
             says("seed"));
}

TEST_CASE_METHOD(Shell, "Every flag is in the manual", "[cli]") {
  const Texts described =
      split(ok("grep -ohE -e '--[a-z-]+' '" DISCERN_TESTS "'/../docs/*.md | sort -u"));
  const Texts flags = matches(ok("for c in train predict evaluate compare info transform export; "
                                 "do discern $c --help; done"),
                              "\n +(--[a-z-]+)");
  CHECK(flags.size() > 100);
  for (const std::string& flag : flags) {
    CAPTURE(flag);
    CHECK(std::count(described.begin(), described.end(), flag) > 0);
  }
}

TEST_CASE_METHOD(Shell, "Input past a limit is refused within a cap on memory and time",
                 "[cli][capped]") {
  const auto refused = [&](const std::string& source, const std::string& message) {
    fails(source + " | (ulimit -v 2000000 -t 20; OMP_NUM_THREADS=1 discern train - -o m)", 1,
          message);
  };
  refused("echo '1 2000000000:1'", "limit is 16777216 features");
  refused("seq 100000 | awk '{print $1 % 7 \",\" $1}'", "row id");
  refused("(echo a,label; seq 100000 | awk '{print $1 % 7 \",\" $1}')", "limit of 20000 classes");
  refused("yes 1 | tr -d '\\n'", "line 1 is longer");
  refused("(echo 1,a; yes '') | gzip -1", "empty lines");
}
