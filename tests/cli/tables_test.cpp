// Tables with categories and gaps. tests/readers has the forms that a file can take.

#include "cli/shell.hpp"

TEST_CASE_METHOD(Shell, "A table with categories and gaps needs no flag", "[cli]") {
  write("shop.csv", shop_table(150, 1) + "r150,mauve,8,0,sock\n");
  write("new.csv", shop_table(60, 2));
  const std::string flags = GENERATE("", "--stream", "--stream --method wcsdlsr", "--method auto");
  CAPTURE(flags);
  CHECK_THAT(notes("discern train shop.csv -o m " + flags),
             says("rare levels are pooled in colour") && says("and marked, in size"));
  CHECK(accuracy("m", "new.csv") == 1);
  CHECK_THAT(ok("discern info m"), says("mauve") && says("colour, most of all red"));

  write("odd.csv", "noise,size,colour\n0,12,teal\n0,,red\n,,\n0,8,blue\n");
  const Texts answers = split(ok("discern predict m odd.csv"));
  REQUIRE(answers.size() == 4);
  CHECK(answers[1] == "cap");
  CHECK(answers[3] == "sock");
  CHECK(matches(err, "(\\d+) rows? (?:ha|with)") == Texts{"1", "2"});
}

TEST_CASE_METHOD(Shell, "compare takes such a table too", "[cli]") {
  write("shop.csv", shop_table(150, 1));
  write("new.csv", shop_table(60, 2));
  for (const std::string split : {"--folds 3", "--test new.csv"})
    CHECK(json("discern compare shop.csv --methods wcsdlsr --json " + split)[0]["accuracy"] == 1);
  CHECK_THAT(err, says("its own training rows"));
  CHECK_THAT(notes("discern train shop.csv -o m --set min_count=100"), says("pooled in colour"));
  fails("discern train train.csv -o m --set min_count=100", 2, "no option min_count");
}

TEST_CASE_METHOD(Shell, "Flags say what a column or a word is", "[cli]") {
  // The middle code has its own class, which no line through the codes can give.
  ok("(echo code,x,label; seq 60 | awk '{ print $1 % 3 \",\" $1 % 7 \",\" ($1 % 3 == 1 ? \"NA\" : "
     "\"EU\") }') > codes.csv");
  ok("discern train codes.csv -o m --not-missing NA");
  CHECK(accuracy("m", "codes.csv --not-missing NA") < 0.8);
  ok("discern train codes.csv -o m --not-missing NA --categories code");
  CHECK(accuracy("m", "codes.csv --not-missing NA") == 1);

  ok("sed '5s/^0/oops/' train.csv > stray.csv");
  fails("discern train stray.csv -o m", 1, "line 5");
  CHECK_THAT(notes("discern train stray.csv -o m --numbers 1"), says("gaps are filled"));

  write("latin.csv", "x,label\n1,caf\xE9\n2,caf\xE9\n8,th\xE9\n9,th\xE9\n");
  CHECK_THAT(ok("discern train latin.csv -o m --encoding cp1252 && discern info m"),
             says("caf\xC3\xA9, th\xC3\xA9"));
}

TEST_CASE_METHOD(Shell, "--in-order pairs rows with labels whose ids they lack", "[cli]") {
  write("x.csv", "1.5\n8.5\n2.5\n9.5\n");
  write("y.csv", "file,label\nd.png,low\nb.png,high\na.png,low\nc.png,high\n");
  fails("discern train x.csv --labels y.csv -o m", 1, "--in-order");
  CHECK(ok("discern train x.csv --labels y.csv -o m --in-order && discern predict m x.csv") ==
        "low\nhigh\nlow\nhigh\n");
}
