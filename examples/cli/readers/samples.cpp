#include "readers/samples.hpp"

#include <utility>

#include "readers/limits.hpp"

namespace discern::cli {

template <class Scalar>
void Samples<Scalar>::make_dense() {
  if (!is_sparse()) return;
  check_table_size(rows, width);
  std::vector<Scalar> dense(rows * width);
  for (std::size_t row = 0; row < rows; ++row) {
    for (int k = row_starts[row]; k < row_starts[row + 1]; ++k)
      dense[row * width + columns[k]] = values[k];
  }
  values = std::move(dense);
  row_starts = std::vector<int>();
  columns = std::vector<int>();
}

template <class Scalar>
void Samples<Scalar>::make_table(const Schema* schema) {
  if (is_table()) return;
  make_dense();
  std::vector<Cells> cells(width);
  for (Cells& column : cells) column.reserve(static_cast<Index>(rows));
  for (std::size_t i = 0; i < values.size(); ++i) cells[i % width].push(values[i]);
  values = std::vector<Scalar>();
  if (schema != nullptr) {
    table = filled(outline_of(*schema), std::move(cells));
    return;
  }
  for (Cells& column : cells) table.add("", std::move(column), Role::number);
}

template <class Scalar>
void Samples<Scalar>::encode(const Schema& schema) {
  if (!is_table()) return;
  const Matrix<Scalar> codes = schema.encode<Scalar>(std::exchange(table, {}));
  width = static_cast<std::size_t>(codes.cols());
  values.resize(rows * width);
  Eigen::Map<Matrix<Scalar>>(values.data(), codes.cols(), codes.rows()) = codes.transpose();
}

template struct Samples<float>;
template struct Samples<double>;

Table outline_of(const Schema& schema) {
  Table outline;
  for (const SchemaColumn& column : schema.columns())
    outline.add(column.name, Cells(), column.is_input() ? column.role : Role::left_out);
  return outline;
}

Table filled(const Table& outline, std::vector<Cells> cells) {
  Table table;
  table.not_missing = outline.not_missing;
  table.decimal_mark = outline.decimal_mark;
  std::shared_ptr<const Cells> blank;  // For all that are left out, of which only the names matter.
  const std::size_t rows = cells.at(0).numbers().size();
  auto next = cells.begin();
  for (Table::Column column : outline.columns()) {
    if (column.role == Role::left_out && !blank)
      blank = std::make_shared<Cells>(std::vector<double>(rows, NAN));
    column.cells =
        column.role == Role::left_out ? blank : std::make_shared<Cells>(std::move(*next++));
    table.add(std::move(column));
  }
  return table;
}

}  // namespace discern::cli
