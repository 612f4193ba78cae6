#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "discern/core/checks.hpp"
#include "discern/core/progress.hpp"
#include "discern/core/sample_info.hpp"
#include "discern/evaluation/metrics.hpp"
#include "discern/evaluation/related_rows.hpp"
#include "discern/evaluation/splits.hpp"
#include "discern/evaluation/take_rows.hpp"

namespace discern {

/// A value for each of some options, as `Classifier::set` takes them.
using Settings = std::map<std::string, std::string>;

/// What `cross_validate` finds. `roc_auc`, `average_precision` and `log_loss` are means over the
/// splits that have them, since the scores of two fits need not be on one scale.
template <typename Label>
struct CrossValidation : ScoreMeasures {
  std::vector<double> accuracies;  ///< One a split.
  double accuracy = 0;             ///< Their mean.
  double deviation = 0;            ///< Their sample standard deviation; 0 for one split.
  double fit_seconds = 0;          ///< The mean over the splits.
  double predict_seconds = 0;      ///< Likewise.
  Metrics<Label> pooled;           ///< Of all the splits' predictions together.
  std::vector<FitReport> reports;  ///< One a split.
  std::vector<Settings> tuned;     ///< What `nested_cross_validate` chose in each split.
};

namespace detail {

inline void check_splits(const std::vector<Split>& splits, const SampleInfo& info, Index rows) {
  require(!splits.empty(), "there are no splits to validate on");
  check_weights(info.weights, rows);
  require(info.groups.empty() || count(info.groups) == rows, "groups has ", info.groups.size(),
          " entries but X has ", rows, " rows");
  for (const Split& split : splits) {
    for (const Indices* side : {&split.train, &split.test}) {
      for (const Index row : *side)
        require(row >= 0 && row < rows, "a split names row ", row, " but X has ", rows, " rows");
    }
  }
}

inline SampleInfo info_of_rows(const SampleInfo& info, const Indices& rows) {
  return {info.weights.empty() ? info.weights : pick(info.weights, rows),
          info.groups.empty() ? info.groups : pick(info.groups, rows)};
}

inline bool divides_a_group(const Split& split, const Indices& groups) {
  if (groups.empty()) return false;
  std::set<Index> trained;
  for (const Index row : split.train) trained.insert(groups[row]);
  return std::any_of(split.test.begin(), split.test.end(),
                     [&](Index row) { return trained.count(groups[row]) > 0; });
}

/// The mean of each measure, over those that have it.
inline ScoreMeasures mean_measures(const std::vector<ScoreMeasures>& all) {
  ScoreMeasures mean;
  for (const auto measure :
       {&ScoreMeasures::roc_auc, &ScoreMeasures::average_precision, &ScoreMeasures::log_loss}) {
    double sum = 0, found = 0;
    for (const ScoreMeasures& one : all) {
      sum += (one.*measure).value_or(0);
      found += one.*measure ? 1 : 0;
    }
    if (found > 0) mean.*measure = sum / found;
  }
  return mean;
}

/// A test's scores, or its probabilities if the model has them, and the labels that they point to.
/// Scoring once serves both. Where the scores would be too many to hold, there are none.
template <typename Model>
struct TestScores {
  using Label = typename Model::Label;

  Matrix<typename Model::Scalar> scores;
  std::vector<Label> predicted;

  template <typename Samples>
  TestScores(const Model& model, const Samples& test) {
    if (size_product(test.rows(), model.classes().size()) > max_measured_scores) {
      predicted = model.predict(test);
      return;
    }
    scores = model.has_probabilities() ? model.predict_proba(test) : model.decision_function(test);
    for (Index i = 0, best = 0; i < scores.rows(); ++i) {
      scores.row(i).maxCoeff(&best);
      predicted.push_back(model.classes()[best]);
    }
  }

  /// The rarer of two classes is that of `all_labels`, so that it is the same in every split.
  ScoreMeasures measure(const Model& model, const std::vector<Label>& labels,
                        const std::vector<Label>& all_labels) const {
    if (scores.size() == 0) return {};
    const Indices truth = columns_of(labels, model.classes());
    Indices ranked = ranked_classes(truth, scores.cols(), {});
    if (scores.cols() == 2 && !ranked.empty()) {
      const Index rarer = ranked_classes(columns_of(all_labels, model.classes()), 2, {})[0];
      if (std::count(truth.begin(), truth.end(), rarer) > 0) ranked = {rarer};
    }
    ScoreMeasures measures = ranking_measures(scores, truth, {}, ranked);
    if (model.has_probabilities()) measures.log_loss = mean_log_loss(scores, truth, {});
    return measures;
  }
};

/// For each split, has `fit(model, X, y, info)` fit a copy of `unfitted` on the training rows, and
/// tests it on the others.
template <typename Model, typename Samples, typename Fit>
CrossValidation<typename Model::Label> validate(const Model& unfitted, const Samples& X,
                                                const std::vector<typename Model::Label>& labels,
                                                const SampleInfo& info,
                                                const std::vector<Split>& splits, const Fit& fit) {
  using Label = typename Model::Label;
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;
  check_label_count(X.rows(), X.cols(), count(labels));
  check_splits(splits, info, X.rows());
  const RowSource<typename Model::Scalar, Samples> source(X, labels, unfitted.capabilities().gaps);

  CrossValidation<Label> result;
  const double runs = as_double(splits.size());
  std::vector<Label> all_truth, all_predicted;
  std::vector<ScoreMeasures> measures;
  for (const Split& split : splits) {
    SampleStorage<typename Model::Scalar> train_storage, test_storage;
    const auto train = source.take(split.train, train_storage);
    const auto test = source.take(split.test, test_storage);
    const std::vector<Label> known = pick(labels, split.train), truth = pick(labels, split.test);
    Model model = unfitted;
    const auto start = Clock::now();
    fit(model, train, known, info_of_rows(info, split.train));
    const auto fitted = Clock::now();
    const TestScores<Model> tested(model, test);
    const std::vector<Label>& predicted = tested.predicted;
    result.predict_seconds += Seconds(Clock::now() - fitted).count() / runs;
    result.fit_seconds += Seconds(fitted - start).count() / runs;

    result.reports.push_back(model.report());
    if (divides_a_group(split, info.groups)) {
      result.reports.back().warnings.emplace_back(
          "a group has rows on both sides of the split, which flatters the accuracy");
    }
    result.accuracies.push_back(evaluate(truth, predicted).accuracy);
    result.accuracy += result.accuracies.back();
    measures.push_back(tested.measure(model, truth, labels));
    all_truth.insert(all_truth.end(), truth.begin(), truth.end());
    all_predicted.insert(all_predicted.end(), predicted.begin(), predicted.end());
  }
  static_cast<ScoreMeasures&>(result) = mean_measures(measures);
  result.accuracy /= runs;
  for (const double accuracy : result.accuracies)
    result.deviation += std::pow(accuracy - result.accuracy, 2);
  result.deviation = std::sqrt(result.deviation / greater(runs - 1, 1.0));
  result.pooled = evaluate(all_truth, all_predicted);
  return result;
}

}  // namespace detail

/// Fits a copy of `model`, with all its wrappers, on each split, and tests it there.
///
/// X is a table, or is dense or sparse with one sample a row. Each fit gets its rows' share of
/// `info`; a test row counts once, whatever its weight. Make the splits with the same groups: a
/// split that divides one gets a warning in its report. Cancelling through `progress` ends the
/// present fit early, not the whole validation. Throws InvalidInput for sizes that disagree, and
/// whatever `fit` throws.
template <typename Model, typename Samples, typename Labels = std::vector<typename Model::Label>>
CrossValidation<typename Model::Label> cross_validate(const Model& model, const Samples& X,
                                                      const Labels& y, const SampleInfo& info,
                                                      const std::vector<Split>& splits,
                                                      const ProgressCallback& progress = {}) {
  return detail::validate(
      model, X, detail::to_labels<typename Model::Label>(y), info, splits,
      [&](Model& copy, const auto& train, const auto& known, const SampleInfo& train_info) {
        copy.fit(train, known, train_info, progress);
      });
}

/// The same, with no weights or groups.
template <typename Model, typename Samples, typename Labels = std::vector<typename Model::Label>>
CrossValidation<typename Model::Label> cross_validate(const Model& model, const Samples& X,
                                                      const Labels& y,
                                                      const std::vector<Split>& splits,
                                                      const ProgressCallback& progress = {}) {
  return cross_validate(model, X, y, SampleInfo(), splits, progress);
}

}  // namespace discern
