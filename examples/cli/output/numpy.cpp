#include "output/numpy.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <iconv.h>

#include <algorithm>
#include <memory>

#include "errors.hpp"

namespace discern::cli {
namespace {

constexpr char native_order = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<';

/// Version 1.0 of the format: a mark, the length of a Python dictionary, that, and the values.
std::string npy_of(const std::string& type, const std::vector<std::size_t>& shape,
                   std::string_view values) {
  constexpr std::string_view mark("\x93NUMPY\x01\x00", 8);
  constexpr std::size_t alignment = 64;
  std::string header = "{'descr': '" + type + "', 'fortran_order': False, 'shape': (";
  for (const std::size_t size : shape) header += concat(size, ",");
  header += ")}";
  const std::size_t used = mark.size() + 2 + header.size() + 1;
  header.append((alignment - used % alignment) % alignment, ' ').append("\n");
  return concat(mark, static_cast<char>(header.size() % 256),
                static_cast<char>(header.size() / 256), header)
      .append(values);
}

std::string utf32_of(std::string text) {
  std::string wide(4 * text.size(), '\0');
  char *from = text.data(), *to = wide.data();
  std::size_t unread = text.size(), room = wide.size();
  iconv_t converter = iconv_open("UTF-32LE", "UTF-8");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0) refuse(cite(text), " is not UTF-8, which NumPy needs; train with --encoding");
  wide.resize(wide.size() - room);
  return wide;
}

}  // namespace

std::string npy_file(const double* values, const std::vector<std::size_t>& shape) {
  std::size_t bytes = sizeof(double);
  for (const std::size_t size : shape) bytes *= size;
  return npy_of(concat(native_order, "f8"), shape, {reinterpret_cast<const char*>(values), bytes});
}

std::string npy_file(const std::vector<long long>& values) {
  return npy_of(concat(native_order, "i8"), {values.size()},
                {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(long long)});
}

std::string npy_file(const std::vector<std::string>& texts) {
  std::vector<std::string> wide;
  std::size_t longest = 4;
  for (const std::string& text : texts)
    longest = std::max(longest, wide.emplace_back(utf32_of(text)).size());
  std::string values;
  for (const std::string& text : wide) values.append(text).append(longest - text.size(), '\0');
  return npy_of(concat("<U", longest / 4), {texts.size()}, values);
}

std::string npz_file(const std::map<std::string, std::string>& arrays) {
  constexpr std::size_t room_for_headers = 1024;
  std::size_t size = room_for_headers;
  for (const auto& array : arrays) size += array.second.size() + room_for_headers;
  std::string bytes(size, '\0');

  const std::unique_ptr<archive, int (*)(archive*)> zip(archive_write_new(), archive_write_free);
  const auto check = [&](la_ssize_t status) {
    if (status < ARCHIVE_OK) refuse("cannot make a .npz file: ", archive_error_string(zip.get()));
  };
  check(archive_write_set_format_zip(zip.get()));
  check(archive_write_zip_set_compression_store(zip.get()));
  check(archive_write_open_memory(zip.get(), bytes.data(), bytes.size(), &size));
  for (const auto& [name, content] : arrays) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), (name + ".npy").c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(content.size()));
    check(archive_write_header(zip.get(), entry.get()));
    check(archive_write_data(zip.get(), content.data(), content.size()));
  }
  check(archive_write_close(zip.get()));
  bytes.resize(size);
  return bytes;
}

}  // namespace discern::cli
