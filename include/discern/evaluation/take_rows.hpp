#pragma once

#include <type_traits>

#include "discern/core/checks.hpp"
#include "discern/core/sample_input.hpp"
#include "discern/table/learn_schema.hpp"

namespace Eigen {

// Only a caller who has a sparse matrix need pay for including its definition.
template <typename, int, typename>
class SparseMatrix;

}  // namespace Eigen

namespace discern::detail {

/// The caller's X, from which a validation takes rows. It is checked here: a fit would find a bad
/// value too, but would give its row within the split.
template <typename Scalar, typename Samples>
class RowSource {
 public:
  template <typename Labels>
  RowSource(const Samples& X, const Labels& /*y*/, bool takes_gaps) : input_(X) {
    check_samples(input_.samples(), takes_gaps ? Gaps::allowed : Gaps::refused);
  }

  /// An Eigen matrix over their copy in `storage`, which is dense or sparse as X is.
  auto take(const Indices& rows, SampleStorage<Scalar>& storage) const {
    const SampleView<Scalar> taken = input_.samples().pick(rows, storage);
    if constexpr (std::is_same_v<typename Samples::StorageKind, Eigen::Dense>) {
      using Rows = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
      return Eigen::Map<const Rows>(storage.dense.data(), count(rows), taken.feature_count());
    } else {
      const SparseView<Scalar>& csr = taken.sparse;
      return Eigen::Map<const Eigen::SparseMatrix<Scalar, Eigen::RowMajor, int>>(
          count(rows), csr.feature_count, csr.starts[count(rows)], csr.starts, csr.features,
          csr.values);
    }
  }

 private:
  SampleInput<Scalar> input_;
};

/// A table's roles are judged once, on all its rows. Its levels are learned in each split.
template <typename Scalar>
class RowSource<Scalar, Table> {
 public:
  template <typename Labels>
  RowSource(const Table& table, const Labels& y, bool /*takes_gaps*/)
      : table_(with_roles(table, learn_schema(table, y))) {}

  Table take(const Indices& rows, SampleStorage<Scalar>& /*storage*/) const {
    return table_.take(rows);
  }

 private:
  Table table_;
};

}  // namespace discern::detail
