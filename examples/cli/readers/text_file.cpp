#include "readers/text_file.hpp"

#include "readers/limits.hpp"

namespace discern::cli {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// A model's encoding holds for a later file too, unless that file is UTF-8 as it stands.
std::string encoding_of(ByteSource& source, const ReadOptions& options) {
  if (!options.encoding.empty() || !options.expected) return options.encoding;
  const std::string& remembered = options.expected->dialect.encoding;
  if (remembered.empty()) return "";
  const std::string_view start = source.peek(std::size_t{1} << 22U);
  return start.find('\0') == std::string_view::npos && is_utf8(start, true) ? "" : remembered;
}

}  // namespace

bool is_enough_opening(std::size_t lines, std::size_t bytes) {
  return lines >= 1000 || (lines >= 20 && bytes > 1'000'000) || bytes > longest_line;
}

TextFile::TextFile(ByteSource& source, const ReadOptions& options)
    : source_(source), encoding_(encoding_of(source, options)) {
  if (!encoding_.empty()) source.decode_from(encoding_);
  if (source.peek(3) == byte_order_mark) source.skip(3);
  if (source.peek(2) == "\xFF\xFE" || source.peek(2) == "\xFE\xFF")
    refuse("it is UTF-16 text; pass --encoding UTF-16");
  if (source.peek(1024).find('\0') != std::string_view::npos) {
    refuse("it is neither text in ", encoding_.empty() ? "UTF-8 (see --encoding)" : cite(encoding_),
           " nor a .npy, .npz, IDX or .mat file");
  }
  std::size_t lines = 0;
  std::size_t bytes = 0;
  for (std::string_view line;
       !is_enough_opening(lines, bytes) && opening_.size() < 100'000 && source.next_line(line);) {
    opening_.emplace_back(line);
    lines += line.empty() ? 0 : 1;
    bytes += line.size();
  }
  opening_is_whole_ = source.peek(1).empty();
}

bool TextFile::next_line(std::string_view& line) {
  if (line_number_ - last_data_line_ > most_empty_lines)
    refuse("it passes the limit of ", most_empty_lines, " empty lines in a row");
  if (line_number_ < opening_.size()) {
    line = opening_[line_number_];
  } else if (!source_.next_line(line)) {
    return false;
  }
  ++line_number_;
  return true;
}

}  // namespace discern::cli
