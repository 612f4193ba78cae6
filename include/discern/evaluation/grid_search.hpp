#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "discern/evaluation/cross_validation.hpp"

namespace discern {

/// The values to try for each option, as `Classifier::set` takes them.
using Grid = std::map<std::string, std::vector<std::string>>;

template <typename Model>
struct GridSearch {
  struct Trial {
    std::map<std::string, std::string> settings;
    CrossValidation<typename Model::Label> validation;
  };

  std::vector<Trial> trials;  ///< One for each combination of values.
  std::size_t best = 0;       ///< The first trial with the highest accuracy.
  Model model;                ///< Fitted on all the data, with the best trial's settings.
};

/// Cross-validates every combination in `grid`, and fits the best on all the data.
///
///     auto search = grid_search(WCSDLSR<>(), X, y, {{"beta", {"0", "0.1", "1"}}},
///     stratified_folds(y, 5));
template <typename Model, typename Derived, typename Labels = std::vector<typename Model::Label>>
GridSearch<Model> grid_search(const Model& model, const Eigen::DenseBase<Derived>& X,
                              const Labels& y, const Grid& grid, const std::vector<Split>& splits,
                              const ProgressCallback& progress = {}) {
  constexpr double most_trials = 1e5;
  GridSearch<Model> search{{}, 0, model};
  search.trials.emplace_back();
  for (const auto& [name, values] : grid) {
    detail::require(!values.empty(), "the grid has no values for ", name);
    detail::require(detail::size_product(search.trials.size(), values.size()) <= most_trials,
                    "the grid has more than ", most_trials, " combinations");
    for (const std::string& value : values) search.model.set(name, value);  // Fails before any fit.
    for (const auto& trial : std::exchange(search.trials, {})) {
      for (const std::string& value : values)
        search.trials.emplace_back(trial).settings[name] = value;
    }
  }

  const auto configure = [&](std::size_t trial) {
    for (const auto& [name, value] : search.trials[trial].settings) search.model.set(name, value);
  };
  for (std::size_t i = 0; i < search.trials.size(); ++i) {
    configure(i);
    search.trials[i].validation = cross_validate(search.model, X, y, splits, progress);
    if (search.trials[i].validation.accuracy > search.trials[search.best].validation.accuracy)
      search.best = i;
  }
  configure(search.best);
  search.model.fit(X, y, progress);
  return search;
}

}  // namespace discern
