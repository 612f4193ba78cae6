#pragma once

// One vector register, for the few hand-written kernels. This is the only file that names Eigen's
// packet functions: its arrays do not promise a fused multiply-add.

#include "discern/core/kernels/vectors.hpp"
#include "discern/core/kernels/wide_pack.hpp"

namespace discern::detail {

/// The entries of a plain register.
template <typename Scalar>
inline constexpr Index lanes = Eigen::internal::packet_traits<Scalar>::size;

inline constexpr int vector_registers = PlainForm::registers;

/// Asks for memory that will soon be read.
template <typename Value>
DISCERN_INLINE void prefetch(const Value* address) {
#if defined(__GNUC__)
  __builtin_prefetch(address);  // GCC drops a call of Eigen's, as it has no visible effect.
#else
  Eigen::internal::prefetch(address);
#endif
}

/// The same for `size` values, up to as many as the processor needs to see the pattern.
template <typename Value>
DISCERN_INLINE void prefetch_range(const Value* first, Index size) {
  constexpr Index line = 64 / sizeof(Value);
  for (Index i = 0; i < lesser(size, 16 * line); i += line) prefetch(first + i);
  prefetch(first + greater<Index>(size - 1, 0));
}

template <typename Scalar>
struct Pack<Scalar, PlainForm> {
  static constexpr Index lanes = detail::lanes<Scalar>;
  using Raw = typename Eigen::internal::packet_traits<Scalar>::type;
  Raw raw;

  static DISCERN_INLINE Pack all(Scalar value) { return {Eigen::internal::pset1<Raw>(value)}; }
  static DISCERN_INLINE Pack load(const Scalar* from) {
    return {Eigen::internal::ploadu<Raw>(from)};
  }
  DISCERN_INLINE void store(Scalar* to) const { Eigen::internal::pstoreu(to, raw); }
  DISCERN_INLINE Scalar sum() const { return Eigen::internal::predux(raw); }

  DISCERN_INLINE Pack operator*(const Pack& other) const {
    return {Eigen::internal::pmul(raw, other.raw)};
  }
  DISCERN_INLINE Pack operator+(const Pack& other) const {
    return {Eigen::internal::padd(raw, other.raw)};
  }
  DISCERN_INLINE Pack operator-(const Pack& other) const {
    return {Eigen::internal::psub(raw, other.raw)};
  }

  /// this + a * b
  DISCERN_INLINE Pack plus(const Pack& a, const Pack& b) const {
    return {Eigen::internal::pmadd(a.raw, b.raw, raw)};
  }

  DISCERN_INLINE Pack at_least(const Pack& least) const {
    return {Eigen::internal::pmax(raw, least.raw)};
  }
  DISCERN_INLINE Pack at_most(const Pack& most) const {
    return {Eigen::internal::pmin(raw, most.raw)};
  }

  /// Each entry, or 0 where it is negative.
  DISCERN_INLINE Pack positive_part() const { return at_least(all(0)); }
  DISCERN_INLINE Pack abs() const { return {Eigen::internal::pabs(raw)}; }

  /// For finite entries that are not negative.
  DISCERN_INLINE Pack sqrt() const { return {Eigen::internal::psqrt(raw)}; }

  /// For entries from -80 to 0.
  DISCERN_INLINE Pack exp() const { return {Eigen::internal::pexp(raw)}; }
};

/// The entries of a register in `with_widest_vectors`. Pad to a multiple of this.
template <typename Scalar>
Index widest_lanes() {
  return with_widest_vectors([](auto form) { return Pack<Scalar, decltype(form)>::lanes; });
}

/// The number of registers there.
inline Index widest_registers() {
  return with_widest_vectors([](auto form) { return decltype(form)::registers; });
}

/// No form has more entries in a register.
template <typename Scalar>
inline constexpr Index most_lanes = greater<Index>(64 / sizeof(Scalar), lanes<Scalar>);

/// Writes the transpose of a square of `lanes` x `lanes` entries.
template <typename Scalar>
DISCERN_INLINE void transpose_square(const Scalar* from, Index from_stride, Scalar* to,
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
