#pragma once

// What train and compare do around a fit.

#include <string>

#include "commands/data.hpp"
#include "terminal.hpp"

namespace discern::cli {

/// A callback that shows a fit's progress.
ProgressCallback showing_on(ProgressBar& bar);

/// The penalty that a fit chose, "uniform" or "scaled". Empty for a method that has no such choice.
std::string chosen_penalty(const FitReport& report);

/// Says that memory ran out, and what would help with data of this shape.
template <class Scalar>
[[noreturn]] void refuse_for_memory(const Samples<Scalar>& samples,
                                    const AnyClassifier<Scalar>& model, const Arguments& arguments);

}  // namespace discern::cli
