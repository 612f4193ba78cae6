#pragma once

#include <chrono>
#include <cmath>
#include <vector>

#include "discern/core/checks.hpp"
#include "discern/core/progress.hpp"
#include "discern/evaluation/metrics.hpp"
#include "discern/evaluation/splits.hpp"

namespace discern {

template <typename Label>
struct CrossValidation {
  std::vector<double> accuracies;  ///< One a split.
  double accuracy = 0;             ///< Their mean.
  double deviation = 0;            ///< Their sample standard deviation; 0 for one split.
  double fit_seconds = 0;          ///< The mean over the splits.
  double predict_seconds = 0;      ///< Likewise.
  Metrics<Label> pooled;           ///< Of all the splits' predictions together.
  std::vector<FitReport> reports;  ///< One a split.
};

/// Fits a copy of `model`, with all its wrappers, on each split, and tests it there.
/// Cancelling through `progress` ends the present fit early, not the whole validation.
template <typename Model, typename Derived, typename Labels = std::vector<typename Model::Label>>
CrossValidation<typename Model::Label> cross_validate(Model model,
                                                      const Eigen::DenseBase<Derived>& X,
                                                      const Labels& y,
                                                      const std::vector<Split>& splits,
                                                      const ProgressCallback& progress = {}) {
  using Label = typename Model::Label;
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;
  detail::check_label_count(X.rows(), X.cols(), detail::count(y));
  detail::require(!splits.empty(), "there are no splits to validate on");
  const detail::Input<typename Model::Scalar> input(X);
  detail::check_values("X", input.view());
  const std::vector<Label> labels = detail::to_labels<Label>(y);
  const auto take_rows = [&](const Indices& rows) {
    for (const Index row : rows) {
      detail::require(row >= 0 && row < X.rows(), "a split names row ", row, " but X has ",
                      X.rows(), " rows");
    }
    return input.samples().copy_columns(rows);
  };

  CrossValidation<Label> result;
  const double runs = detail::as_double(splits.size());
  std::vector<Label> all_truth, all_predicted;
  for (const Split& split : splits) {
    const auto train = take_rows(split.train);
    const auto test = take_rows(split.test);
    const std::vector<Label> known = detail::pick(labels, split.train);
    const auto start = Clock::now();
    result.reports.push_back(model.fit(train.transpose(), known, progress));
    const auto fitted = Clock::now();
    const std::vector<Label> predicted = model.predict(test.transpose());
    result.predict_seconds += Seconds(Clock::now() - fitted).count() / runs;
    result.fit_seconds += Seconds(fitted - start).count() / runs;

    const std::vector<Label> truth = detail::pick(labels, split.test);
    result.accuracies.push_back(evaluate(truth, predicted).accuracy);
    result.accuracy += result.accuracies.back();
    all_truth.insert(all_truth.end(), truth.begin(), truth.end());
    all_predicted.insert(all_predicted.end(), predicted.begin(), predicted.end());
  }
  result.accuracy /= runs;
  for (const double accuracy : result.accuracies)
    result.deviation += std::pow(accuracy - result.accuracy, 2);
  result.deviation = std::sqrt(result.deviation / detail::greater(runs - 1, 1.0));
  result.pooled = evaluate(all_truth, all_predicted);
  return result;
}

}  // namespace discern
