// MATLAB files of versions 4 to 7.3, by matio.

#include <matio.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "readers/arrays/array.hpp"
#include "readers/limits.hpp"

namespace discern::cli {
namespace {

using File = std::shared_ptr<mat_t>;
using Variable = std::shared_ptr<matvar_t>;

// matio reports some faults only to its log, whose callback takes no context.
thread_local bool matio_failed = false;

void check_mat(bool holds) {
  if (!holds || matio_failed) refuse("its MATLAB data is damaged or cut short");
}

struct NumberType {
  matio_classes in_header;
  matio_types in_memory;
  ElementType::Kind kind;
};

constexpr NumberType number_types[] = {
    {MAT_C_DOUBLE, MAT_T_DOUBLE, ElementType::real},
    {MAT_C_SINGLE, MAT_T_SINGLE, ElementType::real},
    {MAT_C_INT8, MAT_T_INT8, ElementType::signed_integer},
    {MAT_C_INT16, MAT_T_INT16, ElementType::signed_integer},
    {MAT_C_INT32, MAT_T_INT32, ElementType::signed_integer},
    {MAT_C_INT64, MAT_T_INT64, ElementType::signed_integer},
    {MAT_C_UINT8, MAT_T_UINT8, ElementType::unsigned_integer},
    {MAT_C_UINT16, MAT_T_UINT16, ElementType::unsigned_integer},
    {MAT_C_UINT32, MAT_T_UINT32, ElementType::unsigned_integer},
    {MAT_C_UINT64, MAT_T_UINT64, ElementType::unsigned_integer},
};

template <class Code>
std::optional<ElementType> element_type(Code NumberType::*field, Code code) {
  for (const NumberType& type : number_types) {
    if (type.*field == code) return ElementType{type.kind, Mat_SizeOf(type.in_memory)};
  }
  return std::nullopt;
}

/// `owner` keeps the bytes alive.
std::function<ReadBytes()> opener(const std::shared_ptr<const void>& owner,
                                  std::string_view bytes) {
  return [owner, bytes]() -> ReadBytes {
    return [owner, rest = bytes](char* out, std::size_t count) mutable {
      count = rest.copy(out, count);
      rest.remove_prefix(count);
      return count;
    };
  };
}

/// Reads a variable's data, the first time that it is needed.
matvar_t& loaded(const File& file, const Variable& variable) {
  matio_failed = false;
  // A cell array comes with its cells' headers in place of data.
  if (variable->data == nullptr || variable->class_type == MAT_C_CELL)
    check_mat(Mat_VarReadDataAll(file.get(), variable.get()) == 0);
  check_mat(variable->data != nullptr);
  return *variable;
}

void visit_sparse(const matvar_t& variable, const std::vector<std::size_t>& shape,
                  const TakeEntry& take) {
  const auto& sparse = *static_cast<const mat_sparse_t*>(variable.data);
  const std::optional<ElementType> type = element_type(&NumberType::in_memory, variable.data_type);
  check_mat(type && sparse.njc > shape[1]);
  for (std::size_t column = 0; column < shape[1]; ++column) {
    for (std::size_t k = sparse.jc[column]; k < sparse.jc[column + 1]; ++k) {
      check_mat(k < sparse.nir && k < sparse.ndata && sparse.ir[k] < shape[0]);
      double value = 0;
      decode_numbers(*type, static_cast<const char*>(sparse.data) + k * type->size, 1, &value);
      take(sparse.ir[k], column, value);
    }
  }
}

std::string from_utf16(const std::u32string& units) {
  std::u32string codes;
  for (const char32_t unit : units) {
    const bool ends_pair = unit >> 10U == 0x37 && !codes.empty() && codes.back() >> 10U == 0x36;
    if (ends_pair) {
      codes.back() = 0x10000 + ((codes.back() & 1023U) << 10U) + (unit & 1023U);
    } else {
      codes += unit;
    }
  }
  return decode_text({ElementType::utf32, 4 * codes.size(), host_is_big_endian()},
                     reinterpret_cast<const char*>(codes.data()));
}

/// Each row of a matrix of characters, as UTF-8. They are stored column by column: MATLAB's as
/// UTF-16 units, and SciPy's as UTF-8 characters of one to four bytes.
std::vector<std::string> text_rows(const matvar_t& variable) {
  if (variable.rank != 2 || variable.dims[0] == 0 || variable.data == nullptr) return {""};
  check_mat(variable.dims[0] <= variable.nbytes);
  std::vector<std::string> rows(variable.dims[0]);
  if (variable.data_type == MAT_T_UINT16 || variable.data_type == MAT_T_UTF16) {
    std::vector<std::u32string> units(rows.size());
    for (std::size_t i = 0; i < variable.nbytes / 2; ++i)
      units[i % rows.size()] += static_cast<const char16_t*>(variable.data)[i];
    std::transform(units.begin(), units.end(), rows.begin(), from_utf16);
    return rows;
  }
  std::size_t row = rows.size() - 1;
  for (const char byte : std::string_view(static_cast<char*>(variable.data), variable.nbytes)) {
    const bool continues = variable.data_type == MAT_T_UTF8 && (byte & 0xC0) == 0x80;
    if (!continues) row = (row + 1) % rows.size();
    rows[row] += byte;
  }
  return rows;
}

/// A matrix of characters, or a cell array of strings, as a vector of texts.
std::optional<Array> text_array(matvar_t& variable, Array array) {
  std::vector<std::string> texts;
  if (variable.class_type == MAT_C_CHAR) texts = text_rows(variable);
  for (std::size_t i = 0; variable.class_type == MAT_C_CELL && i < array.layout.count(); ++i) {
    const matvar_t* cell = Mat_VarGetCell(&variable, static_cast<int>(i));
    if (cell == nullptr || cell->class_type != MAT_C_CHAR) return std::nullopt;
    const std::vector<std::string> rows = text_rows(*cell);
    if (rows.size() > 1) return std::nullopt;
    texts.push_back(rows[0]);
  }
  std::size_t longest = 1;
  for (const std::string& text : texts) longest = std::max(longest, text.size());
  if (longest > longest_label) return std::nullopt;
  const auto bytes = std::make_shared<std::string>();
  for (const std::string& text : texts) bytes->append(text).append(longest - text.size(), '\0');
  array.layout = {{ElementType::utf8, longest}, {texts.size()}};
  array.open = opener(bytes, *bytes);
  return array;
}

const char* const object_fault =
    "it is a MATLAB object, such as a string, a categorical or a table, or else damaged. Save "
    "labels "
    "with cellstr, and features with double or table2array";

/// Version 7.3 stores an object as a few numbers that refer to it, the first of which is this.
bool is_object_reference(const File& file, const Variable& variable, std::size_t count) {
  return variable->class_type == MAT_C_UINT32 && count >= 6 && count <= 64 &&
         *static_cast<const std::uint32_t*>(loaded(file, variable).data) == 0xDD000000;
}

/// Only text is read here, so that a variable which is not wanted can do no harm.
Array describe_variable(const File& file, const Variable& variable) {
  const matvar_t& info = *variable;
  Array array;
  // Older versions of matio give an object no name, or that of MATLAB's class system.
  if (info.name != nullptr && info.name != std::string_view("MCOS")) array.name = info.name;
  array.from_matlab = true;
  const auto with_fault = [&](const char* fault, bool keeps_shape) {
    array.fault = fault;
    if (!keeps_shape) array.layout.shape.clear();
    return array;
  };
  if (info.dims == nullptr || info.rank < 2) return with_fault(object_fault, false);
  array.layout = {{ElementType::unsigned_integer, 1}, {info.dims, info.dims + info.rank}, true};
  if (info.class_type == MAT_C_STRUCT)
    return with_fault("it is a struct; save its fields as variables, with save -struct", true);
  if (info.isComplex != 0) return with_fault("it holds complex numbers", true);
  if (info.class_type == MAT_C_SPARSE) {
    // In version 4 the shape is the last entry, so it is known only once all are read.
    if (Mat_GetVersion(file.get()) == MAT_FT_MAT4) loaded(file, variable);
    check_mat(info.rank == 2);
    array.layout.shape = {info.dims[0], info.dims[1]};
    array.sparse = {[file, variable, shape = array.layout.shape](const TakeEntry& take) {
                      visit_sparse(loaded(file, variable), shape, take);
                    },
                    1};
    return array;
  }
  const std::optional<ElementType> type = element_type(&NumberType::in_header, info.class_type);
  if (!type && info.class_type != MAT_C_CHAR && info.class_type != MAT_C_CELL)
    return with_fault(object_fault, false);
  const std::size_t count = array.layout.count();
  if (count == 0) return with_fault("it is empty", true);
  check_mat(count <= best_packing * std::filesystem::file_size(Mat_GetFilename(file.get())));
  if (!type) {
    const char* const fault = "it is neither numbers nor a list of short texts";
    // A cell array of another shape is no list of labels, and may be large.
    if (info.class_type == MAT_C_CELL && array.long_axes().size() > 1)
      return with_fault(fault, true);
    const std::optional<Array> texts = text_array(loaded(file, variable), array);
    return texts ? *texts : with_fault(fault, true);
  }
  if (is_object_reference(file, variable, count)) return with_fault(object_fault, false);
  array.layout.type = *type;
  array.open = [file, variable, bytes = array.layout.bytes()] {
    const matvar_t& full = loaded(file, variable);
    check_mat(full.nbytes == bytes);
    return opener(variable, {static_cast<const char*>(full.data), bytes})();
  };
  return array;
}

std::uint32_t mat_word(const char* bytes, bool big_endian) {
  double word = 0;
  decode_numbers({ElementType::unsigned_integer, 4, big_endian}, bytes, 1, &word);
  return static_cast<std::uint32_t>(word);
}

/// A file of version 5 to 7 is a chain of variables, each with its length. matio cannot tell the
/// end of that chain from a cut in it, or from an object that it does not know.
std::size_t count_variables(const std::filesystem::path& path) {
  std::ifstream in(path, std::ios::binary);
  char tag[8] = {};
  in.seekg(126).read(tag, 2);
  const bool big_endian = tag[0] == 'M';
  const std::uint64_t size = std::filesystem::file_size(path);
  std::uint64_t at = 128;
  std::size_t count = 0;
  for (; count <= most_variables && at + sizeof tag <= size; ++count) {
    in.seekg(static_cast<std::streamoff>(at)).read(tag, sizeof tag);
    at += sizeof tag + mat_word(tag + 4, big_endian);
  }
  check_mat(at <= size);
  return count;
}

/// Version 4 has no header. It starts with a matrix: five numbers, and then a name.
bool is_mat4(std::string_view start, bool big_endian) {
  if (start.size() < 22) return false;
  const std::uint32_t type = mat_word(start.data(), big_endian);
  const std::uint32_t name_size = mat_word(start.data() + 16, big_endian);
  return type / 100 == (big_endian ? 10 : 0) && type / 10 % 10 <= 5 && type % 10 <= 2 &&
         mat_word(start.data() + 12, big_endian) <= 1 && name_size >= 2 &&
         start.find('\0', 20) == std::size_t{19} + name_size;
}

}  // namespace

bool is_mat(std::string_view start) {
  return (start.size() == 128 && start.substr(0, 6) == "MATLAB" &&
          (start.substr(126) == "IM" || start.substr(126) == "MI")) ||
         is_mat4(start, false) || is_mat4(start, true);
}

std::vector<Array> open_mat(const std::filesystem::path& path) {
  matio_failed = false;
  // The message is a char* before matio 1.5.27, and a const char* since.
  Mat_LogInitFunc("discern", [](int level, auto* /*message*/) {
    matio_failed = matio_failed || level <= MATIO_LOG_LEVEL_WARNING;
  });
  const File file(Mat_Open(path.c_str(), MAT_ACC_RDONLY), [](mat_t* open) {
    if (open != nullptr) Mat_Close(open);
  });
  check_mat(file != nullptr);
  const std::size_t promised =
      Mat_GetVersion(file.get()) == MAT_FT_MAT5 ? count_variables(path) : 0;
  std::vector<Variable> listed;
  for (matvar_t* info = nullptr;
       (info = Mat_VarReadNextInfo(file.get())) != nullptr || listed.size() < promised;) {
    // A variable of version 7.3 must be freed before its file is closed.
    listed.emplace_back(info != nullptr ? info : Mat_VarCalloc(),
                        [file](matvar_t* done) { Mat_VarFree(done); });
    if (listed.size() > most_variables)
      refuse("it holds more than the limit of ", most_variables, " variables");
  }
  std::vector<Array> arrays;
  for (const Variable& variable : listed) {
    // MATLAB keeps the contents of its objects in an array of bytes with no name.
    const bool is_nameless = variable->name == nullptr || variable->name[0] == '\0';
    if (is_nameless && variable->class_type == MAT_C_UINT8) continue;
    matio_failed = false;
    arrays.push_back(describe_variable(file, variable));
  }
  if (arrays.empty()) refuse("it holds no variables, or is damaged");
  return arrays;
}

}  // namespace discern::cli
