#pragma once

// Filling a table from Python's objects, and what a model knows of its columns.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <discern/table/schema.hpp>
#include <limits>

#include "samples.hpp"

namespace discern::python {

/// False if `value` is neither a text, a float, an int that a float holds, nor None.
inline bool push_cell(Cells& cells, nb::handle value) {
  std::string_view text;
  double number = std::numeric_limits<double>::quiet_NaN();
  const bool is_float = PyFloat_Check(value.ptr()), is_int = PyLong_Check(value.ptr());
  if (nb::try_cast(value, text)) {
    cells.push(text);
  } else if (value.is_none() || ((is_float || is_int) && nb::try_cast(value, number) &&
                                 (is_float || number < 0x1p53))) {
    cells.push(number);
  } else {
    return false;
  }
  return true;
}

inline void bind_table(nb::module_& module) {
  nb::enum_<Role>(module, "Role")
      .value("number", Role::number)
      .value("category", Role::category)
      .value("words", Role::words)
      .value("time", Role::time)
      .value("group", Role::group)
      .value("left_out", Role::left_out);

  nb::enum_<DateOrder>(module, "DateOrder")
      .value("ymd", DateOrder::ymd)
      .value("dmy", DateOrder::dmy)
      .value("mdy", DateOrder::mdy);

  nb::class_<Table>(module, "Table")
      .def(nb::init())
      .def("add_numbers",
           [](Table& table, const std::string& name, const List<double>& numbers) {
             table.add(name, Cells(vector_of(numbers)));
           })
      .def("add_objects",
           [](Table& table, const std::string& name, const nb::typed<nb::list, nb::object>& values,
              nb::handle as_cell) {
             Cells cells;
             cells.reserve(static_cast<Index>(values.size()));
             for (const nb::handle value : values) {
               if (!push_cell(cells, value) && !push_cell(cells, as_cell(value)))
                 throw InvalidInput("column \"" + name + "\" has text that is not valid Unicode");
             }
             table.add(name, std::move(cells));
           })
      .def("set_role", [](Table& table, Index column, Role role) { table.set_role(column, role); })
      .def("set_date_order", [](Table& table, Index column, DateOrder order) {
        table.set_date_order(column, order);
      });

  nb::class_<SchemaColumn>(module, "Column")
      .def_ro("name", &SchemaColumn::name)
      .def_ro("role", &SchemaColumn::role)
      .def_ro("reason", &SchemaColumn::reason)
      .def_ro("words_are_gaps", &SchemaColumn::words_are_gaps)
      .def_prop_ro("date_order", [](const SchemaColumn& column) { return column.timeline.order; })
      .def_prop_ro("levels", &SchemaColumn::levels);
  nb::class_<Schema>(module, "Schema")
      .def_prop_ro("columns", &Schema::columns)
      .def_prop_ro("inputs", &Schema::inputs)
      .def_prop_ro("has_names", &Schema::has_names)
      .def_prop_ro("is_plain", &Schema::is_plain)
      .def("name_of", &Schema::name_of)
      .def("surprises", [](const Schema& schema, const Table& table) {
        const nb::gil_scoped_release released;
        std::vector<std::string> texts;
        for (const ColumnNote& note : schema.inspect(table)) {
          if (note.is_unusual) texts.push_back(note.text());
        }
        return texts;
      });
}

}  // namespace discern::python
