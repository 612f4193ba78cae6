#include "readers/readers.hpp"

#include "readers/arrays/array.hpp"
#include "readers/collector.hpp"
#include "readers/formats.hpp"

namespace discern::cli {
namespace {

/// Bits, so that a flag can list the formats that it is for.
enum FileFormat : unsigned {
  table_file = 1,
  arff_file = 2,
  libsvm_file = 4,
  array_file = 8,
  variables_file = 16
};

/// Says which flags have no effect on this format, and refuses those that the result would lack.
void check_flags(FileFormat format, const ReadOptions& options, RowSink& sink) {
  constexpr unsigned with_columns = table_file | arff_file;
  const auto check = [&](const char* flag, bool given, unsigned formats) {
    if (given && (format & formats) == 0)
      sink.summary.warnings.push_back(concat(flag, " has no effect on a file of this format"));
  };
  check("--header", options.header && options.labels_file.empty(), table_file);
  check("--separator", options.separator.has_value(), table_file);
  check("--decimal", options.decimal_mark.has_value(), table_file);
  check("--encoding", !options.encoding.empty() && options.labels_file.empty(),
        with_columns | libsvm_file);
  check("--variables", !options.variables.empty(), variables_file);
  check("--samples-in", options.samples_in.has_value(), array_file | variables_file);
  check("--zero-based", options.zero_based, libsvm_file);
  check("--one-based", options.one_based, libsvm_file);

  if (format != variables_file && options.part == Part::test && !options.test_variables.empty())
    refuse("--test-variables names arrays, but this is no .mat or .npz file");
  if (options.samples_in == SamplesIn::columns && (format & (array_file | variables_file)) == 0 &&
      !options.follows_training)
    refuse("--samples-in columns needs an array; a text file has its samples in rows");
  if ((format & with_columns) != 0) return;
  const auto needs_table = [&](const char* flag, bool given) {
    // A comparison's flags are for its training file, and the width of its test file is checked.
    if (given && !options.follows_training) refuse(flag, " needs a table, and this is none");
  };
  needs_table("--label-column", !options.label_column.empty());
  needs_table("--drop-columns", !options.drop_columns.empty());
  needs_table("--keep", !options.keep_columns.empty());
  needs_table("--categories", !options.categories.empty());
  needs_table("--numbers", !options.numbers.empty());
  needs_table("--text", !options.text.empty());
  needs_table("--dates", !options.dates.empty());
  if (options.expected && !options.expected->takes_only_numbers())
    refuse("the model takes more than numbers, so it needs a table, and this is none");
  if (!options.groups.empty() && !sink.outside_groups && format != variables_file)
    refuse("--groups names ", cite(options.groups), ", but there is no such file");
}

/// The variables of a .npz or .mat file. Empty for any other file.
std::optional<std::vector<Array>> open_variables(ByteSource& source,
                                                 const std::filesystem::path& file, bool stream) {
  const bool zip = source.peek(4) == "PK\x03\x04";
  const bool mat = is_mat(source.peek(128));
  if (source.peek(8) == "DISCERN\x1A") refuse("it is a model, where data belongs");
  if (!zip && !mat) return std::nullopt;
  if (!source.is_plain_file())
    refuse("a ", zip ? ".npz" : ".mat", " file cannot be packed again or come through a pipe");
  if (mat && stream) refuse("--stream cannot take a .mat file, whose variables are read whole");
  return zip ? open_npz(file) : open_mat(file);
}

/// Reads a file of labels, or of groups.
LabelList read_list(const std::filesystem::path& file, std::size_t most_distinct,
                    const ReadOptions& options) {
  return naming_file(file, [&] {
    ByteSource source(file, false);
    std::optional<Array> array = open_single_array(source);
    if (const auto arrays = array ? std::nullopt : open_variables(source, file, false)) {
      if (arrays->size() > 1)
        refuse("it holds ", arrays->size(), " arrays; a file of labels holds one");
      array = arrays->front();
    }
    LabelList list;
    if (array) {
      list = labels_of(*array);
    } else {
      TextFile text(source, options);
      list = read_label_table(text, most_distinct);
    }
    list.origin = file.string();
    return list;
  });
}

void read_text(ByteSource& source, const ReadOptions& options, RowSink& sink) {
  TextFile text(source, options);
  sink.summary.plan.dialect.encoding = text.encoding();
  if (is_arff(text)) {
    check_flags(arff_file, options, sink);
    read_arff(text, options, sink);
  } else if (is_libsvm(text)) {
    check_flags(libsvm_file, options, sink);
    read_libsvm(text, options, sink);
  } else {
    check_flags(table_file, options, sink);
    read_table(text, options, sink);
  }
}

void read_rows(const std::filesystem::path& file, const ReadOptions& options, RowSink& sink) {
  ByteSource source(file, sink.is_stream());
  if (options.needs_labels && !options.labels_file.empty())
    sink.outside_labels = read_list(options.labels_file, most_classes, options);
  std::error_code ignored;
  if (std::filesystem::exists(options.groups, ignored) &&
      !std::filesystem::is_directory(options.groups, ignored))
    sink.outside_groups = read_list(options.groups, most_rows, options);
  sink.summary.has_both_parts = !options.test_variables.empty();

  if (const std::optional<Array> array = open_single_array(source)) {
    check_flags(array_file, options, sink);
    if (options.labels_inside()) refuse_lone_array(options);
    read_features(*array, options, sink);
    if (!source.peek(1).empty())
      refuse("it holds more than the ", array->layout.shape_text(), " values of its header");
  } else if (const auto arrays = open_variables(source, file, sink.is_stream())) {
    check_flags(variables_file, options, sink);
    read_variables(*arrays, options, sink);
  } else {
    read_text(source, options, sink);
  }
}

template <class Scalar>
Dataset<Scalar> collect(const std::filesystem::path& file, const ReadOptions& options,
                        const TakeBatch<Scalar>& take) {
  return naming_file(file, [&] {
    Collector<Scalar> collector(options, take);
    try {
      read_rows(file, options, collector);
      return Dataset<Scalar>{collector.finish(file), collector.summary};
    } catch (const std::bad_alloc&) {
      collector.refuse_for_memory();
    }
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

template Dataset<float> read_dataset(const std::filesystem::path&, const ReadOptions&);
template Dataset<double> read_dataset(const std::filesystem::path&, const ReadOptions&);
template FileSummary read_batches(const std::filesystem::path&, const ReadOptions&,
                                  const TakeBatch<float>&);
template FileSummary read_batches(const std::filesystem::path&, const ReadOptions&,
                                  const TakeBatch<double>&);

}  // namespace discern::cli
