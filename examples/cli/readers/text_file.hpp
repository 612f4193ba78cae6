#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "readers/byte_source.hpp"
#include "readers/readers.hpp"

namespace discern::cli {

/// The lines of a text file as UTF-8, with the first of them at hand for telling its layout.
class TextFile {
 public:
  TextFile(ByteSource& source, const ReadOptions& options);

  /// What it is decoded from. Empty for UTF-8.
  const std::string& encoding() const { return encoding_; }

  /// Line 1 and those after it: about a thousand that are not blank, or fewer if they are long.
  const std::vector<std::string>& opening() const { return opening_; }
  bool opening_is_whole() const { return opening_is_whole_; }

  /// Gives each line in turn, from line 1. It is valid until the next call. False at the end.
  bool next_line(std::string_view& line);
  std::size_t line_number() const { return line_number_; }

  /// Readers call this with the data of a line, so that an endless run of lines without any can be
  /// refused, and so can data in another encoding. A comment may be in any.
  void found_data(std::string_view text);

 private:
  ByteSource& source_;
  std::string encoding_;
  bool takes_utf8_;
  std::vector<std::string> opening_;
  bool opening_is_whole_ = false;
  std::size_t line_number_ = 0;
  std::size_t last_data_line_ = 0;
};

/// Whether enough lines have been seen to tell a file's layout.
bool is_enough_opening(std::size_t lines, std::size_t bytes);

}  // namespace discern::cli
