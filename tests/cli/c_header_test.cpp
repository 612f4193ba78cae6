// Compiles exported headers, and holds their answers against the program's.

#include "cli/shell.hpp"

namespace {

/// Reads cells with tabs between. Prints what predict does, and on the side what each cell was.
constexpr const char* reading_program = R"(#include <stdio.h>
#include "model.h"
int main(void) {
  static model_real x[model_feature_count];
  char line[1000];
  while (fgets(line, sizeof line, stdin)) {
    model_real figures[model_class_count];
    char *cell = line;
    for (long j = 0; j < model_feature_count; ++j, cell += strlen(cell) + 1) {
      cell[strcspn(cell, "\t")] = 0;
      const int found = model_read(j, cell, x);
      fputc(found == model_known ? 'k' : found == model_gap ? 'g' : found == model_new_level ? 'n' : 'u', stderr);
    }
    fputc('\n', stderr);
    const int answer = model_predict(x);
#ifdef PROBABILITIES
    if (model_probabilities(x, figures) != answer) return 1;
#else
    model_scores(x, figures);
#endif
    printf("%s", answer == model_unknown ? "unknown" : model_labels[answer]);
    for (int c = 0; c < model_class_count; ++c) printf(",%.9g", (double)figures[c]);
    puts("");
  }
  return 0;
})";

/// A table of woods, grades, prices, sizes and weights. `untidy` spells the cells in many ways.
std::string timber_table(int rows, unsigned seed, bool untidy) {
  const std::vector<Texts> woods = {{"oak", "OAK", " Oak "},
                                    {"\xC3\xA9rable", "\xC3\x89RABLE", "\xC3\x89rable\xC2\xA0"},
                                    {"\xD0\xB5\xD0\xBB\xD1\x8C", "\xD0\x95\xD0\x9B\xD0\xAC", "oa"},
                                    {"none", "None", "NONE"},
                                    {"", "n/a", "oaks"}};
  const std::vector<Texts> grades = {
      {"2", "2.0", "002"}, {"91", "9.1e1", "00091"}, {"1", "true", "-1"}, {"x", "X", "?"}};
  Noise noise(seed);
  const auto one_of = [&](const Texts& ways) { return ways[untidy ? noise.below(3) : 0]; };
  std::string text = "wood\tgrade\tprice\tsize\tweight\tuse\n";
  for (int i = 0; i < rows; ++i) {
    const int wood = noise.below(5), grade = noise.below(4);
    const std::string price = std::to_string(100 + noise.below(900));
    const double size = noise(), weight = noise();
    text += one_of(woods[wood]) + '\t' + one_of(grades[grade]) + '\t' +
            one_of({"$1," + price + ".50", "1" + price, "($1 " + price + ")"}) + '\t' +
            (i % 7 == 0 ? one_of({"", "NA", "-"}) : std::to_string(size)) + '\t' +
            one_of({std::to_string(weight), "null", "-9999"}) + '\t';
    const double merit = wood % 2 + size * (grade - 1) + weight + std::stod(price) / 900 + noise();
    text += merit > 1.8 ? "beam\n" : merit > 0.6 ? "plank\n" : "pulp\n";
  }
  return text;
}

struct Exported : Shell {
  Exported() {
    write("use.c", reading_program);
    write("timber.tsv", timber_table(600, 1, false));
    write("new.tsv", timber_table(200, 2, true));
  }

  void compile(const std::string& flags, const std::string& compiler_flags = "") {
    ok("discern export m -o model.h " + flags +
       " && cc -std=c99 -Wall -Wextra -Wshadow -pedantic " + "-Werror " + compiler_flags +
       " use.c -lm -o use");
  }

  void check_against(const std::string& flags, double margin, const std::string& file = "new.tsv") {
    const Texts expected = split(ok("discern predict m " + file + " " + flags + " | tail -n +2"));
    const Texts found = split(ok("tail -n +2 " + file + " | ./use"));
    REQUIRE(found.size() == expected.size());
    REQUIRE(found.size() >= 100);
    for (std::size_t i = 0; i < found.size(); ++i) {
      CAPTURE(i, found[i], expected[i]);
      const Texts own = split(found[i], ','), theirs = split(expected[i], ',');
      REQUIRE(own[0] == theirs[0]);
      for (std::size_t c = 1; c < theirs.size(); ++c)
        REQUIRE(std::stod(own.at(c)) ==
                Approx(std::stod(theirs[c])).epsilon(margin).margin(margin));
    }
  }
};

}  // namespace

TEST_CASE_METHOD(Exported, "A header reads untidy cells and gives the program's scores", "[cli]") {
  const std::string flags =
      GENERATE("", "--scale unit", "--scale standard --project 8", "--method lctl",
               "--method rlctl --scale standard", "--method trees");
  CAPTURE(flags);
  ok("discern train timber.tsv -o m " + flags);
  compile("");
  check_against("--scores", 1e-7);
}

TEST_CASE_METHOD(Exported, "A header gives the program's probabilities and answers",
                 "[cli][slow]") {
  const std::string flags =
      GENERATE("--probabilities", "--threshold 0.6 --cost beam=3", "--method lctl --accept 0.8",
               "--method trees --cost pulp=4", "--method auto --set family=exportable");
  CAPTURE(flags);
  ok("discern train timber.tsv -o m " + flags);
  compile("", "-DPROBABILITIES");
  check_against("--probabilities", 1e-5);
  compile("--cost plank=2.5 --threshold 0.5 --float", "-DPROBABILITIES");
  check_against("--cost plank=2.5 --threshold 0.5 --probabilities", 1e-3);
}

TEST_CASE_METHOD(Exported, "A header says what it found in each cell", "[cli]") {
  ok("discern train timber.tsv -o m");
  compile("");
  write("cells.tsv",
        "OAK\t2.0\t$1,200.50\t0.5\t1e-3\n"
        "teak\t3\t?\t\tNone\n"
        "NA\t\t1200\tbig\t1\n"
        "oak\t2\t\xE2\x82\xAC"
        "1200\t1e999\t1.2.3\n");
  const Texts answers = matches(ok("./use < cells.tsv"), "([a-z]+),.*");
  CHECK(split(err) == Texts{"kkkkk", "nnggg", "ggkuk", "kkuuu"});
  CHECK(std::count(answers.begin(), answers.end(), "unknown") == 2);
  CHECK(answers.at(2) == "unknown");
  ok("c++ -x c++ -Wall -Wextra -pedantic -Werror -fsyntax-only use.c");
}

TEST_CASE_METHOD(Exported, "With -Ofast a header is right, or does not compile", "[cli]") {
  ok("discern train timber.tsv -o m && discern export m -o model.h");
  fails("cc -Ofast use.c -lm -o use", 1, "add -fno-finite-math-only");
  compile("", "-Ofast -fno-finite-math-only");
  check_against("--scores", 1e-7);

  ok("cut -f3,5,6 timber.tsv > plain.tsv; cut -f3,5,6 new.tsv > gaps.tsv; "
     "discern train plain.tsv -o m --probabilities");
  compile("", "-Ofast -DPROBABILITIES");
  check_against("--probabilities", 1e-5, "gaps.tsv");
  CHECK(ok("printf '1\\tword\\n' | ./use") == "unknown,0,0,0\n");
}

TEST_CASE_METHOD(Exported, "The stack of a header does not grow with the levels", "[cli]") {
  Noise noise;
  std::ostringstream table("postcode\tage\tkind\n", std::ios::ate);
  for (int i = 0; i < 12000; ++i)
    table << 'p' << i % 3000 << '\t' << noise() << (i % 3000 % 7 < 3 ? "\ta\n" : "\tb\n");
  write("wide.tsv", table.str());
  ok("discern train wide.tsv -o m --method ridge " + std::string(GENERATE("", "--scale unit")));
  compile("", "-Wframe-larger-than=2000");
  ok("head -300 wide.tsv > few.tsv");
  check_against("--scores", 1e-7, "few.tsv");
}

TEST_CASE_METHOD(Exported, "A header reads times and long codes as the program does", "[cli]") {
  const auto orders = [](int rows, int years) {
    const Texts months = {"Jan", "February", "MAR", "apr"}, zones = {"", "Z", "+02:00", "-0330"};
    Noise noise(rows);
    std::ostringstream text;
    text << "sold\tat\tcard\tsent\tfate\n";
    for (int i = 0; i < rows; ++i) {
      const int year = 2023 + noise.below(years), month = noise.below(4), day = 1 + noise.below(20);
      const int hour = noise.below(24), wait = noise.below(8), card = noise.below(years);
      if (i % 3 == 0) text << day << '/' << month + 1 << '/' << year;
      if (i % 3 == 1) text << months[month] << ' ' << day << ", " << year;
      if (i % 3 == 2)
        text << (i % 5 == 0 ? "9999-12-31"
                            : std::to_string(day) + '.' + std::to_string(month + 1) + '.' +
                                  std::to_string(year));
      text << '\t' << (hour + 11) % 12 + 1 << (hour < 12 ? ":15 am" : ":45:10 PM")
           << "\t900000000000000000" << card << '\t' << year << "-0" << month + 1 << '-'
           << day + wait << 'T' << hour << ":30:07.25" << zones[noise.below(years)] << '\t'
           << (wait + month + card + std::floor(hour / 6.0) + std::floor(day % 7 / 3.0) + noise() >
                       8
                   ? "back\n"
                   : "kept\n");
    }
    return text.str();
  };
  write("orders.tsv", orders(500, 3));
  write("later.tsv", orders(200, 4));
  ok("discern train orders.tsv -o m --categories card --method " +
     std::string(GENERATE("wcsdlsr", "trees")));
  compile("");
  check_against("--scores", 1e-7, "later.tsv");
  ok(R"(printf '30/2/2024\t25:00\t9000000000000000003\t\n' | ./use)");
  CHECK(err == "uung\n");
  fails("discern export m -o model.h --float", 1, "leave out --float");
}
