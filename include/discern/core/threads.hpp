#pragma once

#include <limits>

#include "discern/core/errors.hpp"

namespace discern {
namespace detail {

inline int& thread_limit() {
  thread_local int limit = (std::numeric_limits<int>::max)();
  return limit;
}

}  // namespace detail

/// While this lives, the library's calls from the thread that made it use at most `threads`
/// threads. Other threads, and OpenMP's own settings, are left as they are. Throws `InvalidInput`
/// unless `threads` is at least 1.
///
///     const ThreadLimit limit(1);
///     model.fit(X, y);
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads) : before_(detail::thread_limit()) {
    detail::require(threads >= 1, "threads is ", threads, "; it must be at least 1");
    if (threads < before_) detail::thread_limit() = threads;
  }
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit() { detail::thread_limit() = before_; }

 private:
  int before_;
};

}  // namespace discern
