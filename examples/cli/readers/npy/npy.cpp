#include "readers/npy/npy.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <type_traits>

#include "errors.hpp"
#include "readers/npy/npy_header.hpp"

namespace discern::cli {
namespace {

template <class T>
T narrow_npy_value(double value) {
  const bool in_range =
      value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max();
  if constexpr (std::is_integral_v<T>) {
    if (!in_range || value != std::trunc(value)) refuse(number_text(value), " is not an int");
  } else {
    if (!in_range && std::isfinite(value)) refuse(number_text(value), " is too large for a float");
  }
  return static_cast<T>(value);
}

template <class T>
std::vector<T> read_npy_values(const ArrayLayout& layout, const ReadBytes& read) {
  // A file in Fortran order holds the transpose, so walking the reversed axes follows the file.
  std::vector<std::size_t> shape = {layout.count()};
  std::vector<std::size_t> strides = {1};
  if (layout.fortran_order) {
    shape.assign(layout.shape.rbegin(), layout.shape.rend());
    strides = ArrayLayout{layout.type, shape, true}.strides();
  }

  std::vector<T> values(layout.count());
  NumberStream numbers(layout, read);
  for_each_place(shape, strides,
                 [&](std::size_t place) { values[place] = narrow_npy_value<T>(numbers.next()); });
  return values;
}

}  // namespace

template <class T>
NpyArray<T> read_npy(const std::filesystem::path& file) {
  return naming_file(file, [&] {
    std::error_code error;
    const auto file_size = std::filesystem::file_size(file, error);
    if (error) refuse("cannot open it: ", error.message());
    std::ifstream in(file, std::ios::binary);
    if (!in) refuse("cannot open it");
    const ReadBytes read = [&](char* out, std::size_t count) {
      return static_cast<std::size_t>(in.read(out, static_cast<std::streamsize>(count)).gcount());
    };
    const ArrayLayout layout = read_npy_header(read);
    if (layout.bytes() > file_size) {
      refuse("it is cut short: ", file_size, " bytes cannot hold ", layout.shape_text(), " values");
    }
    return NpyArray<T>{layout.shape, read_npy_values<T>(layout, read)};
  });
}

template NpyArray<float> read_npy(const std::filesystem::path&);
template NpyArray<double> read_npy(const std::filesystem::path&);
template NpyArray<int> read_npy(const std::filesystem::path&);

}  // namespace discern::cli
