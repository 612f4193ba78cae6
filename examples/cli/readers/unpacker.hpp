#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "readers/gzip_check.hpp"

struct archive;

namespace discern::cli {

/// Reads a file or, for "-", the standard input. libarchive unpacks gzip, bzip2, xz and zstd.
class Unpacker {
 public:
  explicit Unpacker(const std::filesystem::path& file);
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;

  /// Appends the next bytes to `out`, and returns how many. 0 is the end.
  std::size_t append_to(std::string& out);

  bool is_packed() const;

 private:
  struct Descriptor {
    int number;
    ~Descriptor();
  };

  std::ptrdiff_t read_packed(const void** bytes);
  [[noreturn]] void refuse_data() const;

  Descriptor file_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::string packed_;
  int read_error_ = 0;
  bool ended_ = false;

  std::optional<GzipCheck> gzip_{std::in_place};  // Until the file proves to be another kind.
};

}  // namespace discern::cli
