#pragma once

// The caller's X, dense or sparse, from which each split copies its rows.

#include <Eigen/SparseCore>
#include <type_traits>

#include "discern/core/checks.hpp"

namespace discern::detail {

template <typename Scalar>
class DenseRows {
 public:
  template <typename Derived>
  explicit DenseRows(const Derived& X) : input_(X) {}

  /// A fit would find a bad value too, but would give its row within the split, not within X.
  void check() const { check_values("X", input_.view()); }

  Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> take(
      const Indices& rows) const {
    const View<Scalar> samples = input_.samples();
    Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> taken(count(rows),
                                                                                 samples.rows());
    Eigen::Map<Matrix<Scalar>> columns(taken.data(), taken.cols(), taken.rows());
    for (Index j = 0; j < count(rows); ++j) samples.middleCols(rows[j], 1).copy_to(columns.col(j));
    return taken;
  }

 private:
  Input<Scalar> input_;
};

template <typename Scalar>
class SparseRows {
 public:
  using Rows = Eigen::SparseMatrix<Scalar, Eigen::RowMajor>;

  template <typename Derived>
  explicit SparseRows(const Derived& X) : all_(X.template cast<Scalar>()) {}

  void check() const {}

  Rows take(const Indices& rows) const {
    Rows taken(count(rows), all_.cols());
    for (Index i = 0; i < count(rows); ++i) {
      taken.startVec(i);
      for (typename Rows::InnerIterator entry(all_, rows[i]); entry; ++entry)
        taken.insertBackByOuterInnerUnordered(i, entry.col()) = entry.value();
    }
    taken.finalize();
    return taken;
  }

 private:
  Rows all_;
};

template <typename Scalar, typename Derived>
using RowSource = std::conditional_t<std::is_base_of_v<Eigen::SparseMatrixBase<Derived>, Derived>,
                                     SparseRows<Scalar>, DenseRows<Scalar>>;

}  // namespace discern::detail
