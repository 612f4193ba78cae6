#include "commands/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "terminal.hpp"

namespace discern::cli {

template <class Scalar>
Dataset<Scalar> read_and_tell(const std::string& file, const ReadOptions& options) {
  Dataset<Scalar> data = read_dataset<Scalar>(file, options);
  note(data.summary.description);
  return data;
}

template Dataset<float> read_and_tell(const std::string&, const ReadOptions&);
template Dataset<double> read_and_tell(const std::string&, const ReadOptions&);

Dataset<double> read_for(const AnyClassifier<double>& model, const Arguments& arguments,
                         bool needs_labels) {
  ReadOptions options = arguments.reading;
  options.part = Part::test;
  options.needs_labels = needs_labels;
  options.expected = plan_from(model.metadata(), static_cast<std::size_t>(model.feature_count()));
  options.known_labels = model.classes();
  return read_and_tell<double>(arguments.data, options);
}

void check_output(const std::string& path, const Arguments& arguments) {
  namespace fs = std::filesystem;
  if (path.empty()) return;
  std::error_code ignored;
  for (const std::string& input : {arguments.data, arguments.model, arguments.test,
                                   arguments.test_labels, arguments.reading.labels_file.string()}) {
    if (fs::equivalent(path, input, ignored))
      throw UsageError(path + " is also an input, and would be lost");
  }
  if (fs::is_directory(path, ignored)) refuse("cannot write ", path, ": it is a folder");
  const fs::path checked =
      fs::exists(path, ignored) ? fs::path(path) : fs::absolute(path).parent_path();
  if (access(checked.c_str(), W_OK) != 0) refuse("cannot write ", path, ": ", std::strerror(errno));
}

void write_output(const std::string& path, const std::string& bytes) {
  const Uninterrupted guard;
  if (const std::error_code error = replace_file(path, bytes))
    refuse("cannot write ", path, ": ", error.message());
}

}  // namespace discern::cli
