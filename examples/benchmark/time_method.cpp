// Times one method on a folder of .npy files, and prints one JSON object. benchmark.py calls it.
//
//   time_method FOLDER METHOD [paper] [float] [rbf] [learned] [NAME=VALUE]...

#include <Eigen/SparseCore>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <discern/discern.hpp>

#include "npy_folder.hpp"

/// Like NpyPart, for a CSR matrix whose arrays are each in a file of their own.
template <class Scalar>
class SparsePart {
 public:
  SparsePart(const std::string& folder, const std::string& part)
      : prefix_(folder + "/" + part + "_") {}

  Eigen::Map<const Eigen::SparseMatrix<Scalar, Eigen::RowMajor>> X() const {
    return {shape_.at(0),   shape_.at(1),    starts_.back(),
            starts_.data(), columns_.data(), values_.data()};
  }
  const std::vector<int>& y() const { return y_; }

 private:
  template <class Number>
  std::vector<Number> read(const char* name) const {
    const auto array = discern::cli::read_npy<Number>(prefix_ + name + ".npy");
    return {array.values.begin(), array.values.end()};
  }

  std::string prefix_;
  std::vector<int> shape_ = read<int>("shape");
  std::vector<int> starts_ = read<int>("starts");
  std::vector<int> columns_ = read<int>("columns");
  std::vector<Scalar> values_ = read<Scalar>("values");
  std::vector<int> y_ = read<int>("y");
};

void print_figures(double accuracy, double fit, double predict, const discern::FitReport& report) {
  std::printf(R"({"accuracy": %.6f, "fit_seconds": %.6g, "predict_seconds": %.6g, )", accuracy, fit,
              predict);
  std::string members;
  for (const discern::Trial& trial : report.trials)
    members += trial.chosen ? (members.empty() ? "" : " + ") + trial.name : "";
  std::printf(R"("members": "%s", )", members.c_str());
  std::printf(R"("iterations": %d, "chosen": {)", report.iterations());
  const char* separator = "";
  for (const auto& [name, value] : report.chosen)
    std::printf(R"(%s"%s": %.17g)", std::exchange(separator, ", "), name.c_str(), value);
  std::puts("}}");
}

/// The best of up to five runs in about three seconds, as for the peers.
template <class Part, class Model>
void time_model(Model& model, const std::string& folder) {
  const Part train(folder, "train");
  const Part test(folder, "test");
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;
  double fit = HUGE_VAL;
  double predict = HUGE_VAL;
  double accuracy = 0;
  const auto first = Clock::now();
  for (int run = 0; run < 5 && Seconds(Clock::now() - first).count() < 3; ++run) {
    const auto start = Clock::now();
    model.fit(train.X(), train.y());
    const auto fitted = Clock::now();
    accuracy = model.score(test.X(), test.y());
    predict = std::min(predict, Seconds(Clock::now() - fitted).count());
    fit = std::min(fit, Seconds(fitted - start).count());
  }
  print_figures(accuracy, fit, predict, model.report());
}

template <class Scalar>
void time_method(const std::string& folder, const std::string& method,
                 const std::vector<std::string>& words) {
  const auto has = [&](const char* word) {
    return std::count(words.begin(), words.end(), word) > 0;
  };
  discern::AnyClassifier<Scalar, int> model(
      method, has("paper") ? discern::Preset::paper : discern::Preset::defaults);
  if (has("rbf")) model = discern::Pipeline({discern::RbfKernel()}, model);
  if (has("learned")) model = discern::Pipeline({discern::LearnedKernel()}, model);
  for (const std::string& word : words) {
    const std::size_t equals = word.find('=');
    if (equals != std::string::npos) model.set(word.substr(0, equals), word.substr(equals + 1));
  }
  if (std::filesystem::exists(folder + "/train_starts.npy")) {
    time_model<SparsePart<Scalar>>(model, folder);
  } else {
    time_model<NpyPart<Scalar>>(model, folder);
  }
}

int main(int argc, char** argv) try {
  if (argc < 3)
    throw std::invalid_argument(
        "usage: time_method FOLDER METHOD [paper] [float] [rbf] [learned] [NAME=VALUE]...");
  const std::vector<std::string> words(argv + 3, argv + argc);
  const bool single = std::count(words.begin(), words.end(), "float") > 0;
  (single ? time_method<float> : time_method<double>)(argv[1], argv[2], words);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
