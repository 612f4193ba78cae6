#pragma once

// A register that is wider than the compiler's flags allow, with the calls that pack.hpp explains.
// It is written in the vector types of GCC and Clang, which become the instructions of whichever
// function they are inlined into.

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "discern/core/kernels/vectors.hpp"

namespace discern::detail {

template <typename Scalar, typename Form = PlainForm>
struct Pack;

#ifdef DISCERN_ADDS_AVX512
template <typename Scalar, int Bytes>
struct Pack<Scalar, WideForm<Bytes>> {
  static constexpr Index lanes = Bytes / sizeof(Scalar);
  using Raw [[gnu::vector_size(Bytes)]] = Scalar;
  Raw raw;

  static DISCERN_INLINE Pack all(Scalar value) {
    Pack pack;
    Bytes == 64 ? fill_avx512(pack.raw, value) : fill_avx2(pack.raw, value);
    return pack;
  }
  static DISCERN_INLINE Pack load(const Scalar* from) {
    return {*reinterpret_cast<const Unaligned*>(from)};
  }
  DISCERN_INLINE void store(Scalar* to) const { *reinterpret_cast<Unaligned*>(to) = raw; }

  DISCERN_INLINE Scalar sum() const {
    if constexpr (lanes == 2) {
      return raw[0] + raw[1];
    } else {
      Pack<Scalar, WideForm<Bytes / 2>> halves[2];
      std::memcpy(halves, &raw, Bytes);
      return (halves[0] + halves[1]).sum();
    }
  }

  DISCERN_INLINE Pack operator*(const Pack& other) const { return {raw * other.raw}; }
  DISCERN_INLINE Pack operator+(const Pack& other) const { return {raw + other.raw}; }
  DISCERN_INLINE Pack operator-(const Pack& other) const { return {raw - other.raw}; }
  DISCERN_INLINE Pack plus(const Pack& a, const Pack& b) const { return {raw + a.raw * b.raw}; }

  DISCERN_INLINE Pack at_least(const Pack& least) const {
    return {raw < least.raw ? least.raw : raw};
  }
  DISCERN_INLINE Pack at_most(const Pack& most) const { return {most.raw < raw ? most.raw : raw}; }
  DISCERN_INLINE Pack positive_part() const { return at_least({Raw{}}); }
  DISCERN_INLINE Pack abs() const { return {Raw(Bits(raw) & (~Word{0} >> 1))}; }

  /// Halving the bits halves the exponent, which gives 1 / sqrt to 4%. Newton's steps do the rest.
  DISCERN_INLINE Pack sqrt() const {
    constexpr auto start = static_cast<Word>(is_float ? 0x5f3759df : 0x5fe6eb50c7b537a9);
    Raw inverse = Raw(start - (Bits(raw) >> 1));
    const Raw half = raw * Scalar(0.5);
    DISCERN_UNROLL
    for (int step = 0; step < (is_float ? 2 : 3); ++step)
      inverse *= Scalar(1.5) - half * inverse * inverse;
    const Raw root = raw * inverse;
    return {root + (raw - root * root) * (inverse * Scalar(0.5))};
  }

  /// 2^n exp(rest), with n whole and the rest so small that Taylor's series is short.
  DISCERN_INLINE Pack exp() const {
    using Whole [[gnu::vector_size(4 * lanes)]] = std::int32_t;
    const Raw n = __builtin_convertvector(
        __builtin_convertvector(raw * Scalar(1.4426950408889634) - Scalar(0.5), Whole), Raw);
    // log 2 comes in two parts, of which the first is short enough for an exact product.
    const Raw rest = raw - n * Scalar(0.693359375) + n * Scalar(2.1219444005469058e-4);
    const Raw series = taylor<0>(Pack{rest}).raw;
    // Adding 1.5 / epsilon puts n in the lowest bits, from where it is shifted into the exponent.
    const Bits shifted = Bits(n + Scalar(1.5) / epsilon<Scalar>) << (is_float ? 23 : 52);
    return {Raw(Bits(series) + shifted)};
  }

 private:
  static constexpr bool is_float = sizeof(Scalar) == 4;
  using Word = std::conditional_t<is_float, std::uint32_t, std::uint64_t>;
  using Bits [[gnu::vector_size(Bytes)]] = Word;
  using Unaligned [[gnu::vector_size(Bytes), gnu::aligned(sizeof(Scalar))]] = Scalar;

  // GCC fills a vector entry by entry, unless the very function that says so has the instructions.
  DISCERN_AVX2 static void fill_avx2(Raw& to, Scalar value) { to = value - Raw{}; }
  DISCERN_AVX512 static void fill_avx512(Raw& to, Scalar value) { to = value - Raw{}; }

  /// The terms of exp(x) from the power K on, divided by x^K.
  template <int K, std::int64_t Factorial = 1>
  static DISCERN_INLINE Pack taylor(const Pack& x) {
    const Pack term{Raw{} + static_cast<Scalar>(1.0 / Factorial)};
    if constexpr (K == (is_float ? 7 : 13)) {
      return term;
    } else {
      return term.plus(x, taylor<K + 1, Factorial*(K + 1)>(x));
    }
  }
};
#endif

}  // namespace discern::detail
