#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "readers/npy/elements.hpp"

namespace discern::cli {

/// Fills `out` with the next `count` bytes. It gives fewer only at the end of the data.
using ReadBytes = std::function<std::size_t(char* out, std::size_t count)>;

void read_exactly(const ReadBytes& read, char* out, std::size_t count);

/// How the elements of an array lie in a file.
struct ArrayLayout {
  ElementType type;
  std::vector<std::size_t> shape;
  bool fortran_order = false;  ///< The first index runs fastest.

  /// The number of elements. Throws if their bytes are too many to count.
  std::size_t count() const;
  std::size_t bytes() const { return count() * type.size; }
  /// The distance, in elements, between neighbours along each axis.
  std::vector<std::size_t> strides() const;
  /// Such as "165 x 1024".
  std::string shape_text() const;
};

/// The elements of a numeric array, one at a time, in the order of the file.
class NumberStream {
 public:
  NumberStream(const ArrayLayout& layout, ReadBytes read)
      : type_(layout.type), read_(std::move(read)), unread_(layout.count()) {}

  double next() {
    if (used_ == chunk_.size()) read_chunk();
    return chunk_[used_++];
  }

 private:
  void read_chunk();

  ElementType type_;
  ReadBytes read_;
  std::size_t unread_;
  std::vector<double> chunk_;
  std::size_t used_ = 0;
};

/// Calls `visit` with the place in the file of each element, taking the elements in C order.
template <class Visit>
void for_each_place(const std::vector<std::size_t>& shape, const std::vector<std::size_t>& strides,
                    const Visit& visit) {
  std::size_t count = 1;
  for (const std::size_t length : shape) count *= length;
  std::vector<std::size_t> index(shape.size());
  for (std::size_t place = 0; count > 0; --count) {
    visit(place);
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      place += strides[axis];
      if (++index[axis] < shape[axis]) break;
      place -= strides[axis] * shape[axis];
      index[axis] = 0;
    }
  }
}

}  // namespace discern::cli
