#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "readers/byte_source.hpp"
#include "readers/npy/array_layout.hpp"
#include "readers/row_sink.hpp"

namespace discern::cli {

using TakeEntry = std::function<void(std::size_t row, std::size_t column, double value)>;

/// The entries of a sparse matrix. Those in one place add up.
struct SparseEntries {
  std::function<void(const TakeEntry&)> for_each;
  std::optional<std::size_t> sorted_axis;  ///< 0 if they come row by row, 1 if column by column.
};

/// An array in a binary file, whose elements have not been read yet.
struct Array {
  std::string name;  ///< Empty if it is the file's only one, or an object that matio cannot name.
  ArrayLayout layout;
  std::function<ReadBytes()> open;  ///< Starts at the first element, unless it is sparse.
  std::optional<SparseEntries> sparse;
  bool from_matlab = false;  ///< Which counts from 1, and has no custom for where samples go.
  std::string fault;         ///< Why it cannot be read, if so. Its shape may then be unknown.

  /// Such as "fea (165 x 1024)".
  std::string shown() const;
  std::vector<std::size_t> long_axes() const;
  /// Throws if it has a fault.
  void check_readable() const;
};

/// The array of a .npy or IDX file, which can be opened once. Empty for any other file.
std::optional<Array> open_single_array(ByteSource& source);

std::vector<Array> open_npz(const std::filesystem::path& file);

/// Replaces the arrays in which SciPy saves a sparse matrix, if they are there, by that matrix.
void assemble_scipy_matrix(std::vector<Array>& arrays);

/// `start` is the first 128 bytes of a file, or all of a shorter one.
bool is_mat(std::string_view start);
std::vector<Array> open_mat(const std::filesystem::path& file);

/// All the bytes of a dense array.
std::string read_all(const Array& array);

/// The labels in a vector or a one-hot matrix. Empty if the array is neither.
std::optional<LabelList> labels_in(const Array& array);
/// The same, but it throws if the array is neither.
LabelList labels_of(const Array& array);

/// Reads the samples of `array`, after the sink has been given any labels.
void read_features(const Array& array, const ReadOptions& options, RowSink& sink);

/// Finds the features and the labels among a file's variables, and reads them.
void read_variables(const std::vector<Array>& arrays, const ReadOptions& options, RowSink& sink);

[[noreturn]] void refuse_lone_array(const ReadOptions& options);

}  // namespace discern::cli
