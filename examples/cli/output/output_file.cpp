#include "output/output_file.hpp"

#include <unistd.h>

#include <cstring>
#include <discern/file/replace_file.hpp>
#include <filesystem>
#include <iostream>

#include "terminal.hpp"

namespace discern::cli {
namespace {

namespace fs = std::filesystem;

/// The descriptor that `path` names, if it leads to an entry of /dev/fd as /dev/stdout does.
std::optional<int> descriptor_named(fs::path path) {
  constexpr int most_links = 40;
  std::error_code ignored;
  for (int links = 0; links < most_links && fs::exists(path, ignored); ++links) {
    if (fs::equivalent(path.parent_path(), "/dev/fd", ignored))
      return std::atoi(path.filename().c_str());
    if (!fs::is_symlink(path, ignored)) break;
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return std::nullopt;
}

std::error_code write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0) return {errno, std::generic_category()};
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return {};
}

std::error_code deliver(const fs::path& path, std::string_view bytes) {
  if (const std::optional<int> descriptor = descriptor_named(path)) {
    std::cout.flush();
    return write_all(*descriptor, bytes);
  }
  // A pipe may wait for ever for its reader, and has no old content to protect.
  std::error_code ignored;
  if (fs::is_other(path, ignored)) return replace_file(path, bytes);
  const Uninterrupted guard;
  return replace_file(path, bytes);
}

}  // namespace

void check_output(const std::string& path, const Arguments& arguments) {
  if (path.empty()) return;
  std::error_code ignored;
  for (const std::string& input :
       {arguments.data, arguments.model, arguments.test, arguments.test_labels,
        arguments.reading.labels_file.string(), arguments.reading.groups}) {
    if (fs::is_regular_file(path, ignored) &&
        fs::equivalent(path, input == "-" ? "/dev/stdin" : input, ignored))
      throw UsageError(path + " is also an input, and would be lost");
  }
  if (descriptor_named(path)) return;
  if (fs::is_directory(path, ignored)) refuse("cannot write ", path, ": it is a folder");
  const fs::path checked =
      fs::exists(path, ignored) ? fs::path(path) : fs::absolute(path).parent_path();
  if (access(checked.c_str(), W_OK) != 0) refuse("cannot write ", path, ": ", std::strerror(errno));
}

void write_output(const std::string& path, const std::string& bytes) {
  if (const std::error_code error = deliver(path, bytes))
    refuse("cannot write ", path, ": ", error.message());
}

}  // namespace discern::cli
