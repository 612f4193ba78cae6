#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace discern {
namespace detail {

inline std::error_code last_error() {
  return {errno != 0 ? errno : EIO, std::generic_category()};
}

/// Writes and closes `file`. A `durable` write has reached the disk when this returns.
inline std::error_code write_and_close(std::FILE* file, std::string_view bytes, bool durable) {
  bool written =
      std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && std::fflush(file) == 0;
#ifdef _WIN32
  written = written && (!durable || _commit(_fileno(file)) == 0);
#else
  written = written && (!durable || fsync(fileno(file)) == 0 || errno == EINVAL);
#endif
  const std::error_code error = written ? std::error_code() : last_error();
  return std::fclose(file) != 0 && written ? last_error() : error;
}

inline std::FILE* open_for_writing(const std::filesystem::path& path, bool must_be_new) {
#ifdef _WIN32
  std::error_code ignored;
  errno = EEXIST;
  return must_be_new && std::filesystem::exists(path, ignored) ? nullptr
                                                               : _wfopen(path.c_str(), L"wb");
#else
  return std::fopen(path.c_str(), must_be_new ? "wbx" : "wb");
#endif
}

}  // namespace detail

/// Gives `path` the content `bytes`, or else leaves it as it was: the bytes go to a new file beside
/// it, which is then renamed. A link is followed, and an old file's permissions are kept.
/// Returns the system's error, or an empty code on success.
inline std::error_code replace_file(std::filesystem::path path, std::string_view bytes) {
  namespace fs = std::filesystem;
  using detail::last_error, detail::open_for_writing, detail::write_and_close;
  std::error_code error, ignored;
  const fs::file_status old = fs::status(path, ignored);
  if (fs::exists(old) && !fs::is_regular_file(old)) {  // A device or a pipe cannot be replaced.
    std::FILE* const file = open_for_writing(path, false);
    return file == nullptr ? last_error() : write_and_close(file, bytes, false);
  }
  for (int links = 0; links < 40 && fs::is_symlink(path, ignored); ++links) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }

  fs::path partial;
  std::FILE* file = nullptr;
  for (int attempt = 0; file == nullptr; ++attempt) {
    partial = path.parent_path() / (".discern-partial-" + std::to_string(attempt));
    file = open_for_writing(partial, true);
    if (file == nullptr && errno != EEXIST) return last_error();
  }
  if (fs::exists(old)) fs::permissions(partial, old.permissions(), ignored);
  error = write_and_close(file, bytes, true);
  if (!error) fs::rename(partial, path, error);
  if (error) fs::remove(partial, ignored);
  return error;
}

}  // namespace discern
