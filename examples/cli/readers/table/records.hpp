#pragma once

#include <csv.h>

#include <string>
#include <string_view>
#include <vector>

#include "readers/file_plan.hpp"
#include "readers/text_file.hpp"

namespace discern::cli {

/// One row of a table, which quoted line breaks may spread over several lines.
class Record {
 public:
  std::size_t line = 0;  ///< Its first, from 1.

  /// A sparse record lists only some cells, and has these in the other columns.
  const std::vector<std::string>* omitted = nullptr;

  void clear();
  void push(std::string_view cell);
  /// For a sparse record, whose columns must ascend.
  void push(std::size_t column, std::string_view cell);

  std::size_t size() const { return omitted != nullptr ? omitted->size() : listed(); }
  /// Cells past the end are empty.
  std::string_view operator[](std::size_t column) const {
    if (omitted != nullptr) return sparse_cell(column);
    return column < listed() ? listed_cell(column) : std::string_view();
  }

  std::size_t listed() const { return ends_.size(); }
  std::size_t listed_column(std::size_t k) const { return omitted != nullptr ? columns_[k] : k; }
  std::string_view listed_cell(std::size_t k) const {
    const std::size_t start = k == 0 ? 0 : ends_[k - 1];
    return {text_.data() + start, ends_[k] - start};
  }

  bool is_blank() const { return text_.empty() && omitted == nullptr; }
  std::size_t filled() const;
  /// The number of cells up to the last that is not empty.
  std::size_t extent() const;
  /// Whether the two have the same cells, but for empty ones at the end.
  bool repeats(const Record& other) const;

 private:
  std::string_view sparse_cell(std::size_t column) const;

  std::string text_;  // The listed cells, end to end.
  std::vector<std::size_t> ends_;
  std::vector<std::size_t> columns_;
};

/// Splits lines into cells, by libcsv. With a space as the separator, any run of blanks is one.
class RecordParser {
 public:
  explicit RecordParser(const Dialect& dialect);
  RecordParser(const RecordParser&) = delete;
  RecordParser& operator=(const RecordParser&) = delete;
  ~RecordParser();

  /// Returns the record that this line ends, if any. An empty line is no record, but ",," is one.
  const Record* feed(std::string_view line, std::size_t number);

  /// The file's next record, or null at its end. Throws if a quote is left open.
  const Record* next(TextFile& file);

  /// The first line on which a stray quote would have joined rows, or 0. `feed` skips those rows.
  std::size_t misquoted_line() const { return misquoted_line_; }

 private:
  static void take_cell(void* text, std::size_t size, void* self);
  static void take_row(int terminator, void* self);
  void add_cell(std::string_view cell);
  void split(std::string_view line);
  bool parse(std::string_view text);

  csv_parser parser_{};
  bool merges_separators_;
  Record record_;
  bool open_ = false;  // Within a record.
  std::size_t length_ = 0;
  std::size_t misquoted_line_ = 0;
};

[[noreturn]] void refuse_open_quote(std::size_t line);

}  // namespace discern::cli
