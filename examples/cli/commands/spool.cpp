#include "commands/spool.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

namespace discern::cli {

template <class Scalar>
std::error_code Spool<Scalar>::add(const Samples<Scalar>& batch) {
  if (!file_) {
    std::error_code error;
    std::string name = (std::filesystem::temp_directory_path(error) / "discern-XXXXXX").string();
    if (error) return error;
    const int descriptor = mkstemp(name.data());
    if (descriptor < 0) return {errno, std::generic_category()};
    unlink(name.c_str());
    file_.reset(fdopen(descriptor, "w+b"));
    std::setvbuf(file_.get(), nullptr, _IONBF, 0);  // So that a failed write is known at once.
  }
  bool written = std::fseek(file_.get(), 0, SEEK_END) == 0 &&
                 write(std::vector<std::size_t>{batch.rows, batch.width,
                                                batch.is_table() ? batch.width : 0}) &&
                 write(batch.values) && write(batch.row_starts) && write(batch.columns) &&
                 write(batch.classes) && write(batch.groups);
  if (batch.is_table()) outline_ = batch.table.take({});
  for (const Table::Column& column : batch.table.columns())
    written = written && (column.role == Role::left_out || write_cells(*column.cells));
  if (!written) return {errno, std::generic_category()};
  ++batches_;
  return {};
}

template <class Scalar>
void Spool<Scalar>::replay(const TakeBatch<Scalar>& take) const {
  if (file_) std::rewind(file_.get());
  Samples<Scalar> batch;
  std::vector<std::size_t> shape;
  for (std::size_t i = 0; i < batches_; ++i) {
    read(shape);
    batch.rows = shape[0];
    batch.width = shape[1];
    read(batch.values);
    read(batch.row_starts);
    read(batch.columns);
    read(batch.classes);
    read(batch.groups);
    std::vector<Cells> cells(shape[2]);
    for (Cells& column : cells) column = read_cells();
    batch.table = cells.empty() ? Table() : filled(outline_, std::move(cells));
    take(batch);
  }
}

/// The numbers, and if any row has a text, the size of each row's and then all of them.
template <class Scalar>
bool Spool<Scalar>::write_cells(const Cells& cells) {
  std::vector<int> sizes;
  std::string texts;
  for (Index row = 0; row < cells.size() && !cells.texts().empty(); ++row) {
    const int place = cells.place(row);
    sizes.push_back(place == Cells::no_text ? 0 : static_cast<int>(cells.texts()[place].size()));
    if (sizes.back() > 0) texts += cells.texts()[place];
  }
  return write(cells.numbers()) && write(sizes) && write(texts);
}

template <class Scalar>
Cells Spool<Scalar>::read_cells() const {
  std::vector<double> numbers;
  std::vector<int> sizes;
  std::string texts;
  read(numbers);
  read(sizes);
  read(texts);
  if (sizes.empty()) return Cells(std::move(numbers));
  Cells cells;
  std::string_view rest = texts;
  for (std::size_t row = 0; row < sizes.size(); rest.remove_prefix(sizes[row++]))
    sizes[row] == 0 ? cells.push(numbers[row]) : cells.push(rest.substr(0, sizes[row]));
  return cells;
}

template <class Scalar>
template <class Values>
bool Spool<Scalar>::write(const Values& values) {
  const std::size_t size = values.size();
  bytes_ += size * sizeof values[0];
  return std::fwrite(&size, sizeof size, 1, file_.get()) == 1 &&
         (size == 0 || std::fwrite(values.data(), sizeof values[0], size, file_.get()) == size);
}

template <class Scalar>
template <class Values>
void Spool<Scalar>::read(Values& values) const {
  std::size_t size = 0;
  const bool has_size = std::fread(&size, sizeof size, 1, file_.get()) == 1;
  values.resize(size);
  if (!has_size ||
      (size > 0 && std::fread(values.data(), sizeof values[0], size, file_.get()) != size))
    refuse("cannot read back the temporary file of --stream");
}

template class Spool<float>;
template class Spool<double>;

}  // namespace discern::cli
