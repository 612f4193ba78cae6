// .npy and IDX files: a header, and then the elements of one array.

#include <map>

#include "readers/arrays/array.hpp"
#include "readers/npy/npy_header.hpp"

namespace discern::cli {
namespace {

/// An IDX file starts with two zero bytes, a type code and the number of axes.
std::optional<ElementType> idx_type(std::string_view start) {
  const std::map<char, ElementType> types = {
      {0x08, {ElementType::unsigned_integer, 1, true}},
      {0x09, {ElementType::signed_integer, 1, true}},
      {0x0B, {ElementType::signed_integer, 2, true}},
      {0x0C, {ElementType::signed_integer, 4, true}},
      {0x0D, {ElementType::real, 4, true}},
      {0x0E, {ElementType::real, 8, true}},
  };
  if (start.size() < 4 || start[0] != 0 || start[1] != 0 || start[3] <= 0) return std::nullopt;
  const auto found = types.find(start[2]);
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

ArrayLayout read_idx_header(const ElementType& type, const ReadBytes& read) {
  char word[4];
  read_exactly(read, word, sizeof word);
  ArrayLayout layout{type, std::vector<std::size_t>(static_cast<unsigned char>(word[3]))};
  for (std::size_t& length : layout.shape) {
    read_exactly(read, word, sizeof word);
    double value = 0;
    decode_numbers({ElementType::unsigned_integer, 4, true}, word, 1, &value);
    length = static_cast<std::size_t>(value);
  }
  return layout;
}

}  // namespace

std::optional<Array> open_single_array(ByteSource& source) {
  const std::optional<ElementType> idx = idx_type(source.peek(4));
  if (!idx && source.peek(npy_magic.size()) != npy_magic) return std::nullopt;
  const ReadBytes read = [&source](char* out, std::size_t count) {
    return source.read(out, count);
  };
  const ArrayLayout layout = idx ? read_idx_header(*idx, read) : read_npy_header(read);
  if (layout.bytes() > source.most_bytes())
    refuse("it is cut short: it cannot hold the ", layout.shape_text(), " values of its header");
  Array array;
  array.layout = layout;
  array.open = [read]() -> const ReadBytes& { return read; };
  return array;
}

}  // namespace discern::cli
