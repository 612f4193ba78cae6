// A .npz file is a zip archive of .npy files. libarchive reads it.

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <clocale>
#include <memory>

#include "readers/arrays/array.hpp"
#include "readers/limits.hpp"
#include "readers/npy/npy_header.hpp"

namespace discern::cli {
namespace {

void check_zip(bool holds) {
  if (!holds) refuse("its zip archive is damaged or cut short");
}

/// One walk through the members of a zip file. Several can be under way at once.
class Zip {
 public:
  explicit Zip(const std::filesystem::path& file)
      : archive_(archive_read_new(), archive_read_free) {
    check_zip(archive_ && archive_read_support_format_zip_seekable(archive_.get()) == ARCHIVE_OK &&
              archive_read_open_filename(archive_.get(), file.c_str(), 1U << 16U) == ARCHIVE_OK);
  }

  /// Moves to the next member. False at the end.
  bool next() {
    // libarchive gives names in the thread's locale, and the plain C locale has only ASCII.
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", locale_t{});
    const locale_t before = uselocale(utf8);
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(archive_.get(), &entry);
    const bool found = status == ARCHIVE_OK || status == ARCHIVE_WARN;
    const char* const text = found ? archive_entry_pathname(entry) : nullptr;
    uselocale(before);
    if (status == ARCHIVE_EOF) return false;
    check_zip(text != nullptr && archive_entry_size(entry) >= 0);
    if (archive_entry_is_encrypted(entry) != 0) refuse("its zip archive needs a password");
    name = text;
    unread = static_cast<std::uint64_t>(archive_entry_size(entry));
    return true;
  }

  std::size_t read(char* out, std::size_t count) {
    count = static_cast<std::size_t>(std::min<std::uint64_t>(count, unread));
    if (count == 0) return 0;
    check_zip(archive_read_data(archive_.get(), out, count) == static_cast<la_ssize_t>(count));
    unread -= count;
    // The checksum is compared when the end is met.
    char past_end = 0;
    if (unread == 0) check_zip(archive_read_data(archive_.get(), &past_end, 1) == 0);
    return count;
  }

  std::filesystem::path name;
  std::uint64_t unread = 0;

 private:
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

ReadBytes open_elements(const std::filesystem::path& file, std::size_t member) {
  const auto zip = std::make_shared<Zip>(file);
  for (std::size_t i = 0; i <= member; ++i) check_zip(zip->next());
  ReadBytes read = [zip](char* out, std::size_t count) { return zip->read(out, count); };
  read_npy_header(read);
  return read;
}

}  // namespace

std::vector<Array> open_npz(const std::filesystem::path& file) {
  Zip zip(file);
  std::vector<Array> arrays;
  for (std::size_t member = 0; zip.next(); ++member) {
    if (member == most_variables)
      refuse("it holds more than the limit of ", most_variables, " files");
    if (zip.name == "[Content_Types].xml" || zip.name == "mimetype")
      refuse("it is a spreadsheet or a document; save it as CSV");
    if (zip.name.extension() != ".npy") continue;
    Array& array = arrays.emplace_back();
    array.name = zip.name.stem().string();
    array.open = [file, member] { return open_elements(file, member); };
    try {
      array.layout =
          read_npy_header([&](char* out, std::size_t count) { return zip.read(out, count); });
      check_zip(array.layout.bytes() == zip.unread &&
                zip.unread <= best_packing * std::filesystem::file_size(file));
    } catch (const UnsupportedElements& error) {
      array.layout.shape = error.shape;
      array.fault = error.what();
    }
  }
  if (arrays.empty()) refuse("it is a zip archive without .npy files; unpack it first");
  assemble_scipy_matrix(arrays);
  return arrays;
}

}  // namespace discern::cli
