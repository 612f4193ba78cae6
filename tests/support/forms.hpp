#pragma once

#include <discern/core/kernels/vectors.hpp>
#include <utility>
#include <vector>

/// The forms of the kernels that can run here, from the plain one up.
inline std::vector<discern::detail::Vectors> runnable_forms() {
  using discern::detail::Vectors;
#ifdef DISCERN_EMULATE_VECTORS
  const Vectors widest = Vectors::avx512;
#else
  const Vectors widest = discern::detail::best_vectors();
#endif
  std::vector<Vectors> forms;
  for (const Vectors form : {Vectors::plain, Vectors::avx2, Vectors::avx512}) {
    if (form <= widest) forms.push_back(form);
  }
  return forms;
}

/// While this lives, the kernels take that form.
class UsingForm {
 public:
  explicit UsingForm(discern::detail::Vectors form)
      : before_(std::exchange(discern::detail::chosen_vectors(), form)) {}
  UsingForm(const UsingForm&) = delete;
  UsingForm& operator=(const UsingForm&) = delete;
  ~UsingForm() { discern::detail::chosen_vectors() = before_; }

 private:
  discern::detail::Vectors before_;
};
