// Trains on data that is spread over the ranks of an MPI job. Each rank holds its own files, and
// the ranks exchange only sums whose size does not depend on the number of samples.
//
//   mpirun -n RANKS shards [--method NAME] [--zero-based] MODEL FILE...
//
// Rank r reads files r, r + RANKS, and so on. The method is wcsdlsr unless it is named.

#include <mpi.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <discern/any_classifier.hpp>
#include <discern/table/learn_schema.hpp>
#include <iostream>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "readers/readers.hpp"

namespace {

using Dataset = discern::cli::Dataset<double>;
using Stream = discern::SampleStream<double, std::string>;
using discern::Index;
using nlohmann::json;

/// A file as a dense matrix. Each shard judges its columns alone, so they must be plain numbers.
Dataset read_shard(const std::string& file, const discern::cli::ReadOptions& reading) {
  Dataset data = discern::cli::read_dataset<double>(file, reading);
  data.samples.make_dense();
  if (!data.samples.is_table()) return data;
  const discern::Schema schema = discern::learn_schema(data.samples.table);
  if (!schema.is_plain())
    throw std::invalid_argument(file + " has categories or gaps; shards must hold only numbers");
  data.summary.plan.adopt(schema);
  data.samples.encode(schema);
  return data;
}

/// What every rank must know of a file before they can train together.
json outline_of(const std::string& file, const Dataset& data) {
  const discern::cli::FilePlan& plan = data.summary.plan;
  return {
      {"file", file},        {"rows", data.samples.rows},   {"labels", data.samples.names},
      {"width", plan.width}, {"names", plan.feature_names}, {"base", plan.first_index.value_or(2)}};
}

/// The lists of all the ranks, one after another.
json gather(const json& own, int ranks) {
  const std::vector<std::uint8_t> bytes = json::to_cbor(own);
  const int size = static_cast<int>(bytes.size());
  std::vector<int> sizes(ranks), starts(ranks + 1);
  MPI_Allgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
  std::vector<std::uint8_t> all(starts.back());
  MPI_Allgatherv(bytes.data(), size, MPI_BYTE, all.data(), sizes.data(), starts.data(), MPI_BYTE,
                 MPI_COMM_WORLD);
  json joined = json::array();
  for (int r = 0; r < ranks; ++r) {
    for (const json& item : json::from_cbor(all.begin() + starts[r], all.begin() + starts[r + 1]))
      joined.push_back(item);
  }
  return joined;
}

/// A stream with the classes and features of all the files, which must agree on their columns.
Stream stream_for(const json& outlines) {
  if (outlines.empty()) throw std::invalid_argument("all the files are empty");
  Stream stream;
  std::set<std::string> labels;
  const json& first = outlines[0];
  for (const json& outline : outlines) {
    const std::string both =
        first["file"].get<std::string>() + " and " + outline["file"].get<std::string>();
    const bool is_libsvm = outline["base"] != 2;  // Its width is only that of its last index.
    if (is_libsvm && outline["base"] != first["base"])
      throw std::invalid_argument(
          both + " do not both count from 1; if all count from 0, pass --zero-based");
    if (!is_libsvm && (outline["width"] != first["width"] || outline["names"] != first["names"]))
      throw std::invalid_argument(both + " have different columns");
    stream.feature_count = std::max(stream.feature_count, outline["width"].get<Index>());
    for (const json& label : outline["labels"]) labels.insert(label.get<std::string>());
  }
  stream.classes.assign(labels.begin(), labels.end());
  return stream;
}

void give_batches(const Dataset& data, const Stream& stream, const Stream::Take& take) {
  constexpr Index batch = 4096;
  const auto rows = static_cast<Index>(data.samples.rows);
  const auto width = static_cast<Index>(data.samples.width);
  const Eigen::Map<const Eigen::MatrixXd> columns(data.samples.values.data(), width, rows);
  discern::Indices position_of;
  for (const std::string& name : data.samples.names) {
    const auto found = std::lower_bound(stream.classes.begin(), stream.classes.end(), name);
    position_of.push_back(found - stream.classes.begin());
  }
  Eigen::MatrixXd padded;
  for (Index first = 0; first < rows; first += batch) {
    discern::Indices positions(std::min(batch, rows - first));
    const auto size = static_cast<Index>(positions.size());
    for (Index i = 0; i < size; ++i) positions[i] = position_of[data.samples.classes[first + i]];
    if (width == stream.feature_count) {
      take(columns.middleCols(first, size).transpose(), positions, {});
      continue;
    }
    padded.setZero(stream.feature_count, size);
    padded.topRows(width) = columns.middleCols(first, size);
    take(padded.transpose(), positions, {});
  }
}

void sum_over_ranks(double* values, Index size) {
  constexpr Index most = 1 << 28;  // MPI counts in int.
  for (Index first = 0; first < size; first += most) {
    MPI_Allreduce(MPI_IN_PLACE, values + first, static_cast<int>(std::min(most, size - first)),
                  MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
}

void train(int argc, char** argv, int rank, int ranks) {
  std::string method = "wcsdlsr", output;
  std::vector<std::string> files;
  discern::cli::ReadOptions reading;
  CLI::App app;
  app.add_option("--method", method);
  app.add_flag("--zero-based", reading.zero_based);
  app.add_option("MODEL", output)->required();
  app.add_option("FILE", files)->required();
  app.parse(argc, argv);

  std::vector<Dataset> shard;
  json outlines = json::array();
  for (std::size_t i = rank; i < files.size(); i += ranks) {
    std::error_code unreadable;  // Which the reader will explain.
    if (std::filesystem::file_size(files[i], unreadable) == 0) continue;
    shard.push_back(read_shard(files[i], reading));
    outlines.push_back(outline_of(files[i], shard.back()));
  }
  outlines = gather(outlines, ranks);

  Stream stream = stream_for(outlines);
  stream.read = [&](const Stream::Take& take) {
    for (const Dataset& data : shard) give_batches(data, stream, take);
  };
  stream.sum_over_shards = sum_over_ranks;
  discern::AnyClassifier<double> model(method);
  const discern::FitReport report = model.fit(stream);
  if (rank != 0) return;

  discern::cli::FilePlan plan;
  plan.width = stream.feature_count;
  plan.feature_names = outlines[0]["names"].get<std::vector<std::string>>();
  if (outlines[0]["base"] != 2) plan.first_index = outlines[0]["base"].get<std::size_t>();
  model.metadata() = stored_form(plan);
  model.save(output);
  std::size_t rows = 0;
  for (const json& outline : outlines) rows += outline["rows"].get<std::size_t>();
  for (const std::string& warning : report.warnings) std::cerr << "warning: " << warning << '\n';
  std::cout << rows << " samples on " << ranks << " ranks; lambda " << report.chosen.at("lambda")
            << "; " << to_string(report.stop) << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  int threading = 0;  // OpenMP's threads make no MPI calls.
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    train(argc, argv, rank, ranks);
  } catch (const std::exception& error) {
    std::cerr << "rank " << rank << ": " << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);  // The other ranks would wait for this one for ever.
  }
  MPI_Finalize();
}
