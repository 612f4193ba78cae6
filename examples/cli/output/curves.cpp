#include "output/curves.hpp"

#include <algorithm>
#include <cmath>

#include "errors.hpp"
#include "output/chart.hpp"

namespace discern::cli {
namespace {

/// As many classes as a chart can tell apart. Of more, those that are ranked worst.
std::vector<const ClassRanking*> drawn_rankings(const Evaluation& evaluation) {
  constexpr std::size_t most = 6;
  std::vector<std::pair<double, const ClassRanking*>> by_area;
  by_area.reserve(evaluation.rankings.size());
  for (const ClassRanking& ranking : evaluation.rankings)
    by_area.emplace_back(evaluation.rankings.size() > most ? ranking.roc_auc() : 0, &ranking);
  std::sort(by_area.begin(), by_area.end());
  std::vector<const ClassRanking*> drawn(std::min(most, by_area.size()));
  for (std::size_t i = 0; i < drawn.size(); ++i) drawn[i] = by_area[i].second;
  return drawn;
}

/// In per cent, without the points that are within a pixel of the one before.
Series visible_curve(std::size_t colour, const std::vector<std::pair<double, double>>& shares) {
  Series curve{"", colour, {}, Look::curve};
  for (const auto& point : shares) {
    const double x = 100 * point.first, y = 100 * point.second;
    if (curve.points.empty() || &point == &shares.back() ||
        std::hypot(x - curve.points.back().first, y - curve.points.back().second) > 0.3)
      curve.points.emplace_back(x, y);
  }
  return curve;
}

std::string square_chart(const char* caption, const char* across, const char* up,
                         const std::vector<Series>& series, double most = 100) {
  const auto axis = [most](const char* title) { return Axis{title, false, false, {}, most}; };
  return concat("<figure><figcaption>", caption, "</figcaption>",
                svg_chart(axis(across), axis(up), series, 420, 360), "</figure>");
}

Series reference_line(double first, double last, double width = 100) {
  return {"", 0, {{0, first}, {width, last}}, Look::reference};
}

TextRows gains_table(const ClassRanking& ranking) {
  const double samples = ranking.members() + ranking.others();
  TextRows rows = {
      {"highest scores", "samples", "of the class", "recall %", "precision %", "lift"}};
  for (const int part : {1, 2, 5, 10, 20, 30, 40, 50, 75, 100}) {
    const double flagged = std::round(samples * part / 100);
    if (flagged < 5 && part < 100) continue;
    const Gain gain = ranking.gain(flagged / samples);
    rows.push_back({concat(part, "%"), concat(std::llround(flagged)),
                    concat(std::llround(gain.recall * ranking.members())), percent(gain.recall),
                    percent(gain.precision), decimals(gain.lift, 2)});
  }
  return rows;
}

}  // namespace

std::string ranking_charts(const Evaluation& evaluation) {
  const std::vector<const ClassRanking*> drawn = drawn_rankings(evaluation);
  if (drawn.empty()) return "";
  std::vector<Series> rocs = {reference_line(0, 100)}, precisions;
  if (drawn.size() == 1) {
    const double by_chance = 100 * drawn[0]->gain(1).precision;
    precisions.push_back(reference_line(by_chance, by_chance));
  }
  std::vector<std::string> names;
  for (const ClassRanking* ranking : drawn) {
    std::vector<std::pair<double, double>> roc, steps;
    double recall = 0;
    for (const OperatingPoint& point : ranking->curve()) {
      roc.emplace_back(point.false_positive_rate, point.recall);
      if (point.recall == recall) continue;
      steps.emplace_back(recall, point.precision);
      steps.emplace_back(point.recall, point.precision);
      recall = point.recall;
    }
    rocs.push_back(visible_curve(names.size(), roc));
    precisions.push_back(visible_curve(names.size(), steps));
    names.push_back(concat(evaluation.model_classes[ranking->class_index()], ": AUC ",
                           percent(ranking->roc_auc()), "%, average precision ",
                           percent(ranking->average_precision()), "%"));
  }
  const std::size_t all = evaluation.rankings.size();
  return concat("<p>",
                all > drawn.size() ? concat("The ", drawn.size(), " of the ", all,
                                            " classes with the lowest AUC, each against the rest. ")
                : all > 1          ? "Each class against the rest. "
                                   : "",
                "A dashed line is a pick at random.</p>", html_legend(names),
                square_chart("ROC curve", "false positive rate %", "recall %", rocs),
                square_chart("Precision-recall curve", "recall %", "precision %", precisions));
}

std::string gains_tables(const Evaluation& evaluation) {
  std::string html;
  for (const ClassRanking* ranking : drawn_rankings(evaluation)) {
    html += concat("<details", html.empty() ? " open" : "", "><summary>",
                   html_text(evaluation.model_classes[ranking->class_index()]), "</summary>",
                   html_table(gains_table(*ranking)), "</details>\n");
  }
  if (html.empty()) return html;
  return "<p>What the samples with the highest scores for a class hold. The lift is how many times "
         "as much of the class they find as a pick at random would.</p>" +
         html;
}

std::string calibration_chart(const Evaluation& evaluation) {
  if (evaluation.calibration.empty()) return "";
  Series bins;
  double highest = 1;
  for (const CalibrationBin& bin : evaluation.calibration) {
    bins.points.emplace_back(100 * bin.probability, 100 * bin.observed);
    highest = std::max({highest, 100 * bin.probability, 100 * bin.observed});
  }
  const double most = std::min(100.0, 1.15 * highest);
  const bool of_one_class = evaluation.model_classes.size() == 2 && !evaluation.rankings.empty();
  return concat("<p>The samples in groups of about equal size, by ",
                of_one_class
                    ? "their probability of " +
                          html_text(evaluation.model_classes[evaluation.rankings[0].class_index()])
                    : "the probability of their likeliest class",
                ". True probabilities lie on the dashed line.</p>",
                square_chart("", "mean probability %", "came true %",
                             {reference_line(0, most, most), bins}, most));
}

}  // namespace discern::cli
