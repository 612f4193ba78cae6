#pragma once

// What a fitted pipeline tells about its steps.

#include <limits>
#include <string>
#include <vector>

#include "discern/core/options.hpp"
#include "discern/stages/table_stage.hpp"

namespace discern {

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
