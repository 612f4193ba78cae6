#pragma once

#include <iconv.h>

#include <string>
#include <string_view>

namespace discern::cli {

/// Turns text into UTF-8, by iconv.
class Decoder {
 public:
  explicit Decoder(const std::string& encoding);
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder();

  /// Moves the whole characters of `bytes` to the end of `text`. Returns false at a byte that the
  /// encoding does not allow.
  bool decode(std::string& bytes, std::string& text);

  /// At the end: some encodings hold a letter back, in case an accent follows.
  void flush(std::string& text);

 private:
  iconv_t converter_;
};

bool is_ascii(std::string_view bytes);

/// If `may_be_cut`, the last character need not be whole.
bool is_utf8(std::string_view bytes, bool may_be_cut = false);

}  // namespace discern::cli
