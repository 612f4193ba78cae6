// The HTML report.

#include <algorithm>
#include <iterator>

#include "output/chart.hpp"
#include "output/curves.hpp"
#include "output/results.hpp"
#include "output/training.hpp"

namespace discern::cli {
namespace {

constexpr const char* page_start = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2128; background: #fff; max-width: 900px;
       margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere; }
h1 { font-size: 1.6em; margin-bottom: 0; } h2 { font-size: 1.15em; margin: 1.6em 0 .4em; }
p, figcaption { color: #57606a; } p { margin: .4em 0 .8em; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2em .8em; text-align: right; border-bottom: 1px solid #e4e7eb; }
th:first-child, td:first-child { text-align: left; padding-left: 0; }
details { margin: .3em 0; overflow-x: auto; } summary { cursor: pointer; font-weight: 600; }
.matrix { font-size: 13px; margin: .5em 0; } .matrix, .wide { white-space: nowrap; }
.matrix th, .matrix td { border: 0; padding: .25em .4em; font-weight: 400; }
.matrix td { border: 1px solid #e4e7eb; min-width: 2em; text-align: center; }
.matrix span { display: inline-block; max-inline-size: 12em; overflow: hidden; text-overflow: ellipsis;
               vertical-align: bottom; }
.matrix th[scope=col] { text-align: center; vertical-align: bottom; } .matrix th[scope=row] { text-align: right; }
.upright span { writing-mode: vertical-rl; transform: rotate(180deg); }
figure { display: inline-block; margin: 0 0 .5em; max-width: 100%; } figcaption { margin-left: 70px; }
.legend span { display: inline-block; border-left: 1em solid; padding: 0 1.2em 0 .4em; line-height: 1; }
svg { max-width: 100%; font-size: 12px; fill: #57606a; overflow: visible; } .grid { stroke: #e4e7eb; }
</style>
)";

constexpr std::size_t most_classes_in_a_matrix = 20;
constexpr std::size_t most_pairs = 15;

std::string page(const std::string& title, const std::string& description,
                 const std::string& body) {
  return concat(page_start, "<title>", html_text(title), "</title></head><body>\n<h1>",
                html_text(title), "</h1>\n<p>", html_text(description), "</p>\n", body,
                "</body></html>\n");
}

std::string confusion_matrix(const Metrics<std::string>& metrics) {
  const auto& classes = metrics.classes;
  const auto heading = [](const char* scope, const std::string& label) {
    return concat("<th scope='", scope, "' title='", html_text(label), "'><span>", html_text(label),
                  "</span></th>");
  };
  const bool long_names =
      std::any_of(classes.begin(), classes.end(), [](const auto& name) { return name.size() > 4; });
  std::string html =
      concat("<p>True classes in rows, predicted ones in columns.</p><table class='matrix'><tr",
             long_names ? " class='upright'" : "", "><th></th>");
  for (const std::string& label : classes) html += heading("col", label);
  const Matrix<Index> counts = metrics.confusion_matrix();
  for (Index i = 0; i < counts.rows(); ++i) {
    html += "</tr>\n<tr>" + heading("row", classes[i]);
    for (Index j = 0; j < counts.cols(); ++j) {
      const double share = static_cast<double>(counts(i, j)) /
                           static_cast<double>(std::max<Index>(1, counts.row(i).sum()));
      html += counts(i, j) == 0
                  ? "<td></td>"
                  : concat("<td style='background:rgba(", i == j ? "11,107,203," : "209,69,27,",
                           0.12 + 0.45 * share, ")'>", counts(i, j), "</td>");
    }
  }
  return html + "</tr></table>\n";
}

std::string confused_pairs(const Metrics<std::string>& metrics) {
  std::vector<std::pair<std::pair<Index, Index>, Index>> errors;
  std::copy_if(metrics.confusion.begin(), metrics.confusion.end(), std::back_inserter(errors),
               [](const auto& cell) { return cell.first.first != cell.first.second; });
  if (errors.empty()) return "<p>No sample was misclassified.</p>\n";
  std::stable_sort(errors.begin(), errors.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  errors.resize(std::min(errors.size(), most_pairs));
  TextRows rows = {{"true class", "predicted as", "samples", "% of the class"}};
  for (const auto& [cell, count] : errors) {
    const double share =
        static_cast<double>(count) / static_cast<double>(metrics.per_class[cell.first].support);
    rows.push_back(
        {metrics.classes[cell.first], metrics.classes[cell.second], concat(count), percent(share)});
  }
  return concat("<p>The most confused pairs of the ", metrics.classes.size(), " classes.</p>",
                html_table(rows));
}

std::string confusion(const Metrics<std::string>& metrics) {
  if (metrics.classes.empty()) return "";
  return metrics.classes.size() <= most_classes_in_a_matrix ? confusion_matrix(metrics)
                                                            : confused_pairs(metrics);
}

std::string convergence(const std::string& name, std::size_t colour, const FitReport& report) {
  if (report.iterations() < 2 || !report.trials.empty()) return "";
  Series series{"", colour, {}};
  for (int i = 0; i < report.iterations(); ++i)
    series.points.emplace_back(i + 1, report.objective[i]);
  return concat("<figure><figcaption>", html_text(name), "</figcaption>",
                svg_chart({"iteration", false, true}, {"objective"}, {series}, 290, 180),
                "</figure>");
}

std::string candidates(const FitReport& report) {
  if (report.trials.empty()) return "";
  return "<p>Each was measured on training rows that its fit had not seen. The model is the mean "
         "of their probabilities, by these weights.</p>" +
         html_table(candidate_table(report));
}

std::string section(const char* title, const std::string& body) {
  return body.empty() ? "" : concat("<h2>", title, "</h2>\n", body);
}

std::string importance_chart(Ranking ranking) {
  for (auto& feature : ranking) feature.second *= 100;
  return svg_bars("importance of the features", ranking);
}

std::string paragraphs(const std::vector<std::string>& lines) {
  std::string html;
  for (const std::string& line : lines) html += "<p>" + html_text(line) + "</p>\n";
  return html;
}

/// The entries of one method.
using Run = std::vector<const Entry*>;

std::vector<Run> by_method(const Comparison& comparison) {
  std::vector<Run> runs;
  for (const Entry& entry : comparison.entries) {
    if (runs.empty() || runs.back()[0]->method != entry.method) runs.emplace_back();
    runs.back().push_back(&entry);
  }
  return runs;
}

bool is_grid(const Run& run) {
  const std::vector<std::string>& values = run[0]->values;
  return values.size() == 2 && !values[0].empty() && !values[1].empty();
}

/// A grid has too many entries to show each, so its best stands for it.
Run shown(const Run& run) {
  if (!is_grid(run)) return run;
  return {*std::max_element(run.begin(), run.end(), [](const Entry* a, const Entry* b) {
    return a->accuracy() < b->accuracy();
  })};
}

Axis axis_of(const Sweep& sweep) {
  return {sweep.name, false, false, sweep.values};
}

std::string heat_map(const Run& run, const std::vector<Sweep>& sweeps) {
  const std::size_t rows = sweeps[1].values.size();
  std::vector<std::vector<double>> cells(rows);
  for (std::size_t i = 0; i < run.size(); ++i) cells[i % rows].push_back(100 * run[i]->accuracy());
  return concat("<figure><figcaption>", html_text(run[0]->method), ", accuracy %</figcaption>",
                svg_heat_map(axis_of(sweeps[0]), axis_of(sweeps[1]), cells), "</figure>");
}

/// A heat map for each method that has both swept options, and a line for each that has one.
std::string sweep_charts(const std::vector<Run>& runs, const std::vector<Sweep>& sweeps) {
  std::string html;
  for (const Run& run : runs) html += is_grid(run) ? heat_map(run, sweeps) : "";
  for (std::size_t s = 0; s < sweeps.size(); ++s) {
    std::vector<Series> lines;
    for (std::size_t m = 0; m < runs.size(); ++m) {
      if (is_grid(runs[m]) || runs[m][0]->values[s].empty()) continue;
      Series& line = lines.emplace_back(Series{runs[m][0]->method, m, {}});
      for (const Entry* entry : runs[m])
        line.points.emplace_back(line.points.size(), 100 * entry->accuracy());
    }
    html += svg_chart(axis_of(sweeps[s]), {"accuracy %"}, lines, 860, 320);
  }
  return html;
}

std::string split_table(const Comparison& comparison) {
  const std::size_t splits = comparison.entries[0].split_accuracies().size();
  if (splits < 2) return "";
  TextRows rows = {{"split"}};
  for (std::size_t i = 1; i <= splits; ++i) rows[0].push_back(concat(i));
  for (const Entry& entry : comparison.entries) {
    rows.push_back({entry.name()});
    for (const double accuracy : entry.split_accuracies()) rows.back().push_back(percent(accuracy));
  }
  return "<details class='wide'><summary>Accuracy % on each split</summary>" + html_table(rows) +
         "</details>\n";
}

}  // namespace

std::string html_report(const Evaluation& evaluation) {
  return page(
      "Evaluation of " + evaluation.method, evaluation.description,
      html_table(figure_table(evaluation)) +
          section("Warnings", paragraphs(evaluation.training.warnings)) +
          section("Confusion", confusion(evaluation.metrics)) +
          section("Ranking", ranking_charts(evaluation)) +
          section("Gains", gains_tables(evaluation)) +
          section("Calibration", calibration_chart(evaluation)) +
          section("The features that matter most", importance_chart(evaluation.importances)) +
          section("What training expected", paragraphs(evaluation.expected)) +
          section("Candidates", candidates(evaluation.training)) +
          section("Convergence",
                  convergence(outcome(evaluation.training), 0, evaluation.training)) +
          section("Classes", html_table(class_table(evaluation.metrics))));
}

std::string html_report(const Comparison& comparison) {
  const std::vector<Run> runs = by_method(comparison);
  const Entry* const best = &comparison.best();
  std::vector<Series> by_time;
  std::string confusions, curves, choices;
  for (const Run& run : runs) {
    Series& series = by_time.emplace_back(Series{run[0]->method, by_time.size(), {}});
    for (const Entry* entry : shown(run)) {
      series.points.emplace_back(entry->fit_seconds() + entry->predict_seconds(),
                                 100 * entry->accuracy());
      confusions +=
          concat("<details", entry == best ? " open" : "", "><summary>", html_text(entry->name()),
                 "</summary>", confusion(entry->repeats[0].pooled), "</details>\n");
      curves += convergence(entry->name(), series.colour, entry->repeats[0].reports[0]);
      if (choices.empty()) choices = candidates(entry->repeats[0].reports[0]);
    }
  }
  const Axis seconds{"seconds to fit and predict", true};
  return page(
      "Comparison of methods", comparison.description,
      html_table(comparison_table(comparison)) + "<p>" + html_text(comparison.legend()) + "</p>\n" +
          split_table(comparison) +
          section("Accuracy against time", svg_chart(seconds, {"accuracy %"}, by_time, 860, 340)) +
          section("Sweep", sweep_charts(runs, comparison.sweeps)) +
          section(best->repeats.size() > 1 ? "Confusion in the first repeat" : "Confusion",
                  confusions) +
          section("Auto's candidates on the first split", choices) +
          section("Convergence on the first split", curves));
}

}  // namespace discern::cli
