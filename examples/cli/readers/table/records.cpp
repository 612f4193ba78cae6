#include "readers/table/records.hpp"

#include <algorithm>
#include <new>

#include "readers/cells.hpp"
#include "readers/limits.hpp"

namespace discern::cli {
namespace {

// Room for the features, and for columns that are dropped.
constexpr std::size_t most_cells = 2 * most_features;

}  // namespace

void Record::clear() {
  omitted = nullptr;
  text_.clear();
  ends_.clear();
  columns_.clear();
}

void Record::push(std::string_view cell) {
  text_ += cell;
  ends_.push_back(text_.size());
}

void Record::push(std::size_t column, std::string_view cell) {
  columns_.push_back(column);
  push(cell);
}

std::string_view Record::sparse_cell(std::size_t column) const {
  const auto found = std::lower_bound(columns_.begin(), columns_.end(), column);
  if (found != columns_.end() && *found == column) return listed_cell(found - columns_.begin());
  return column < omitted->size() ? std::string_view((*omitted)[column]) : std::string_view();
}

std::size_t Record::filled() const {
  std::size_t count = 0;
  for (std::size_t column = 0; column < size(); ++column) count += (*this)[column].empty() ? 0 : 1;
  return count;
}

std::size_t Record::extent() const {
  std::size_t count = size();
  while (count > 0 && (*this)[count - 1].empty()) --count;
  return count;
}

bool Record::repeats(const Record& other) const {
  const auto shared = static_cast<std::ptrdiff_t>(std::min(listed(), other.listed()));
  return text_ == other.text_ &&
         std::equal(ends_.begin(), ends_.begin() + shared, other.ends_.begin());
}

RecordParser::RecordParser(const Dialect& dialect)
    : merges_separators_(dialect.merges_separators || dialect.separator == ' ') {
  csv_init(&parser_, CSV_REPALL_NL);  // Even an empty line ends a row.
  csv_set_delim(&parser_, static_cast<unsigned char>(dialect.separator.value_or(',')));
  csv_set_quote(&parser_, static_cast<unsigned char>(dialect.quote));
  csv_set_blk_size(&parser_, 1U << 16U);  // Its buffer grows by this step.
  // Otherwise libcsv would skip a separator after a closing quote, as a blank.
  if (dialect.separator == '\t')
    csv_set_space_func(&parser_, [](unsigned char c) -> int { return c == ' '; });
  if (dialect.separator == ' ')
    csv_set_space_func(&parser_, [](unsigned char c) -> int { return c == '\t'; });
}

RecordParser::~RecordParser() {
  csv_free(&parser_);
}

void RecordParser::add_cell(std::string_view cell) {
  const auto is_plain = [](char c) { return static_cast<signed char>(c) > ' '; };
  if (!cell.empty() && !(is_plain(cell.front()) && is_plain(cell.back()))) cell = trimmed(cell);
  if (cell.empty() && merges_separators_) return;
  if (record_.listed() <= most_cells) record_.push(cell);
}

void RecordParser::take_cell(void* text, std::size_t size, void* self) {
  static_cast<RecordParser*>(self)->add_cell(
      {size == 0 ? "" : static_cast<const char*>(text), size});
}

void RecordParser::take_row(int /*terminator*/, void* self) {
  static_cast<RecordParser*>(self)->open_ = false;
}

bool RecordParser::parse(std::string_view text) {
  if (csv_parse(&parser_, text.data(), text.size(), take_cell, take_row, this) == text.size())
    return true;
  if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
  return false;
}

/// Most lines have no quote, and are split several times as fast without libcsv.
void RecordParser::split(std::string_view line) {
  const char separator = static_cast<char>(csv_get_delim(&parser_));
  const char* start = line.data();
  const char* const end = start + line.size();
  for (const char* at = start; at != end; ++at) {
    if (*at != separator) continue;
    add_cell({start, static_cast<std::size_t>(at - start)});
    start = at + 1;
  }
  if (start != line.data() || line.find_first_not_of(" \t") != std::string_view::npos)
    add_cell({start, static_cast<std::size_t>(end - start)});
  open_ = false;
}

const Record* RecordParser::feed(std::string_view line, std::size_t number) {
  const bool is_plain =
      !open_ && line.find(static_cast<char>(csv_get_quote(&parser_))) == std::string_view::npos;
  // A stray quote does no harm within a line, but one that runs on would swallow the next rows.
  const bool may_run_on =
      open_ || (csv_get_delim(&parser_) == Dialect::no_separator && starts_with(line, "\""));
  csv_set_opts(&parser_, may_run_on ? CSV_REPALL_NL | CSV_STRICT : CSV_REPALL_NL);
  if (!open_) {
    record_.line = number;
    record_.clear();
    length_ = 0;
    open_ = true;
  }
  length_ += line.size() + 1;
  if (length_ > longest_line) refuse_open_quote(record_.line);
  if (is_plain) {
    split(line);
  } else if (!parse(line) || !parse("\n")) {
    csv_fini(&parser_, nullptr, nullptr, nullptr);
    open_ = false;
    if (misquoted_line_ == 0) misquoted_line_ = record_.line;
    return nullptr;
  }
  if (record_.size() > most_cells)
    refuse("line ", number, " passes the limit of ", most_features, " features");
  return open_ || record_.size() == 0 ? nullptr : &record_;
}

const Record* RecordParser::next(TextFile& file) {
  for (std::string_view line; file.next_line(line);) {
    const Record* const record = feed(line, file.line_number());
    if (misquoted_line_ > 0) refuse_open_quote(misquoted_line_);
    if (record == nullptr ? open_ : !record->is_blank()) file.found_data(line);
    if (record != nullptr) return record;
  }
  if (open_) refuse_open_quote(record_.line);
  return nullptr;
}

void refuse_open_quote(std::size_t line) {
  refuse("a quote that opens on line ", line, " is never closed at the end of a cell");
}

}  // namespace discern::cli
