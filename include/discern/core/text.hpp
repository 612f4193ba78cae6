#pragma once

// Numbers to text and back, the same in every locale.

#include <charconv>
#include <initializer_list>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace discern::detail {

/// The number that the whole of `text` spells, if there is one.
template <typename Number>
std::optional<Number> parse(std::string_view text) {
  Number value{};
  if constexpr (std::is_integral_v<Number>) {
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, value);
    if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  } else {
    // Some standard libraries still lack from_chars for reals.
    std::istringstream in{std::string(text)};
    in.imbue(std::locale::classic());
    if (!(in >> value) || !in.eof()) return std::nullopt;
  }
  return value;
}

inline std::string with_digits(double value, int digits) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out.precision(digits);
  out << value;
  return out.str();
}

/// Short text that reads back as exactly `value`.
inline std::string exact_text(double value) {
  std::string text = with_digits(value, 15);
  return parse<double>(text) == value ? text : with_digits(value, 17);
}

/// One part of a message: text or a number. Making one costs a few stores, so each of the library's
/// many checks compiles to little code, and only `join` knows how to write them.
class Piece {
 public:
  template <typename Part>
  explicit Piece(const Part& part) {
    if constexpr (std::is_floating_point_v<Part>) {
      kind_ = Kind::real;
      real_ = static_cast<double>(part);
    } else if constexpr (std::is_integral_v<Part>) {
      kind_ = std::is_signed_v<Part> ? Kind::integer : Kind::natural;
      bits_ = static_cast<unsigned long long>(+part);
    } else {
      text_ = part;
    }
  }

  static std::string join(std::initializer_list<Piece> pieces) {
    std::string text;
    for (const Piece& piece : pieces) {
      if (piece.kind_ == Kind::text) text += piece.text_;
      if (piece.kind_ == Kind::real) text += with_digits(piece.real_, 6);
      if (piece.kind_ == Kind::integer) text += std::to_string(static_cast<long long>(piece.bits_));
      if (piece.kind_ == Kind::natural) text += std::to_string(piece.bits_);
    }
    return text;
  }

 private:
  enum class Kind { text, real, integer, natural };

  Kind kind_ = Kind::text;
  std::string_view text_;
  double real_ = 0;
  unsigned long long bits_ = 0;
};

template <typename... Parts>
std::string concat(const Parts&... parts) {
  return Piece::join({Piece(parts)...});
}

inline std::string comma_list(const std::vector<std::string>& items) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + item;
  return text;
}

}  // namespace discern::detail
