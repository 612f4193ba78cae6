#pragma once

// Chooses the vector instructions at run time, so that a program built with no flags runs on any
// x86-64 processor and still uses all of its own. A hot loop is written once, for any width:
//
//     with_widest_vectors([&](auto form) DISCERN_KERNEL {
//       using P = Pack<Scalar, decltype(form)>;
//       for (Index i = 0; i < size; i += P::lanes) (P::load(x + i) * P::all(2)).store(x + i);
//     });
//
// The lambda is compiled for each form, so keep it to the loop. Whatever it calls with a `P` must
// be DISCERN_INLINE, or a lambda marked DISCERN_KERNEL: any other function is compiled for the
// plain form. So is the task of a `parallel_for`, which therefore goes outside.

#include "discern/core/types.hpp"

// Windows is left out because GCC does not align its stack for wide registers there.
#if defined(__GNUC__) && defined(__x86_64__) && defined(EIGEN_VECTORIZE) && !defined(_WIN32) && \
    !defined(__INTEL_COMPILER) && !defined(__NVCOMPILER) && !defined(__CUDACC__)
#ifndef EIGEN_VECTORIZE_AVX512
#define DISCERN_ADDS_AVX512
#if !defined(EIGEN_VECTORIZE_AVX2) || !defined(EIGEN_VECTORIZE_FMA)
#define DISCERN_ADDS_AVX2
#endif
#endif
#endif

// Tests define this, to run a form's logic on a processor that lacks its instructions.
#ifdef DISCERN_EMULATE_VECTORS
#define DISCERN_AVX2
#define DISCERN_AVX512
#else
#define DISCERN_AVX2 __attribute__((target("avx2,fma"), flatten))
#define DISCERN_AVX512 __attribute__((target("avx2,fma,avx512f,avx512dq,avx512vl"), flatten))
#endif

#if defined(__GNUC__)
#define DISCERN_KERNEL __attribute__((always_inline))
#define DISCERN_INLINE __attribute__((always_inline)) inline
// Loops over registers must unroll at -O2 too, or their arrays end up in memory.
#define DISCERN_UNROLL _Pragma("GCC unroll 8")
#else
#define DISCERN_KERNEL
#define DISCERN_INLINE EIGEN_ALWAYS_INLINE
#define DISCERN_UNROLL
#endif

namespace discern::detail {

/// The form that the compiler's flags allow, on any processor. With none, x86-64 has SSE2.
struct PlainForm {
#if defined(EIGEN_VECTORIZE_AVX512) || EIGEN_ARCH_ARM64
  static constexpr int registers = 32;
#else
  static constexpr int registers = 16;
#endif
};

template <int Bytes>
struct WideForm {
  static constexpr int registers = Bytes == 64 ? 32 : 16;
};

enum class Vectors { plain, avx2, avx512 };

/// The widest form that this processor runs, or `plain` if the compiler's flags already give it.
inline Vectors best_vectors() {
#ifdef DISCERN_ADDS_AVX512
  __builtin_cpu_init();  // A model may be fitted before main.
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return Vectors::plain;
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl"))
    return Vectors::avx512;
#endif
#ifdef DISCERN_ADDS_AVX2
  return Vectors::avx2;
#else
  return Vectors::plain;
#endif
}

/// The form in use. Only tests change it, and never during a call of the library.
inline Vectors& chosen_vectors() {
  static Vectors chosen = best_vectors();
  return chosen;
}

#ifdef DISCERN_ADDS_AVX2
template <typename Kernel>
DISCERN_AVX2 auto with_avx2(const Kernel& kernel) {
  return kernel(WideForm<32>());
}
#endif

#ifdef DISCERN_ADDS_AVX512
template <typename Kernel>
DISCERN_AVX512 auto with_avx512(const Kernel& kernel) {
  return kernel(WideForm<64>());
}
#endif

/// Returns `kernel(form)`, for the form in use.
template <typename Kernel>
auto with_widest_vectors(const Kernel& kernel) {
#ifdef DISCERN_ADDS_AVX512
  if (chosen_vectors() == Vectors::avx512) return with_avx512(kernel);
#endif
#ifdef DISCERN_ADDS_AVX2
  if (chosen_vectors() == Vectors::avx2) return with_avx2(kernel);
#endif
  return kernel(PlainForm());
}

}  // namespace discern::detail
