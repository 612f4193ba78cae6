#pragma once

#include <vector>

#include "discern/core/types.hpp"

namespace discern::detail {

/// What a model's scores stand for.
enum class ScoreScale {
  one_hot,   ///< A fit to labels of 0 and 1.
  signs,     ///< A fit to labels of -1 and +1.
  relative,  ///< Such as distances, of which only the differences tell.
  logits,    ///< Their softmax is the probabilities.
};

/// The scores of rows that a model had not seen, one a column, with each one's class and weight.
struct HeldOutScores {
  Matrix<double> scores;
  Indices rows;  ///< Their places in the training set.
  Indices classes;
  std::vector<double> weights;
  Index unseen_count = 0;  ///< The rows after these could not be held out, and were trained on.
};

}  // namespace discern::detail
