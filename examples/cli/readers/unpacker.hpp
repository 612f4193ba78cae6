#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct archive;
struct z_stream_s;

namespace discern::cli {

/// Reads a file or, for "-", the standard input. libarchive unpacks bzip2, xz and zstd. gzip is
/// left to zlib, because libarchive would pass over its checksums.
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

  bool has_input();
  std::size_t inflate_into(char* out, std::size_t room);
  [[noreturn]] void refuse_data() const;

  Descriptor file_;
  std::string chunk_;
  std::string_view input_;  // The part of `chunk_` that is still to be unpacked.
  int read_error_ = 0;
  bool ended_ = false;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::shared_ptr<z_stream_s> gzip_;
};

}  // namespace discern::cli
