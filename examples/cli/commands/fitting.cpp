#include "commands/fitting.hpp"

#include "commands/recipe.hpp"
#include "readers/cells.hpp"

namespace discern::cli {

ProgressCallback showing_on(ProgressBar& bar) {
  bar.show(0, "starting");  // The first iteration may be long in coming.
  return [&bar, fits = 0, stage = std::string()](const Progress& step) mutable {
    fits += step.iteration == 1 ? 1 : 0;
    if (step.stage.empty()) {
      bar.update(static_cast<double>(step.iteration) / step.max_iterations,
                 concat(fits > 1 ? concat("fit ", fits, ", ") : "", "iteration ", step.iteration,
                        " of at most ", step.max_iterations));
    } else if (std::exchange(stage, step.stage) != step.stage) {
      bar.show(step.fraction, step.stage);  // Its next step may be long in coming too.
    } else {
      bar.update(step.fraction, concat(step.stage, ", iteration ", step.iteration));
    }
    return true;
  };
}

std::string chosen_penalty(const FitReport& report) {
  const auto scaled = report.chosen.find("penalty_scaled");
  return scaled == report.chosen.end() ? "" : scaled->second > 0 ? "scaled" : "uniform";
}

template <class Scalar>
void refuse_for_memory(const Samples<Scalar>& samples, const AnyClassifier<Scalar>& model,
                       const Arguments& arguments) {
  constexpr std::size_t projected = 1000;
  const Capabilities can = model.capabilities();
  std::vector<std::string> lines = {concat("there is not enough memory for ", model.method(),
                                           " on ", samples.rows, " rows of ", samples.width,
                                           " features")};
  if (!can.sparse && samples.is_sparse())
    lines.push_back(joined(methods_with(&Capabilities::sparse, {}), ", ") +
                    " can keep them sparse");
  if (!arguments.kernel.empty()) lines.emplace_back("fewer --landmarks need less");
  // A stream holds up to twenty matrices of features x features in place of the rows.
  if (can.stream && arguments.tunings.empty() && samples.rows > 20 * samples.width)
    lines.emplace_back("train --stream holds no rows");
  if (!samples.is_sparse() && !arguments.projection &&
      std::min(samples.rows, samples.width) > 4 * projected)
    lines.push_back(concat("--project ", projected, " leaves fewer features"));
  if (!arguments.single_precision) lines.emplace_back("--float halves the need");
  refuse(joined(lines, "; "));
}

template void refuse_for_memory(const Samples<float>&, const AnyClassifier<float>&,
                                const Arguments&);
template void refuse_for_memory(const Samples<double>&, const AnyClassifier<double>&,
                                const Arguments&);

}  // namespace discern::cli
