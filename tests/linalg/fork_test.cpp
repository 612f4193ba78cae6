#if defined(_OPENMP) && !defined(_WIN32)
#include <sys/wait.h>
#include <unistd.h>

#include "support/data.hpp"

TEST_CASE("A forked child finishes work that its parent did on many threads", "[linalg]") {
  const int usual = omp_get_max_threads();
  omp_set_num_threads(2);
  const MatrixXd A = gaussian(700, 700, 1);  // Enough work for threads even on a busy machine.
  const MatrixXd expected = detail::product(A, A);
  pid_t child = 0;
  {
    const ThreadLimit ends_in_the_child(2);
    child = fork();
  }
  if (child == 0) {
    alarm(60);
    _exit(detail::product(A, A).isApprox(expected) ? 0 : 1);
  }
  int status = -1;
  CHECK(waitpid(child, &status, 0) == child);
  CHECK(status == 0);
  CHECK(detail::threads_for(1e9) == 2);
  omp_set_num_threads(usual);
}
#endif
