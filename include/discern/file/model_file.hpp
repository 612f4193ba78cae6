#pragma once

// The frame around a model file's sections: magic word, format version, length and checksums.

#include <filesystem>
#include <fstream>
#include <istream>
#include <ostream>
#include <string>
#include <string_view>

#include "discern/core/types.hpp"
#include "discern/file/bytes.hpp"
#include "discern/file/replace_file.hpp"

namespace discern::detail {

inline constexpr std::string_view file_magic = "DISCERN\x1A";
inline constexpr std::uint32_t format_version = 3;  ///< Every earlier one is read too.
inline constexpr std::size_t file_header_size = 24;

inline std::string framed(const std::string& body, std::uint32_t version = format_version) {
  std::string bytes(file_magic);
  bytes.reserve(file_header_size + body.size() + 4);
  put(bytes, version);
  put<std::uint64_t>(bytes, body.size());
  put(bytes, checksum(bytes));
  bytes += body;
  put(bytes, checksum(body));
  return bytes;
}

inline void write_file(std::ostream& out, const std::string& body) {
  const std::string bytes = framed(body);
  if (!out.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush()) {
    reject_file(ModelFileError::Cause::io, "cannot write the model to the stream");
  }
}

inline void write_file(const std::filesystem::path& path, const std::string& body) {
  if (const std::error_code error = replace_file(path, framed(body))) {
    reject_file(ModelFileError::Cause::io, "cannot write ", path.string(), ": ", error.message());
  }
}

/// Up to `size` bytes. Memory is taken as they arrive, so a false length costs nothing.
inline std::string read_up_to(std::istream& in, std::uint64_t size) {
  std::string bytes;
  while (bytes.size() < size && in) {
    const std::size_t had = bytes.size();
    const std::size_t step = lesser<std::uint64_t>(size - had, 1U << 16U);
    bytes.resize(had + step);
    in.read(&bytes[had], static_cast<std::streamsize>(step));
    bytes.resize(had + static_cast<std::size_t>(in.gcount()));
  }
  if (in.bad()) reject_file(ModelFileError::Cause::io, "cannot read the model file");
  return bytes;
}

/// Reads one file from the stream, and no further. Returns its sections.
inline std::string read_body(std::istream& in, std::uint32_t* stored_version = nullptr) {
  using Cause = ModelFileError::Cause;
  if (!in) reject_file(Cause::io, "cannot read the model: the stream is not open, or has failed");
  const std::string header = read_up_to(in, file_header_size);
  const bool has_magic = file_magic.substr(0, header.size()) == header.substr(0, file_magic.size());
  const char* const foreign = "this is not a discern model file";
  if (header.size() < file_header_size) {
    if (!has_magic) reject_file(Cause::not_a_model, foreign);
    reject_file(Cause::truncated, "the model file is ", header.empty() ? "empty" : "cut short");
  }
  std::string_view fields = std::string_view(header).substr(file_magic.size());
  const std::uint32_t expected = checksum(std::string(file_magic).append(fields.substr(0, 12)));
  const auto version = take<std::uint32_t>(fields);
  const auto length = take<std::uint64_t>(fields);
  const bool sound = take<std::uint32_t>(fields) == expected;
  if (!has_magic && !sound) reject_file(Cause::not_a_model, foreign);
  require_intact(has_magic && sound && version > 0, "its header fails its checksum");
  if (version > format_version) {
    reject_file(Cause::newer, "the model file has format version ", version,
                ", which is newer than this discern's ", format_version, "; update discern");
  }

  if (stored_version != nullptr) *stored_version = version;
  std::string body = read_up_to(in, length);
  const std::string trailer = read_up_to(in, 4);
  if (trailer.size() < 4) {
    reject_file(Cause::truncated, "the model file is cut short: its header promises ", length,
                " bytes");
  }
  std::string_view sum = trailer;
  require_intact(take<std::uint32_t>(sum) == checksum(body), "its content fails its checksum");
  return body;
}

/// `Loaded::load` on the file at `path`, with the path in front of any message.
template <typename Loaded>
Loaded load_path(const std::filesystem::path& path) {
  errno = 0;
  std::ifstream in(path, std::ios::binary);
  in.peek();  // A folder opens, but cannot be read.
  if (!in)
    reject_file(ModelFileError::Cause::io, "cannot open ", path.string(), ": ",
                last_error().message());
  in.clear();
  try {
    return Loaded::load(in);
  } catch (const ModelFileError& error) {
    reject_file(error.cause(), path.string(), ": ", error.what());
  }
}

/// Lets a stream read someone else's memory.
class MemoryBuffer : public std::streambuf {
 public:
  MemoryBuffer(const void* bytes, std::size_t size) {
    require(bytes != nullptr || size == 0, "the pointer to the model's bytes is null");
    char* const first = const_cast<char*>(static_cast<const char*>(bytes));  // It is only read.
    setg(first, first, first + size);
  }
};

/// `Loaded::load` on a file that is in memory.
template <typename Loaded>
Loaded load_bytes(const void* bytes, std::size_t size) {
  MemoryBuffer buffer(bytes, size);
  std::istream in(&buffer);
  return Loaded::load(in);
}

}  // namespace discern::detail
