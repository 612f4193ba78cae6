#pragma once

// NumPy's files. Nothing in them is pickled.

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace discern::cli {

/// A .npy file of float64. The last index of `values` runs fastest.
std::string npy_file(const double* values, const std::vector<std::size_t>& shape);

/// A .npy file of int64.
std::string npy_file(const std::vector<long long>& values);

/// A .npy file of strings. Throws if one is not UTF-8.
std::string npy_file(const std::vector<std::string>& texts);

/// A .npz file of .npy files, by the names of their arrays.
std::string npz_file(const std::map<std::string, std::string>& arrays);

}  // namespace discern::cli
