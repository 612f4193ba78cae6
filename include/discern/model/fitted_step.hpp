#pragma once

// What a fitted pipeline tells about its steps.

#include <limits>
#include <string>
#include <vector>

#include "discern/core/options.hpp"

namespace discern {

/// A feature that is made from one column of a table.
struct TableFeature {
  enum class Kind {
    value,         ///< The column's number, or `fill` where that is NaN.
    level,         ///< 1 where the column holds `level`, and else 0.
    other_levels,  ///< 1 where it holds a number that has no `level` feature, and else 0.
    gap,           ///< 1 where it holds NaN, and else 0.
  };

  Kind kind = Kind::value;
  Index column = 0;
  double level = 0;
  double fill = std::numeric_limits<double>::quiet_NaN();
  double importance = 0;  ///< Its share, from `table_features()`; 0 if the model cannot tell.
};

/// One step of a fitted pipeline.
template <typename Scalar>
struct FittedStep {
  std::string kind;  ///< Its name in a model file, such as "standard".
  std::vector<OptionInfo> options;
  NamedMatrices<Scalar> matrices;      ///< What it learned.
  std::vector<TableFeature> features;  ///< For `OneHot` and `Impute`, what each output is.
  Vector<double> importances;          ///< Of its outputs, on any scale. Empty if they are unknown.
};

}  // namespace discern
