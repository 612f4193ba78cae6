#pragma once

#include <array>
#include <limits>
#include <string>

#include "discern/core/progress.hpp"
#include "discern/file/sections.hpp"

namespace discern::detail {

inline void write_estimate(Writer& out, const Estimate& estimate) {
  out.section("held_out", [&] {
    const auto interval = [&](const char* name, const Interval& range) {
      out.numbers<double>(name, std::array{range.low, range.high});
    };
    out.real("rows", as_double(estimate.rows));
    out.real("accuracy", estimate.accuracy);
    interval("accuracy_interval", estimate.accuracy_interval);
    out.real("largest_class_share", estimate.largest_class_share);
    out.real("log_loss", *estimate.log_loss);
    if (!estimate.roc_auc) return;
    out.real("roc_auc", *estimate.roc_auc);
    interval("roc_auc_interval", estimate.roc_auc_interval);
    out.real("average_precision", *estimate.average_precision);
  });
}

inline Estimate read_estimate(const Section& in) {
  const auto interval = [&](const char* name) {
    const std::vector<double> ends = in[name].numbers<double>();
    require_intact(ends.size() == 2, "an interval does not have two ends");
    return Interval{ends[0], ends[1]};
  };
  Estimate estimate;
  estimate.rows = in["rows"].size((std::numeric_limits<int>::max)());
  estimate.accuracy = in["accuracy"].real();
  estimate.accuracy_interval = interval("accuracy_interval");
  estimate.largest_class_share = in["largest_class_share"].real();
  estimate.log_loss = in["log_loss"].real();
  if (!in.find("roc_auc")) return estimate;
  estimate.roc_auc = in["roc_auc"].real();
  estimate.roc_auc_interval = interval("roc_auc_interval");
  estimate.average_precision = in["average_precision"].real();
  return estimate;
}

inline void write_report(Writer& out, const FitReport& report) {
  out.section("report", [&] {
    out.text("stop", to_string(report.stop));
    out.numbers<double>("objective", report.objective);
    out.texts("notes", report.notes);
    out.section("chosen", [&] {
      for (const auto& [name, value] : report.chosen) out.real(name, value);
    });
    out.texts("warnings", report.warnings);
    if (report.held_out) write_estimate(out, *report.held_out);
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
  if (const auto held_out = in.find("held_out")) report.held_out = read_estimate(*held_out);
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
