#include <algorithm>
#include <chrono>
#include <iostream>

#include "commands/commands.hpp"
#include "commands/data.hpp"
#include "commands/decisions.hpp"
#include "commands/features.hpp"
#include "output/output_file.hpp"
#include "output/training.hpp"
#include "terminal.hpp"

namespace discern::cli {
namespace {

using Answers = std::vector<std::optional<std::string>>;

template <class Value>
std::vector<Value> only(const std::vector<Value>& values, const std::vector<bool>& wanted) {
  std::vector<Value> kept;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (wanted[i]) kept.push_back(values[i]);
  }
  return kept;
}

double unknown_share(const Answers& answers) {
  return static_cast<double>(std::count(answers.begin(), answers.end(), std::nullopt)) /
         static_cast<double>(answers.size());
}

Matrix<double> only(const Matrix<double>& all, const std::vector<bool>& wanted) {
  Matrix<double> rows(std::count(wanted.begin(), wanted.end(), true), all.cols());
  for (Index i = 0, next = 0; i < all.rows(); ++i) {
    if (wanted[i]) rows.row(next++) = all.row(i);
  }
  return rows;
}

/// `all` has the probabilities if the model gives them, or else its scores. No probability can be
/// right for a stranger, so the log loss is over the known rows.
void add_score_figures(Evaluation& result, const AnyClassifier<double>& model,
                       const Matrix<double>& all, const std::vector<std::string>& truth,
                       const std::vector<bool>& counted, const std::vector<bool>& known,
                       bool with_curves) {
  const std::vector<std::string>& classes = result.model_classes = model.classes();
  const std::vector<std::string> y = only(truth, counted);
  const Matrix<double> scores = only(all, counted);
  if (const ScoreMeasures measures = measure_scores(scores, classes, y); measures.roc_auc) {
    result.figures.emplace_back("roc_auc", *measures.roc_auc);
    result.figures.emplace_back("average_precision", *measures.average_precision);
  }
  if (with_curves) result.rankings = class_rankings(scores, classes, y);
  if (!model.has_probabilities()) return;
  result.calibration = calibration_bins(scores, classes, y);
  result.figures.emplace_back("calibration_error", calibration_error(scores, classes, y));
  result.figures.emplace_back("log_loss", log_loss(only(all, known), classes, only(truth, known)));
}

/// What the errors cost, for each row. A label that the model lacks costs 1.
double mean_cost(const Metrics<std::string>& metrics, const AnyClassifier<double>& model) {
  std::map<std::string, double> costs;
  for (std::size_t c = 0; c < model.costs().size(); ++c)
    costs[model.classes()[c]] = model.costs()[c];
  double total = 0, rows = 0;
  for (const auto& [cell, count] : metrics.confusion) {
    const double cost = costs.emplace(metrics.classes[cell.first], 1).first->second;
    total += cell.first == cell.second ? 0 : cost * static_cast<double>(count);
    rows += static_cast<double>(count);
  }
  return total / rows;
}

void add_acceptance_figures(Evaluation& result, const Answers& answers, std::vector<bool> known) {
  result.figures.emplace_back("unknown_share", unknown_share(answers));
  const Answers for_known = only(answers, known);
  known.flip();
  const Answers for_strangers = only(answers, known);
  if (for_strangers.empty()) return;
  if (!for_known.empty())
    result.figures.emplace_back("known_accepted", 1 - unknown_share(for_known));
  result.figures.emplace_back("strangers_accepted", 1 - unknown_share(for_strangers));
}

}  // namespace

void evaluate_model(const Arguments& arguments) {
  check_output(arguments.report, arguments);
  const AnyClassifier<double> model = load_model(arguments);
  const Dataset<double> data = read_for(model, arguments, true);
  const std::vector<std::string> truth = data.samples.labels();
  const std::vector<bool> known = are_known(truth, model.classes());
  const auto strangers = static_cast<std::size_t>(std::count(known.begin(), known.end(), false));

  // Strangers are errors, unless the model was trained to expect them.
  const bool expects_strangers = model.accept() < 1;
  const std::vector<bool> counted = expects_strangers ? known : std::vector(truth.size(), true);
  if (!expects_strangers) {
    check_test_labels(arguments.data, truth, model.classes());
  } else if (strangers > 0) {
    note(concat(strangers, " of the ", truth.size(), " rows are strangers, whose labels the model ",
                "lacks; the accuracy is that of the others"));
  }

  Evaluation result{model.method(), data.summary.description, model.report(),
                    estimate_lines(model.report(), !model.costs().empty()),
                    most_important(model, plan_of(model))};
  if (strangers < truth.size()) {
    const auto start = std::chrono::steady_clock::now();
    const std::vector<std::string> predicted =
        with_rows(data.samples, [&](const auto& X) { return model.predict(X); });
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    result.metrics = evaluate(only(truth, counted), only(predicted, counted));
    result.figures = {{"accuracy", result.metrics.accuracy},
                      {"balanced_accuracy", result.metrics.balanced_accuracy},
                      {"macro_f1", result.metrics.macro_f1}};
    if (!model.costs().empty())
      result.figures.emplace_back("mean_cost", mean_cost(result.metrics, model));
    if (model.has_probabilities() ||
        detail::size_product(truth.size(), model.classes().size()) <= detail::max_measured_scores) {
      const Matrix<double> scores = with_rows(data.samples, [&](const auto& X) {
        return model.has_probabilities() ? model.predict_proba(X) : model.decision_function(X);
      });
      add_score_figures(result, model, scores, truth, counted, known, !arguments.report.empty());
    }
    result.figures.emplace_back("predict_seconds", taken.count());
  }
  if (model.has_probabilities()) {
    add_acceptance_figures(
        result, with_rows(data.samples, [&](const auto& X) { return model.predict_or_unknown(X); }),
        known);
  }
  std::cout << formatted(result, arguments.format);
  if (!arguments.report.empty()) write_output(arguments.report, html_report(result));
}

}  // namespace discern::cli
