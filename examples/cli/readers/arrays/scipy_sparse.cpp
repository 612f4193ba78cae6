// scipy.sparse.save_npz writes a matrix as arrays named format, shape and data, with either
// indices and indptr, or row and col.

#include <algorithm>
#include <cmath>
#include <map>

#include "readers/arrays/array.hpp"

namespace discern::cli {
namespace {

using MatrixParts = std::map<std::string, Array>;

void check_matrix(bool holds) {
  if (!holds) refuse("its sparse matrix is damaged");
}

NumberStream numbers_of(const Array& part) {
  part.check_readable();
  return {part.layout, part.open()};
}

std::size_t next_index(NumberStream& numbers, std::size_t end) {
  const double index = numbers.next();
  check_matrix(index >= 0 && index < static_cast<double>(end) && index == std::trunc(index));
  return static_cast<std::size_t>(index);
}

/// CSR if `axis` is 0, and CSC if it is 1.
void visit_compressed(const MatrixParts& parts, const std::vector<std::size_t>& shape,
                      std::size_t axis, const TakeEntry& take) {
  const std::size_t count = parts.at("data").layout.count();
  check_matrix(parts.at("indptr").layout.count() == shape[axis] + 1 &&
               parts.at("indices").layout.count() == count);
  NumberStream starts = numbers_of(parts.at("indptr"));
  NumberStream indices = numbers_of(parts.at("indices"));
  NumberStream values = numbers_of(parts.at("data"));
  std::size_t done = next_index(starts, 1);
  for (std::size_t line = 0; line < shape[axis]; ++line) {
    const std::size_t end = next_index(starts, count + 1);
    check_matrix(end >= done);
    for (; done < end; ++done) {
      const std::size_t index = next_index(indices, shape[1 - axis]);
      axis == 0 ? take(line, index, values.next()) : take(index, line, values.next());
    }
  }
}

void visit_coordinates(const MatrixParts& parts, const std::vector<std::size_t>& shape,
                       const TakeEntry& take) {
  const std::size_t count = parts.at("data").layout.count();
  check_matrix(parts.at("row").layout.count() == count && parts.at("col").layout.count() == count);
  NumberStream rows = numbers_of(parts.at("row"));
  NumberStream columns = numbers_of(parts.at("col"));
  NumberStream values = numbers_of(parts.at("data"));
  for (std::size_t k = 0; k < count; ++k)
    take(next_index(rows, shape[0]), next_index(columns, shape[1]), values.next());
}

}  // namespace

void assemble_scipy_matrix(std::vector<Array>& arrays) {
  MatrixParts parts;
  std::vector<Array> others;
  for (const Array& array : arrays) {
    const auto names = {"format", "shape", "data",    "indices",  "indptr",
                        "row",    "col",   "offsets", "_is_array"};
    const bool is_part = std::find(names.begin(), names.end(), array.name) != names.end();
    is_part ? void(parts.emplace(array.name, array)) : others.push_back(array);
  }
  const auto has = [&](const char* name) { return parts.count(name) > 0; };
  const bool compressed = has("indices") && has("indptr");
  const bool coordinates = has("row") && has("col");
  if (!has("data") || !has("shape") || !(compressed || coordinates || has("offsets"))) return;

  // People who save the parts themselves leave the format out, and mean CSR.
  std::string format = compressed ? "csr" : "coo";
  if (has("format")) {
    check_matrix(parts["format"].layout.count() == 1);
    format = decode_text(parts["format"].layout.type, read_all(parts["format"]).data());
  }
  if (format != "csr" && format != "csc" && format != "coo")
    refuse("its sparse matrix has the format ", cite(format), "; save it after tocsr()");
  check_matrix(parts["shape"].layout.count() == 2 && (format == "coo" ? coordinates : compressed));
  NumberStream lengths = numbers_of(parts["shape"]);
  constexpr std::size_t longest_axis = std::size_t{1} << 48U;
  const std::vector<std::size_t> shape = {next_index(lengths, longest_axis),
                                          next_index(lengths, longest_axis)};
  Array matrix;
  matrix.name = "data";
  matrix.layout.shape = shape;
  SparseEntries& entries = matrix.sparse.emplace();
  if (format != "coo") entries.sorted_axis = format == "csr" ? 0 : 1;
  entries.for_each = [parts, shape, axis = entries.sorted_axis](const TakeEntry& take) {
    axis ? visit_compressed(parts, shape, *axis, take) : visit_coordinates(parts, shape, take);
  };
  others.push_back(matrix);
  arrays = others;
}

}  // namespace discern::cli
