#include "readers/text_file.hpp"

#include <algorithm>

#include "readers/cells.hpp"
#include "readers/limits.hpp"

namespace discern::cli {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Formats that are easily brought by mistake, by their first bytes.
void refuse_other_formats(ByteSource& source) {
  for (const auto& [start, name] : {std::pair("PAR1", "a Parquet file"),
                                    {"ARROW1", "an Arrow or Feather file"},
                                    {"\xD0\xCF\x11\xE0", "an Excel workbook"},
                                    {"SQLite format 3", "an SQLite database"},
                                    {"\x89HDF", "an HDF5 file"}}) {
    if (starts_with(source.peek(16), start)) refuse("it is ", name, "; save the table as CSV");
  }
}

/// Whether the model's names and labels are UTF-8. A program of a user's own may store any bytes.
bool model_is_utf8(const ReadOptions& options) {
  const auto are_utf8 = [](const std::vector<std::string>& texts) {
    return std::all_of(texts.begin(), texts.end(), [](const auto& text) { return is_utf8(text); });
  };
  if (!options.expected) return true;
  if (const auto& schema = options.expected->schema) {
    for (const SchemaColumn& column : schema->columns()) {
      if (!are_utf8(column.levels())) return false;
    }
  }
  return are_utf8(options.known_labels) && are_utf8(options.expected->feature_names);
}

}  // namespace

bool is_enough_opening(std::size_t lines, std::size_t bytes) {
  return lines >= 1000 || (lines >= 20 && bytes > 1'000'000) || bytes > longest_line;
}

TextFile::TextFile(ByteSource& source, const ReadOptions& options)
    : source_(source), encoding_(options.encoding), takes_utf8_(model_is_utf8(options)) {
  if (source.peek(1024).find('\0') != std::string_view::npos) refuse_other_formats(source);
  if (encoding_.empty() && options.expected) encoding_ = options.expected->dialect.encoding;
  if (!encoding_.empty()) source.decode_from(encoding_, options.encoding.empty());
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

void TextFile::found_data(std::string_view text) {
  last_data_line_ = line_number_;
  if (is_ascii(text) || is_utf8(text) == takes_utf8_) return;
  if (!takes_utf8_) refuse("its text is UTF-8, but the model's is not; train with --encoding");
  refuse("line ", line_number_, " is not UTF-8; name its encoding, as in --encoding cp1252");
}

}  // namespace discern::cli
