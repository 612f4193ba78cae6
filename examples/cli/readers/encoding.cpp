#include "readers/encoding.hpp"

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>

#include "errors.hpp"

namespace discern::cli {

Decoder::Decoder(const std::string& encoding) : converter_(iconv_open("UTF-8", encoding.c_str())) {
  if (reinterpret_cast<std::intptr_t>(converter_) == -1)
    refuse("--encoding names ", cite(encoding), ", which is not among those of iconv -l");
}

Decoder::~Decoder() {
  iconv_close(converter_);
}

bool Decoder::decode(std::string& bytes, std::string& text) {
  char* from = bytes.data();
  std::size_t left = bytes.size();
  int stop = E2BIG;
  while (stop == E2BIG) {
    std::array<char, 4096> part;
    char* to = part.data();
    std::size_t room = part.size();
    stop = iconv(converter_, &from, &left, &to, &room) == static_cast<std::size_t>(-1) ? errno : 0;
    text.append(part.data(), to);
  }
  bytes.erase(0, bytes.size() - left);
  return stop != EILSEQ;
}

void Decoder::flush(std::string& text) {
  std::array<char, 64> part;
  char* to = part.data();
  std::size_t room = part.size();
  iconv(converter_, nullptr, nullptr, &to, &room);
  text.append(part.data(), to);
}

bool is_ascii(std::string_view bytes) {
  std::uint64_t all = 0;
  for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    all |= word;
  }
  for (const char byte : bytes) all |= static_cast<unsigned char>(byte);
  return (all & 0x8080808080808080U) == 0;
}

bool is_utf8(std::string_view bytes, bool may_be_cut) {
  if (is_ascii(bytes)) return true;
  static Decoder decoder("UTF-8");
  std::string rest(bytes);
  std::string text;
  return decoder.decode(rest, text) && (rest.empty() || may_be_cut);
}

}  // namespace discern::cli
