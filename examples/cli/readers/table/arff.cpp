// Weka's ARFF: a line that declares each column, and then rows that are dense or sparse.

#include <algorithm>
#include <unordered_set>

#include "readers/cells.hpp"
#include "readers/formats.hpp"
#include "readers/limits.hpp"
#include "readers/table/row_reader.hpp"

namespace discern::cli {
namespace {

/// The words of one line. Either kind of quote may be around a word, and % starts a comment.
class ArffLine {
 public:
  ArffLine(std::string_view text, std::size_t number) : rest_(text), number_(number) {}

  bool at_end() {
    rest_ = trimmed(rest_);
    return rest_.empty() || rest_[0] == '%';
  }

  bool skip(char mark) {
    const bool found = !at_end() && rest_[0] == mark;
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }

  /// A word without quotes ends at any of `ends`.
  const std::string& take(std::string_view ends = " \t{") {
    word_.clear();
    if (at_end()) return word_;
    if (rest_[0] == '\'' || rest_[0] == '"') return take_quoted();
    const std::size_t size = std::min(rest_.find_first_of(ends), rest_.size());
    const std::size_t comment = rest_.substr(0, size).find('%');
    word_ = trimmed(rest_.substr(0, std::min(size, comment)));
    rest_.remove_prefix(std::min(size, comment));
    return word_;
  }

  [[noreturn]] void refuse_line(const std::string& cause) const {
    refuse("line ", number_, " ", cause);
  }

 private:
  const std::string& take_quoted() {
    for (std::size_t i = 1; i < rest_.size(); ++i) {
      if (rest_[i] == rest_[0]) {
        rest_.remove_prefix(i + 1);
        return word_;
      }
      const bool escaped = rest_[i] == '\\' && i + 1 < rest_.size();
      const char c = rest_[escaped ? ++i : i];
      word_ += !escaped ? c : c == 'n' ? '\n' : c == 't' ? '\t' : c == 'r' ? '\r' : c;
    }
    refuse_line("has a quote that is never closed");
  }

  std::string_view rest_;
  std::size_t number_;
  std::string word_;
};

class ArffParser {
 public:
  explicit ArffParser(TextFile& file) : file_(file) {}

  /// Reads up to @data. A declared value is real, so those such as NA are added to `not_missing`.
  void read_declarations(Layout& table, std::vector<std::string>& not_missing) {
    for (std::optional<ArffLine> line; (line = next_line());) {
      const std::string keyword = lower_case(line->take());
      if (keyword == "@data") {
        table.width = table.least_cells = table.names.size();
        if (table.width == 0)
          line->refuse_line("starts the data, but no @attribute came before it");
        return;
      }
      if (keyword == "@relation") continue;
      if (keyword != "@attribute") line->refuse_line("has neither @attribute nor @data");
      table.names.push_back(line->take());
      check_features(table.names.size() - 1);
      table.declared.push_back(line->skip('{') ? read_values(*line, not_missing)
                                               : read_type(*line));
    }
    refuse("it has no @data line");
  }

  /// False at the end of the file.
  bool read_row(Record& row) {
    std::optional<ArffLine> line = next_line();
    if (!line) return false;
    row.clear();
    row.line = file_.line_number();
    if (line->skip('{')) {
      read_sparse_cells(*line, row);
    } else {
      do {
        if (line->skip('{')) line->refuse_line("gives its row a weight, which is not supported");
        row.push(take_cell(*line, row.size(), ",\t{"));
      } while ((line->skip(',') || !line->at_end()) && row.size() <= omitted_.size());
    }
    return true;
  }

 private:
  std::optional<ArffLine> next_line() {
    for (std::string_view text; file_.next_line(text);) {
      ArffLine line(text, file_.line_number());
      if (line.at_end()) continue;
      file_.found_data(text.substr(0, text.find('%')));
      return line;
    }
    return std::nullopt;
  }

  /// A nominal cell must be one of its attribute's values, as Weka demands.
  const std::string& take_cell(ArffLine& line, std::size_t column, std::string_view ends) const {
    const std::string& cell = line.take(ends);
    const auto values = values_.find(column);
    if (values == values_.end() || values->second.count(cell) > 0 || cell == "?" || cell.empty())
      return cell;
    const auto plain = values->second.find(plain_number_label(cell));
    if (plain != values->second.end()) return *plain;
    line.refuse_line(
        concat("has ", cite(cell), ", which attribute ", column + 1, " does not declare"));
  }

  Declared read_type(ArffLine& line) {
    const std::string type = lower_case(line.take(" \t["));
    const bool is_numeric = type == "numeric" || type == "real" || type == "integer";
    if (!is_numeric && type != "string" && type != "date")
      line.refuse_line("declares the type " + cite(type) + ", which is not supported");
    omitted_.emplace_back(is_numeric ? "0" : "");
    return is_numeric ? Declared::number : Declared::nothing;
  }

  Declared read_values(ArffLine& line, std::vector<std::string>& not_missing) {
    std::vector<std::string> values;
    do {
      const std::string& value = values.emplace_back(line.take(",}"));
      if (is_gap_among_numbers(value) && value != "?" && !value.empty() &&
          std::count(not_missing.begin(), not_missing.end(), value) == 0)
        not_missing.push_back(value);
    } while (line.skip(','));
    if (!line.skip('}')) line.refuse_line("has a list of values that is never closed");
    values_[omitted_.size()].insert(values.begin(), values.end());
    omitted_.push_back(values[0]);
    // Weka declares the presence of a word like this, and as a number it can stay sparse.
    return values == std::vector<std::string>{"0", "1"} ? Declared::nothing : Declared::category;
  }

  void read_sparse_cells(ArffLine& line, Record& row) const {
    row.omitted = &omitted_;
    for (std::size_t least = 0; !line.skip('}'); line.skip(',')) {
      const std::optional<std::size_t> column = parse_count(line.take(" \t,}"));
      if (!column) line.refuse_line("is not of the form {index value, index value}");
      if (*column < least || *column >= omitted_.size()) {
        line.refuse_line(concat("has the index ", *column, ", but indices must rise from 0 to ",
                                omitted_.size() - 1));
      }
      row.push(*column, take_cell(line, *column, ",}"));
      least = *column + 1;
    }
    if (!line.at_end()) line.refuse_line("gives its row a weight, which is not supported");
  }

  TextFile& file_;
  std::unordered_map<std::size_t, std::unordered_set<std::string>> values_;  // Of nominal columns.
  std::vector<std::string> omitted_;  // What each column holds where a sparse row leaves it out.
};

/// Weka's filter for text puts the class first, as the one nominal column before the words.
void declare_class_of_words(Layout& table) {
  std::vector<Declared>& declared = table.declared;
  if (table.rows.front().omitted != nullptr && table.width > 1 && declared[0] != Declared::number &&
      std::all_of(declared.begin() + 1, declared.end(),
                  [](Declared type) { return type == Declared::number; }))
    table.declared_label = 0;
}

}  // namespace

bool is_arff(const TextFile& file) {
  for (const std::string& text : file.opening()) {
    if (!ArffLine(text, 0).at_end()) return starts_with(lower_case(trimmed(text)), "@relation");
  }
  return false;
}

void read_arff(TextFile& file, const ReadOptions& options, RowSink& sink) {
  ReadOptions with_declared = options;
  ArffParser parser(file);
  Layout table;
  table.dialect.decimal_mark = '.';
  parser.read_declarations(table, with_declared.not_missing);
  Record row;
  while (!is_enough_opening(table.rows.size(), table.rows.size() * table.width) &&
         !(table.rows_are_all = !parser.read_row(row)))
    table.rows.push_back(row);
  table.profile_columns();
  declare_class_of_words(table);

  RowReader reader(table, with_declared, sink);
  for (const Record& first : table.rows) reader.read(first);
  while (parser.read_row(row)) reader.read(row);
  reader.finish();
}

}  // namespace discern::cli
