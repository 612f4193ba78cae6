#pragma once

#include "discern/core/sample_input.hpp"
#include "discern/model/table_input.hpp"

namespace discern {

/// The groups that a fair split of X must keep together: your own `groups`, joined with the copies
/// of each row. Give them to any split. It is empty if every row stands alone.
///
/// Where the columns have so few values that rows are equal by chance, equal rows are not joined.
template <typename Derived, typename Labels = Indices>
Indices related_rows(const Eigen::EigenBase<Derived>& X, const Labels& /*y*/ = {},
                     const Indices& groups = {}) {
  using Scalar = std::conditional_t<std::is_same_v<typename Derived::Scalar, float>, float, double>;
  detail::check_info({{}, groups}, X.rows());
  return detail::RelatedRows<Scalar>::find(detail::SampleInput<Scalar>(X).samples(), groups);
}

/// The same for a table, whose ids that repeat are groups too. Its labels help to tell those.
template <typename Labels>
Indices related_rows(const Table& table, const Labels& y, const Indices& groups = {}) {
  const auto labels = detail::to_labels<std::remove_cv_t<typename Labels::value_type>>(y);
  const detail::TableInput<double> given(
      table, detail::class_indices(labels, detail::sorted_classes(labels)), {{}, groups});
  return detail::RelatedRows<double>::find(given.samples(), given.info.groups);
}

}  // namespace discern
