#pragma once

// Programs that link discern::precompiled take the float and double numerics from that library.
// A header marks a heavy class template with DISCERN_COMPILE_ONCE(class Name), and defines its
// heavy members outside the class. Without the library the mark means nothing.

#include <Eigen/Core>

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name, not an expression.
#if defined(DISCERN_INSTANTIATE)
#define DISCERN_EACH_SCALAR(form, name) \
  extern template form(name, float);    \
  extern template form(name, double);   \
  template form(name, DISCERN_INSTANTIATE)
#elif defined(DISCERN_PRECOMPILED)
#define DISCERN_EACH_SCALAR(form, name) \
  extern template form(name, float);    \
  extern template form(name, double)
#else
#define DISCERN_EACH_SCALAR(form, name) static_assert(true)
#endif

#define DISCERN_CLASS_OF(name, Scalar) name<Scalar>
#define DISCERN_MODEL_OF(Method, Scalar) class MethodModel<Method<Scalar>>

#define DISCERN_COMPILE_ONCE(name) DISCERN_EACH_SCALAR(DISCERN_CLASS_OF, name)

/// A method's struct, and the model around it.
#define DISCERN_COMPILE_METHOD_ONCE(Method) \
  DISCERN_COMPILE_ONCE(struct Method);      \
  DISCERN_EACH_SCALAR(DISCERN_MODEL_OF, Method)
// NOLINTEND(bugprone-macro-parentheses)

#ifdef DISCERN_PRECOMPILED
namespace discern::detail {

// Eigen allocates differently under different -march flags, and mixing them corrupts the heap.
// The library defines this for its own flags only, so a mismatch is a link error with this name.
template <int Alignment, int OwnAllocator>
bool compile_with_the_same_flags_as_discern_precompiled();

#ifndef DISCERN_INSTANTIATE
inline const bool flags_match =
    compile_with_the_same_flags_as_discern_precompiled<EIGEN_DEFAULT_ALIGN_BYTES,
                                                       !EIGEN_MALLOC_ALREADY_ALIGNED>();
#endif

}  // namespace discern::detail
#endif
