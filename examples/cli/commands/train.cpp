#include <discern/accumulator.hpp>
#include <discern/evaluation/grid_search.hpp>

#include "commands/commands.hpp"
#include "commands/files.hpp"
#include "commands/recipe.hpp"
#include "output/results.hpp"
#include "terminal.hpp"

namespace discern::cli {
namespace {

ProgressCallback showing_on(ProgressBar& bar) {
  bar.show(0, "starting");  // The first iteration may be long in coming.
  return [&bar, fits = 0](const Progress& step) mutable {
    fits += step.iteration == 1 ? 1 : 0;
    bar.update(static_cast<double>(step.iteration) / step.max_iterations,
               concat(fits > 1 ? concat("fit ", fits, ", ") : "", "iteration ", step.iteration,
                      " of at most ", step.max_iterations));
    return true;
  };
}

template <class Scalar>
FileSummary fit_in_memory(AnyClassifier<Scalar>& model, const Arguments& arguments) {
  Grid grid;
  for (const std::string& text : arguments.tunings) {
    const Setting tuning("--tune", text);
    check_setting<Scalar>(tuning, {model});
    grid[tuning.name] = tuning.values;
  }
  const Dataset<Scalar> data = read_and_tell<Scalar>(arguments.data, arguments.reading);
  const std::vector<std::string> labels = data.samples.labels();
  ProgressBar bar;
  if (grid.empty()) {
    model.fit(matrix_of(data.samples), labels, showing_on(bar));
    return data.summary;
  }
  const auto search = grid_search(
      model, matrix_of(data.samples), labels, grid,
      stratified_folds(labels, arguments.folds.value_or(5), arguments.seed), showing_on(bar));
  for (const auto& trial : search.trials) {
    std::string line;
    for (const auto& [name, value] : trial.settings) line += concat(name, "=", value, " ");
    note(concat(line, "scores ", percent(trial.validation.accuracy), "%",
                &trial == &search.trials[search.best] ? " (chosen)" : ""));
  }
  model = search.model;
  return data.summary;
}

template <class Scalar>
FileSummary fit_from_stream(AnyClassifier<Scalar>& model, const Arguments& arguments) {
  ClassWeight weighting = ClassWeight::none;
  for (const OptionInfo& option : model.describe_options()) {
    if (option.name == "class_weight" && option.value == "balanced")
      weighting = ClassWeight::balanced;
  }
  // A trial on two samples refuses a method that needs them all, before a long file is read.
  try {
    Accumulator<std::string> trial(weighting);
    trial.add(Eigen::Matrix2d::Identity(), {"a", "b"});
    AnyClassifier<Scalar>(model).fit(trial);
  } catch (const InvalidInput& error) {
    throw UsageError(concat("--stream: ", error.what()));
  }

  Accumulator<std::string> sums(weighting);
  ProgressBar bar;
  FileSummary summary =
      read_batches<double>(arguments.data, arguments.reading, [&](const Samples<double>& batch) {
        const auto rows = static_cast<Index>(batch.rows);
        // A sparse file may begin with rows that are all zero.
        sums.widen(std::max<Index>(static_cast<Index>(batch.width), 1));
        batch.width > 0 ? sums.add(matrix_of(batch), batch.labels())
                        : sums.add(Eigen::VectorXd::Zero(rows), batch.labels());
        bar.update(-1, concat(static_cast<std::int64_t>(sums.weight()), " rows"));
      });
  note(summary.description);
  model.fit(sums, showing_on(bar));
  return summary;
}

template <class Scalar>
void train_in(const Arguments& arguments) {
  const char* const usual = arguments.stream ? "ridge" : "wcsdlsr";
  AnyClassifier<Scalar> model = make_models<Scalar>(
      {arguments.method.empty() ? usual : arguments.method}, arguments, arguments.seed)[0];
  check_output(arguments.output, arguments);
  const FileSummary summary =
      arguments.stream ? fit_from_stream(model, arguments) : fit_in_memory(model, arguments);
  model.metadata() = stored_form(summary.plan);
  for (const std::string& adjustment : model.report().notes) note(adjustment);
  {
    const Uninterrupted guard;
    model.save(arguments.output);
  }
  note(concat(model.method(), " ", outcome(model.report()), "; wrote ", arguments.output));
}

}  // namespace

void train(const Arguments& arguments) {
  arguments.single_precision ? train_in<float>(arguments) : train_in<double>(arguments);
}

}  // namespace discern::cli
