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
  const bool written = write(std::vector<std::size_t>{batch.rows, batch.width}) &&
                       write(batch.values) && write(batch.row_starts) && write(batch.columns) &&
                       write(batch.classes) && write(batch.groups);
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
    take(batch);
  }
}

template <class Scalar>
template <class Value>
bool Spool<Scalar>::write(const std::vector<Value>& values) {
  const std::size_t size = values.size();
  bytes_ += size * sizeof(Value);
  return std::fwrite(&size, sizeof size, 1, file_.get()) == 1 &&
         (size == 0 || std::fwrite(values.data(), sizeof(Value), size, file_.get()) == size);
}

template <class Scalar>
template <class Value>
void Spool<Scalar>::read(std::vector<Value>& values) const {
  std::size_t size = 0;
  const bool has_size = std::fread(&size, sizeof size, 1, file_.get()) == 1;
  values.resize(size);
  if (!has_size ||
      (size > 0 && std::fread(values.data(), sizeof(Value), size, file_.get()) != size))
    refuse("cannot read back the temporary file of --stream");
}

template class Spool<float>;
template class Spool<double>;

}  // namespace discern::cli
