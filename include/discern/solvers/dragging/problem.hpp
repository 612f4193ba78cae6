#pragma once

#include "discern/core/affine_map.hpp"
#include "discern/core/progress.hpp"

namespace discern {

enum class DraggingSolver {
  accelerated,  ///< The fastest solver for the shape of the data.
  alm,          ///< The paper's augmented Lagrangian method.
};

/// The constants of the problem that `solve_dragging` states.
struct DraggingOptions {
  double alpha = 1;   ///< Infinity holds the targets to the dragged labels; not with `alm`.
  double beta = 0.1;  ///< The weight of the within-class scatter.
  double lambda = 1;  ///< The ridge penalty.
  bool intercept = true;
  DraggingSolver solver = DraggingSolver::accelerated;
  int max_iterations = 1000;
  double tolerance = 1e-4;  ///< On the size of a step, relative to the solution.
};

template <typename Scalar>
struct DraggingResult {
  AffineMap<Scalar> map;   ///< W and b
  Matrix<Scalar> targets;  ///< T
  FitReport report;
};

}  // namespace discern
