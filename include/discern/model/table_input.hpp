#pragma once

// From the table that `fit` is given to codes, groups and a schema.

#include <memory>
#include <utility>

#include "discern/core/checks.hpp"
#include "discern/model/folds.hpp"
#include "discern/model/table_columns.hpp"
#include "discern/table/learn_schema.hpp"

namespace discern::detail {

/// Says which columns are no features, and why.
inline FitReport remarks_on(const Schema& schema) {
  FitReport report;
  if (const std::string names = list_with_reasons(schema.columns(), Role::left_out); !names.empty())
    report.notes.push_back("left out " + names);
  if (const std::string names = list_with_reasons(schema.columns(), Role::group); !names.empty())
    report.notes.push_back(names + " is no feature; its rows are held out together");
  return report;
}

/// `groups`, joined with those of each column that has that role.
inline Indices groups_of(const Table& table, const Schema& schema, Indices groups) {
  for (Index j = 0; j < table.cols(); ++j) {
    if (schema.columns()[j].role != Role::group) continue;
    Indices ids = Kinds(*table.columns()[j].cells, schema.columns()[j], false).of_row;
    for (Index row = 0; row < count(ids); ++row) {
      if (ids[row] < 0) ids[row] = -1 - row;  // A row without an id stands alone.
    }
    groups = joined(first_equals(ids), first_equals(groups));
  }
  return groups;
}

template <typename Scalar>
class TableInput {
 public:
  TableInput(Table table, const Indices& classes, SampleInfo given);

  std::shared_ptr<const Schema> schema;
  SampleInfo info;
  FitReport remarks;

  SampleView<Scalar> samples() const { return {View<Scalar>(codes_).transpose()}; }
  /// Null if the codes are an ordinary matrix.
  const TableColumns<Scalar>* columns() const { return columns_ ? &*columns_ : nullptr; }

 private:
  Matrix<Scalar> codes_;
  std::optional<TableColumns<Scalar>> columns_;
};

template <typename Scalar>
TableInput<Scalar>::TableInput(Table table, const Indices& classes, SampleInfo given)
    : info(std::move(given)) {
  require(count(classes) == table.rows(), "the table has ", table.rows(), " rows but y has ",
          classes.size(), " labels");
  check_info(info, table.rows());
  // A row of weight 0 is not there, so its levels are not either.
  const Indices rows = positive_entries(info.weights);
  const bool takes_all = rows.empty() || count(rows) == table.rows();
  schema = std::make_shared<const Schema>(
      takes_all ? schema_for_classes(table, classes)
                : schema_for_classes(table.take(rows), pick(classes, rows)));
  info.groups = groups_of(table, *schema, std::move(info.groups));
  remarks = remarks_on(*schema);
  codes_ = schema->encode<Scalar>(std::move(table));
  if (!schema->is_plain()) columns_.emplace(schema);
}

DISCERN_COMPILE_ONCE(class TableInput);

}  // namespace discern::detail
