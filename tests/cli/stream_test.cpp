#include "cli/shell.hpp"

TEST_CASE_METHOD(Shell, "A stream gives the in-memory model", "[cli]") {
  const std::string flags =
      GENERATE("--method ridge --set lambda=5 --set class_weight=balanced",
               "--method lctl --set mu=1 --set coder=ridge", "--method wcsdlsr --set lambda=500",
               "--method dlsr --set lambda=5000 --float");
  CAPTURE(flags);
  ok("head -601 digits.csv > some.csv; mkdir temporary");
  const std::string expected =
      ok("discern train some.csv -o m " + flags + " && discern predict m test.csv");
  CHECK(ok("gzip < some.csv | TMPDIR=temporary discern train - --stream -o m " + flags +
           " && discern predict m test.csv") == expected);
  CHECK(std::filesystem::is_empty(folder / "temporary"));
}

TEST_CASE_METHOD(Shell, "A late gap, class or feature reaches a streamed model", "[cli]") {
  const std::string flags =
      GENERATE("--set lambda=1 --method ridge", "--set lambda=1 --method wcsdlsr");
  ok("(echo x,y,label; seq 9000 | awk '{ print $1 % 2 \",0,c\" $1 % 2 }'; yes ,1,late | head -900) "
     "> late.csv");
  CHECK_THAT(notes("cat late.csv | discern train - --stream -o m " + flags), says("gaps in x"));
  CHECK(accuracy("m", "late.csv") == 1);
  ok("(yes $'1\\n2 1:1' | head -9000; yes '3 7:1' | head -900) > late.svm");
  ok("discern train late.svm --stream -o m " + flags);
  CHECK(accuracy("m", "late.svm") == 1);
}

TEST_CASE_METHOD(Shell, "Only a method that reads the rows again needs the disk", "[cli]") {
  const std::string expected = ok("discern train digits.csv --stream -o m && discern info m");
  CHECK_THAT(expected, says("ridge"));
  for (const std::string hindrance : {"export TMPDIR=absent; ", "ulimit -f 100; "}) {
    CHECK(ok(hindrance + "discern train digits.csv --stream -o m && discern info m") == expected);
    fails(hindrance + "discern train digits.csv --stream -o m --method wcsdlsr", 1, "TMPDIR");
  }
  fails(
      "(echo x,label; seq 20000 | awk '{ print $1 % 5 \",c\" $1 % 2 }'; echo ,c1) | TMPDIR=absent "
      "discern train - --stream -o m",
      1, "--drop-incomplete");
  fails("discern train train.csv -o m --stream --method src", 2, "it trains lctl, wcsdlsr, ridge");
  fails("discern train train.csv -o m --stream --set rule=nearest", 2, "all the samples");
}

TEST_CASE_METHOD(Shell, "A stream's columns are judged on all of its length", "[cli]") {
  ok("(echo no,late,shop,label; seq 120000 | awk '{ c = int($1 / 3) % 2; print $1 \",\" ($1 > "
     "110000 ? c : \"\") "
     "\",s\" int($1 / 20000) \",c\" c }') > long.csv; (head -1 long.csv; tail -600 long.csv) > "
     "end.csv");
  CHECK_THAT(notes("cat long.csv | discern train - --stream -o m"), says("left out \"no\""));
  CHECK_THAT(ok("discern info m"), says("\"s0\"") && says("\"s5\""));
  CHECK(accuracy("m", "end.csv") == 1);
}

TEST_CASE_METHOD(Shell, "A stream's memory does not grow with its rows", "[cli][capped]") {
  if (!std::filesystem::exists("/usr/bin/time")) return;
  const std::string flags = GENERATE("--method ridge", "--method wcsdlsr --set max_iterations=2");
  const auto kilobytes = [&](const std::string& rows) {
    ok("(echo visitor_id,shop,x,label; seq " + rows +
       " | awk '{ c = $1 * 7919 % 101 % 2; print \"v\" int($1 / 2) \",s\" $1 % 5 \",\" "
       "c + $1 % 9 / 10 \",c\" c }') | /usr/bin/time -f %M -o peak discern train - --stream -o m " +
       flags);
    return std::stod(read("peak"));
  };
  const double few = kilobytes("200000");
  CHECK(kilobytes("1200000") < few + 6000);  // One number for each row would take 8,000.
}
