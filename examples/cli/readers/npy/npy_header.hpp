#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "readers/npy/array_layout.hpp"

namespace discern::cli {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// A sound array of objects, records, dates or complex numbers.
class UnsupportedElements : public std::runtime_error {
 public:
  UnsupportedElements(const std::string& cause, std::vector<std::size_t> lengths)
      : std::runtime_error(cause), shape(std::move(lengths)) {}

  std::vector<std::size_t> shape;
};

/// Reads up to the first element of a .npy file of version 1, 2 or 3.
ArrayLayout read_npy_header(const ReadBytes& read);

}  // namespace discern::cli
