// How an exported header reads a time, and makes its codes.

#include <cmath>

#include "output/c_header.hpp"
#include "output/c_time_code.hpp"

namespace discern::cli {

void add_c_time_cells(const Schema& schema, CWriter& out) {
  std::vector<std::string> lines;
  for (Index i = 0; i < schema.input_count(); ++i) {
    const detail::Timeline& line = schema.input(i).timeline;
    lines.push_back(
        c_braces(line.order ? concat("'", "ydm"[static_cast<int>(*line.order)], "'") : "0",
                 line.has_dates ? 1 : 0, line.first_year, c_double(line.first), c_double(line.last),
                 line.least_zone, line.most_zone));
  }
  out.add(c_code::timeline_type);
  out.add_array("@_timeline", "timelines", lines);
  out.add(c_code::time_cells);
}

void add_c_codes(const Schema& schema, CWriter& out) {
  using detail::Timeline;
  out.add(c_code::time_parts);
  std::vector<std::string> codes;
  std::string earlier = "NAN";
  for (Index i = 0; i < schema.input_count(); ++i) {
    const SchemaColumn& column = schema.input(i);
    const std::string x = concat("x[", i, "]"), line = concat("@_timelines + ", i);
    if (column.role != Role::time) {
      codes.push_back(x);
      continue;
    }
    const auto filled = [&](const std::string& value, const SchemaColumn& part) {
      return concat("@_filled(", value, ", ", out.real(part.filled(std::nan(""))), ")");
    };
    codes.push_back(filled(concat("@_day_number(", line, ", ", x, ")"), column.parts[0]));
    for (std::size_t k = 0; k < column.timeline.cycles.size(); ++k) {
      const Timeline::Cycle cycle = column.timeline.cycles[k];
      std::vector<double> of_place;
      of_place.reserve(Timeline::place_count(cycle));
      for (int place = 0; place < Timeline::place_count(cycle); ++place)
        of_place.push_back(column.parts[k + 1].read(Timeline::level_at(cycle, place)).value_or(0));
      const std::string name = concat("cycle_", codes.size());
      out.add_reals(name, of_place);
      codes.push_back(concat("@_in_cycle(", line, ", ", Timeline::period_of(cycle), ", @_", name,
                             ", ", x, ")"));
    }
    if (column.timeline.has_interval)
      codes.push_back(filled(concat(x, " - ", earlier), column.parts.back()));
    if (column.has_dates()) earlier = x;
  }
  out.add("\n/* Puts a time's parts in its place. */\n",
          "static inline void @_to_codes(const @_real *x, @_real *codes) {\n");
  for (std::size_t k = 0; k < codes.size(); ++k) out.add("  codes[", k, "] = ", codes[k], ";\n");
  out.add("}\n");
}

}  // namespace discern::cli
