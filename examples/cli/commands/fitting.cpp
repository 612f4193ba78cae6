#include "commands/fitting.hpp"

#include <unordered_set>

#include "commands/recipe.hpp"
#include "readers/cells.hpp"
#include "readers/limits.hpp"

namespace discern::cli {
namespace {

std::string sparse_advice() {
  return joined(methods_with(&Capabilities::sparse, {}), ", ") + " can keep them sparse";
}

}  // namespace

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
bool needs_dense(const Samples<Scalar>& samples, const AnyClassifier<Scalar>& model) {
  if (!samples.is_sparse() || model.capabilities().sparse) return false;
  // The library makes a small matrix of the features that occur, but refuses to make a large one.
  const std::unordered_set<int> used(samples.columns.begin(), samples.columns.end());
  if (samples.rows * used.size() <= 50'000'000) return false;
  if (dense_size(samples) > most_values || samples.width > most_features) return false;
  note(concat(model.method(), " needs the samples dense, in ",
              std::lround(dense_size(samples) * sizeof(Scalar) / 1e6), " MB; ", sparse_advice()));
  return true;
}

template <class Scalar>
void refuse_for_memory(const Samples<Scalar>& samples, const AnyClassifier<Scalar>& model,
                       const Arguments& arguments) {
  constexpr std::size_t projected = 1000;
  const Capabilities can = model.capabilities();
  std::vector<std::string> lines = {concat("there is not enough memory for ", model.method(),
                                           " on ", samples.rows, " rows of ", samples.width,
                                           " features")};
  if (!can.sparse && samples.is_sparse()) lines.push_back(sparse_advice());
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

template bool needs_dense(const Samples<float>&, const AnyClassifier<float>&);
template bool needs_dense(const Samples<double>&, const AnyClassifier<double>&);
template void refuse_for_memory(const Samples<float>&, const AnyClassifier<float>&,
                                const Arguments&);
template void refuse_for_memory(const Samples<double>&, const AnyClassifier<double>&,
                                const Arguments&);

}  // namespace discern::cli
