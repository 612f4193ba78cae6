#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <system_error>

#include "readers/readers.hpp"

namespace discern::cli {

/// Keeps parsed batches in a temporary file, so that a fit can read them many times although the
/// text is parsed once. The file has no name, so it vanishes however the program ends.
template <class Scalar>
class Spool {
 public:
  /// After a failure, the earlier batches can still be replayed, but no more can be added.
  std::error_code add(const Samples<Scalar>& batch);

  /// Gives each batch in turn, with its cells or values, its classes and groups.
  void replay(const TakeBatch<Scalar>& take) const;

  std::uint64_t bytes() const { return bytes_; }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  template <class Values>
  bool write(const Values& values);
  bool write_cells(const Cells& cells);

  template <class Values>
  void read(Values& values) const;
  Cells read_cells() const;

  Table outline_;
  std::unique_ptr<std::FILE, Close> file_;
  std::size_t batches_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace discern::cli
