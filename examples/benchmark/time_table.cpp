// Times one method on a table, and prints one JSON object. field.py calls it.
//
//   time_table FOLDER METHOD [NAME=VALUE]...
//
// FOLDER has {train,test}_{x,y}.npy, and is_category.npy with a flag for each column. The test
// rows' probabilities go to FOLDER/probabilities, as doubles, class after class.

#include <chrono>
#include <cstdio>
#include <ctime>
#include <discern/discern.hpp>
#include <fstream>
#include <sstream>

#include "npy_folder.hpp"

template <class Samples>
discern::Table table_of(const Samples& X, const std::string& folder) {
  const auto is_category = discern::cli::read_npy<int>(folder + "/is_category.npy").values;
  discern::Table table;
  for (Eigen::Index j = 0; j < X.cols(); ++j) {
    table.add("c" + std::to_string(j), Eigen::VectorXd(X.col(j)));
    if (is_category.at(j) != 0) table.set_role(j, discern::Role::category);
  }
  return table;
}

/// The least of three runs.
template <class Job>
double cpu_seconds(const Job& job) {
  std::clock_t least = std::numeric_limits<std::clock_t>::max();
  for (int run = 0; run < 3; ++run) {
    const std::clock_t start = std::clock();
    job();
    least = std::min(least, std::clock() - start);
  }
  return static_cast<double>(least) / CLOCKS_PER_SEC;
}

int main(int argc, char** argv) try {
  if (argc < 3) throw std::invalid_argument("usage: time_table FOLDER METHOD [NAME=VALUE]...");
  const std::string folder = argv[1];
  discern::AnyClassifier<> model(argv[2]);
  for (const std::string& word : std::vector<std::string>(argv + 3, argv + argc))
    model.set(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
  const NpyPart<double> train(folder, "train");
  const NpyPart<double> test(folder, "test");
  discern::Table table = table_of(train.X(), folder);

  const auto start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  const discern::FitReport report = model.fit(std::move(table), train.y());
  const double fit = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  table = table_of(test.X(), folder);
  Eigen::MatrixXd P;
  const double batch = cpu_seconds([&] { P = model.predict_proba(table); });
  std::ofstream(folder + "/probabilities", std::ios::binary)
      .write(reinterpret_cast<const char*>(P.data()), P.size() * std::streamsize{sizeof(double)});

  const Eigen::Index singles = std::min<Eigen::Index>(500, table.rows());
  discern::Row row = model.row();
  const double one_by_one = cpu_seconds([&] {
    for (Eigen::Index i = 0; i < singles; ++i) {
      for (Eigen::Index j = 0; j < table.cols(); ++j) row.set(j, test.X()(i, j));
      P.row(i) = model.predict_proba(row);
    }
  });
  std::ostringstream file;
  model.save(file);
  std::printf(
      R"({"fit": %g, "elapsed": %g, "batch": %g, "one_row": %g, "bytes": %zu, "rounds": %d})"
      "\n",
      fit, elapsed.count(), batch / static_cast<double>(table.rows()),
      one_by_one / static_cast<double>(singles), file.str().size(), report.iterations());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
