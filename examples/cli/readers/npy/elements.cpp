#include "readers/npy/elements.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "errors.hpp"

namespace discern::cli {
namespace {

/// An IEEE 754 number of 16 bits.
struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    double size = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
    if (exponent == 31) size = fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
    return bits >> 15 == 0 ? size : -size;
  }
};

template <class Stored>
Stored load_element(const char* bytes, bool swap) {
  std::array<char, sizeof(Stored)> copy;
  std::memcpy(copy.data(), bytes, sizeof(Stored));
  if (swap) std::reverse(copy.begin(), copy.end());
  Stored value;
  std::memcpy(&value, copy.data(), sizeof(Stored));
  return value;
}

/// Calls `visit` with a value of the first of the types that has the given size.
template <class... Stored, class Visit>
bool visit_sized(std::size_t size, const Visit& visit) {
  return ((sizeof(Stored) == size && (visit(Stored{}), true)) || ...);
}

template <class Visit>
void visit_number_type(const ElementType& type, const Visit& visit) {
  using std::int16_t, std::int32_t, std::int64_t, std::int8_t;
  using std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;
  if (type.is_text()) refuse("the array holds text where numbers are needed");
  const bool known = type.kind == ElementType::real
                         ? visit_sized<Half, float, double, long double>(type.size, visit)
                     : type.kind == ElementType::signed_integer
                         ? visit_sized<int8_t, int16_t, int32_t, int64_t>(type.size, visit)
                         : visit_sized<uint8_t, uint16_t, uint32_t, uint64_t>(type.size, visit);
  if (!known) refuse("numbers of ", type.size, " bytes are not supported");
}

void append_utf8(std::string& text, std::uint32_t code) {
  if (code > 0x10FFFF) refuse("the array's text is not valid Unicode");
  const unsigned trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr std::array<unsigned, 4> lead = {0x00, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(lead[trailing] | (code >> (6 * trailing)));
  for (unsigned i = trailing; i-- > 0;) text += static_cast<char>(0x80 | ((code >> (6 * i)) & 63));
}

template <class Real>
std::string shortest_text(Real number) {
  if (number == std::trunc(number) && std::abs(number) < 1e18) {
    return std::to_string(static_cast<std::int64_t>(number));
  }
  if (std::isnan(number)) return "nan";
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

}  // namespace

bool host_is_big_endian() {
  return load_element<std::uint16_t>("\0\1", false) == 1;
}

void decode_numbers(const ElementType& type, const char* bytes, std::size_t count, double* out) {
  const bool swap = type.big_endian != host_is_big_endian();
  visit_number_type(type, [&](auto stored) {
    using Stored = decltype(stored);
    for (std::size_t i = 0; i < count; ++i) {
      out[i] = static_cast<double>(load_element<Stored>(bytes + i * sizeof(Stored), swap));
    }
  });
}

std::string decode_text(const ElementType& type, const char* bytes) {
  const bool swap = type.big_endian != host_is_big_endian();
  std::string text;
  if (type.kind == ElementType::utf8) {
    text.assign(bytes, type.size);
  } else if (type.kind == ElementType::utf32) {
    for (std::size_t at = 0; at + 4 <= type.size; at += 4) {
      append_utf8(text, load_element<std::uint32_t>(bytes + at, swap));
    }
  } else {
    visit_number_type(type, [&](auto stored) {
      using Stored = decltype(stored);
      const auto value = load_element<Stored>(bytes, swap);
      if constexpr (std::is_integral_v<Stored>) {
        text = std::to_string(value);
      } else if constexpr (std::is_same_v<Stored, float>) {
        text = shortest_text(value);
      } else {
        text = shortest_text(static_cast<double>(value));
      }
    });
  }
  text.erase(text.find_last_not_of('\0') + 1);
  return text;
}

std::string number_text(double number) {
  return shortest_text(number);
}

}  // namespace discern::cli
