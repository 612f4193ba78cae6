// Answers each line of the standard input by itself, as a server would, and prints the CPU seconds
// that one takes. sentences.py calls it.
//
//   time_sentence MODEL

#include <algorithm>
#include <ctime>
#include <discern/fitted_model.hpp>
#include <iostream>
#include <limits>

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: time_sentence MODEL < SENTENCES");
  const auto model = discern::FittedModel<>::load(argv[1]);
  std::vector<std::string> sentences;
  for (std::string line; std::getline(std::cin, line);) sentences.push_back(line);

  discern::Row row = model.row();
  std::vector<std::string> answers(sentences.size());
  std::clock_t least = std::numeric_limits<std::clock_t>::max();
  for (int run = 0; run < 3; ++run) {
    const std::clock_t start = std::clock();
    for (std::size_t i = 0; i < sentences.size(); ++i) {
      row.set(0, sentences[i]);
      answers[i] = model.predict(row);
    }
    least = std::min(least, std::clock() - start);
  }
  std::cout << static_cast<double>(least) / CLOCKS_PER_SEC / static_cast<double>(sentences.size())
            << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
