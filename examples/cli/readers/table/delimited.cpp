// CSV, TSV and the other tables whose cells have a separator between them.

#include "readers/cells.hpp"
#include "readers/formats.hpp"
#include "readers/table/heading.hpp"
#include "readers/table/row_reader.hpp"

namespace discern::cli {
namespace {

void remark_on_layout(const Layout& table, RowSink& sink) {
  const Dialect& dialect = sink.summary.plan.dialect;
  Dialect plain;
  plain.separator = ',';
  if (describe(dialect) != describe(plain)) sink.remarks.push_back(describe(dialect));
  if (table.title_lines > 0)
    sink.remarks.push_back(concat("skipped ", table.title_lines, " title lines"));
  for (std::size_t i = 1; i < table.heading.size(); ++i)
    sink.remarks.push_back(concat("took line ", table.heading[i].line, " as part of the header"));
}

}  // namespace

void read_table(TextFile& file, const ReadOptions& options, RowSink& sink) {
  Layout table = find_heading(split_opening(file.opening(), options), options);
  table.rows_are_all = file.opening_is_whole();
  RowReader reader(table, options, sink);
  RecordParser parser(table.dialect);
  Record gap;
  gap.push("");
  gap.line = table.first_line;
  while (const Record* row = parser.next(file)) {
    if (row->line < table.first_line) continue;
    // A row of empty cells teaches nothing, but it has its place among the answers. In a table of
    // one column, such a row is an empty line.
    for (; !options.needs_labels && table.width == 1 && gap.line < row->line; ++gap.line)
      reader.read(gap);
    gap.line = file.line_number() + 1;
    const bool keeps_place = !options.labels_inside() && row->size() >= table.least_cells &&
                             (!options.needs_labels || !sink.outside_labels->is_joined);
    if (row->is_blank() ? keeps_place : !table.is_aside(*row)) reader.read(*row);
  }
  reader.finish();
  remark_on_layout(table, sink);
}

LabelList read_label_table(TextFile& file, std::size_t most) {
  Opening opening = split_opening(file.opening(), {});
  if (opening.dialect.separator == ' ') {  // A label such as "size 2" is one cell.
    opening.dialect.separator = ',';
    opening.width = 1;
  }
  const std::size_t width = opening.width;
  if (width > 2)
    refuse("it has ", width, " columns; a file of labels has one, or an id and a label");
  const std::vector<Record>& rows = opening.records;
  const bool id_is_second =
      width == 2 && !is_id_name(rows[0][0]) && !is_label_name(rows[0][1]) &&
      (is_label_name(rows[0][0]) ||
       (Profile(rows, 1).is_nearly_all_different() && !Profile(rows, 0).is_nearly_all_different()));

  LabelList labels;
  RecordParser parser(opening.dialect);
  while (const Record* row = parser.next(file)) {
    if (row->is_blank() && width == 2) continue;
    if (row->size() != width) refuse("line ", row->line, " does not hold one label");
    labels.add(plain_number_label((*row)[id_is_second ? 0 : width - 1]));
    // A header, and the marks of missing labels, are no classes.
    if (labels.distinct() > most + 20) refuse("it has more than the limit of ", most, " classes");
    if (width == 2) labels.ids.push_back(plain_number_label((*row)[id_is_second ? 1 : 0]));
  }
  if (labels.size() == 0) refuse("it has no labels");
  labels.may_have_header = (!is_number(labels[0]) && !labels.first_recurs()) ||
                           (width == 2 && (labels.ids[0].empty() || is_id_name(labels.ids[0])));
  return labels;
}

}  // namespace discern::cli
