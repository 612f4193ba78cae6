#pragma once

#include <cstdint>

#include "discern/core/types.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace discern::detail {

/// Asks for large pages for memory that has not been touched yet. They spare most of the faults of
/// its first use, and the misses of random access after that. A refusal does no harm.
template <typename Scalar>
void prefer_large_pages([[maybe_unused]] Scalar* data, [[maybe_unused]] Index size) {
#if defined(__linux__) && defined(MADV_HUGEPAGE)
  constexpr std::uintptr_t page = std::uintptr_t{1} << 21;
  const std::uintptr_t skipped = (page - reinterpret_cast<std::uintptr_t>(data) % page) % page;
  const std::uintptr_t bytes = static_cast<std::uintptr_t>(size) * sizeof(Scalar);
  if (bytes >= skipped + page)
    madvise(reinterpret_cast<char*>(data) + skipped, (bytes - skipped) / page * page,
            MADV_HUGEPAGE);
#endif
}

/// A kernel's working memory, which starts on a cache line. Eigen aligns only as far as the
/// compiler's flags need, and a wide register that straddles two lines costs two accesses.
template <typename Scalar>
class Scratch {
 public:
  using Columns = Eigen::Map<Matrix<Scalar>>;

  /// The entries are not initialised.
  explicit Scratch(Index size) : size_(size), memory_(size + line / sizeof(Scalar)) {
    prefer_large_pages(memory_.data(), memory_.size());
  }
  Scratch() = default;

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

  Index size_ = 0;
  Vector<Scalar> memory_;
};

}  // namespace discern::detail
