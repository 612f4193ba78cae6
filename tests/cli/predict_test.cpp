#include <algorithm>
#include <cmath>

#include "cli/shell.hpp"

TEST_CASE_METHOD(Shell, "predict gives one line for each row", "[cli]") {
  ok("discern train train.csv -o m --method ridge");
  const std::string labels = ok("discern predict m test.csv");
  CHECK(split(labels).size() == 100);
  CHECK(ok("cut -d, -f1-64 test.csv | tail -n +2 | discern predict m -") == labels);
  CHECK(ok("sed '2s/^0//' test.csv | discern predict m - --drop-incomplete") == labels.substr(1));
  CHECK(ok("sed '2s/^0//' test.csv | discern predict m -") == labels);

  // More rows than one block, with rows left out at the start, at a block's edge and at the end.
  Texts expected = split(ok("discern predict m digits.csv"));
  for (const int row : {0, 1024, 1025, 1796}) expected[row] = "";
  CHECK(split(ok("sed '2s/^0//;1026,1027s/^0//;$s/^0//' digits.csv | discern predict m - "
                 "--drop-incomplete")) == expected);
}

TEST_CASE_METHOD(Shell, "--top, --scores and --keep agree with each other", "[cli]") {
  write("shop.csv", shop_table(90, 1));
  ok("discern train shop.csv -o m --probabilities");
  const Texts labels = split(ok("discern predict m shop.csv"));
  const std::string figure = GENERATE("--scores", "--probabilities");
  const Texts all = split(ok("discern predict m shop.csv --keep id,colour " + figure));
  const Texts top = split(ok("discern predict m shop.csv --top 2 " + figure));
  const Texts classes = {"cap", "coat", "sock"};
  CHECK(all.at(0) == "id,colour,label,cap,coat,sock");
  CHECK(top.at(0) == (figure == "--scores" ? "label,class_1,score_1,class_2,score_2"
                                           : "label,class_1,probability_1,class_2,probability_2"));
  for (std::size_t row = 1; row <= 90; ++row) {
    const Texts cells = split(all.at(row), ',');
    CHECK(cells[0] == "r" + std::to_string(row - 1));
    std::vector<int> order = {0, 1, 2};
    std::sort(order.begin(), order.end(),
              [&](int a, int b) { return std::stod(cells[3 + a]) > std::stod(cells[3 + b]); });
    CHECK(split(top.at(row), ',') == Texts{labels[row - 1], classes[order[0]], cells[3 + order[0]],
                                           classes[order[1]], cells[3 + order[1]]});
  }
  CHECK(split(split(ok("discern predict m shop.csv --top 99")).at(0), ',').size() == 7);
  write("new.csv", "id,colour,size,noise\n\"a,b\",red,8,0\nc,blue,,0\n");
  CHECK(ok("discern predict m new.csv --keep id --drop-incomplete") ==
        "id,label\n\"a,b\",cap\nc,\n");
}

TEST_CASE_METHOD(Shell, "evaluate's log loss is that of predict's probabilities", "[cli]") {
  ok("discern train train.csv -o m --method ridge --probabilities");
  const Texts lines = split(ok("discern predict m test.csv --probabilities"));
  const Texts truth = split(ok("cut -d, -f65 test.csv"));
  double loss = 0;
  for (std::size_t row = 1; row <= 100; ++row)
    loss -= std::log(std::stod(split(lines.at(row), ',').at(1 + std::stoi(truth[row])))) / 100;
  CHECK(json("discern evaluate m test.csv --json")["log_loss"].get<double>() ==
        Approx(loss).epsilon(1e-4));
}

TEST_CASE_METHOD(Shell, "--accept answers unknown for strangers", "[cli]") {
  ok("grep -v ',[89]$' train.csv > known.csv; sed -n '1p;302,801p' digits.csv > new.csv");
  ok("discern train known.csv -o m --method ridge --accept 0.9");
  const auto figures = json("discern evaluate m new.csv --json");
  const auto answered = [&](const std::string& digits, const std::string& flags = "") {
    const Texts labels =
        split(ok("grep 'digit\\|,[" + digits + "]$' new.csv | discern predict m - " + flags));
    return 1 - static_cast<double>(std::count(labels.begin(), labels.end(), "unknown")) /
                   static_cast<double>(labels.size());
  };
  const double known = answered("0-7"), strangers = answered("89");
  CHECK(figures["known_accepted"].get<double>() == Approx(known));
  CHECK(figures["strangers_accepted"].get<double>() == Approx(strangers));
  CHECK(known > strangers + 0.4);
  ok("grep -v ',[89]$' new.csv > familiar.csv");
  CHECK(figures["accuracy"] == accuracy("m", "familiar.csv"));
  CHECK(answered("0-7", "--accept 0.5") < known);
  CHECK_THAT(ok("grep 'digit\\|,[89]$' new.csv | discern evaluate m - --report r.html"),
             says("strangers accepted") && !says("accuracy"));
  CHECK_THAT(ok("discern predict m new.csv --unknown '?'"), says("?\n") && !says("unknown"));
  fails("discern train known.csv -o m --method ridge && discern predict m new.csv --accept 0.5", 1,
        "train it with --accept");
}

TEST_CASE_METHOD(Shell, "Kept cells come back as they were, unless they would run", "[cli]") {
  write("t.csv", "x,label\n1,+\n2,+\n8,-\n9,-\n");
  ok("discern train t.csv -o m --method ridge");
  Noise noise(3);
  const Texts starts = {"-", "+", "@", "a"};
  const Texts parts = {"N", "44", " (0)", "\n", "\t", ",", "\"\"", "="};
  std::string rows, expected = "key,label\n";
  for (int i = 0; i < 200; ++i) {
    std::string cell = starts[noise.below(4)] + parts[1 + noise.below(7)] + parts[noise.below(2)];
    if (cell.find_first_of("\n\t,\"") != std::string::npos) cell.insert(0, "\"").append("\"");
    rows += cell + ",1\n";
    expected += cell + ",+\n";
  }
  write("new.csv", "key,x\n" + rows);
  CHECK(ok("discern predict m new.csv --keep key") == expected);
  CHECK_THAT(err, !says("spreadsheet"));
  for (const std::string cell : {"=1+1", "+SUM(A1)", "@sum (A1)", "-2+cmd|x!A0"}) {
    write("new.csv", "key,x\n" + cell + ",9\n");
    CHECK(ok("discern predict m new.csv --keep key") == "key,label\n'" + cell + ",-\n");
    CHECK_THAT(err, says("spreadsheet"));
  }
}

TEST_CASE_METHOD(Shell, "Weights that do not give the scores are not exported as such", "[cli]") {
  const std::string method = GENERATE("wcsdlsr", "ridge", "lctl");
  CHECK_THAT(notes("discern train train.csv -o m --set rule=nearest --method " + method +
                   " 2> /dev/null && discern export m -o m.npz"),
             !says(" weights") && !says(" intercept"));
}
