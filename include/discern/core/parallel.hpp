#pragma once

// The only use of OpenMP. Tasks write to separate places, so a repeat gives the same bytes.

#include <exception>

#include "discern/core/threads.hpp"
#include "discern/core/types.hpp"

#ifdef _OPENMP
#include <omp.h>
#ifndef _WIN32
#include <pthread.h>
#endif
#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#endif
#endif

namespace discern::detail {

#ifdef _OPENMP
/// Whether the other threads are worth waiting for.
///
/// A parallel region ends when its last thread does. If another process holds a core, each short
/// region then costs a whole time slice of the scheduler. So the calling thread keeps account of
/// the time that the others save it and cost it, and after a loss it does some work alone. It also
/// starts alone, so that no fit is tried on threads until it is long enough to bear a loss.
class Teamwork {
 public:
  static Teamwork& of_this_thread() {
    thread_local Teamwork teamwork;
    return teamwork;
  }

  bool pays() const { return work_alone_ <= 0; }

  void record_alone(double seconds) { work_alone_ -= seconds; }

  /// A region on `threads` threads ran from `start` to `end`, and this one worked for `busy` of it.
  void record(double start, double end, double busy, int threads) {
    const double saved = threads * busy - (end - start);
    balance_ = lesser(balance_ + lesser(saved, most_gain), most_credit);
    if (balance_ >= most_credit) patience_ = least_patience;
    work_alone_ -= busy;
    if (balance_ > -least_loss) return;
    // Each new loss lengthens the pause, so trying again costs an ever smaller part of the time.
    work_alone_ = lesser(-balance_ * patience_, longest_pause);
    patience_ = lesser(4 * patience_, 64.0);
    balance_ = 0;
  }

 private:
  // In seconds. The credit lets a quiet machine's rare delays pass.
  static constexpr double most_credit = 8e-3;
  static constexpr double most_gain = 1e-3;
  static constexpr double least_loss = 2e-3;
  static constexpr double longest_pause = 0.25;
  static constexpr double least_patience = 8;

  double balance_ = 0;
  double patience_ = least_patience;
  double work_alone_ = least_patience * least_loss;
};

/// Whether OpenMP's threads are there. A forked child has none of its parent's, and GCC's runtime
/// would wait for them for ever, so the thread that forked works alone from then on.
class Team {
 public:
  static bool is_lost() { return watching_ && lost_; }

 private:
  static inline thread_local bool had_threads_ = true;
  static inline thread_local bool lost_ = false;

  static bool watch_forks() {
#ifdef _WIN32
    return false;
#else
    const auto before = [] {
#if __has_include(<sys/single_threaded.h>)
      had_threads_ = __libc_single_threaded == 0;  // A daemon that forks at its start loses none.
#endif
    };
    return pthread_atfork(before, nullptr, [] { lost_ = lost_ || had_threads_; }) == 0;
#endif
  }

  // From the program's start, because the threads may be those of another library's work.
  static inline const bool watching_ = watch_forks();
};
#endif

/// The threads that about `work` arithmetic operations deserve.
inline Index threads_for([[maybe_unused]] double work) {
#ifdef _OPENMP
  constexpr double least_work_a_thread = 1e5;
  if (omp_in_parallel() == 0 && !Team::is_lost()) {
    const double most = lesser(omp_get_max_threads(), thread_limit());
    return greater<Index>(1, static_cast<Index>(lesser(most, work / least_work_a_thread)));
  }
#endif
  return 1;
}

/// A reference to a callable that takes a task's number, so that the loop below compiles once.
class TaskRef {
 public:
  template <typename Task>
  explicit TaskRef(const Task& task)
      : task_(&task),
        call_([](const void* own, Index i) { (*static_cast<const Task*>(own))(i); }) {}

  void operator()(Index i) const { call_(task_, i); }

 private:
  const void* task_;
  void (*call_)(const void*, Index);
};

inline void run_tasks(Index tasks, [[maybe_unused]] double work, TaskRef task) {
#ifdef _OPENMP
  const auto threads = static_cast<int>(lesser(tasks, threads_for(work)));
  if (threads > 1) {
    constexpr double work_worth_any_wait = 5e7;
    Teamwork& teamwork = Teamwork::of_this_thread();
    const double start = omp_get_wtime();
    if (!teamwork.pays() && work < work_worth_any_wait) {
      const ThreadLimit as_in_a_region(1);  // The tasks must split their work as they would there.
      for (Index i = 0; i < tasks; ++i) task(i);
      return teamwork.record_alone(omp_get_wtime() - start);
    }
    std::exception_ptr failure;  // An exception must not leave a parallel region.
    double busy = 0;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (Index i = 0; i < tasks; ++i) {
      const double task_start = omp_get_wtime();
      try {
        task(i);
      } catch (...) {
#pragma omp critical(discern_failure)
        failure = std::current_exception();
      }
      if (omp_get_thread_num() == 0) busy += omp_get_wtime() - task_start;
    }
    teamwork.record(start, omp_get_wtime(), busy, threads);
    if (failure) std::rethrow_exception(failure);
    return;
  }
#endif
  for (Index i = 0; i < tasks; ++i) task(i);
}

/// Calls `task(i)` for each i below `tasks`, which together do about `work` operations.
template <typename Task>
void parallel_for(Index tasks, double work, const Task& task) {
  run_tasks(tasks, work, TaskRef(task));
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
