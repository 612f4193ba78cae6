#pragma once

// Sums, streams and kernels each bring a design of their own, so a program compiles only the kinds
// that it fits on. A linear method is written once for all of them.

#include <functional>
#include <memory>

#include "discern/core/options.hpp"

namespace discern::detail {

template <typename Scalar>
class Design;

struct DesignRequest {
  bool centre = true;
  ClassWeight weighting = ClassWeight::none;

  /// Whether the solver works by passes alone, so that an estimate of the Gram matrix will do.
  bool by_passes = false;
};

template <typename Scalar>
using DesignSource = std::function<std::unique_ptr<Design<Scalar>>(const DesignRequest&)>;

}  // namespace discern::detail
