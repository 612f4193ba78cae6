#pragma once

// One vector register, for the few hand-written kernels. This is the only file that names Eigen's
// packet functions: its arrays do not promise a fused multiply-add.

#include "discern/core/types.hpp"

// Loops over registers must unroll at -O2 too, or their arrays end up in memory.
#if defined(__GNUC__)
#define DISCERN_UNROLL _Pragma("GCC unroll 8")
#else
#define DISCERN_UNROLL
#endif

namespace discern::detail {

template <typename Scalar>
inline constexpr Index lanes = Eigen::internal::packet_traits<Scalar>::size;

#if defined(EIGEN_VECTORIZE_AVX512) || EIGEN_ARCH_ARM64
inline constexpr int vector_registers = 32;
#else
inline constexpr int vector_registers = 16;
#endif

/// Asks for memory that will soon be read.
template <typename Value>
EIGEN_ALWAYS_INLINE void prefetch(const Value* address) {
  Eigen::internal::prefetch(address);
}

template <typename Scalar>
struct Pack {
  using Raw = typename Eigen::internal::packet_traits<Scalar>::type;
  Raw raw;

  static EIGEN_ALWAYS_INLINE Pack all(Scalar value) { return {Eigen::internal::pset1<Raw>(value)}; }
  static EIGEN_ALWAYS_INLINE Pack load(const Scalar* from) {
    return {Eigen::internal::ploadu<Raw>(from)};
  }
  EIGEN_ALWAYS_INLINE void store(Scalar* to) const { Eigen::internal::pstoreu(to, raw); }
  EIGEN_ALWAYS_INLINE Scalar sum() const { return Eigen::internal::predux(raw); }

  EIGEN_ALWAYS_INLINE Pack operator*(const Pack& other) const {
    return {Eigen::internal::pmul(raw, other.raw)};
  }

  EIGEN_ALWAYS_INLINE Pack operator+(const Pack& other) const {
    return {Eigen::internal::padd(raw, other.raw)};
  }
  EIGEN_ALWAYS_INLINE Pack operator-(const Pack& other) const {
    return {Eigen::internal::psub(raw, other.raw)};
  }

  /// Each entry, or 0 where it is negative.
  EIGEN_ALWAYS_INLINE Pack positive_part() const {
    return {Eigen::internal::pmax(raw, all(0).raw)};
  }

  /// this + a * b
  EIGEN_ALWAYS_INLINE Pack plus(const Pack& a, const Pack& b) const {
    return {Eigen::internal::pmadd(a.raw, b.raw, raw)};
  }
};

/// Writes the transpose of a square of `lanes` x `lanes` entries.
template <typename Scalar>
EIGEN_ALWAYS_INLINE void transpose_square(const Scalar* from, Index from_stride, Scalar* to,
                                          Index to_stride) {
  constexpr int size = lanes<Scalar>;
#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wignored-attributes"  // A register type as a template argument.
#endif
  Eigen::internal::PacketBlock<typename Pack<Scalar>::Raw, size> square;
#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif
  DISCERN_UNROLL
  for (Index i = 0; i < size; ++i)
    square.packet[i] = Pack<Scalar>::load(from + i * from_stride).raw;
  Eigen::internal::ptranspose(square);
  DISCERN_UNROLL
  for (Index i = 0; i < size; ++i) Pack<Scalar>{square.packet[i]}.store(to + i * to_stride);
}

/// Writes the transpose of a column-major matrix of `rows` x `cols` entries.
template <typename Scalar>
void transpose_into(const Scalar* from, Index from_stride, Index rows, Index cols, Scalar* to,
                    Index to_stride) {
  constexpr Index size = lanes<Scalar>;
  const Index whole_rows = rows / size * size;
  const Index whole_cols = cols / size * size;
  for (Index j = 0; j < whole_cols; j += size) {
    for (Index i = 0; i < whole_rows; i += size) {
      transpose_square(from + j * from_stride + i, from_stride, to + i * to_stride + j, to_stride);
    }
  }
  for (Index j = 0; j < cols; ++j) {
    for (Index i = j < whole_cols ? whole_rows : 0; i < rows; ++i) {
      to[i * to_stride + j] = from[j * from_stride + i];
    }
  }
}

}  // namespace discern::detail
