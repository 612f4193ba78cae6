#pragma once

// Whatever the caller gives a fitted model, as samples.

#include <memory>
#include <utility>

#include "discern/core/sample_input.hpp"
#include "discern/file/stored_schema.hpp"
#include "discern/table/row.hpp"

namespace discern::detail {

/// The schema of a model that was fitted on a matrix: numbers, by their places.
inline SchemaPointer schema_of_numbers(Index inputs) {
  require(inputs <= 1'000'000, "the model has ", inputs,
          " features, which is too many for a table");
  return std::make_shared<const Schema>(std::vector<SchemaColumn>(inputs));
}

/// The stages start from the codes, and only the schema can make those of a text.
inline void refuse_export_of_words(const Schema& schema) {
  if (const Index i = schema.first_with(Role::words); i != Schema::no_input) {
    reject("the model cannot be exported: ", quoted_text(schema.name_of(i)),
           " is free text, which needs its vocabulary and the rules that find its words; serve it "
           "with FittedModel, or leave that column out");
  }
}

template <typename Scalar>
class TableSamples {
 public:
  TableSamples(const Schema& schema, Table table)
      : codes_(schema.encode<Scalar>(std::move(table))) {}

  SampleView<Scalar> samples() const { return {View<Scalar>(codes_).transpose()}; }

 private:
  Matrix<Scalar> codes_;
};

template <typename Scalar>
struct RowSample {
  const Row& row;

  SampleView<Scalar> samples() const { return {View<Scalar>(row.codes<Scalar>())}; }
};

}  // namespace discern::detail
