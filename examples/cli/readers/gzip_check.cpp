#include "readers/gzip_check.hpp"

#include <array>

namespace discern::cli {
namespace {

std::uint32_t little_endian_word(std::string_view bytes) {
  std::uint32_t word = 0;
  for (std::size_t i = 4; i-- > 0;) word = word << 8U | static_cast<unsigned char>(bytes[i]);
  return word;
}

/// CRC-32, four bytes at a step. Table k holds the effect of a byte that has k more after it.
std::uint32_t extend_crc32(std::uint32_t crc, std::string_view bytes) {
  static const auto tables = [] {
    std::array<std::array<std::uint32_t, 256>, 4> made{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      std::uint32_t value = byte;
      for (auto& table : made) {
        for (int bit = 0; bit < 8; ++bit) value = value >> 1U ^ (value & 1U) * 0xEDB88320U;
        table[byte] = value;
      }
    }
    return made;
  }();
  crc = ~crc;
  for (; bytes.size() >= 4; bytes.remove_prefix(4)) {
    crc ^= little_endian_word(bytes);
    crc = tables[3][crc & 255U] ^ tables[2][crc >> 8U & 255U] ^ tables[1][crc >> 16U & 255U] ^
          tables[0][crc >> 24U];
  }
  for (const char byte : bytes)
    crc = crc >> 8U ^ tables[0][(crc ^ static_cast<unsigned char>(byte)) & 255U];
  return ~crc;
}

}  // namespace

void GzipCheck::add_packed(std::string_view bytes) {
  for (const char byte : bytes) {
    last_bytes_ = last_bytes_ >> 8U | std::uint64_t{static_cast<unsigned char>(byte)} << 56U;
    // A header is 1F 8B 08, and then a byte of five flags.
    headers_ += (last_bytes_ >> 32U & 0xE0FFFFFFU) == 0x088B1FU ? 1 : 0;
  }
}

void GzipCheck::add_unpacked(std::string_view bytes) {
  checksum_ = extend_crc32(checksum_, bytes);
  size_ += static_cast<std::uint32_t>(bytes.size());
}

bool GzipCheck::passes() const {
  if (last_bytes_ >> 32U == size_) return static_cast<std::uint32_t>(last_bytes_) == checksum_;
  const bool is_padded = last_bytes_ == 0;
  return headers_ > 1 || is_padded;
}

}  // namespace discern::cli
