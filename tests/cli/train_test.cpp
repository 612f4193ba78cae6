#include "cli/shell.hpp"

TEST_CASE_METHOD(Shell, "A table becomes a model, predictions and figures", "[cli]") {
  CHECK_THAT(notes("discern train train.csv -o m --float --method lctl --preset paper --scale unit "
                   "--set coder=ridge"),
             says("300 rows, 64 features, 10 classes; labels from column \"digit\""));
  CHECK_THAT(ok("discern info m"), says("lctl") && says("unit") && says("ridge") && says("0.05"));
  ok("discern train train.csv -o m --tune lambda=1e12,auto");
  CHECK_THAT(ok("discern info m"), says("wcsdlsr") && !says("e+12"));
  const double right =
      std::stod(ok("discern predict m test.csv | paste -d, - <(tail -n +2 test.csv) | awk -F, '$1 "
                   "== $66' | wc -l"));
  CHECK(accuracy("m", "test.csv") == right / 100);
  CHECK(json("discern compare train.csv --test test.csv --methods wcsdlsr --json")[0]["accuracy"] ==
        right / 100);
  CHECK(right > 80);
}

TEST_CASE_METHOD(Shell, "train and info tell of the penalty and of a degenerate fit", "[cli]") {
  ok("awk -F, -v OFS=, 'NR > 1 { for (j = 1; j <= 64; j++) $j *= 10 ^ (j % 7) } 1' train.csv > "
     "units.csv");
  CHECK_THAT(notes("discern train units.csv -o m --method ridge"), says("the penalty is scaled"));
  CHECK(matches(ok("discern info m"), "penalty +(.*)") == Texts{"scaled (auto)"});
  CHECK_THAT(notes("discern train units.csv -o m --method ridge --set penalty=uniform"),
             !says("the penalty is"));

  const Texts warnings = matches(
      notes("discern train train.csv -o m --method lctl --set lambda=1e6"), "warning: (.*)");
  CHECK(!warnings.empty());
  CHECK(matches(ok("discern info m"), "warning +(.*)") == warnings);
  CHECK_THAT(notes("discern compare train.csv --folds 2 --methods lctl --set lambda=1e6"),
             says("warning: lctl: "));
}

TEST_CASE_METHOD(Shell, "Tuning goes by the figure that is asked for", "[cli]") {
  // One row in ten is rare, and the classes overlap, so accuracy prefers to overlook them.
  Noise noise;
  std::string table = "x,label\n";
  for (int i = 0; i < 300; ++i)
    table +=
        std::to_string(noise() + (i % 10 == 0 ? 0.7 : 0)) + (i % 10 == 0 ? ",rare\n" : ",usual\n");
  write("rare.csv", table);
  const auto chosen = [&](const std::string& flags) {
    return matches(notes("discern train rare.csv -o m --method ridge --tune "
                         "class_weight=none,balanced " +
                         flags),
                   R"(class_weight=(\w+) scores .* \(chosen\))");
  };
  CHECK(chosen("") == Texts{"none"});
  CHECK(chosen("--tune-by balanced_accuracy") == Texts{"balanced"});
  CHECK(chosen("--tune-by f1") == Texts{"balanced"});
}

TEST_CASE_METHOD(Shell, "With --groups no row is validated by its near copy", "[cli]") {
  // The labels are random, so only a row's copies can tell its label.
  Noise noise;
  std::string table, groups;
  for (int patient = 0; patient < 40; ++patient) {
    std::vector<double> x(50);
    for (double& value : x) value = noise();
    for (int visit = 0; visit < 4; ++visit) {
      const std::string name = "p" + std::to_string(patient);
      table += name;
      for (const double value : x) table += "," + std::to_string(value + noise() / 1000);
      table += patient % 2 == 0 ? ",well\n" : ",ill\n";
      groups += name + "\n";
    }
  }
  std::string header = "patient";
  for (int j = 0; j < 50; ++j) header += ",x" + std::to_string(j);
  write("visits.csv", header + ",label\n" + table);
  write("groups.txt", groups);
  const std::string flags = GENERATE("--groups patient", "--groups groups.txt --drop-columns 1");
  CAPTURE(flags);

  const auto compared = [&](const std::string& more) -> double {
    return json("discern compare visits.csv --methods ridge --json " + more)[0]["accuracy"];
  };
  CHECK(compared("--drop-columns patient") > 0.9);
  CHECK(compared(flags) < 0.7);
  const Texts tuned = matches(notes("discern train visits.csv -o m --tune lambda=0.1 " + flags),
                              "scores ([0-9.]+)%");
  CHECK(std::stod(tuned.at(0)) < 70);
  ok("discern train visits.csv -o m --set lambda=0.1 --probabilities " + flags);
  CHECK(json("discern evaluate m visits.csv --json")["log_loss"] > 0.3);
}

TEST_CASE_METHOD(Shell, "Curved methods learn a ring, and name the features that make it",
                 "[cli]") {
  Noise noise;
  std::string table = "idle,east,north,label\n";
  for (int i = 0; i < 240; ++i) {
    const double east = noise(), north = noise();
    table += std::to_string(noise()) + "," + std::to_string(east) + "," + std::to_string(north) +
             (east * east + north * north < 0.64 ? ",in\n" : ",out\n");
  }
  write("ring.csv", table);
  ok("head -161 ring.csv > a.csv; sed 2,161d ring.csv > b.csv");
  const std::string flags =
      GENERATE("--method auto", "--method rlctl", "--kernel learned --landmarks 100");
  CAPTURE(flags);
  ok("discern train a.csv -o m " + flags);
  CHECK(accuracy("m", "b.csv") > 0.8);
  const std::string info = ok("discern info m");
  CHECK(matches(info, "% +(idle|east|north)").at(2) == "idle");
  if (flags == "--method auto") CHECK_THAT(info, says("(chosen)"));
}

TEST_CASE_METHOD(Shell, "info says whether a model holds training samples", "[cli]") {
  write("shop.csv", shop_table(90, 1));
  const auto holds = [&](const std::string& flags) {
    return matches(ok("discern train shop.csv -o m " + flags + " && discern info m"),
                   "holds samples +(.*)")
        .at(0);
  };
  CHECK(holds("--kernel rbf") == "yes");
  CHECK(holds("--set rule=nearest") == "yes");
  CHECK(holds("") == "no");
  CHECK(holds("--method trees") == "no");

  // Here a kernel is Auto's best candidate.
  ok("cp train.csv shop.csv");
  CHECK(holds("--method auto") == "no");
  CHECK_THAT(out, says("kernel"));
  CHECK(holds("--method auto --set keep_samples=true") == "yes");
}

TEST_CASE_METHOD(Shell, "--threads 1 starts no thread", "[cli]") {
  if (!std::filesystem::exists("/proc/self/task")) return;
  // The model is larger than a pipe's buffer, so the program still lives when its first byte comes.
  CHECK(
      ok("mkfifo pipe; OMP_NUM_THREADS=2 discern train digits.csv --method src -o pipe --threads 1 "
         "&"
         "{ head -c 1 > /dev/null; ls /proc/$!/task | wc -l; cat > /dev/null; } < pipe; wait $!") ==
      "1\n");
}
