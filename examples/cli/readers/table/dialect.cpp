#include "readers/table/dialect.hpp"

#include <algorithm>
#include <map>

#include "readers/cells.hpp"
#include "readers/table/layout.hpp"

namespace discern::cli {
namespace {

/// An opening, with the measures by which dialects are compared.
struct Split : Opening {
  double regular_rows = 0;  // The share of rows that have `width` cells.
  double in_numbers = 0;    // The share of the text that is numbers in such rows.
  std::size_t misquoted_line = 0;
};

Split split_by(const std::vector<std::string>& lines, const Dialect& dialect) {
  struct Tally {
    double rows = 0, votes = 0, in_numbers = 0;
  };
  std::map<std::size_t, Tally> by_width;
  double in_all = 1;
  Split split;
  split.dialect = dialect;
  RecordParser parser(dialect);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Record* record = parser.feed(lines[i], i + 1);
    if (record == nullptr || record->is_blank()) continue;
    split.records.push_back(*record);
    double in_numbers = 0;
    for (std::size_t column = 0; column < record->size(); ++column) {
      const auto size = static_cast<double>((*record)[column].size() + 1);
      in_all += size;
      in_numbers += is_number((*record)[column]) ? size : 0;
    }
    Tally& tally = by_width[record->size()];
    tally.rows += 1;
    tally.in_numbers += in_numbers;
    // A few rows of data outvote many lines of titles, which have few cells and no numbers.
    tally.votes += in_numbers > 0 ? 10 : record->size() > 1 ? 1 : 0.25;
    if (tally.votes > by_width[split.width].votes) split.width = record->size();
  }
  split.misquoted_line = parser.misquoted_line();
  const Tally& usual = by_width[split.width];
  split.regular_rows =
      usual.rows / static_cast<double>(std::max<std::size_t>(split.records.size(), 1));
  split.in_numbers = usual.in_numbers / in_all;
  return split;
}

/// Whether single quotes stand around cells in most rows. A word may begin with one by chance.
bool has_single_quotes(const Split& split) {
  const auto quotes_a_cell = [](const Record& row) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string_view cell = row[column];
      if (cell.size() > 1 && cell.front() == '\'' && cell.back() == '\'') return true;
    }
    return false;
  };
  const auto rows = std::count_if(split.records.begin(), split.records.end(), quotes_a_cell);
  return 2 * static_cast<std::size_t>(rows) > split.records.size();
}

/// The best split by this separator.
Split split_at(char separator, const std::vector<std::string>& lines, const Dialect& trained) {
  Dialect dialect;
  dialect.separator = separator;
  Split split = split_by(lines, dialect);
  if (has_single_quotes(split)) {
    dialect.quote = '\'';
    split = split_by(lines, dialect);
  }
  // Many programs write tabs between cells with no quoting, so that a quote is just a character.
  if ((separator == '\t' || separator == Dialect::no_separator) && split.misquoted_line > 0) {
    dialect.quote = '\0';
    return split_by(lines, dialect);
  }
  // Tabs are sometimes doubled to line columns up. Then rows agree only once the runs are merged.
  if (separator == '\t' && (split.regular_rows < 1 || trained.merges_separators)) {
    dialect.merges_separators = true;
    Split merged = split_by(lines, dialect);
    const auto is_too_long = [&](const Record& row) { return row.extent() > merged.width; };
    if (merged.regular_rows >= split.regular_rows + (trained.merges_separators ? 0 : 1e-9) &&
        std::any_of(split.records.begin(), split.records.end(), is_too_long))
      return merged;
  }
  return split;
}

double merit(const Split& split) {
  // Numbers are the best sign. Without any, it is rows that agree on having several cells.
  const auto cells = static_cast<double>(std::min<std::size_t>(split.width, 10));
  const double evidence = split.in_numbers + 0.01 * cells * split.regular_rows * split.regular_rows;
  // A separator in every row is rarely an accident, unless it is a comma or a space.
  const char separator = *split.dialect.separator;
  return evidence * (separator == ' ' ? 0.5 : separator == ',' ? 0.75 : 1);
}

/// Whether each line is one text for a model that reads nothing else, commas and all.
bool holds_bare_sentences(const std::optional<Split>& best, const ReadOptions& options) {
  if (!options.expected || options.expected->width != 1 || !options.expected->takes_free_text() ||
      options.labels_inside() || !options.keep_columns.empty() || !options.drop_columns.empty())
    return false;
  if (!best) return true;
  const std::string name = loose_name(options.expected->feature_name(0));
  for (const Record& row : best->records) {
    for (std::size_t column = 0; column < row.size() && row.size() > 1; ++column) {
      if (loose_name(row[column]) == name) return false;
    }
  }
  return best->records[0].size() == 1 || best->regular_rows < 0.9;
}

Split best_split(const std::vector<std::string>& lines, const ReadOptions& options) {
  const Dialect trained = options.expected ? options.expected->dialect : Dialect();
  if (options.separator) return split_at(*options.separator, lines, trained);
  // One column shows no separator, so a file for a model of one feature has that of its training.
  if (trained.separator && options.expected->width == 1 && trained.decimal_mark == ',') {
    Split split = split_at(*trained.separator, lines, trained);
    if (split.in_numbers > 0) return split;
  }
  const bool spaces_part_words =
      options.expected && options.expected->takes_free_text() && trained.separator != ' ';
  std::optional<Split> best;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    if (separator == ' ' && spaces_part_words) continue;
    Split split = split_at(separator, lines, trained);
    if (split.width < 2) continue;
    // Names and sentences have spaces too.
    if (separator == ' ' && ((best && best->regular_rows > split.regular_rows) ||
                             (split.in_numbers == 0 && (best || split.regular_rows < 1))))
      continue;
    if (!best || merit(split) > merit(*best)) best = std::move(split);
  }
  if (holds_bare_sentences(best, options)) return split_at(Dialect::no_separator, lines, trained);
  return best ? std::move(*best) : split_at(',', lines, trained);
}

}  // namespace

Opening split_opening(const std::vector<std::string>& lines, const ReadOptions& options) {
  Split split = best_split(lines, options);
  if (split.misquoted_line > 0) refuse_open_quote(split.misquoted_line);
  return {split.dialect, std::move(split.records), split.width};
}

}  // namespace discern::cli
