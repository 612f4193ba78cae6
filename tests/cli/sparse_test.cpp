#include <set>

#include "cli/shell.hpp"

namespace {

/// Short texts in three classes, with their words hashed to `width` features.
std::string hashed_texts(int rows, int width, unsigned seed) {
  Noise noise(seed);
  std::string text;
  for (int i = 0; i < rows; ++i) {
    std::set<int> words;
    for (int k = 0; k < 4; ++k) words.insert({3 * noise.below(8) + i % 3, 24 + noise.below(100)});
    text += std::to_string(i % 3);
    for (const int word : words) text += " " + std::to_string(1 + word * (width / 124)) + ":1";
    text += '\n';
  }
  return text;
}

}  // namespace

TEST_CASE_METHOD(Shell, "Wide sparse data stays sparse in every command that takes it", "[cli]") {
  write("a.svm", hashed_texts(300, 1 << 22, 1));
  write("b.svm", hashed_texts(60, 1 << 22, 2));
  const std::string flags =
      GENERATE("", "--float --tune beta=0,1", "--probabilities", "--method auto", "--scale unit");
  CAPTURE(flags);
  ok("discern train a.svm -o m --one-based " + flags);
  CHECK(read("m").size() < 50'000);
  CHECK(accuracy("m", "b.svm") > 0.95);
  CHECK(split(ok("discern predict m b.svm --top 2")).size() == 61);
  CHECK_THAT(notes("discern transform m b.svm -o codes.npy"), says("60 x 3"));
  if (!flags.empty()) return;

  fails("discern train a.svm -o other --stream", 1, "need less without it");
  const double expected = accuracy("m", "b.svm");
  std::map<std::string, double> compared;
  for (const auto& entry : json("discern compare a.svm --test b.svm --json"))
    compared[entry["method"]] = entry["accuracy"];
  CHECK_THAT(err, says("the data is sparse"));
  CHECK(compared.at("wcsdlsr") == expected);
  CHECK(compared.count("src") == 0);
}

TEST_CASE_METHOD(Shell, "A sparse model's weights for NumPy have every feature", "[cli]") {
  write("a.svm", hashed_texts(60, 25'000, 1));
  ok("discern train a.svm -o m && discern export m -o m.npz");
  CHECK(matches(ok("grep -ao \"'shape': (3,[0-9]*,)\" m.npz"), "3,(\\d+)") ==
        matches(ok("discern info m"), "\nfeatures +(\\d+)"));
}

TEST_CASE_METHOD(Shell, "Sparse data that fits is made dense for what needs that", "[cli]") {
  write("a.svm", hashed_texts(60, GENERATE(124, 25'000), 1));
  for (const std::string flags : {"--method llc", "--scale standard", "--preset paper"}) {
    CAPTURE(flags);
    ok("discern train a.svm -o m " + flags);
    CHECK(accuracy("m", "a.svm") > 0.95);
  }
  CHECK(json("discern compare a.svm --folds 2 --methods ridge,src --json").size() == 2);
}

TEST_CASE_METHOD(Shell, "Advice on running out of memory fits the data", "[cli][capped]") {
  const auto advice = [&](const std::string& flags) {
    fails("ulimit -v 600000; discern train a.svm -o m --threads 1 " + flags, 1,
          "not enough memory");
    return err;
  };
  ok("seq 9000 | awk '{ print $1 % 2, $1 \":1\" }' > all.svm; head -7000 all.svm > a.svm");
  fails("discern train all.svm -o m --method src", 1, "pass --project 1000, or choose a method");
  CHECK_THAT(advice("--method src"), says("wcsdlsr") && says("--float") && !says("--stream"));
  write("a.svm", hashed_texts(20'000, 124, 1));
  CHECK_THAT(advice("--float --kernel rbf --set gamma=1 --landmarks 20000"),
             says("--landmarks") && !says("--float"));
}
