#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace discern::cli {

/// Compares a gzip file's trailer with what came out of it. libarchive checks every other packing,
/// but would let a damaged gzip file give wrong numbers.
class GzipCheck {
 public:
  void add_packed(std::string_view bytes);
  void add_unpacked(std::string_view bytes);

  /// At the end of the file. Several files that were joined end to end cannot be checked, and pass.
  bool passes() const;

 private:
  std::uint64_t last_bytes_ = 0;  // The last eight of the file, as a little-endian number.
  std::size_t headers_ = 0;
  std::uint32_t checksum_ = 0;
  std::uint32_t size_ = 0;  // Modulo 2^32, as in the trailer.
};

}  // namespace discern::cli
