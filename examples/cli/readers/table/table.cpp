#include <algorithm>
#include <cmath>
#include <set>

#include "readers/cells.hpp"
#include "readers/formats.hpp"
#include "readers/table/column_plan.hpp"

namespace discern::cli {
namespace {

std::vector<std::string_view> feature_cells(const Table& table, const ColumnPlan& plan) {
  std::vector<std::string_view> cells;
  for (const Record& row : table.rows) {
    for (const std::size_t column : plan.features) cells.push_back(row[column]);
  }
  return cells;
}

void summarise(const Table& table, const ColumnPlan& plan, const ReadOptions& options,
               RowSink& sink) {
  FilePlan& columns = sink.summary.plan;
  columns.roles.assign(table.width, 'd');
  for (const std::size_t column : plan.features) {
    columns.roles[column] = 'f';
    if (!table.names.empty()) columns.feature_names.push_back(table.names[column]);
  }
  const std::set<std::string> distinct(columns.feature_names.begin(), columns.feature_names.end());
  if (distinct.size() < plan.features.size() || distinct.count("") > 0)
    columns.feature_names.clear();
  if (plan.label) {
    columns.roles[*plan.label] = 'l';
    if (!table.names.empty()) columns.label_name = table.names[*plan.label];
    if (options.labels_inside())
      sink.remarks.push_back("labels from column " + table.shown(*plan.label));
  }

  std::vector<std::string> dropped;
  for (std::size_t column = 0; column < table.width; ++column) {
    if (columns.roles[column] == 'd') dropped.push_back(table.shown(column));
  }
  if (dropped.size() > 8) dropped = {concat(dropped.size(), " columns")};
  if (!dropped.empty()) sink.remarks.push_back("left out " + joined(dropped, ", "));
  if (table.title_lines > 0)
    sink.remarks.push_back(concat("skipped ", table.title_lines, " title lines"));
}

class RowReader {
 public:
  RowReader(const Table& table, char separator, const ReadOptions& options, RowSink& sink)
      : table_(table),
        plan_(plan_columns(table, options)),
        numbers_(feature_cells(table, plan_), separator, options.decimal_mark),
        options_(options),
        sink_(sink),
        values_(plan_.features.size()) {
    summarise(table, plan_, options, sink);
  }

  void read(const Record& row) {
    const std::string fault = convert(row);
    if (fault.empty()) {
      sink_.add(values_, label_);
    } else if (options_.drops_rows()) {
      sink_.drop_row();
    } else if (!repeats_header(row)) {
      refuse("line ", row.line, fault, "; pass --drop-incomplete to leave out such rows");
    }
  }

 private:
  /// Files that were joined end to end repeat their header.
  bool repeats_header(const Record& row) const {
    return !table_.names.empty() && row.cells.size() >= table_.width &&
           std::equal(table_.names.begin(), table_.names.end(), row.cells.begin());
  }

  /// Fills in the values and the label, or says what is wrong.
  std::string convert(const Record& row) {
    const auto end =
        row.cells.begin() + static_cast<std::ptrdiff_t>(std::min(table_.width, row.cells.size()));
    if (row.cells.size() < table_.width ||
        !std::all_of(end, row.cells.end(), [](const auto& cell) { return cell.empty(); })) {
      return concat(" has ", row.cells.size(), " columns where the table has ", table_.width);
    }
    const double largest = sink_.largest();
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const std::string_view cell = row[plan_.features[i]];
      const std::optional<double> value = numbers_(cell);
      if (!value || std::abs(*value) > largest) {
        if (!value && is_number(cell)) {
          refuse("line ", row.line, place(plan_.features[i], cell),
                 ", whose marks differ from the other numbers'; "
                 "if it sets thousands apart, pass --decimal ",
                 numbers_.mark() == '.' ? "point" : "comma");
        }
        return place(plan_.features[i], cell) + (cell.empty() ? ""
                                                 : value      ? ", which is too large"
                                                              : ", which is not a number");
      }
      values_[i] = *value;
    }
    if (!options_.labels_inside()) return "";
    const std::string_view cell = row[*plan_.label];
    const bool numeric = !table_.is_text[*plan_.label];
    if (cell.empty() || (numeric && is_missing(cell)))
      return place(*plan_.label, cell) + ", so the row has no label";
    label_ = numeric
                 ? plain_number_label(cell, cell.find(',') == std::string_view::npos ? '.' : ',')
                 : cell;
    return "";
  }

  std::string place(std::size_t column, std::string_view cell) const {
    return concat(", column ", table_.shown(column),
                  cell.empty() ? " is empty" : " holds " + cite(cell));
  }

  const Table& table_;
  ColumnPlan plan_;
  NumberReader numbers_;
  const ReadOptions& options_;
  RowSink& sink_;
  std::vector<double> values_;
  std::string label_;
};

template <class Visit>
void for_each_record(TextFile& file, char separator, const Visit& visit) {
  RecordParser parser(separator);
  file.for_each_line([&](std::string_view line, std::size_t number) {
    const Record* record = parser.feed(line, number);
    if (record != nullptr) visit(*record);
    return record != nullptr;
  });
  parser.finish();
}

}  // namespace

void read_table(TextFile& file, const ReadOptions& options, RowSink& sink) {
  Sample sample = split_opening(file.opening(), options.separator);
  const char separator = sample.separator;
  const Table table = find_heading(std::move(sample), options);
  RowReader reader(table, separator, options, sink);
  for_each_record(file, separator, [&](const Record& row) {
    const bool is_comment = row[0].substr(0, 1) == "#" && row.cells.size() != table.width;
    if (row.line >= table.rows.front().line && !is_comment) reader.read(row);
  });
}

LabelList read_label_table(TextFile& file) {
  const Sample sample = split_opening(file.opening(), std::nullopt);
  // A label such as "size 2" is one cell.
  const std::size_t width = sample.separator == ' ' ? 1 : sample.width;
  if (width > 2)
    refuse("it has ", width, " columns; a file of labels has one, or an id and a label");
  LabelList labels;
  for_each_record(file, sample.separator == ' ' ? ',' : sample.separator, [&](const Record& row) {
    if (row.cells.size() != width || row.cells.back().empty())
      refuse("line ", row.line, " does not hold one label");
    labels.add(plain_number_label(row.cells.back()));
  });
  labels.may_have_header = !labels.texts.empty() && !is_number(labels.texts[0]) &&
                           std::count(labels.places.begin(), labels.places.end(), 0) == 1;
  return labels;
}

}  // namespace discern::cli
