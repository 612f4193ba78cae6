#include "output/results.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "output/training.hpp"
#include "readers/cells.hpp"

namespace discern::cli {
namespace {

template <class Figure>
double mean_over(const Entry& entry, const Figure& figure) {
  double sum = 0;
  for (const auto& repeat : entry.repeats) sum += figure(repeat);
  return sum / static_cast<double>(entry.repeats.size());
}

std::string seconds_text(double seconds) {
  return decimals(seconds, seconds < 1e-4 ? 7 : seconds < 0.01 ? 5 : 3);
}

Json json_of(const Evaluation& evaluation) {
  const Metrics<std::string>& metrics = evaluation.metrics;
  Json json = {{"method", evaluation.method}};
  for (const auto& [name, value] : evaluation.figures) json[name] = value;
  for (const char* list : {"classes", "confusion"}) json[list] = Json::array();
  for (std::size_t c = 0; c < metrics.classes.size(); ++c) {
    const ClassMetrics& own = metrics.per_class[c];
    json["classes"].push_back({{"label", metrics.classes[c]},
                               {"precision", own.precision},
                               {"recall", own.recall},
                               {"f1", own.f1},
                               {"support", own.support}});
  }
  for (const auto& [cell, count] : metrics.confusion) {
    json["confusion"].push_back({{"true", metrics.classes[cell.first]},
                                 {"predicted", metrics.classes[cell.second]},
                                 {"count", count}});
  }
  return json;
}

bool is_tuned(const Comparison& comparison) {
  return std::any_of(comparison.entries.begin(), comparison.entries.end(),
                     [](const Entry& entry) { return !entry.repeats[0].tuned.empty(); });
}

Json json_of(const Comparison& comparison) {
  Json list = Json::array();
  for (const Entry& entry : comparison.entries) {
    Json json = {{"method", entry.method}};
    for (std::size_t s = 0; s < entry.values.size(); ++s)
      json[comparison.sweeps[s].name] = entry.values[s];
    json["accuracy"] = entry.accuracy();
    json["deviation"] = entry.deviation();
    json["balanced_accuracy"] = entry.balanced_accuracy();
    json["fit_seconds"] = entry.fit_seconds();
    json["predict_seconds"] = entry.predict_seconds();
    json["split_accuracies"] = entry.split_accuracies();
    if (entry.p_value) {
      json["p_value"] = *entry.p_value;
      json["tied_with_best"] = entry.is_tied();
    }
    if (is_tuned(comparison)) json["tuned"] = entry.tuned();
    add_measures(entry.measures(), json);
    list.push_back(json);
  }
  return list;
}

/// An array of objects with the same fields, with all their digits.
TextRows cells_of(const Json& list) {
  if (list.empty()) return {};
  TextRows rows(1);
  for (const auto& field : list[0].items()) rows[0].push_back(field.key());
  for (const Json& object : list) {
    rows.emplace_back();
    for (const Json& value : object) {
      rows.back().push_back(value.is_null()     ? ""
                            : value.is_string() ? value.get<std::string>()
                                                : value.dump());
    }
  }
  return rows;
}

/// The first of the texts that come most often.
std::string most_common(const std::vector<std::string>& texts) {
  std::map<std::string, int> counts;
  for (const std::string& text : texts) ++counts[text];
  const auto found =
      std::max_element(texts.begin(), texts.end(),
                       [&](const auto& a, const auto& b) { return counts[a] < counts[b]; });
  return found == texts.end() ? "" : *found;
}

}  // namespace

std::string Entry::name() const {
  std::string text = method;
  for (const std::string& value : values) text += value.empty() ? "" : " " + value;
  return text;
}

double Entry::accuracy() const {
  return mean_over(*this, [](const auto& repeat) { return repeat.accuracy; });
}
double Entry::balanced_accuracy() const {
  return mean_over(*this, [](const auto& repeat) { return repeat.pooled.balanced_accuracy; });
}
double Entry::fit_seconds() const {
  return mean_over(*this, [](const auto& repeat) { return repeat.fit_seconds; });
}
double Entry::predict_seconds() const {
  return mean_over(*this, [](const auto& repeat) { return repeat.predict_seconds; });
}

ScoreMeasures Entry::measures() const {
  return detail::mean_measures({repeats.begin(), repeats.end()});
}

double Entry::deviation() const {
  if (repeats.size() == 1) return repeats[0].deviation;
  const auto count = static_cast<double>(repeats.size());
  const double variance = mean_over(*this, [mean = accuracy()](const auto& repeat) {
    return std::pow(repeat.accuracy - mean, 2);
  });
  return std::sqrt(variance * count / (count - 1));
}

std::vector<double> Entry::split_accuracies() const {
  std::vector<double> all;
  for (const auto& repeat : repeats)
    all.insert(all.end(), repeat.accuracies.begin(), repeat.accuracies.end());
  return all;
}

std::vector<std::string> Entry::tuned() const {
  std::vector<std::string> all;
  for (const auto& repeat : repeats) {
    for (const Settings& settings : repeat.tuned) all.push_back(settings_text(settings));
  }
  return all;
}

const Entry& Comparison::best() const {
  return *std::max_element(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    return a.accuracy() < b.accuracy();
  });
}

std::string Comparison::legend() const {
  if (!entries[0].p_value) return "";
  return "* The best, or not told from it at the 5% level by Nadeau and Bengio's corrected "
         "resampled t-test.";
}

std::string settings_text(const Settings& settings) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : settings) parts.push_back(concat(name, "=", value));
  return joined(parts, " ");
}

TextRows figure_table(const Evaluation& evaluation) {
  TextRows rows = {{"method", evaluation.method}};
  for (auto [name, value] : evaluation.figures) {
    const std::string text = name == "predict_seconds"                   ? seconds_text(value)
                             : name == "log_loss" || name == "mean_cost" ? decimals(value, 4)
                                                                         : percent(value) + "%";
    std::replace(name.begin(), name.end(), '_', ' ');
    rows.push_back({name == "roc auc" ? "ROC AUC" : name, text});
  }
  return rows;
}

TextRows class_table(const Metrics<std::string>& metrics) {
  TextRows rows = {{"class", "precision %", "recall %", "F1 %", "samples"}};
  for (std::size_t c = 0; c < metrics.classes.size(); ++c) {
    const ClassMetrics& own = metrics.per_class[c];
    rows.push_back({metrics.classes[c], percent(own.precision), percent(own.recall),
                    percent(own.f1), concat(own.support)});
  }
  return rows;
}

TextRows comparison_table(const Comparison& comparison) {
  TextRows columns;
  const auto add = [&](const std::string& title,
                       const std::function<std::string(const Entry&)>& cell) {
    columns.push_back({title});
    for (const Entry& entry : comparison.entries) columns.back().push_back(cell(entry));
  };
  add("method", [](const Entry& entry) { return entry.method; });
  for (std::size_t s = 0; s < comparison.sweeps.size(); ++s)
    add(comparison.sweeps[s].name, [s](const Entry& entry) { return entry.values[s]; });
  add("accuracy %", [](const Entry& entry) { return percent(entry.accuracy()); });
  add("deviation", [](const Entry& entry) {
    return entry.split_accuracies().size() == 1 ? "-" : percent(entry.deviation());
  });
  add("balanced %", [](const Entry& entry) { return percent(entry.balanced_accuracy()); });
  const auto add_measure = [&](const char* title, auto measure, double scale, int digits) {
    const auto of = [&](const Entry& entry) { return entry.measures().*measure; };
    const auto is_there = [&](const Entry& entry) { return of(entry).has_value(); };
    if (std::none_of(comparison.entries.begin(), comparison.entries.end(), is_there)) return;
    add(title, [&](const Entry& entry) {
      return is_there(entry) ? decimals(scale * *of(entry), digits) : "-";
    });
  };
  add_measure("AUC %", &ScoreMeasures::roc_auc, 100, 2);
  add_measure("AP %", &ScoreMeasures::average_precision, 100, 2);
  add_measure("log loss", &ScoreMeasures::log_loss, 1, 4);
  add("fit s", [](const Entry& entry) { return seconds_text(entry.fit_seconds()); });
  add("predict s", [](const Entry& entry) { return seconds_text(entry.predict_seconds()); });
  if (!comparison.legend().empty())
    add("best", [](const Entry& entry) { return entry.is_tied() ? "*" : ""; });
  if (is_tuned(comparison))
    add("most often tuned to", [](const Entry& entry) { return most_common(entry.tuned()); });

  TextRows rows(comparison.entries.size() + 1);
  for (const auto& column : columns) {
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i].push_back(column[i]);
  }
  return rows;
}

std::string formatted(const Evaluation& evaluation, Format format) {
  if (format == Format::json) return json_text(json_of(evaluation));
  if (format == Format::csv) return csv_table(cells_of(json_of(evaluation)["classes"]));
  if (format == Format::latex)
    return latex_table(class_table(evaluation.metrics)) + '\n' +
           latex_table(figure_table(evaluation));
  return text_table(figure_table(evaluation)) + '\n' + text_table(class_table(evaluation.metrics));
}

std::string formatted(const Comparison& comparison, Format format) {
  if (format == Format::json) return json_text(json_of(comparison));
  if (format == Format::csv) return csv_table(cells_of(json_of(comparison)));
  const TextRows table = comparison_table(comparison);
  const std::string legend = comparison.legend();
  if (format == Format::latex)
    return latex_table(table) + (legend.empty() ? "" : "\n" + latex_text(legend) + "\n");
  return text_table(table) + (legend.empty() ? "" : "\n" + legend + "\n");
}

}  // namespace discern::cli
