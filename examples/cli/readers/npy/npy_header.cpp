#include "readers/npy/npy_header.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include "errors.hpp"

namespace discern::cli {
namespace {

constexpr std::size_t longest_npy_header = 65535;
constexpr std::size_t most_npy_axes = 64;  // as in NumPy
constexpr std::size_t longest_npy_text = 65535;

[[noreturn]] void refuse_npy_header() {
  refuse("its .npy header is damaged");
}

void skip_any(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

std::size_t take_count(std::string_view& text) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc()) refuse_npy_header();
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return count;
}

/// The header, a Python dictionary, from the start of the key's value. It is never empty.
std::string_view value_of_key(std::string_view header, std::string_view key) {
  const std::size_t at = header.find(key);
  if (at == std::string_view::npos) refuse_npy_header();
  header.remove_prefix(at + key.size());
  skip_any(header, "'\"");
  skip_any(header, ": ");
  if (header.empty()) refuse_npy_header();
  return header;
}

ElementType parse_descr(std::string_view text, const std::vector<std::size_t>& shape) {
  if (text.front() == '[') {
    throw UnsupportedElements("it holds records; save the features as one plain array", shape);
  }
  skip_any(text, "'\"");
  text = text.substr(0, text.find_first_of("'\""));
  const std::string_view whole = text;
  ElementType type;
  if (text.find_first_of("<>") == 0) type.big_endian = text.front() == '>';
  skip_any(text, "<>|=");
  if (text.empty()) refuse_npy_header();

  constexpr std::string_view codes = "iubfSU";
  constexpr std::array kinds = {ElementType::signed_integer,
                                ElementType::unsigned_integer,
                                ElementType::unsigned_integer,
                                ElementType::real,
                                ElementType::utf8,
                                ElementType::utf32};
  const std::size_t code = codes.find(text.front());
  if (code == std::string_view::npos) {
    const char* what = text.front() == 'O'   ? "Python objects"
                       : text.front() == 'c' ? "complex numbers"
                                             : "neither numbers nor text";
    throw UnsupportedElements(concat("it holds ", what, " (type ", cite(whole),
                                     "); save it with astype(float), or astype(str) for labels"),
                              shape);
  }
  text.remove_prefix(1);
  type.kind = kinds[code];
  type.size = take_count(text);
  if (type.size == 0 || type.size > longest_npy_text || !text.empty()) refuse_npy_header();
  if (type.kind == ElementType::utf32) type.size *= 4;
  return type;
}

std::vector<std::size_t> parse_shape(std::string_view text) {
  if (text.front() != '(') refuse_npy_header();
  std::vector<std::size_t> shape;
  // Python 2 wrote long integers as "3L".
  for (skip_any(text, "( "); text.substr(0, 1) != ")"; skip_any(text, "L, ")) {
    if (shape.size() == most_npy_axes) refuse_npy_header();
    shape.push_back(take_count(text));
  }
  return shape;
}

}  // namespace

ArrayLayout read_npy_header(const ReadBytes& read) {
  std::string header(npy_magic.size() + 2, '\0');
  if (read(header.data(), header.size()) != header.size() || header.rfind(npy_magic, 0) != 0) {
    refuse("it is not a .npy file");
  }
  const int version = static_cast<unsigned char>(header[npy_magic.size()]);
  if (version < 1 || version > 3) refuse(".npy version ", version, " is not supported");

  const ElementType length_type{ElementType::unsigned_integer, version == 1 ? 2U : 4U, false};
  read_exactly(read, header.data(), length_type.size);
  double length = 0;
  decode_numbers(length_type, header.data(), 1, &length);
  if (length > longest_npy_header) refuse_npy_header();
  header.resize(static_cast<std::size_t>(length));
  read_exactly(read, header.data(), header.size());

  const std::string_view order = value_of_key(header, "fortran_order");
  const bool fortran_order = order.substr(0, 4) == "True";
  if (!fortran_order && order.substr(0, 5) != "False") refuse_npy_header();
  const std::vector<std::size_t> shape = parse_shape(value_of_key(header, "shape"));
  return {parse_descr(value_of_key(header, "descr"), shape), shape, fortran_order};
}

}  // namespace discern::cli
