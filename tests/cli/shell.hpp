#pragma once

// Drives the built program through a shell, as its users do.

#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <random>
#include <regex>

#include "support/catch.hpp"
#include "support/scratch.hpp"

using Texts = std::vector<std::string>;

inline Texts split(const std::string& text, char separator = '\n') {
  Texts parts;
  std::istringstream in(text);
  for (std::string part; std::getline(in, part, separator);) parts.push_back(part);
  return parts;
}

/// The pattern's first group, wherever it matches.
inline Texts matches(const std::string& text, const std::string& pattern) {
  Texts found;
  const std::regex regex(pattern);
  for (std::sregex_iterator at(text.begin(), text.end(), regex), end; at != end; ++at)
    found.push_back((*at)[1]);
  return found;
}

/// Numbers from -1 to 1, the same with every standard library.
class Noise {
 public:
  explicit Noise(unsigned seed = 1) : engine_(seed) {}
  double operator()() { return static_cast<double>(engine_() % 2001) / 1000 - 1; }
  int below(int limit) { return static_cast<int>(engine_() % limit); }

 private:
  std::mt19937 engine_;
};

/// A table with an id, a category, gaps and a column of noise. Colour and size tell the class.
inline std::string shop_table(int rows, unsigned seed) {
  const Texts colours = {"red", "green", "blue"};
  Noise noise(seed);
  std::ostringstream text;
  text << "id,colour,size,noise,kind\n";
  for (int i = 0; i < rows; ++i) {
    const int colour = noise.below(3);
    const bool large = noise.below(2) == 1, has_gap = colour == 0 && i % 4 == 0;
    text << "r" << i << ',' << colours[colour] << ',';
    if (!has_gap) text << (large ? 12 : 8) + noise();
    text << ',' << noise() << ',' << (colour == 0 ? "cap" : large ? "coat" : "sock") << '\n';
  }
  return text.str();
}

/// A table whose labels are markup, a formula and the ends of a string and a comment.
inline const char* const awkward_labels = R"(x,y,label
1,0,<script>alert(1)</script>
2,0,<script>alert(1)</script>
0,1,=1+1
0,2,=1+1
-1,-1,"a ""b"" \ */ ??/ 5% & $_@"
-2,-2,"a ""b"" \ */ ??/ 5% & $_@"
)";

/// A folder with digits.csv, its first 300 rows as train.csv and its last 100 as test.csv.
struct Shell : Scratch {
  std::string out, err;

  Shell() {
    std::filesystem::copy_file(DISCERN_TESTS "/../examples/data/digits.csv", folder / "digits.csv");
    ok("head -301 digits.csv > train.csv; (head -1 digits.csv; tail -100 digits.csv) > test.csv");
  }

  int run(const std::string& commands) {
    write("script", "cd '" + folder.string() + "'; PATH='" DISCERN_PROGRAMS "':$PATH\n{ " +
                        commands + "\n} > out 2> err");
    const int status = std::system(("bash '" + (folder / "script").string() + "'").c_str());
    out = read("out");
    err = read("err");
    return WEXITSTATUS(status);
  }

  std::string ok(const std::string& commands) {
    const int status = run(commands);
    INFO(commands << '\n' << err);
    REQUIRE(status == 0);
    return out;
  }

  /// The standard error of commands that succeed.
  std::string notes(const std::string& commands) {
    ok(commands);
    return err;
  }

  void fails(const std::string& commands, int status, const std::string& message) {
    CAPTURE(commands);
    CHECK(run(commands) == status);
    CHECK_THAT(err, says(message));
    CHECK(out.empty());
  }

  nlohmann::json json(const std::string& commands) { return nlohmann::json::parse(ok(commands)); }

  double accuracy(const std::string& model, const std::string& data) {
    return json("discern evaluate " + model + " " + data + " --json")["accuracy"];
  }
};
