#include "readers/table/numbers.hpp"

#include <map>

#include "readers/cells.hpp"

namespace discern::cli {
namespace {

char other_mark(char mark) {
  return mark == '.' ? ',' : '.';
}

/// What a table's numbers show of their marks.
struct MarkEvidence {
  std::map<char, std::size_t> sure;           // Numbers that allow this decimal mark alone.
  std::map<char, bool> grouped;               // Whether one of those has thousands, as 1,234.5 has.
  std::map<char, std::string_view> doubtful;  // One such as 1,234, by its mark.
  std::string_view like_thousands;            // One such as 4.680, in a column with 912.

  void add_column(const std::vector<Record>& rows, std::size_t column) {
    std::string_view padded;
    bool has_plain = false;
    for (const Record& row : rows) {
      const std::string_view cell = row[column];
      const std::size_t at = cell.find_last_of(".,");
      if (at == std::string_view::npos) {
        has_plain = has_plain || parse_count(cell).value_or(0) >= 10;
        continue;
      }
      const detail::Amount amount(cell);
      if (amount.value(0)) {
        const char mark = amount.with_point ? '.' : ',';
        ++sure[mark];
        grouped[mark] = grouped[mark] || cell.find(other_mark(mark)) != std::string_view::npos;
      } else if (amount.with_point && amount.unit.empty()) {
        doubtful[cell[at]] = cell;
        if (cell.back() == '0') padded = cell;
      }
    }
    // A program that pads decimals with zeros does not leave other numbers without any.
    if (has_plain && !padded.empty()) like_thousands = padded;
  }
};

[[noreturn]] void ask_for_mark(std::string_view cell) {
  refuse("the mark in ", cite(cell),
         " may be decimal, or may set thousands apart; pass --decimal point or --decimal comma");
}

}  // namespace

void settle_marks(const std::vector<Record>& rows, const std::vector<std::size_t>& columns,
                  const ReadOptions& options, Dialect& dialect) {
  if (options.decimal_mark) {
    dialect.decimal_mark = options.decimal_mark;
    dialect.groups_thousands = true;
    return;
  }
  MarkEvidence evidence;
  for (const std::size_t column : columns) evidence.add_column(rows, column);
  const Dialect trained = options.expected ? options.expected->dialect : Dialect();
  if (!evidence.sure.empty()) {
    const char mark = evidence.sure[','] > evidence.sure['.'] ? ',' : '.';
    dialect.decimal_mark = mark;
    dialect.groups_thousands =
        evidence.grouped[mark] || (trained.groups_thousands && trained.decimal_mark == mark);
    return;
  }
  if (trained.decimal_mark && trained.separator == dialect.separator &&
      (trained.groups_thousands || evidence.doubtful.count(*trained.decimal_mark) > 0)) {
    dialect.decimal_mark = trained.decimal_mark;
    dialect.groups_thousands = trained.groups_thousands;
    return;
  }
  const char usual = dialect.separator == ';' ? ',' : '.';
  for (const auto& [mark, cell] : evidence.doubtful) {
    if (mark != usual || (trained.groups_thousands && trained.decimal_mark != mark))
      ask_for_mark(cell);
    dialect.decimal_mark = mark;
  }
  if (!evidence.like_thousands.empty()) ask_for_mark(evidence.like_thousands);
}

std::optional<double> read_number(std::string_view cell, Dialect& dialect) {
  if (!dialect.decimal_mark) {
    const std::size_t at = cell.find_first_of(".,");
    if (at != std::string_view::npos && parse_number(cell, cell[at])) {
      if (cell[at] == ',' && spelled_number(cell, '.', true)) return std::nullopt;
      dialect.decimal_mark = cell[at];
    }
  }
  const char mark = dialect.decimal_mark.value_or('.');
  if (const std::optional<double> value = parse_number(cell, mark)) return value;
  const bool is_in_dialect =
      dialect.groups_thousands || cell.find(other_mark(mark)) == std::string_view::npos;
  return is_in_dialect ? spelled_number(cell, mark, true) : std::nullopt;
}

}  // namespace discern::cli
