#pragma once

#include <algorithm>

#include "discern/core/kernels/product.hpp"
#include "discern/linalg/gram.hpp"

namespace discern::detail {

/// Solves with a lower triangular L, whose upper triangle is never read.
///
/// Each solve halves L until it is small, so that nearly all the work is matrix products, and
/// gives each thread its own right-hand sides.
template <typename Scalar>
class Triangular {
 public:
  explicit Triangular(const View<Scalar>& lower) : L_(lower) {}

  /// b = L^-1 b
  void solve(Output<Scalar> b) const;

  /// b = b L^-1
  void solve_right(Output<Scalar> b) const;

  /// b = b L^-T
  void solve_right_transposed(Output<Scalar> b) const;

  /// L^-1, with zeros above the diagonal.
  Matrix<Scalar> inverse() const;

  /// The squared length of each column of L^-1, which is the diagonal of (LL')^-1.
  Vector<Scalar> inverse_column_squares() const;

 private:
  static constexpr Index substitution_size = 24;
  static constexpr Index panel = 96;

  Index size() const { return L_.rows(); }
  Index half() const { return (size() / 2 + 11) / 24 * 24; }
  Triangular trailing(Index first) const {
    return Triangular(L_.block(first, first, size() - first, size() - first));
  }
  Triangular top() const { return Triangular(L_.block(0, 0, half(), half())); }
  Triangular bottom() const { return trailing(half()); }
  View<Scalar> corner() const { return L_.block(half(), 0, size() - half(), half()); }
  double work(Index sides) const { return product_work(size(), size() / 2, sides); }

  void solve_share(Output<Scalar> b) const;
  // b is a share of `sides` rows, and its result does not depend on how they were shared.
  void solve_right_share(Output<Scalar> b, Index sides) const;
  void solve_right_transposed_share(Output<Scalar> b, Index sides) const;
  static void subtract(Output<Scalar> out, const View<Scalar>& a, const View<Scalar>& b,
                       Index sides) {
    Product<Scalar>::run(out, {a, b, -1, true, false, sides});
  }

  /// b = b L^-T from the first column on, or b = b L^-1 from the last one back, for a small L.
  void substitute(Output<Scalar>& b, bool backwards) const;

  /// Calls `use(first, columns)` with panels of L^-1, from the diagonal down.
  template <typename Use>
  void for_inverse_panels(const Use& use) const {
    parallel_blocks(size(), panel, work(size()) / 3, [&](Index first, Index width) {
      Matrix<Scalar> columns = Matrix<Scalar>::Identity(size() - first, width);
      trailing(first).solve_share(columns);
      use(first, columns);
    });
  }

  View<Scalar> L_;
};

template <typename Scalar>
void Triangular<Scalar>::solve(Output<Scalar> b) const {
  constexpr Index block = 768;  // The recursion passes over a block many times: keep it in cache.
  parallel_shares(b.cols(), work(b.cols()), [&](Index share, Index share_size) {
    for_blocks(share_size, block,
               [&](Index first, Index width) { solve_share(b.middleCols(share + first, width)); });
  });
}

template <typename Scalar>
void Triangular<Scalar>::solve_right(Output<Scalar> b) const {
  parallel_shares(b.rows(), work(b.rows()), [&](Index first, Index rows) {
    solve_right_share(b.middleRows(first, rows), b.rows());
  });
}

template <typename Scalar>
void Triangular<Scalar>::solve_right_transposed(Output<Scalar> b) const {
  parallel_shares(b.rows(), work(b.rows()), [&](Index first, Index rows) {
    solve_right_transposed_share(b.middleRows(first, rows), b.rows());
  });
}

template <typename Scalar>
Matrix<Scalar> Triangular<Scalar>::inverse() const {
  Matrix<Scalar> result(size(), size());
  for_inverse_panels([&](Index first, const Matrix<Scalar>& columns) {
    result.block(0, first, first, columns.cols()).setZero();
    result.block(first, first, columns.rows(), columns.cols()) = columns;
  });
  return result;
}

template <typename Scalar>
Vector<Scalar> Triangular<Scalar>::inverse_column_squares() const {
  Vector<Scalar> squares(size());
  for_inverse_panels([&](Index first, const Matrix<Scalar>& columns) {
    for (Index j = 0; j < columns.cols(); ++j) squares(first + j) = columns.col(j).squaredNorm();
  });
  return squares;
}

template <typename Scalar>
void Triangular<Scalar>::solve_share(Output<Scalar> b) const {
  if (size() > substitution_size + 1) {
    top().solve_share(b.topRows(half()));
    add_product(b.bottomRows(size() - half()), corner(), b.topRows(half()), -1);
    bottom().solve_share(b.bottomRows(size() - half()));
    return;
  }
  // Transposed, the substitution runs along the right-hand sides, in vector registers.
  Matrix<Scalar> sides = View<Scalar>(b).transpose().copy();
  solve_right_transposed_share(sides, sides.rows());
  View<Scalar>(sides).transpose().copy_to(b);
}

template <typename Scalar>
void Triangular<Scalar>::solve_right_share(Output<Scalar> b, Index sides) const {
  if (size() > substitution_size + 1) {
    bottom().solve_right_share(b.rightCols(size() - half()), sides);
    subtract(b.leftCols(half()), b.rightCols(size() - half()), corner(), sides);
    top().solve_right_share(b.leftCols(half()), sides);
    return;
  }
  substitute(b, true);
}

template <typename Scalar>
void Triangular<Scalar>::solve_right_transposed_share(Output<Scalar> b, Index sides) const {
  if (size() > substitution_size + 1) {
    top().solve_right_transposed_share(b.leftCols(half()), sides);
    subtract(b.rightCols(size() - half()), b.leftCols(half()), corner().transpose(), sides);
    bottom().solve_right_transposed_share(b.rightCols(size() - half()), sides);
    return;
  }
  substitute(b, false);
}

template <typename Scalar>
void Triangular<Scalar>::substitute(Output<Scalar>& b, bool backwards) const {
  constexpr Index most = substitution_size + 1;
  constexpr Index registers = 4;
  const Index n = size();
  const auto column = [&](Index turn) { return backwards ? n - 1 - turn : turn; };
  Scalar factors[most][most];  // In the order of their use.
  for (Index j = 0; j < n; ++j) {
    for (Index k = 0; k < j; ++k) factors[j][k] = backwards ? -L_(column(k), column(j)) : -L_(j, k);
    factors[j][j] = 1 / L_(column(j), column(j));
  }
  with_widest_vectors([&](auto form) DISCERN_KERNEL {
    using P = Pack<Scalar, decltype(form)>;
    constexpr Index height = registers * P::lanes;
    P solved[most][registers];
    Scalar part[most][height];  // The last rows, padded with zeros.
    for (Index first = 0; first < b.rows(); first += height) {
      const Index rows = lesser(height, b.rows() - first);
      for (Index j = 0; j < n && rows < height; ++j) {
        std::fill_n(part[j], height, Scalar(0));
        std::copy_n(&b(first, column(j)), rows, part[j]);
      }
      for (Index j = 0; j < n; ++j) {
        Scalar* const entries = rows < height ? part[j] : &b(first, column(j));
        P sums[registers];
        DISCERN_UNROLL
        for (Index r = 0; r < registers; ++r) sums[r] = P::load(entries + r * P::lanes);
        for (Index k = 0; k < j; ++k) {
          const P factor = P::all(factors[j][k]);
          DISCERN_UNROLL
          for (Index r = 0; r < registers; ++r) sums[r] = sums[r].plus(solved[k][r], factor);
        }
        const P inverse = P::all(factors[j][j]);
        DISCERN_UNROLL
        for (Index r = 0; r < registers; ++r)
          (solved[j][r] = sums[r] * inverse).store(entries + r * P::lanes);
      }
      for (Index j = 0; j < n && rows < height; ++j)
        std::copy_n(part[j], rows, &b(first, column(j)));
    }
  });
}

DISCERN_COMPILE_ONCE(class Triangular);

}  // namespace discern::detail
