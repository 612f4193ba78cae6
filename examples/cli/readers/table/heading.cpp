#include "readers/table/heading.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_set>

#include "readers/cells.hpp"

namespace discern::cli {
namespace {

constexpr std::size_t most_title_rows = 100;

bool is_word(std::string_view cell) {
  return !is_gap_among_numbers(cell) && !is_number(cell);
}

/// How the cells of a row compare with their columns in the rows below it.
struct Likeness {
  std::size_t numbers = 0;       // Numbers, above numbers.
  std::size_t levels = 0;        // Words that come again, or that are the model's levels or labels.
  std::size_t over_numbers = 0;  // Other words, above numbers.
  std::size_t over_levels = 0;   // Other words, above words that repeat.
  std::size_t names = 0;         // Words that the model, a flag or custom has as a column's name.

  std::size_t data() const { return numbers + levels; }
  bool is_heading() const {
    if (over_numbers > 0) return over_numbers + over_levels + names > data();
    return numbers == 0 && over_levels + names > 2 * levels;
  }
};

class HeadingFinder {
 public:
  HeadingFinder(const Opening& opening, std::size_t width, const ReadOptions& options)
      : records_(opening.records), cells_(opening.width), width_(width), options_(options) {
    for (const auto* flag : {&options.drop_columns, &options.categories, &options.numbers,
                             &options.text, &options.keep_columns}) {
      for (const std::string& name : *flag) known_names_.insert(loose_name(name));
    }
    for (const std::string& item : options.dates)
      known_names_.insert(loose_name(dated_column(item).first));
    known_names_.insert({loose_name(options.label_column), loose_name(options.groups)});
    known_levels_.insert(options.known_labels.begin(), options.known_labels.end());
    if (!options.expected) return;
    known_names_.insert(loose_name(options.expected->label_name));
    for (const std::string& name : options.expected->feature_names)
      known_names_.insert(loose_name(name));
    if (!options.expected->schema) return;
    for (const SchemaColumn& column : options.expected->schema->columns()) {
      known_names_.insert(loose_name(column.name));
      known_levels_.insert(column.levels().begin(), column.levels().end());
    }
  }

  /// The best row of words above the first whole row of data.
  std::optional<std::size_t> worded_header() const {
    std::optional<std::size_t> header;
    std::tuple<std::size_t, std::size_t, std::size_t> best;
    bool only_words = false;
    std::size_t block = 0;  // A blank line sets titles apart, but not a header from its units.
    for (std::size_t i = 0; i < std::min(records_.size(), most_title_rows); ++i) {
      const Record& row = records_[i];
      block += i > 0 && row.line > records_[i - 1].line + 1 ? 1 : 0;
      if (row.size() + 1 < width_ || 2 * row.filled() < width_) continue;
      const Likeness likeness = likeness_of(i);
      // For a model, a word or two that are new may as well be levels that training lacked.
      const bool is_weak = options_.expected && likeness.over_numbers + likeness.names == 0 &&
                           likeness.over_levels < 3;
      if (!likeness.is_heading() || is_weak) {
        if (likeness.data() > 0 && row.size() >= width_) break;
        continue;
      }
      std::set<std::string_view> distinct = {""};
      for (std::size_t column = 0; column < row.size(); ++column) distinct.insert(row[column]);
      const auto rank = std::make_tuple(likeness.names, distinct.size(), block);
      if (row.filled() > width_ + 1 || (header && rank <= best)) continue;
      header = i;
      best = rank;
      only_words = likeness.over_numbers + likeness.names == 0;
    }
    // Files that were joined repeat their header, but a table of words repeats its rows too.
    const auto is_copy = [&](const Record& row) { return row.repeats(records_[*header]); };
    if (only_words && !options_.header &&
        std::count_if(records_.begin(), records_.end(), is_copy) > 1)
      ask(records_[*header]);
    return header;
  }

  /// Such as "mm, mm, kg", which has nothing that the data has. A dash stands for no unit.
  bool is_row_of_units(std::size_t i) const {
    std::size_t dashes = 0;
    for (std::size_t column = 0; column < width_; ++column)
      dashes += records_[i][column] == "-" ? 1 : 0;
    const Likeness likeness = likeness_of(i);
    const bool only_dashes = dashes > 1 && dashes == records_[i].filled() && !has_dashes_below(i);
    return only_dashes || (likeness.data() == 0 && likeness.over_numbers > 0);
  }

  bool is_title(std::size_t i) const {
    const Record& row = records_[i];
    if (starts_with(row[0], "#")) return row.size() != cells_;
    bool has_word = false;
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (is_number(row[column])) return false;
      has_word = has_word || is_word(row[column]);
    }
    return has_word && row.filled() < width_ && (row.size() != cells_ || row[width_ - 1].empty()) &&
           likeness_of(i).levels == 0;
  }

  /// Whether the first row is a header, though it has no words where the data has numbers.
  bool is_other_header(std::size_t first) const {
    const Record& row = records_[first];
    if (has_every_feature_name(row)) return true;
    std::vector<double> values;
    bool has_lone_word = false;  // At one end, as in 400,410,420,kind.
    for (std::size_t column = 0; column < width_; ++column) {
      if (const auto value = parse_number(row[column])) values.push_back(*value);
      const bool at_end = column == 0 || column + 1 == width_;
      if (!at_end || !is_word(row[column]) || known_levels_.count(row[column]) > 0) continue;
      const Below below = look_below(first, column);
      if (below.recurs) continue;
      if (is_known_name(row[column])) return true;
      has_lone_word = has_lone_word || column + 1 == width_ || below.numbers > below.words;
    }
    if (values.empty() && row.filled() == width_ && likeness_of(first).data() == 0) {
      if (records_.size() == first + 1) return !options_.expected;
      if (has_sentence_for_model(row)) return false;
      ask(row);
    }
    if (values.size() < 2 ||
        std::adjacent_find(values.begin(), values.end(), std::greater_equal<>()) != values.end())
      return false;

    // pandas numbers the columns from 0, and gives every decimal number its point.
    const bool counts = values.back() - values.front() + 1 == static_cast<double>(values.size()) &&
                        (values.front() == 0 || values.front() == 1) && !has_decimals(row);
    const bool is_whole_count = counts && values.size() + (row[0].empty() ? 1 : 0) == width_;
    const bool from_zero = is_whole_count && values.front() == 0 && records_.size() > first + 1;
    if (from_zero && std::all_of(records_.begin() + static_cast<std::ptrdiff_t>(first) + 1,
                                 records_.end(), has_decimals))
      return true;
    if (values.size() < 3) return false;
    const bool is_long = records_.size() >= first + 10;
    if (counts && ((is_long && has_lone_word) || ((is_long || from_zero) && row[0].empty())))
      return true;
    if (from_zero || (is_long && (has_lone_word || is_whole_count))) ask(row);
    return false;
  }

 private:
  struct Below {
    std::size_t numbers = 0, words = 0, distinct_words = 0;
    bool recurs = false;
  };

  [[noreturn]] static void ask(const Record& row) {
    refuse("line ", row.line,
           " may be a header, or a row of data; pass --header yes or --header no");
  }

  static bool has_decimals(const Record& row) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (row[column].find_first_of(".,") != std::string_view::npos && is_number(row[column]))
        return true;
    }
    return false;
  }

  /// If so, a dash is how this file marks a gap.
  bool has_dashes_below(std::size_t i) const {
    for (std::size_t k = i + 1; k < records_.size(); ++k) {
      for (std::size_t column = 0; column < width_; ++column) {
        if (records_[k][column] == "-") return true;
      }
    }
    return false;
  }

  bool is_known_name(std::string_view cell) const {
    return is_label_name(cell) || known_names_.count(loose_name(cell)) > 0;
  }

  /// Whether the model reads free text, and a cell has more words than a column's name would.
  bool has_sentence_for_model(const Record& row) const {
    if (!options_.expected || !options_.expected->takes_free_text()) return false;
    for (std::size_t column = 0; column < width_; ++column) {
      if (std::count(row[column].begin(), row[column].end(), ' ') >= 3) return true;
    }
    return false;
  }

  bool has_every_feature_name(const Record& row) const {
    if (!options_.expected || options_.expected->feature_names.empty()) return false;
    std::set<std::string_view> cells;
    for (std::size_t column = 0; column < row.size(); ++column) cells.insert(row[column]);
    const std::vector<std::string>& names = options_.expected->feature_names;
    return std::all_of(names.begin(), names.end(),
                       [&](const std::string& name) { return cells.count(name) > 0; });
  }

  /// Copies of the row are passed over, since files that were joined repeat their header.
  Below look_below(std::size_t i, std::size_t column) const {
    Below below;
    std::unordered_set<std::string_view> words;
    for (std::size_t k = i + 1; k < records_.size(); ++k) {
      const std::string_view cell = records_[k][column];
      const bool same = cell == records_[i][column];
      if (is_gap_among_numbers(cell) || (same && records_[k].repeats(records_[i]))) continue;
      below.recurs = below.recurs || same;
      if (is_number(cell)) {
        ++below.numbers;
      } else {
        ++below.words;
        words.insert(cell);
      }
    }
    below.distinct_words = words.size();
    return below;
  }

  Likeness likeness_of(std::size_t i) const {
    Likeness likeness;
    for (std::size_t column = 0; column < width_; ++column) {
      const std::string_view cell = records_[i][column];
      if (is_gap_among_numbers(cell)) continue;
      if (is_number(cell)) {
        ++likeness.numbers;
        continue;
      }
      const Below below = look_below(i, column);
      const bool is_name = is_known_name(cell);
      if (below.recurs || (!is_name && known_levels_.count(cell) > 0)) {
        ++likeness.levels;
        continue;
      }
      likeness.names += is_name ? 1 : 0;
      // The rest of the heading is below too, and may outnumber the data of a short file.
      if (below.numbers > 0 && below.numbers + 2 >= below.words) {
        ++likeness.over_numbers;
      } else if (below.words >= 4 && 2 * below.distinct_words <= below.words) {
        ++likeness.over_levels;
      }
    }
    return likeness;
  }

  const std::vector<Record>& records_;
  std::size_t cells_;  // In a usual row, with any empty ones at its end.
  std::size_t width_;
  const ReadOptions& options_;
  std::unordered_set<std::string> known_names_;
  std::unordered_set<std::string_view> known_levels_;
};

void take_names(const Record& header, std::size_t cells, Layout& table) {
  std::vector<std::string>& names = table.names;
  for (std::size_t column = 0; column < header.size(); ++column) names.emplace_back(header[column]);
  // NumPy writes its header as a comment, and R leaves the row names' column out of it.
  if (names[0] == "#" && header.extent() > cells) names.erase(names.begin());
  if (starts_with(names[0], "# ")) names[0].erase(0, 2);
  if (names.size() + 1 == table.least_cells) names.insert(names.begin(), "");
  while (!names.empty() && names.back().empty()) names.pop_back();
  if (names.size() > cells) {
    refuse("the header on line ", header.line, " has ", names.size(), " cells but the rows have ",
           cells);
  }
  table.least_cells = std::max(table.least_cells, names.size());
  table.width = std::max(table.width, names.size());
  names.resize(table.width);
}

/// Orange's .tab files have a row of types under the header, and then a row of roles, which may be
/// blank. Returns how many records those are.
std::size_t take_orange_rows(const std::vector<Record>& records, Layout& table) {
  using Words = std::unordered_map<std::string_view, Declared>;
  const Words types = {{"c", Declared::number},   {"continuous", Declared::number},
                       {"d", Declared::category}, {"discrete", Declared::category},
                       {"s", Declared::ignored},  {"string", Declared::ignored},
                       {"t", Declared::nothing},  {"time", Declared::nothing}};
  const std::set<std::string_view> roles = {"", "class", "c", "meta", "m", "ignore", "i"};
  if (table.dialect.separator != '\t' || records.size() < 3) return 0;
  const Record& type_row = records[1];
  const Record& role_row = records[2];
  std::vector<Declared> declared(table.width, Declared::nothing);
  bool has_roles = role_row.line == type_row.line + 1;
  bool all_typed = true;
  for (std::size_t column = 0; column < table.width; ++column) {
    const bool typed = types.count(type_row[column]) > 0;
    const bool lists_levels = type_row[column].find(' ') != std::string_view::npos;
    if (!typed && !lists_levels && !type_row[column].empty()) return 0;
    all_typed = all_typed && typed;
    if (typed || lists_levels)
      declared[column] = typed ? types.at(type_row[column]) : Declared::category;
    has_roles = has_roles && roles.count(role_row[column]) > 0;
  }
  if (!has_roles && !(all_typed && role_row.line == type_row.line + 2)) return 0;
  for (std::size_t column = 0; has_roles && column < table.width; ++column) {
    if (starts_with(role_row[column], "c") && !table.declared_label) {
      table.declared_label = column;
    } else if (!role_row[column].empty()) {
      declared[column] = Declared::ignored;
    }
  }
  table.declared = declared;
  return has_roles ? 2 : 1;
}

}  // namespace

Layout find_heading(Opening opening, const ReadOptions& options) {
  const std::vector<Record>& records = opening.records;
  if (records.empty()) refuse("it has no rows of data");
  Layout table;
  table.dialect = opening.dialect;
  for (const Record& row : records) {
    if (row.size() == opening.width) table.least_cells = std::max(table.least_cells, row.extent());
  }
  // For a model, an empty column at the right may be a feature with nothing but gaps.
  table.width = options.expected ? opening.width : table.least_cells;

  const HeadingFinder finder(opening, table.least_cells, options);
  std::optional<std::size_t> header;
  const std::size_t orange_rows = options.header != false ? take_orange_rows(records, table) : 0;
  if (options.header != false) header = orange_rows > 0 ? 0 : finder.worded_header();
  std::size_t first = header.value_or(0);
  if (!header) {
    while (first + 1 < records.size() && first < most_title_rows && finder.is_title(first)) ++first;
    if (options.header ? *options.header : finder.is_other_header(first)) header = first;
  }
  table.title_lines = first;
  if (first > 0) table.first_line = records[first].line;
  if (header) {
    take_names(records[first++], opening.width, table);
    first += orange_rows;
    while (orange_rows == 0 && first < std::min(records.size(), *header + 3) &&
           finder.is_row_of_units(first))
      ++first;
    table.heading.assign(records.begin() + static_cast<std::ptrdiff_t>(*header),
                         records.begin() + static_cast<std::ptrdiff_t>(first));
    table.first_line = table.heading.back().line + 1;
    if (orange_rows > 0) table.first_line = records[0].line + 3;
  }
  for (; first < records.size(); ++first) {
    if (!table.is_aside(records[first])) table.rows.push_back(std::move(opening.records[first]));
  }
  table.profile_columns();
  return table;
}

}  // namespace discern::cli
