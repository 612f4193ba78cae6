#include "cli/shell.hpp"

TEST_CASE_METHOD(Shell, "Only a terminal gets the progress bar, from the start of a fit", "[cli]") {
  const auto on_terminal = [&](const std::string& command) {
    return ok("script -qec '" + command + "' /dev/null < /dev/null");
  };
  CHECK_THAT(on_terminal("discern train train.csv -o m"), says("] starting"));
  write("shop.csv", shop_table(150, 1));
  CHECK_THAT(on_terminal("discern train shop.csv -o m --method auto"), says("] fitting"));
  CHECK_THAT(on_terminal("discern compare train.csv --methods ridge,llc"), says("] llc"));
  ok("discern train train.csv -o m && discern compare train.csv --methods ridge,llc");
  CHECK(err.find('\r') == std::string::npos);
}

TEST_CASE_METHOD(Shell, "A full disk, Ctrl-C or a closed pipe loses no model", "[cli]") {
  ok("discern train train.csv -o m");
  const std::string before = read("m");
  fails("ulimit -f 2; discern train digits.csv -o m", 1, "cannot write m");
  fails(
      "timeout --preserve-status -s INT 1 discern train digits.csv -o m --set tolerance=0 --set "
      "max_iterations=99999999 --method lctl",
      130, "interrupted");
  CHECK(read("m") == before);
  CHECK(ok("ls -A | grep -c partial || true") == "0\n");
  ok("discern train digits.csv -o m 2>&1 | true; discern info m");
  CHECK(read("m") != before);
}

TEST_CASE_METHOD(Shell, "An output that the shell has opened is written where it stands", "[cli]") {
  ok("discern train train.csv -o m --method ridge && discern export m -o m.h; ln -s /dev/stdout "
     "link");
  for (const std::string output : {"/dev/stdout >> log", "/dev/fd/3 3>> log", "link >> log"}) {
    ok("echo before > log; discern export m -o " + output);
    CHECK(read("log") == "before\n" + read("m.h"));
  }
  CHECK(ok("discern train train.csv --method ridge -o /dev/stdout | cat") == read("m"));
  ok("discern evaluate m test.csv --csv --report /dev/stdout > both");
  CHECK(read("both").substr(0, 6) == "label,");
  CHECK_THAT(read("both"), says("</html>"));
}

TEST_CASE_METHOD(Shell, "No input is overwritten, however it is named", "[cli]") {
  const std::string before = read("train.csv");
  ok("discern train train.csv -o m --method ridge; ln train.csv twin.csv");
  for (const std::string command :
       {"train train.csv -o ./train.csv", "train train.csv -o twin.csv",
        "train - -o train.csv < train.csv", "train test.csv --labels - -o train.csv < train.csv",
        "train test.csv --groups train.csv -o train.csv", "transform m train.csv -o train.csv",
        "compare test.csv --test - --report train.csv < train.csv", "export m -o m"})
    fails("discern " + command, 2, "would be lost");
  CHECK(read("train.csv") == before);
}

TEST_CASE_METHOD(Shell, "Ctrl-C stops the wait for a pipe's reader", "[cli]") {
  write("odd.csv", awkward_labels);
  ok("discern train odd.csv -o m; mkfifo pipe");
  for (const std::string command : {"train odd.csv", "export m"})
    fails("timeout --preserve-status -k 20 -s INT 1 discern " + command + " -o pipe", 130,
          "interrupted");
}
