#pragma once

// The matrix product on one thread, after Goto and van de Geijn (2008). Unlike Eigen's, it reads
// the right operand in place, which is most of the cost when the left one has a row a class, and
// it compiles once for all storage orders.

#include <algorithm>
#include <cstring>

#include "discern/core/kernels/pack.hpp"
#include "discern/core/kernels/scratch.hpp"
#include "discern/core/view.hpp"

namespace discern::detail {

/// out = factor * a * b, or out += that.
template <typename Scalar>
struct ProductTask {
  View<Scalar> a, b;
  Scalar factor = 1;
  bool add = false;
  bool lower_only = false;  ///< Entries above the diagonal are left alone.
  /// The rows of the whole job, if `a` is one thread's share. They set the order of the sums.
  Index all_rows = a.rows();
};

template <typename Scalar>
class ProductKernel {
 public:
  const Index pack_rows = widest_lanes<Scalar>();
  const Index tile_rows = 3 * pack_rows;
  const Index tile_cols = widest_registers() / 4;
  const Index band_rows = 8 * tile_rows;  // A packed band stays in the L2 cache.

  /// Computes rows [row, row + rows) and columns [col, col + cols) of the task.
  void run(const ProductTask<Scalar>& task, Output<Scalar>& out, Index row, Index rows, Index col,
           Index cols) const {
    const Index depth = task.a.cols();
    const Index step = even_part(depth, depth_at_once(task.all_rows, task.b.by_rows()));
    const Index padded_rows = round_up(rows, pack_rows);
    Scratch<Scalar> memory((padded_rows + (task.b.by_rows() ? group_cols : tile_cols)) * step);
    Scalar* const band = memory.data();
    Scalar* const panels = band + padded_rows * step;
    for (Index k = 0; k < depth; k += step) {
      const Index size = lesser(step, depth - k);
      const View<Scalar> right = task.b.block(k, col, size, cols);
      const Index share = ceil_divide(size * tile_rows, rows);
      pack_band(task.a.block(row, k, rows, size), band);
      for (Index j = 0; j < cols; j += tile_cols) {
        const Index width = lesser(tile_cols, cols - j);
        Tile tile{band, panels, 1, tile_cols, size, task.factor, task.add || k > 0};
        if (right.by_rows()) {
          if (j % group_cols == 0)
            pack_panels(right.middleCols(j, lesser(group_cols, cols - j)), panels);
          tile.b += j % group_cols * size;
        } else if (width < tile_cols) {
          pack_panels(right.middleCols(j, width), panels);
        } else {
          tile.b = right.data() + j * right.stride();
          tile.b_across = right.stride();
          tile.b_down = 1;
        }
        Index fetched =
            !right.by_rows() && rows > 2 * tile_rows && j + 2 * tile_cols <= cols ? 0 : size;
        for (Index i = row; i < row + rows; i += tile_rows, tile.a += tile_rows * size) {
          const Index height = lesser(tile_rows, row + rows - i);
          const Index hidden = task.lower_only ? col + j - i : -tile_cols;
          if (hidden >= height) continue;
          // The next columns of b, a share with each tile, so that none has to wait for memory.
          for (const Index end = lesser(fetched + share, size); fetched < end;
               fetched += 64 / sizeof(Scalar)) {
            for (Index c = 0; c < tile_cols; ++c)
              prefetch(tile.b + (tile_cols + c) * tile.b_across + fetched);
          }
          place(tile, &out(i, col + j), out.outerStride(), height, width, hidden);
        }
      }
    }
  }

 private:
  static constexpr Index most_depth = 256;
  static constexpr Index group_cols = 1024 / sizeof(Scalar);  // Long runs suit the prefetcher.

  struct Tile {
    const Scalar* a;
    const Scalar* b;
    Index b_across, b_down;  // The steps between b's columns, and between its rows.
    Index depth;
    Scalar factor;
    bool add;
  };

  /// With few rows the product waits on memory, so it reads b in the order that b is stored.
  Index depth_at_once(Index rows, bool b_by_rows) const {
    if (rows > 2 * tile_rows) return most_depth;
    return b_by_rows ? 32 : 4 * most_depth;
  }

  Index even_part(Index size, Index most) const {
    return round_up(ceil_divide(size, ceil_divide(size, most)), pack_rows);
  }

  /// Lays each strip of `tile_rows` rows out column by column, padded to whole registers.
  void pack_band(const View<Scalar>& a, Scalar* to) const {
    const Index depth = a.cols();
    const Index whole = a.rows() / tile_rows * tile_rows;
    if (!a.by_rows()) cut_lines(a.data(), a.stride(), depth, whole, tile_rows, to);
    for (Index i = a.by_rows() ? 0 : whole; i < a.rows(); i += tile_rows) {
      const View<Scalar> strip = a.middleRows(i, lesser(tile_rows, a.rows() - i));
      const Index height = round_up(strip.rows(), pack_rows);
      Eigen::Map<Matrix<Scalar>> packed(to + i * depth, height, depth);
      if (height > strip.rows()) packed.setZero();
      strip.copy_to(packed.topRows(strip.rows()));
    }
  }

  /// Lays each panel of `tile_cols` columns out row by row, padded with zeros.
  void pack_panels(const View<Scalar>& b, Scalar* to) const {
    const Index depth = b.rows();
    const Index whole = b.cols() / tile_cols * tile_cols;
    cut_lines(b.data(), b.stride(), depth, whole, tile_cols, to);
    for (Index k = 0; k < depth && whole < b.cols(); ++k) {
      for (Index j = 0; j < tile_cols; ++j)
        to[whole * depth + k * tile_cols + j] = whole + j < b.cols() ? b(k, whole + j) : 0;
    }
  }

  /// Cuts lines of memory into pieces, and puts the first pieces of all lines together, then the
  /// second ones, and so on. A few lines go at once, while the next few are on their way.
  static void cut_lines(const Scalar* from, Index stride, Index lines, Index length, Index piece,
                        Scalar* to) {
    constexpr Index together = 8;
    constexpr Index unit = lesser<Index>(4, lanes<Scalar>);  // It divides every piece.
    for (Index first = 0; first < lines; first += together) {
      const Index end = lesser(first + together, lines);
      const Index ahead = end + together <= lines ? together * stride : 0;
      for (Index start = 0; start < length; start += piece) {
        Scalar* place = to + start * lines + first * piece;
        for (Index line = first; line < end; ++line, place += piece) {
          const Scalar* const source = from + line * stride + start;
          prefetch(source + ahead);
          prefetch(source + ahead + piece - 1);
          for (Index i = 0; i < piece; i += unit)
            std::memcpy(place + i, source + i, unit * sizeof(Scalar));
        }
      }
    }
  }

  /// Writes a tile to `out`, except for the top `hidden + j` entries of each column j.
  void place(Tile tile, Scalar* out, Index stride, Index height, Index width, Index hidden) const {
    const Index packs = height > 2 * pack_rows ? 3 : height > pack_rows ? 2 : 1;
    if (height == packs * pack_rows && width == tile_cols && hidden + width <= 1) {
      multiply(packs, tile, out, stride);
      return;
    }
    Scalar part[3 * most_lanes<Scalar> * 8];
    const bool add = tile.add;
    tile.add = false;
    multiply(packs, tile, part, tile_rows);
    for (Index j = 0; j < width; ++j) {
      for (Index i = greater<Index>(0, hidden + j); i < height; ++i) {
        out[j * stride + i] = part[j * tile_rows + i] + (add ? out[j * stride + i] : 0);
      }
    }
  }

  static void multiply(Index packs, const Tile& tile, Scalar* out, Index stride) {
    with_widest_vectors([&](auto form) DISCERN_KERNEL {
      if (packs == 3) return multiply<3>(form, tile, out, stride);
      if (packs == 2) return multiply<2>(form, tile, out, stride);
      multiply<1>(form, tile, out, stride);
    });
  }

  template <int Packs, typename Form>
  static DISCERN_INLINE void multiply(Form, const Tile& tile, Scalar* out, Index stride) {
    using P = Pack<Scalar, Form>;
    constexpr Index width = Form::registers / 4;
    P sums[width][Packs];
    DISCERN_UNROLL
    for (Index j = 0; j < width; ++j) {
      DISCERN_UNROLL
      for (Index i = 0; i < Packs; ++i) sums[j][i] = P::all(0);
      prefetch(out + j * stride);
    }
    const Scalar* a = tile.a;
    const Scalar* b = tile.b;
    const Index across = tile.b_across;
    for (Index k = tile.depth; k > 0; --k, a += Packs * P::lanes, b += tile.b_down) {
      P left[Packs];
      DISCERN_UNROLL
      for (Index i = 0; i < Packs; ++i) left[i] = P::load(a + i * P::lanes);
      DISCERN_UNROLL
      for (Index j = 0; j < width; ++j) {
        const P right = P::all(b[j * across]);
        DISCERN_UNROLL
        for (Index i = 0; i < Packs; ++i) sums[j][i] = sums[j][i].plus(left[i], right);
      }
    }
    const P factor = P::all(tile.factor);
    const bool add = tile.add;
    DISCERN_UNROLL
    for (Index j = 0; j < width; ++j) {
      DISCERN_UNROLL
      for (Index i = 0; i < Packs; ++i) {
        Scalar* const to = out + j * stride + i * P::lanes;
        (add ? P::load(to) : P::all(0)).plus(sums[j][i], factor).store(to);
      }
    }
  }
};

}  // namespace discern::detail
