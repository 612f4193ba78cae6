#pragma once

#include <array>
#include <string>

#include "discern/core/progress.hpp"
#include "discern/file/sections.hpp"

namespace discern::detail {

inline void write_report(Writer& out, const FitReport& report) {
  out.section("report", [&] {
    out.text("stop", to_string(report.stop));
    out.numbers<double>("objective", report.objective);
    out.texts("notes", report.notes);
    out.section("chosen", [&] {
      for (const auto& [name, value] : report.chosen) out.real(name, value);
    });
    out.texts("warnings", report.warnings);
    out.section("trials", [&] {
      for (const Trial& trial : report.trials) {
        out.section(trial.name, [&] {
          out.numbers<double>("score", std::array{trial.score});
          out.real("chosen", trial.chosen ? 1 : 0);
          out.real("weight", trial.weight);
          if (!std::isnan(trial.log_loss)) out.real("log_loss", trial.log_loss);
        });
      }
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
  if (const auto warnings = in.find("warnings")) report.warnings = warnings->texts();
  if (const auto trials = in.find("trials")) {
    trials->for_each([&](std::string_view name, const Section& trial) {
      const std::vector<double> score = trial["score"].numbers<double>();  // NaN if it has none.
      require_intact(score.size() == 1, "a trial does not have one score");
      Trial& read = report.trials.emplace_back(
          Trial{std::string(name), score[0], trial["chosen"].real() != 0});
      read.weight = trial.find("weight").value_or(trial["chosen"]).real();
      if (const auto loss = trial.find("log_loss")) read.log_loss = loss->real();
    });
  }
  return report;
}

}  // namespace discern::detail
