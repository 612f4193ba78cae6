// Tables with categories and gaps. tests/readers has the forms that a file can take.

#include "cli/shell.hpp"

TEST_CASE_METHOD(Shell, "A table with categories and gaps needs no flag", "[cli]") {
  write("shop.csv", shop_table(150, 1) + "r150,mauve,8,0,sock\n");
  write("new.csv", shop_table(60, 2));
  const std::string flags = GENERATE("", "--stream", "--stream --method wcsdlsr", "--method auto");
  CAPTURE(flags);
  CHECK_THAT(notes("discern train shop.csv -o m " + flags),
             says("categories in colour") && says("gaps in size") && says("left out \"id\""));
  CHECK(accuracy("m", "new.csv") == 1);
  CHECK_THAT(ok("discern info m"), says("\"green\"") && !says("mauve"));
  if (json("discern info m --json")["linear"]) CHECK_THAT(out, says("colour, most of all red"));

  write("odd.csv", "noise,size,colour\n0,12,teal\n0,,red\n,,\n0,8,blue\n");
  const Texts answers = split(ok("discern predict m odd.csv"));
  REQUIRE(answers.size() == 4);
  CHECK(answers[1] == "cap");
  CHECK(answers[3] == "sock");
  CHECK_THAT(err, says("\"colour\" has 1 cell with a level") && says("teal") &&
                      says("\"size\" has 2 gaps"));
}

TEST_CASE_METHOD(Shell, "compare takes such a table too", "[cli]") {
  write("shop.csv", shop_table(150, 1));
  write("new.csv", shop_table(60, 2));
  for (const std::string split : {"--folds 3", "--test new.csv"})
    CHECK(json("discern compare shop.csv --methods wcsdlsr --json " + split)[0]["accuracy"] == 1);
  CHECK_THAT(err, says("its own training rows") && says("left out (ids): id"));
  for (const std::string flags : {"--set min_count=100", "--set min_count=100 --stream"}) {
    ok("discern train shop.csv -o m " + flags);
    CHECK(accuracy("m", "new.csv") < 0.95);
  }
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
  CHECK_THAT(notes("discern train stray.csv -o m --numbers 1"), says("gaps in"));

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

TEST_CASE_METHOD(Shell, "The library's refusals name the file's line and the flags", "[cli]") {
  write("t.csv", "Sales\n\nnote,net weight,kind\n\"a\nb\",1.5,x\n\nc,2.5,y\nc,heavy,x\nc,3.5,y\n");
  for (const std::string command :
       {"train t.csv -o m", "compare t.csv", "train t.csv -o m --tune beta=0,1"}) {
    fails("discern " + command, 1, R"(t.csv: column "net weight" has "heavy" on line 8)");
    CHECK_THAT(err, says("--numbers \"net weight\"") && says("--categories \"net weight\""));
  }
  fails("discern train t.csv -o m --stream", 1, "has \"heavy\", among numbers; pass --numbers");
}

TEST_CASE_METHOD(Shell, "Nothing but noise is left for a split to flatter", "[cli]") {
  const unsigned seed = GENERATE(1, 2);
  Noise noise(seed);
  std::string repeating = "patient_id,x,label\n", serial = "no,x,label\n", copies;
  for (int i = 0, number = 0; i < 200; ++i) {
    const std::string label = noise.below(2) == 0 ? ",ill\n" : ",well\n";
    std::string row = std::to_string(noise());
    for (int j = 0; j < 60; ++j) row += "," + std::to_string(noise());
    for (int visit = 0; visit < 4; ++visit) {
      repeating += "p" + std::to_string(i) + "," + std::to_string(noise()) + label;
      if (i < 80) copies += row + label;
    }
    number += 1 + noise.below(4);
    serial += std::to_string(number) + "," + std::to_string(noise()) + (i < 100 ? ",a\n" : ",b\n");
  }
  for (const std::string& table : {repeating, serial, copies}) {
    CAPTURE(table.substr(0, 20));
    write("t.csv", table);
    CHECK(json("discern compare t.csv --methods ridge --set lambda=0.01 --json")[0]["accuracy"] <
          0.7);
    CHECK(std::stod(matches(notes("discern train t.csv -o m --method ridge --tune lambda=0.01"),
                            "scores ([0-9.]+)%")
                        .at(0)) < 70);
  }
}
