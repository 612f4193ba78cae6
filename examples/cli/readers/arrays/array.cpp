#include "readers/arrays/array.hpp"

#include <algorithm>
#include <iterator>

#include "readers/limits.hpp"

namespace discern::cli {

std::string Array::shown() const {
  if (layout.shape.empty() && !fault.empty()) return name.empty() ? "a variable" : cite(name);
  return concat(name.empty() ? "the array" : cite(name), " (", layout.shape_text(), ")");
}

std::vector<std::size_t> Array::long_axes() const {
  std::vector<std::size_t> lengths;
  std::copy_if(layout.shape.begin(), layout.shape.end(), std::back_inserter(lengths),
               [](std::size_t length) { return length != 1; });
  return lengths;
}

void Array::check_readable() const {
  if (!fault.empty()) refuse(shown(), " cannot be read: ", fault);
}

/// Memory is taken as the bytes arrive, so a header that lies costs nothing.
std::string read_all(const Array& array) {
  array.check_readable();
  if (array.layout.count() > most_values || array.layout.bytes() > most_unpacked_bytes) {
    refuse(array.shown(), " passes the limit of ", most_values, " values in memory");
  }
  const ReadBytes read = array.open();
  std::string bytes;
  while (bytes.size() < array.layout.bytes()) {
    const std::size_t had = bytes.size();
    bytes.resize(std::min(array.layout.bytes(), had + (std::size_t{1} << 24U)));
    read_exactly(read, &bytes[had], bytes.size() - had);
  }
  return bytes;
}

void refuse_lone_array(const ReadOptions& options) {
  refuse("it holds one array and no labels; name their file with ", options.labels_flag);
}

}  // namespace discern::cli
