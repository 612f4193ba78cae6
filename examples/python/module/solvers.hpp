#pragma once

#include <nanobind/eigen/dense.h>
#include <nanobind/stl/optional.h>

#include <discern/discern.hpp>

#include "samples.hpp"

namespace discern::python {

template <typename Scalar>
void bind_solvers(nb::class_<AnyClassifier<Scalar>> model) {
  using Array = const Dense<Scalar>&;
  const nb::call_guard<nb::gil_scoped_release> released;
  model.def_static(
      "lasso_homotopy",
      [](Array D, Array Y, double lambda) {
        return lasso_homotopy(rows_of(D), rows_of(Y), lambda);
      },
      released);
  model.def_static(
      "lasso_ista",
      [](Array D, Array Y, double lambda, std::optional<int> max_iterations,
         std::optional<double> tolerance) {
        IstaOptions options;
        options.max_iterations = max_iterations.value_or(options.max_iterations);
        options.tolerance = tolerance.value_or(options.tolerance);
        IstaResult<Scalar> result = lasso_ista(rows_of(D), rows_of(Y), lambda, options);
        return std::tuple(std::move(result.codes), result.converged);
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), released);
  model.def_static(
      "omp", [](Array D, Array Y, Index sparsity) { return omp(rows_of(D), rows_of(Y), sparsity); },
      released);
  model.def_static(
      "transform_update",
      [](Array X, Array Z, double mu) {
        return TransformUpdate<Scalar>(rows_of(X), mu).solve(rows_of(Z));
      },
      released);
}

}  // namespace discern::python
