#pragma once

// Little-endian numbers and the checksum of the model file.

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include "discern/core/errors.hpp"

namespace discern::detail {

template <typename Number>
using BitsOf = std::conditional_t<sizeof(Number) == 8, std::uint64_t, std::uint32_t>;

template <typename Number>
void put(std::string& bytes, Number value) {
  static_assert(sizeof(Number) == 4 || sizeof(Number) == 8);
  BitsOf<Number> bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  char little[sizeof bits];
  for (std::size_t i = 0; i < sizeof bits; ++i) little[i] = static_cast<char>(bits >> (8 * i));
  bytes.append(little, sizeof bits);
}

/// Removes `size` bytes from the front of `bytes`, and returns them.
inline std::string_view take_bytes(std::string_view& bytes, std::uint64_t size) {
  require_intact(size <= bytes.size(), "a part is longer than the section that holds it");
  const std::string_view front = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return front;
}

template <typename Number>
Number take(std::string_view& bytes) {
  const std::string_view little = take_bytes(bytes, sizeof(Number));
  BitsOf<Number> bits = 0;
  for (std::size_t i = 0; i < sizeof bits; ++i) {
    bits |= static_cast<BitsOf<Number>>(static_cast<unsigned char>(little[i])) << (8 * i);
  }
  Number value;
  std::memcpy(&value, &bits, sizeof bits);
  return value;
}

/// CRC-32, as in zlib and PNG.
inline std::uint32_t checksum(std::string_view bytes) {
  // Table k is for a byte that k others follow, so that a step can take eight.
  static const auto tables = [] {
    std::array<std::array<std::uint32_t, 256>, 8> entries{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      std::uint32_t entry = byte;
      for (auto& table : entries) {
        for (int bit = 0; bit < 8; ++bit) entry = (entry >> 1U) ^ ((entry & 1U) * 0xEDB88320U);
        table[byte] = entry;
      }
    }
    return entries;
  }();
  std::uint32_t sum = 0xFFFFFFFFU;
  const auto part = [&](int table, int k, std::uint32_t carried) {
    return tables[table][(carried ^ static_cast<unsigned char>(bytes[k])) & 255U];
  };
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    sum = part(3, 4, 0) ^ part(2, 5, 0) ^ part(1, 6, 0) ^ part(0, 7, 0) ^ part(7, 0, sum) ^
          part(6, 1, sum >> 8U) ^ part(5, 2, sum >> 16U) ^ part(4, 3, sum >> 24U);
  }
  for (; !bytes.empty(); bytes.remove_prefix(1)) sum = (sum >> 8U) ^ part(0, 0, sum);
  return ~sum;
}

}  // namespace discern::detail
