#include "readers/encoding.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>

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

bool is_utf8(std::string_view bytes, bool may_be_cut) {
  if (std::all_of(bytes.begin(), bytes.end(), [](char c) { return (c & 0x80) == 0; })) return true;
  std::string rest(bytes);
  std::string text;
  return Decoder("UTF-8").decode(rest, text) && (rest.empty() || may_be_cut);
}

}  // namespace discern::cli
