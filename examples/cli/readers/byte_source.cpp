#include "readers/byte_source.hpp"

#include <algorithm>
#include <limits>

#include "readers/limits.hpp"

namespace discern::cli {

ByteSource::ByteSource(const std::filesystem::path& file, bool stream)
    : path_(file), file_(file), stream_(stream) {}

void ByteSource::decode_from(const std::string& encoding, bool inherited) {
  decoder_.emplace(encoding);
  if (inherited) inherited_ = encoding;
  undecoded_ = buffer_.substr(start_);
  buffer_.clear();
  start_ = 0;
}

bool ByteSource::fill() {
  buffer_.erase(0, start_);
  start_ = 0;
  const std::size_t had = buffer_.size();
  const std::size_t got = file_.append_to(decoder_ ? undecoded_ : buffer_);
  total_ += got;
  if (!stream_ && total_ > most_unpacked_bytes)
    refuse("it unpacks to more than the limit of ", most_unpacked_bytes >> 30U, " GiB");
  if (!inherited_.empty()) check_inherited_encoding();
  if (decoder_ && (!decoder_->decode(undecoded_, buffer_) || (got == 0 && !undecoded_.empty())))
    refuse_encoding();
  if (decoder_ && got == 0) decoder_->flush(buffer_);
  return got > 0 || buffer_.size() > had;
}

void ByteSource::check_inherited_encoding() {
  const bool may_be_cut = undecoded_.size() > 4096;
  if (undecoded_.find('\0') != std::string::npos || !is_utf8(undecoded_, may_be_cut))
    return inherited_.clear();
  std::string bytes = undecoded_;
  std::string text;
  Decoder decoder(inherited_);
  decoder.decode(bytes, text);
  decoder.flush(text);
  if (text + bytes == undecoded_) return;
  refuse("the training file was in ", cite(inherited_), ", but this one looks like UTF-8; pass ",
         "--encoding UTF-8, or --encoding ", inherited_);
}

void ByteSource::refuse_encoding() const {
  const auto lines_ahead = std::count(buffer_.begin(), buffer_.end(), '\n');
  refuse("line ", line_number_ + 1 + static_cast<std::size_t>(lines_ahead),
         " is not in the encoding that --encoding named, here or in training");
}

std::string_view ByteSource::peek(std::size_t count) {
  while (buffer_.size() - start_ < count && fill()) {
  }
  return std::string_view(buffer_).substr(start_, count);
}

std::size_t ByteSource::read(char* out, std::size_t count) {
  std::size_t done = 0;
  while (done < count && !peek(1).empty()) {
    const std::size_t size = buffer_.copy(out + done, count - done, start_);
    skip(size);
    done += size;
  }
  return done;
}

bool ByteSource::next_line(std::string_view& line) {
  std::size_t length = 0;
  while (true) {
    const auto from = buffer_.begin() + static_cast<std::ptrdiff_t>(start_ + length);
    const auto end =
        std::find_if(from, buffer_.end(), [](char c) { return c == '\n' || c == '\r'; });
    length += static_cast<std::size_t>(end - from);
    if (length > longest_line) {
      refuse("line ", line_number_ + 1, " is longer than the limit of ", longest_line >> 20U,
             " MiB");
    }
    if (end != buffer_.end() || !fill()) break;
  }
  const std::string_view whole = peek(length + 2);
  if (whole.empty()) return false;
  line = whole.substr(0, length);
  skip(whole.substr(length) == "\r\n" ? length + 2 : std::min(length + 1, whole.size()));
  ++line_number_;
  return true;
}

bool ByteSource::is_plain_file() const {
  return path_ != "-" && std::filesystem::is_regular_file(path_) && !file_.is_packed();
}

std::uint64_t ByteSource::most_bytes() const {
  return is_plain_file() ? std::filesystem::file_size(path_)
                         : std::numeric_limits<std::uint64_t>::max();
}

}  // namespace discern::cli
