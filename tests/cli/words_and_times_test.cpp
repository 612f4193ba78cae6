// Columns of free text and of dates, from the command line.

#include "cli/shell.hpp"

namespace {

/// Tickets whose words tell the team. The day on which they were opened tells nothing.
std::string ticket_table(int rows, unsigned seed) {
  const std::vector<Texts> telling = {{"refund", "invoice", "charged"},
                                      {"crash", "freezes", "error"}};
  const Texts idle = {"please", "today", "again", "my", "the", "help", "now", "still", "we", "it"};
  Noise noise(seed);
  std::string text = "note,opened,team\n";
  for (int i = 0; i < rows; ++i) {
    const int team = noise.below(2), place = noise.below(6);
    for (int k = 0; k < 6; ++k)
      text += (k == place ? telling[team][noise.below(3)] : idle[noise.below(10)]) + ' ';
    text += ",2024-03-" + std::to_string(10 + noise.below(20));
    text += team == 0 ? ",billing\n" : ",support\n";
  }
  return text;
}

/// Sales of the first twelve days of each month, so that no date shows its order.
std::string sales_table(int rows, unsigned seed) {
  Noise noise(seed);
  std::ostringstream text("sold,x,season\n", std::ios::ate);
  for (int i = 0; i < rows; ++i) {
    const int month = 1 + noise.below(12);
    text << 1 + noise.below(12) << '/' << month << "/2023," << noise()
         << (month >= 5 && month <= 8 ? ",warm\n" : ",cold\n");
  }
  return text.str();
}

}  // namespace

TEST_CASE_METHOD(Shell, "Sentences are classified by their words, which the reasons name",
                 "[cli]") {
  write("old.csv", ticket_table(200, 1));
  write("new.csv", ticket_table(60, 2));
  const std::string flags = GENERATE("", "--method auto", "--method trees --text note");
  CAPTURE(flags);
  CHECK_THAT(notes("discern train old.csv -o m " + flags),
             says("text in note") && says("dates or times in opened"));
  CHECK(accuracy("m", "new.csv") == 1);
  CHECK_THAT(
      ok("echo $'opened,note\\n2031-01-01,I want a refund' | discern predict m - --explain 1"),
      says("\nbilling,") && says("note=refund"));
  CHECK(!matches(ok("discern info m"), "% +note, most of all .*(refund|crash)").empty());
  fails("discern export m -o m.h", 1, "\"note\" is free text");
  CHECK_THAT(err, says("--drop-columns") && !says("family"));
}

TEST_CASE_METHOD(Shell, "compare learns words in each split, and a stream refuses them", "[cli]") {
  write("old.csv", ticket_table(200, 1));
  write("new.csv", ticket_table(60, 2));
  for (const std::string split : {"--folds 3", "--test new.csv"})
    CHECK(json("discern compare old.csv --methods wcsdlsr --json " + split)[0]["accuracy"] == 1);
  fails("discern train old.csv -o m --stream", 1, "--drop-columns \"note\"");
}

TEST_CASE_METHOD(Shell, "Dates whose order is in doubt need --dates, once", "[cli]") {
  write("old.csv", sales_table(400, 1));
  write("new.csv", sales_table(100, 2));
  const std::string flags = GENERATE("", "--stream", "--method trees", "--tune beta=0,1");
  CAPTURE(flags);
  fails("discern train old.csv -o m " + flags, 1, "--dates \"sold\":dmy, :mdy or :ymd\n");
  ok("discern train old.csv -o m --dates sold:dmy " + flags);
  CHECK(accuracy("m", "new.csv") > 0.97);
  CHECK(ok("printf 'x,sold\\n0,25/06/2023\\n0,2023-01-06\\n' | discern predict m -") ==
        "warm\ncold\n");
  fails("printf 'x,sold\\n0,06/25/2023\\n' | discern predict m -", 1, "line 2");
  CHECK_THAT(err, says("--dates \"sold\":dmy, :mdy"));
  for (const std::string more : {"", " --drop-incomplete"}) {
    CHECK(ok("printf 'x,sold\\n0,06/25/2023\\n0,01/06/2023\\n' | discern predict m - --dates "
             "sold:mdy" +
             more) == "warm\ncold\n");
  }
  ok("discern export m -o m.h");
  CHECK(json("discern compare old.csv --test new.csv --dates sold:dmy --methods wcsdlsr --json")
            [0]["accuracy"] > 0.97);
}

TEST_CASE_METHOD(Shell, "A word among dates is refused, until --dates makes it a gap", "[cli]") {
  write("old.csv", ticket_table(100, 1) + "we crash,never,support\n");
  fails("discern train old.csv -o m", 1, "on line 102, among dates; pass --dates \"opened\"");
  CHECK_THAT(notes("discern train old.csv -o m --dates opened"), says("gaps in opened"));
}

TEST_CASE_METHOD(Shell, "A model of one text takes bare sentences", "[cli]") {
  write("old.csv", ticket_table(200, 1));
  ok("cut -d, -f1,3 old.csv | discern train - -o m");
  const auto answers = [&](const std::string& lines) {
    return ok("printf '" + lines + "' | discern predict m -");
  };
  CHECK(answers("refund") == "billing\n");
  CHECK(answers("error 404") == "support\n");
  CHECK(answers("we want a refund\\nit freezes every day\\n") == "billing\nsupport\n");
  CHECK(answers("note\\nit freezes\\n") == "support\n");
  CHECK(answers("note\\nrefund, please\\n") == "billing\n");
  CHECK(answers("we want my refund\\ncrash, today\\n\"invoice\" again\\n") ==
        "billing\nsupport\nbilling\n");
  CHECK(ok("discern predict m old.csv") ==
        ok("tail -n +2 old.csv | cut -d, -f1,3 | discern predict m -"));
  fails("printf 'message\\ncrash\\n' | discern predict m -", 1, "--header");
}
