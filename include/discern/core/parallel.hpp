#pragma once

// The only use of OpenMP. Tasks write to separate places, so a repeat gives the same bytes.

#include <exception>

#include "discern/core/threads.hpp"
#include "discern/core/types.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace discern::detail {

/// The threads that about `work` arithmetic operations deserve.
inline Index threads_for([[maybe_unused]] double work) {
#ifdef _OPENMP
  constexpr double least_work_a_thread = 1e5;
  if (omp_in_parallel() == 0) {
    const double threads =
        lesser<double>(lesser(omp_get_max_threads(), thread_limit()), work / least_work_a_thread);
    return greater<Index>(1, static_cast<Index>(threads));
  }
#endif
  return 1;
}

/// Calls `task(i)` for each i below `tasks`, which together do about `work` operations.
template <typename Task>
void parallel_for(Index tasks, [[maybe_unused]] double work, const Task& task) {
#ifdef _OPENMP
  const auto threads = static_cast<int>(lesser(tasks, threads_for(work)));
  if (threads > 1) {
    std::exception_ptr failure;  // An exception must not leave a parallel region.
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (Index i = 0; i < tasks; ++i) {
      try {
        task(i);
      } catch (...) {
#pragma omp critical(discern_failure)
        failure = std::current_exception();
      }
    }
    if (failure) std::rethrow_exception(failure);
    return;
  }
#endif
  for (Index i = 0; i < tasks; ++i) task(i);
}

/// Calls `task(first, size)` for blocks of `block` items out of `items`, in parallel.
template <typename Task>
void parallel_blocks(Index items, Index block, double work, const Task& task) {
  parallel_for(ceil_divide(items, block), work,
               [&](Index i) { task(i * block, lesser(block, items - i * block)); });
}

/// Calls `task(first, size)` for one share of `items` a thread.
template <typename Task>
void parallel_shares(Index items, double work, const Task& task) {
  constexpr Index multiple = 8;  // Whole vector registers, and no cache line with two writers.
  const Index unit = multiple * threads_for(work);
  parallel_blocks(items, greater<Index>(1, ceil_divide(items, unit)) * multiple, work, task);
}

/// Calls `task(first, size)` for blocks of `block` items out of `items`, in order.
template <typename Task>
void for_blocks(Index items, Index block, const Task& task) {
  for (Index first = 0; first < items; first += block) task(first, lesser(block, items - first));
}

}  // namespace discern::detail
