#pragma once

// The caller's X, dense or sparse. Only a caller who has a sparse matrix includes <Eigen/Sparse>.

#include <algorithm>
#include <climits>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "discern/core/limits.hpp"
#include "discern/core/sample_view.hpp"

namespace discern::detail {

/// The arrays of an Eigen sparse matrix. A line is a row if `by_rows`, and else a column.
template <typename Value, typename Position>
struct CompressedLines {
  Index rows;
  Index cols;
  bool by_rows;
  const Position* starts;
  const Position* sizes;  ///< Null if each line ends where the next one starts.
  const Position* positions;
  const Value* values;

  /// Calls `visit(row, col, value)` for each entry. A caller's own arrays may be wrong, so each
  /// number in them is checked.
  template <typename Visit>
  void for_each(const Visit& visit) const {
    const Index length = by_rows ? cols : rows;
    for (Index line = 0; line < (by_rows ? rows : cols); ++line) {
      const Index end = sizes != nullptr ? starts[line] + sizes[line] : starts[line + 1];
      require(starts[line] >= 0 && starts[line] <= end, "the sparse X's ",
              by_rows ? "row " : "column ", line, " starts at ", starts[line], " and ends at ",
              end);
      for (Index k = starts[line]; k < end; ++k) {
        const Index row = by_rows ? line : positions[k], col = by_rows ? positions[k] : line;
        require(positions[k] >= 0 && positions[k] < length, "the sparse X has an entry at row ",
                row, ", column ", col, " but is ", rows, " x ", cols);
        visit(row, col, values[k]);
      }
    }
  }
};

/// Puts each sample's entries in order, and adds up those of the same feature, as SciPy does.
template <typename Scalar>
SparseSamples<Scalar> with_rising_features(const SparseView<Scalar>& samples) {
  SparseSamples<Scalar> sorted{samples.feature_count};
  std::vector<std::pair<int, int>> order;
  for (Index i = 0; i < samples.sample_count; ++i) {
    order.clear();
    for (int k = samples.starts[i]; k < samples.starts[i + 1]; ++k)
      order.emplace_back(samples.features[k], k);
    std::sort(order.begin(), order.end());
    int last = -1;
    for (const auto& [feature, k] : order) {
      if (std::exchange(last, feature) != feature) sorted.add(feature, 0);
      sorted.values.back() += samples.values[k];
    }
    sorted.end_sample();
  }
  return sorted;
}

template <typename Derived, typename = void>
inline constexpr bool has_compressed_lines = false;

template <typename Derived>
inline constexpr bool has_compressed_lines<
    Derived, std::void_t<decltype(std::declval<const Derived&>().valuePtr())>> = true;

/// X has one sample a row. One sample may also be a column.
enum class Shape { rows, one_sample };

/// Any Eigen matrix or expression as a `SampleView`: in place where its memory allows.
template <typename Scalar>
class SampleInput {
 public:
  template <typename Derived>
  explicit SampleInput(const Eigen::EigenBase<Derived>& X, Shape shape = Shape::rows) {
    const bool is_column = shape == Shape::one_sample && X.cols() == 1;
    require(shape == Shape::rows || is_column || X.rows() == 1, "x is ", X.rows(), " x ", X.cols(),
            "; it must be one row or one column");
    if constexpr (std::is_same_v<typename Derived::StorageKind, Eigen::Dense>) {
      const View<Scalar> view = view_of(X.derived(), dense_);
      samples_.dense = is_column ? view : view.transpose();
    } else if constexpr (has_compressed_lines<Derived>) {
      take_sparse(X.derived(), is_column, true);
    } else {
      take_sparse(typename Derived::PlainObject(X.derived()), is_column, false);
    }
  }

  SampleInput(const SampleInput&) = delete;
  SampleInput& operator=(const SampleInput&) = delete;

  const SampleView<Scalar>& samples() const { return samples_; }

 private:
  template <typename Sparse>
  void take_sparse(const Sparse& X, bool transposed, bool outlives_this) {
    using Position = typename Sparse::StorageIndex;
    // A sparse vector has one line, and no array of starts.
    const bool is_vector = X.outerIndexPtr() == nullptr;
    const Position whole[] = {0, static_cast<Position>(is_vector ? X.nonZeros() : 0)};
    take_lines<typename Sparse::Scalar, Position>(
        {transposed ? X.cols() : X.rows(), transposed ? X.rows() : X.cols(),
         static_cast<bool>(Sparse::IsRowMajor) != transposed, is_vector ? whole : X.outerIndexPtr(),
         X.innerNonZeroPtr(), X.innerIndexPtr(), X.valuePtr()},
        outlives_this && !is_vector);
  }

  template <typename Value, typename Position>
  void take_lines(const CompressedLines<Value, Position>& X, bool outlives_this) {
    require(X.cols <= max_sparse_features, "the sparse X has ", X.cols, " columns; the limit is ",
            max_sparse_features);
    Index entries = 0, last_row = -1, last_col = -1;
    bool repeats_or_falls = false;
    X.for_each([&](Index row, Index col, Value /*value*/) {
      repeats_or_falls |=
          X.by_rows ? row == last_row && col <= last_col : col == last_col && row <= last_row;
      last_row = row;
      last_col = col;
      ++entries;
    });
    require(entries <= INT_MAX, "the sparse X has ", entries, " entries; the limit is ", INT_MAX);

    if constexpr (std::is_same_v<Value, Scalar> && std::is_same_v<Position, int>) {
      if (outlives_this && X.by_rows && X.sizes == nullptr)
        samples_.sparse = {X.cols, X.rows, X.starts, X.positions, X.values};
    }
    if (!samples_.is_sparse()) keep(by_sample(X, entries));
    if (repeats_or_falls) keep(with_rising_features(samples_.sparse));
  }

  void keep(SparseSamples<Scalar> copy) {
    sparse_ = std::make_unique<SparseSamples<Scalar>>(std::move(copy));
    samples_.sparse = sparse_->view();
  }

  template <typename Lines>
  static SparseSamples<Scalar> by_sample(const Lines& X, Index entries) {
    SparseSamples<Scalar> copy{X.cols, std::vector<int>(X.rows + 1), std::vector<int>(entries),
                               std::vector<Scalar>(entries)};
    X.for_each([&](Index row, Index /*col*/, auto /*value*/) { ++copy.starts[row + 1]; });
    for (Index row = 0; row < X.rows; ++row) copy.starts[row + 1] += copy.starts[row];
    std::vector<int> next = copy.starts;
    X.for_each([&](Index row, Index col, auto value) {
      copy.features[next[row]] = static_cast<int>(col);
      copy.values[next[row]++] = static_cast<Scalar>(value);
    });
    return copy;
  }

  Matrix<Scalar> dense_;
  std::unique_ptr<SparseSamples<Scalar>> sparse_;
  SampleView<Scalar> samples_;
};

}  // namespace discern::detail
