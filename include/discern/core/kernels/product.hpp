#pragma once

#include "discern/core/kernels/product_kernel.hpp"
#include "discern/core/parallel.hpp"
#include "discern/core/precompiled.hpp"
#include "discern/core/view.hpp"

namespace discern::detail {

/// The work to split into threads for a product: none where the user's BLAS threads it already.
constexpr double product_work([[maybe_unused]] Index rows, [[maybe_unused]] Index cols,
                              [[maybe_unused]] Index depth) {
#ifdef EIGEN_USE_BLAS
  return 0;
#else
  return size_product(rows, cols, depth) / 4;  // Vector instructions make these operations cheap.
#endif
}

/// Every general matrix product goes through here, so the kernels are compiled once.
template <typename Scalar>
struct Product {
  static void run(Output<Scalar>& out, const ProductTask<Scalar>& task);
};

template <typename Scalar>
void Product<Scalar>::run(Output<Scalar>& out, const ProductTask<Scalar>& task) {
  const Index rows = out.rows();
  const Index cols = out.cols();
  if (rows == 0 || cols == 0 || task.a.cols() == 0) {
    if (!task.add) out.setZero();
    return;
  }
#ifdef EIGEN_USE_BLAS
  if (!task.add) out.setZero();
  task.a.visit([&](const auto& a) {
    task.b.visit([&](const auto& b) {
      if (!task.lower_only) {
        out.noalias() += task.factor * a * b;
        return;
      }
      for_blocks(cols, 128, [&](Index j, Index width) {
        const Matrix<Scalar> panel = task.factor * a.bottomRows(rows - j) * b.middleCols(j, width);
        for (Index i = 0; i < width; ++i) {
          out.col(j + i).tail(rows - j - i) += panel.col(i).tail(rows - j - i);
        }
      });
    });
  });
#else
  const ProductKernel<Scalar> kernel;
  const double work = product_work(rows, task.lower_only ? cols / 2 : cols, task.a.cols());
  const Index threads = threads_for(work);
  // Threads share out the bands of rows if there are enough, and the columns if not.
  Index bands = ceil_divide(rows, kernel.band_rows);
  const bool split_rows = task.lower_only || bands >= 2 * threads || rows >= cols;
  if (split_rows) bands = round_up(bands, task.lower_only && threads > 1 ? 2 * threads : threads);
  const Index height = round_up(ceil_divide(rows, bands), kernel.tile_rows);
  const Index width = round_up(ceil_divide(cols, split_rows ? 1 : threads), kernel.tile_cols);
  const Index across = ceil_divide(cols, width);
  const Index tasks = ceil_divide(rows, height) * across;
  parallel_for(tasks, work, [&](Index i) {
    const Index row = (tasks - 1 - i) / across * height;  // The longest bands of a triangle first.
    const Index col = i % across * width;
    const Index end = lesser(row + height, rows);
    kernel.run(task, out, row, end - row, col, task.lower_only ? end : lesser(width, cols - col));
  });
#endif
}

DISCERN_COMPILE_ONCE(struct Product);

/// out = a * b
template <typename A, typename B, typename Scalar = typename A::Scalar>
void assign_product(Output<typename A::Scalar> out, const A& a, const B& b) {
  Product<Scalar>::run(out, {a, b});
}

/// out += factor * a * b
template <typename A, typename B, typename Scalar = typename A::Scalar>
void add_product(Output<typename A::Scalar> out, const A& a, const B& b, double factor = 1) {
  Product<Scalar>::run(out, {a, b, static_cast<Scalar>(factor), true});
}

template <typename A, typename B>
Matrix<typename A::Scalar> product(const A& a, const B& b) {
  Matrix<typename A::Scalar> result(a.rows(), b.cols());
  assign_product(result, a, b);
  return result;
}

}  // namespace discern::detail
