#include "readers/npy/array_layout.hpp"

#include <algorithm>
#include <limits>

#include "errors.hpp"

namespace discern::cli {

void read_exactly(const ReadBytes& read, char* out, std::size_t count) {
  if (read(out, count) != count) refuse("it is cut short: it holds less than its header says");
}

void NumberStream::read_chunk() {
  if (unread_ == 0) refuse("an array is shorter than it must be");
  chunk_.resize(std::min<std::size_t>(unread_, type_.is_text() ? 1 : 8192));
  std::vector<char> bytes(chunk_.size() * type_.size);
  read_exactly(read_, bytes.data(), bytes.size());
  decode_numbers(type_, bytes.data(), chunk_.size(), chunk_.data());
  unread_ -= chunk_.size();
  used_ = 0;
}

std::size_t ArrayLayout::count() const {
  // Empty axes count as 1 here, so that the product of any of the axes is safe too.
  std::size_t room = std::numeric_limits<std::size_t>::max() / 2 / type.size;
  std::size_t elements = 1;
  for (const std::size_t length : shape) {
    if (length > room) refuse("an array of ", shape_text(), " is past the limit of any memory");
    room /= std::max<std::size_t>(length, 1);
    elements *= length;
  }
  return elements;
}

std::vector<std::size_t> ArrayLayout::strides() const {
  std::vector<std::size_t> result(shape.size());
  std::size_t stride = 1;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const std::size_t axis = fortran_order ? i : shape.size() - 1 - i;
    result[axis] = stride;
    stride *= shape[axis];
  }
  return result;
}

std::string ArrayLayout::shape_text() const {
  std::string text;
  for (const std::size_t length : shape) text += concat(text.empty() ? "" : " x ", length);
  return text.empty() ? "1" : text;
}

}  // namespace discern::cli
