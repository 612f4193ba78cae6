#pragma once

#include <cstdint>

#include "discern/core/types.hpp"

namespace discern::detail {

/// A kernel's working memory, which starts on a cache line. Eigen aligns only as far as the
/// compiler's flags need, and a wide register that straddles two lines costs two accesses.
template <typename Scalar>
class Scratch {
 public:
  using Columns = Eigen::Map<Matrix<Scalar>>;

  /// The entries are not initialised.
  explicit Scratch(Index size = 0) : size_(size), memory_(size + line / sizeof(Scalar)) {}

  // A copy would start elsewhere in its line.
  Scratch(Scratch&&) noexcept = default;
  Scratch& operator=(Scratch&&) noexcept = default;

  Index size() const { return size_; }
  Scalar* data() { return memory_.data() + skipped(); }
  const Scalar* data() const { return memory_.data() + skipped(); }

  /// The entries as a matrix with this many rows.
  Columns matrix(Index rows) { return {data(), rows, size_ / rows}; }

 private:
  static constexpr std::uintptr_t line = 64;

  Index skipped() const {
    const auto address = reinterpret_cast<std::uintptr_t>(memory_.data());
    return static_cast<Index>((line - address % line) % line / sizeof(Scalar));
  }

  Index size_;
  Vector<Scalar> memory_;
};

}  // namespace discern::detail
