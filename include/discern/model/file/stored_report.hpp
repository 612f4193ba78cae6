#pragma once

#include <string>

#include "discern/core/progress.hpp"
#include "discern/model/file/sections.hpp"

namespace discern::detail {

inline void write_report(Writer& out, const FitReport& report) {
  out.section("report", [&] {
    out.text("stop", to_string(report.stop));
    out.numbers<double>("objective", report.objective);
    out.texts("notes", report.notes);
    out.section("chosen", [&] {
      for (const auto& [name, value] : report.chosen) out.real(name, value);
    });
  });
}

inline FitReport read_report(const Section& in) {
  FitReport report;
  for (const StopReason reason : {StopReason::max_iterations, StopReason::cancelled}) {
    if (in["stop"].text() == to_string(reason)) report.stop = reason;
  }
  report.objective = in["objective"].numbers<double>();
  report.notes = in["notes"].texts();
  in["chosen"].for_each([&](std::string_view name, const Section& value) {
    report.chosen[std::string(name)] = value.real();
  });
  return report;
}

}  // namespace discern::detail
