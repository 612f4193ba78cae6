#pragma once

#include <optional>

#include "discern/core/options.hpp"
#include "discern/core/progress.hpp"
#include "discern/solvers/penalty/search.hpp"

namespace discern {

/// How a ridge penalty is shared among the features. Either way the model is linear.
enum class PenaltyForm {
  automatic,  ///< Whichever validates better. With a penalty that you give, `uniform`.
  uniform,    ///< The same for every feature, which suits pixels and embeddings.
  scaled,     ///< Times each feature's variance, which suits a table in mixed units.
};

namespace detail {

inline void list_penalty_form(PenaltyForm& form, FieldList& fields) {
  fields.choice("penalty", form, {"auto", "uniform", "scaled"},
                "the same for all features, or times each one's variance");
}

struct PenaltyRequest {
  std::optional<double> given = {};
  PenaltyForm form = PenaltyForm::uniform;

  /// An automatic penalty is the best one for ridge, raised until the mean leverage is at most
  /// `most_leverage`, and then multiplied by `factor`.
  double most_leverage = 1;
  double factor = 1;
};

struct ChosenPenalty {
  double value = 0;
  FitReport choices;  ///< Its form, and any warnings.

  ChosenPenalty(double penalty, bool scaled) : value(penalty) {
    choices.chosen["penalty_scaled"] = scaled ? 1 : 0;
  }

  void warn_of(const FoundPenalty& found) {
    if (found.at_highest) {
      choices.warnings.emplace_back(
          "the automatic penalty is the largest of its search: a linear fit finds little in the "
          "features that predicts the labels");
    }
    if (found.at_lowest) {
      choices.warnings.emplace_back(
          "the automatic penalty is the smallest of its search: a feature may give the labels "
          "away, or rows may be related and need groups");
    }
  }
};

}  // namespace detail
}  // namespace discern
