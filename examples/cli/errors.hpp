#pragma once

#include <filesystem>
#include <locale>
#include <new>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace discern::cli {

/// A data file that cannot be read. The message starts with the file's name.
class DataError : public std::runtime_error {
 public:
  DataError(const std::filesystem::path& file, const std::string& cause)
      : std::runtime_error(file.string() + ": " + cause) {}
};

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

/// Throws the cause alone; `naming_file` adds the file on the way out.
template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  throw std::runtime_error(concat(parts...));
}

template <class Work>
auto naming_file(const std::filesystem::path& file, const Work& work) {
  try {
    return work();
  } catch (const DataError&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw DataError(file, error.what());
  } catch (const std::bad_alloc&) {
    throw DataError(file, "there is not enough memory to read it");
  }
}

/// A file's text in quotes, made short and safe to show on a terminal.
inline std::string cite(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool continues_character = (byte & 0xC0U) == 0x80U;
    if (shown.size() > longest + (continues_character ? 3 : 0)) return shown + "...\"";
    shown += byte < 0x20 || byte == 0x7F ? '?' : c;
  }
  return shown + '"';
}

}  // namespace discern::cli
