#pragma once

// Python's arrays as Eigen matrices, in Python's own memory.

#include <nanobind/ndarray.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>

#include <Eigen/SparseCore>
#include <discern/core/threads.hpp>
#include <discern/table.hpp>

namespace discern::python {

namespace nb = nanobind;

template <typename Number>
using List = nb::ndarray<nb::numpy, const Number, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <typename Scalar>
using Dense = nb::ndarray<nb::numpy, const Scalar, nb::ndim<2>, nb::device::cpu>;

/// The number of columns, and SciPy's three CSR arrays.
template <typename Scalar>
using Sparse = std::tuple<Index, List<int>, List<int>, List<Scalar>>;

template <typename Scalar>
using Samples = std::variant<Table*, Dense<Scalar>, Sparse<Scalar>>;

template <typename Number>
std::vector<Number> vector_of(const List<Number>& list) {
  return {list.data(), list.data() + list.size()};
}

template <typename Scalar>
auto rows_of(const Dense<Scalar>& X) {
  using Strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  return Eigen::Map<const Matrix<Scalar>, Eigen::Unaligned, Strides>(
      X.data(), X.shape(0), X.shape(1), Strides(X.stride(1), X.stride(0)));
}

template <typename Scalar>
auto rows_of(const Sparse<Scalar>& X) {
  const auto& [columns, starts, indices, values] = X;
  return Eigen::Map<const Eigen::SparseMatrix<Scalar, Eigen::RowMajor>>(
      starts.size() - 1, columns, values.size(), starts.data(), indices.data(), values.data());
}

/// A table is filled for one call, which uses it up.
template <typename Scalar>
Table rows_of(Table* table) {
  return std::move(*table);
}

/// Calls `use` with X as the library takes it, while other Python threads run.
template <typename Scalar, typename Use>
auto with_samples(const Samples<Scalar>& X, int threads, const Use& use) {
  const nb::gil_scoped_release released;
  const ThreadLimit limit(threads);
  return std::visit([&](const auto& given) { return use(rows_of<Scalar>(given)); }, X);
}

}  // namespace discern::python
