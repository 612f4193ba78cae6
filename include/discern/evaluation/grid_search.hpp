#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "discern/evaluation/cross_validation.hpp"

namespace discern {

/// The values to try for each option, as `Classifier::set` takes them.
using Grid = std::map<std::string, std::vector<std::string>>;

/// What a search chooses by. The highest figure wins, but for the log loss.
enum class Goal {
  accuracy,           ///< The mean over the splits.
  balanced_accuracy,  ///< Of the pooled predictions, since one split may lack a rare class.
  f1,                 ///< The mean F1 of the classes, likewise pooled.
  roc_auc,            ///< The mean over the splits.
  average_precision,  ///< Likewise.
  log_loss,           ///< Likewise. The model must have probabilities.
};

/// The figure of a validation that `goal` names. Throws InvalidInput if it has none.
template <typename Label>
double score_of(const CrossValidation<Label>& validation, Goal goal) {
  if (goal == Goal::accuracy) return validation.accuracy;
  if (goal == Goal::balanced_accuracy) return validation.pooled.balanced_accuracy;
  if (goal == Goal::f1) return validation.pooled.macro_f1;
  const std::optional<double> figure = goal == Goal::roc_auc    ? validation.roc_auc
                                       : goal == Goal::log_loss ? validation.log_loss
                                                                : validation.average_precision;
  detail::require(figure.has_value(), "no split has that measure; it needs ",
                  goal == Goal::log_loss ? "probabilities" : "test rows of two classes",
                  ", and at most ", detail::max_measured_scores, " test rows times classes");
  return *figure;
}

/// What `grid_search` finds.
template <typename Model>
struct GridSearch {
  struct Trial {
    Settings settings;
    CrossValidation<typename Model::Label> validation;
  };

  std::vector<Trial> trials;  ///< One for each combination of values.
  std::size_t best = 0;       ///< The first trial with the best score.
  Model model;                ///< Fitted on all the data, with the best trial's settings.
};

/// Every combination of the grid's values. The last name in alphabetical order changes fastest.
/// Throws InvalidInput for a name with no values, or for more than 100,000 combinations.
inline std::vector<Settings> combinations(const Grid& grid) {
  constexpr double most = 1e5;
  std::vector<Settings> all(1);
  for (const auto& [name, values] : grid) {
    detail::require(!values.empty(), "the grid has no values for ", name);
    detail::require(detail::size_product(all.size(), values.size()) <= most,
                    "the grid has more than ", most, " combinations");
    for (const Settings& settings : std::exchange(all, {})) {
      for (const std::string& value : values) all.emplace_back(settings)[name] = value;
    }
  }
  return all;
}

/// Cross-validates every combination in `grid`, and fits the best by `goal` on all the data. The
/// other arguments are those of `cross_validate`. A bad name or value throws before any fit.
///
/// The best trial's score is flattered by having been chosen. `nested_cross_validate` gives one
/// that is not.
template <typename Model, typename Samples, typename Labels = std::vector<typename Model::Label>>
GridSearch<Model> grid_search(const Model& model, const Samples& X, const Labels& y,
                              const SampleInfo& info, const Grid& grid,
                              const std::vector<Split>& splits, Goal goal = Goal::accuracy,
                              const ProgressCallback& progress = {}) {
  detail::require(goal != Goal::log_loss || model.capabilities().probabilities,
                  "a search by log loss needs probabilities; put the model inside Calibrated");
  GridSearch<Model> search{{}, 0, model};
  for (const auto& [name, values] : grid) {
    for (const std::string& value : values) search.model.set(name, value);
  }
  const auto configure = [&](const Settings& settings) {
    for (const auto& [name, value] : settings) search.model.set(name, value);
  };
  const auto score = [&](std::size_t i) {
    return (goal == Goal::log_loss ? -1 : 1) * score_of(search.trials[i].validation, goal);
  };
  for (const Settings& settings : combinations(grid)) {
    configure(settings);
    search.trials.push_back({settings, cross_validate(search.model, X, y, info, splits, progress)});
    if (score(search.trials.size() - 1) > score(search.best))
      search.best = search.trials.size() - 1;
  }
  configure(search.trials[search.best].settings);
  search.model.fit(X, y, info, progress);
  return search;
}

/// The same, by accuracy, with no weights or groups.
///
///     const Grid grid = {{"beta", {"0", "0.1", "1"}}};
///     const auto search = grid_search(WCSDLSR<>(), X, y, grid, stratified_folds(y, 5));
template <typename Model, typename Samples, typename Labels = std::vector<typename Model::Label>>
GridSearch<Model> grid_search(const Model& model, const Samples& X, const Labels& y,
                              const Grid& grid, const std::vector<Split>& splits,
                              const ProgressCallback& progress = {}) {
  return grid_search(model, X, y, SampleInfo(), grid, splits, Goal::accuracy, progress);
}

/// The search that `nested_cross_validate` makes inside each training split.
struct Tuning {
  Grid grid;
  Goal goal = Goal::accuracy;
  Index folds = 5;         ///< Stratified, with each group in one fold.
  std::uint64_t seed = 0;  ///< Of those folds.
};

/// As `cross_validate`, but each split's model is tuned by a grid search on that split's training
/// rows alone, so the test rows have no say in the settings. The result's `tuned` has each split's
/// choice, and its `fit_seconds` includes the search.
template <typename Model, typename Samples, typename Labels = std::vector<typename Model::Label>>
CrossValidation<typename Model::Label> nested_cross_validate(
    const Model& model, const Samples& X, const Labels& y, const SampleInfo& info,
    const Tuning& tuning, const std::vector<Split>& splits, const ProgressCallback& progress = {}) {
  std::vector<Settings> tuned;
  const auto tune = [&](Model& copy, const auto& train, const auto& known,
                        const SampleInfo& train_info) {
    const std::vector<Split> folds = stratified_folds(
        known, tuning.folds, tuning.seed, related_rows(train, known, train_info.groups));
    const GridSearch<Model> search =
        grid_search(copy, train, known, train_info, tuning.grid, folds, tuning.goal, progress);
    tuned.push_back(search.trials[search.best].settings);
    copy = search.model;
  };
  auto result =
      detail::validate(model, X, detail::to_labels<typename Model::Label>(y), info, splits, tune);
  result.tuned = std::move(tuned);
  return result;
}

}  // namespace discern
