#pragma once

#include <type_traits>

#include "discern/core/kernels/pack.hpp"
#include "discern/core/types.hpp"

namespace discern::detail {

/// A read-only matrix in someone else's memory, in either storage order.
///
/// The order is a run-time fact, so code that takes a View compiles once for each scalar.
template <typename Scalar_>
class View {
 public:
  using Scalar = Scalar_;
  using Stored = Eigen::Map<const Matrix<Scalar>, Eigen::Unaligned, Eigen::OuterStride<>>;

  View() = default;

  /// `matrix` must pass `fits`.
  template <typename Derived>
  View(const Eigen::MatrixBase<Derived>& matrix)
      : data_(matrix.derived().data()),
        rows_(matrix.rows()),
        cols_(matrix.cols()),
        by_rows_(!has_whole_columns(matrix.derived())) {
    if (by_rows_) {
      stride_ = rows_ > 1 ? matrix.derived().rowStride() : cols_;
    } else {
      stride_ = cols_ > 1 ? matrix.derived().colStride() : rows_;
    }
  }

  /// Whether each column, or else each row, is one run of memory.
  template <typename Derived>
  static bool fits(const Derived& matrix) {
    return has_whole_columns(matrix) || has_whole_columns(matrix.transpose());
  }

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  bool by_rows() const { return by_rows_; }
  const Scalar* data() const { return data_; }
  Index stride() const { return stride_; }

  Scalar operator()(Index row, Index col) const { return data_[offset(row, col)]; }

  /// The memory as a column-major matrix: this matrix, or its transpose if `by_rows()`.
  Stored stored() const {
    return {data_, by_rows_ ? cols_ : rows_, by_rows_ ? rows_ : cols_,
            Eigen::OuterStride<>(stride_)};
  }

  /// Calls `use` with this matrix as an Eigen expression.
  template <typename Use>
  void visit(const Use& use) const {
    const Stored memory = stored();
    by_rows_ ? use(memory.transpose()) : use(memory);
  }

  View transpose() const { return {data_, cols_, rows_, stride_, !by_rows_}; }

  View block(Index row, Index col, Index rows, Index cols) const {
    return {data_ + offset(row, col), rows, cols, stride_, by_rows_};
  }
  View middleRows(Index first, Index size) const { return block(first, 0, size, cols_); }
  View middleCols(Index first, Index size) const { return block(0, first, rows_, size); }

  void copy_to(Output<Scalar> out) const {
    if (rows_ == 0) return;  // There is no storage to step through.
    if (!by_rows_) {
      out = stored();
      return;
    }
    constexpr Index band = 64;  // The lines of a band stay in the cache while they are filled.
    for (Index col = 0; col < cols_; col += band) {
      transpose_into(data_ + col, stride_, lesser(band, cols_ - col), rows_,
                     out.data() + col * out.outerStride(), out.outerStride());
    }
  }

  Matrix<Scalar> copy() const {
    Matrix<Scalar> result(rows_, cols_);
    copy_to(result);
    return result;
  }

  Matrix<Scalar> copy_columns(const Indices& columns) const {
    Matrix<Scalar> result(rows_, count(columns));
    for (Index j = 0; j < result.cols(); ++j) middleCols(columns[j], 1).copy_to(result.col(j));
    return result;
  }

 private:
  View(const Scalar* data, Index rows, Index cols, Index stride, bool by_rows)
      : data_(data), rows_(rows), cols_(cols), stride_(stride), by_rows_(by_rows) {}

  template <typename Derived>
  static bool has_whole_columns(const Derived& matrix) {
    return (matrix.rows() <= 1 || matrix.rowStride() == 1) &&
           (matrix.cols() <= 1 || matrix.colStride() >= matrix.rows());
  }

  Index offset(Index row, Index col) const {
    return by_rows_ ? row * stride_ + col : col * stride_ + row;
  }

  const Scalar* data_ = nullptr;
  Index rows_ = 0;
  Index cols_ = 0;
  Index stride_ = 0;
  bool by_rows_ = false;
};

/// A caller's Eigen expression as a View: in place where its memory allows, or else in `copy`.
template <typename Scalar, typename Derived>
View<Scalar> view_of(const Eigen::DenseBase<Derived>& matrix, Matrix<Scalar>& copy) {
  if constexpr (std::is_same_v<typename Derived::Scalar, Scalar> &&
                (static_cast<unsigned>(Derived::Flags) & Eigen::DirectAccessBit) != 0) {
    if (View<Scalar>::fits(matrix.derived())) return matrix.derived().matrix();
  }
  copy = matrix.derived().template cast<Scalar>();
  return copy;
}

/// The same, with the copy's memory.
template <typename Scalar>
class Input {
 public:
  template <typename Derived>
  explicit Input(const Eigen::DenseBase<Derived>& matrix) : view_(view_of(matrix, copy_)) {}

  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  View<Scalar> view() const { return view_; }

  /// Users hold one sample a row. Everything below the public classes takes one a column.
  View<Scalar> samples() const { return view_.transpose(); }

 private:
  Matrix<Scalar> copy_;
  View<Scalar> view_;
};

}  // namespace discern::detail
