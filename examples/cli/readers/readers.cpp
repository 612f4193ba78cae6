#include "readers/readers.hpp"

#include "readers/arrays/array.hpp"
#include "readers/collector.hpp"
#include "readers/formats.hpp"

namespace discern::cli {
namespace {

/// The variables of a .npz or .mat file. Empty for any other file.
std::optional<std::vector<Array>> open_variables(ByteSource& source,
                                                 const std::filesystem::path& file, bool stream) {
  const bool zip = source.peek(4) == "PK\x03\x04";
  const std::string_view header = source.peek(128);
  const bool mat = header.size() == 128 && header.substr(0, 6) == "MATLAB" &&
                   (header.substr(126) == "IM" || header.substr(126) == "MI");
  if (header.substr(0, 8) == "DISCERN\x1A") refuse("it is a model, where data belongs");
  if (!zip && !mat) return std::nullopt;
  if (!source.is_plain_file())
    refuse("a ", zip ? ".npz" : ".mat", " file cannot be gzipped or come through a pipe");
  if (mat && stream) refuse("--stream cannot take a .mat file, whose variables are read whole");
  return zip ? open_npz(file) : open_mat(file);
}

LabelList read_labels(const std::filesystem::path& file) {
  return naming_file(file, [&] {
    ByteSource source(file, false);
    std::optional<Array> array = open_single_array(source);
    if (const auto arrays = array ? std::nullopt : open_variables(source, file, false)) {
      if (arrays->size() > 1)
        refuse("it holds ", arrays->size(), " arrays; a file of labels holds one");
      array = arrays->front();
    }
    std::optional<LabelList> labels;
    if (array) {
      labels = labels_in(*array);
      if (!labels) refuse(array->shown(), " is neither a vector of labels nor one-hot");
    } else {
      TextFile text(source);
      labels = read_label_table(text);
    }
    labels->origin = file.string();
    return *labels;
  });
}

void read_rows(const std::filesystem::path& file, const ReadOptions& options, RowSink& sink) {
  ByteSource source(file, sink.is_stream());
  if (options.needs_labels && !options.labels_file.empty())
    sink.outside_labels = read_labels(options.labels_file);
  if (const std::optional<Array> array = open_single_array(source)) {
    if (options.labels_inside())
      refuse("it holds one array and no labels; name their file with ", options.labels_flag);
    read_features(*array, options, sink);
    if (!source.peek(1).empty())
      refuse("it holds more than the ", array->layout.shape_text(), " values of its header");
  } else if (const auto arrays = open_variables(source, file, sink.is_stream())) {
    read_variables(*arrays, options, sink);
  } else {
    TextFile text(source);
    is_libsvm(text) ? read_libsvm(text, options, sink) : read_table(text, options, sink);
  }
}

template <class Scalar>
Dataset<Scalar> collect(const std::filesystem::path& file, const ReadOptions& options,
                        const TakeBatch<Scalar>& take) {
  return naming_file(file, [&] {
    Collector<Scalar> collector(options, take);
    read_rows(file, options, collector);
    return Dataset<Scalar>{collector.finish(file), collector.summary};
  });
}

}  // namespace

template <class Scalar>
Dataset<Scalar> read_dataset(const std::filesystem::path& file, const ReadOptions& options) {
  return collect<Scalar>(file, options, nullptr);
}

template <class Scalar>
FileSummary read_batches(const std::filesystem::path& file, const ReadOptions& options,
                         const TakeBatch<Scalar>& take) {
  return collect(file, options, take).summary;
}

template <class Scalar>
void make_dense(Samples<Scalar>& samples) {
  if (!samples.is_sparse()) return;
  check_table_size(samples.rows, samples.width);
  std::vector<Scalar> dense(samples.rows * samples.width);
  for (std::size_t row = 0; row < samples.rows; ++row) {
    for (int k = samples.row_starts[row]; k < samples.row_starts[row + 1]; ++k)
      dense[row * samples.width + samples.columns[k]] = samples.values[k];
  }
  samples.values = std::move(dense);
  samples.row_starts = std::vector<int>();
  samples.columns = std::vector<int>();
}

template void make_dense(Samples<float>&);
template void make_dense(Samples<double>&);
template Dataset<float> read_dataset(const std::filesystem::path&, const ReadOptions&);
template Dataset<double> read_dataset(const std::filesystem::path&, const ReadOptions&);
template FileSummary read_batches(const std::filesystem::path&, const ReadOptions&,
                                  const TakeBatch<float>&);
template FileSummary read_batches(const std::filesystem::path&, const ReadOptions&,
                                  const TakeBatch<double>&);

}  // namespace discern::cli
