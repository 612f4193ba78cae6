#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "readers/encoding.hpp"
#include "readers/unpacker.hpp"

namespace discern::cli {

/// A file's bytes, unpacked if it is packed. "-" is the standard input.
class ByteSource {
 public:
  /// A `stream` has no limit on its size.
  ByteSource(const std::filesystem::path& file, bool stream);

  /// From here on the bytes are text in this encoding, and come out as UTF-8. If the encoding
  /// is only `inherited` from the training file, bytes that are other text in UTF-8 are refused.
  void decode_from(const std::string& encoding, bool inherited);

  /// The next `count` bytes, or all that are left, without consuming them.
  std::string_view peek(std::size_t count);
  void skip(std::size_t count) { start_ += count; }

  /// Gives fewer than `count` bytes only at the end.
  std::size_t read(char* out, std::size_t count);

  /// The next line, which may end in LF, CRLF or CR, without that ending. False at the end.
  bool next_line(std::string_view& line);
  std::size_t line_number() const { return line_number_; }

  /// Whether this is a plain file, which a library can open again by its name.
  bool is_plain_file() const;

  /// More bytes than this cannot come out of the file.
  std::uint64_t most_bytes() const;

 private:
  bool fill();
  void check_inherited_encoding();
  [[noreturn]] void refuse_encoding() const;

  std::filesystem::path path_;
  Unpacker file_;
  bool stream_;
  std::optional<Decoder> decoder_;
  std::string inherited_;  // The encoding, until the text has borne it out.
  std::string undecoded_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::uint64_t total_ = 0;
  std::size_t line_number_ = 0;
};

}  // namespace discern::cli
