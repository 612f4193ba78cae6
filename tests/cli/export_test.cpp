#include <cmath>
#include <cstring>

#include "cli/shell.hpp"

namespace {

/// The float64 array that is the first to start after `name` in a .npy file or a stored .npz file.
struct StoredArray {
  std::string shape;
  std::vector<double> values;

  StoredArray(const std::string& bytes, const std::string& name) {
    std::size_t start = bytes.find(name);
    while (start > 0 && bytes.at(start - 1) == '_') start = bytes.find(name, start + 1);
    start = bytes.find("{'descr'", start);
    REQUIRE(start != std::string::npos);
    const std::size_t end = bytes.find('\n', start);
    shape = matches(bytes.substr(start, end - start), "f8'.*False.*\\((.*)\\)").at(0);
    std::size_t size = 1;
    for (const std::string& side : split(shape, ',')) size *= std::stoul(side);
    values.resize(size);
    std::memcpy(values.data(), &bytes[end + 1], size * sizeof(double));
  }
};

}  // namespace

TEST_CASE_METHOD(Shell, "Exported headers link together, and give the library's labels", "[cli]") {
  write("odd.csv", awkward_labels);
  write("use.c", R"(#include <stdio.h>
#include "one.h"
#include "two.h"
int main(int argc, char **argv) {
  one_real x[one_feature_count];
  two_real y[two_feature_count];
  (void)argv;
  while (argc == 1) {
    for (int j = 0; j < one_feature_count; ++j) if (scanf("%lf,", x + j) != 1) return 0;
    puts(one_predict(x) == one_unknown ? "unknown" : one_labels[one_predict(x)]);
  }
  while (scanf("%f,%f", y, y + 1) == 2) puts(two_labels[two_predict(y)]);
  return 0;
})");
  const std::string flags = GENERATE(
      "--scale standard --project 30 --threshold 0.9", "--scale unit --project 40 --method lctl",
      "--method rlctl --set atoms_per_class=2", "--accept 0.8 --method ridge");
  ok("discern train train.csv -o one " + flags + " && discern export one -o one.h --prefix one");
  ok("discern train odd.csv -o two --scale unit && discern export two -o two.h --prefix two "
     "--float");
  ok("printf '#include \"one.h\"\\n' > other.c; cc -std=c99 -Wall -Wextra -pedantic -Werror use.c "
     "other.c -lm -o use");
  const std::string labels = ok("discern predict one test.csv");
  CHECK((labels.find("unknown") != std::string::npos) ==
        !matches(flags, "(threshold|accept)").empty());
  CHECK(ok("tail -n +2 test.csv | cut -d, -f1-64 | ./use") == labels);
  CHECK(ok("tail -n +2 odd.csv | cut -d, -f1-2 | ./use two") == ok("discern predict two odd.csv"));
}

TEST_CASE_METHOD(Shell, "A header takes levels by name, and gaps", "[cli]") {
  write("shop.csv", shop_table(150, 1) + "r150,mauve,8,0,coat\nr151,pink,8,0,coat\n");
  write("use.c", R"(#include <stdio.h>
#include "model.h"
int main(void) {
  const char *const colours[] = {"red", "green", "blue", "mauve", "re", "redder", "NA"};
  printf("%s,%s,%s\n", model_feature_names[0], model_feature_names[1], model_feature_names[2]);
  for (int i = 0; i < 21; ++i) {
    const double sizes[] = {8, 12, NAN};
    const double x[] = {i / 3 == 6 ? NAN : model_level(0, colours[i / 3]), sizes[i % 3], 0.5};
    double scores[model_class_count];
    model_scores(x, scores);
    printf("%s,%g,0.5\n", colours[i / 3], x[1]);
    fprintf(stderr, "%s,%.9g,%.9g,%.9g\n", model_labels[model_predict(x)], scores[0], scores[1], scores[2]);
  }
  return 0;
})");
  ok("discern train shop.csv -o m --scale standard && discern export m -o model.h && "
     "cc -std=c99 -Wall -Wextra -pedantic -Werror use.c -lm -o use");
  const std::string from_c = notes("./use > new.csv");
  CHECK(ok("discern predict m new.csv --scores | tail -n +2") == from_c);
}

TEST_CASE_METHOD(Shell, "What C cannot hold is refused, with the cause", "[cli]") {
  write("odd.csv", awkward_labels);
  const auto refused = [&](const std::string& flags, const std::string& cause) {
    fails("discern train odd.csv -o m " + flags + " && discern export m -o x.h", 1, cause);
    ok("discern export m -o x.npz");
  };
  refused("--kernel rbf", "kernel model cannot");
  refused("--method src", "not linear");
  refused("--set rule=nearest", "training samples");
  fails("discern export m -o x.h --prefix 'a b'", 2, "--prefix");
}

TEST_CASE_METHOD(Shell, "export --float is refused if float is too coarse for the features",
                 "[cli]") {
  const auto exported = [&](const std::string& features) {
    ok("(echo a,b,label; seq 200 | awk '{ t = $1 * 7919 % 200; c = $1 % 2; printf "
       "\"%.0f,%.0f,c%d\\n\", " +
       features + ", c }') > t.csv; discern train t.csv -o m --set lambda=1");
    return run("discern export m -o m.h --float") == 0 ? "written" : err;
  };
  CHECK(exported("t, 10 * c") == "written");
  CHECK_THAT(exported("1.7e9 + t + 300 * c, t"), says("answers may differ"));
  // Only the time from start to end matters, so the large terms cancel and the intercept is small.
  CHECK_THAT(exported("1.7e9 + 1e6 * t, 1.7e9 + 1e6 * t + 60 * c"), says("answers may differ"));
  CHECK_THAT(notes("discern export m -o m.h"), !says("warning"));
}

TEST_CASE_METHOD(Shell, "The arrays for NumPy give the program's scores", "[cli]") {
  ok("discern train train.csv -o m --method lctl --scale standard && discern export m -o m.npz");
  CHECK_THAT(err, says("classes, feature_names") && says("objective") && says("T, T_intercept, W"));
  const StoredArray weights(read("m.npz"), "weights.npy"),
      intercept(read("m.npz"), "intercept.npy");
  CHECK(weights.shape == "10,64,");
  CHECK(intercept.shape == "10,");
  const Texts x = split(split(read("test.csv")).at(1), ',');
  const Texts scores = split(split(ok("discern predict m test.csv --scores")).at(1), ',');
  for (std::size_t c = 0; c < 10; ++c) {
    double score = intercept.values[c];
    for (std::size_t j = 0; j < 64; ++j) score += weights.values[64 * c + j] * std::stod(x[j]);
    CHECK(score == Approx(std::stod(scores.at(1 + c))).margin(1e-7));
  }
}

TEST_CASE_METHOD(Shell, "transform writes a row for each row", "[cli]") {
  ok("discern train train.csv -o m --method ridge; sed '2s/^0//' test.csv > gap.csv");
  ok("discern transform m gap.csv --drop-incomplete -o codes.npy");
  const StoredArray codes(read("codes.npy"), "");
  CHECK(codes.shape == "100,10,");
  CHECK(std::isnan(codes.values[9]));
  const Texts scores = split(split(ok("discern predict m test.csv --scores")).at(100), ',');
  for (std::size_t c = 0; c < 10; ++c)
    CHECK(codes.values[990 + c] == Approx(std::stod(scores.at(1 + c))).margin(1e-7));
  CHECK_THAT(
      notes("discern transform m test.csv -o codes.npy && tail -n +2 test.csv | cut -d, -f65 "
            "> y.txt && discern train codes.npy --labels y.txt -o m"),
      says("100 rows, 10 features"));
}

TEST_CASE_METHOD(Shell, "The device example works as its comment says", "[cli]") {
  CHECK(ok("discern train digits.csv -o digits.model && discern export digits.model -o digits.h "
           "--prefix digits --float && "
           "cc -std=c99 -Wall -Werror -I. '" DISCERN_TESTS
           "/../examples/device.c' -o device && ./device") == "1\n");
}
