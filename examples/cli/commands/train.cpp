#include <sstream>

#include "commands/commands.hpp"
#include "commands/decisions.hpp"
#include "commands/features.hpp"
#include "commands/fitting.hpp"
#include "commands/recipe.hpp"
#include "commands/stream.hpp"
#include "output/output_file.hpp"
#include "output/training.hpp"

namespace discern::cli {
namespace {

template <class Scalar>
void fit_and_tune(AnyClassifier<Scalar>& model, Samples<Scalar>& samples,
                  const Arguments& arguments) {
  const std::vector<std::string> labels = samples.labels();
  const SampleInfo info = info_of(samples);
  const Tuning tuning = tuning_for(model, arguments);
  ProgressBar bar;
  if (tuning.grid.empty()) {
    if (samples.is_table()) {
      model.fit(std::move(samples.table), labels, info, showing_on(bar));  // Which frees it.
    } else {
      with_rows(samples, [&](const auto& X) { model.fit(X, labels, info, showing_on(bar)); });
    }
    return;
  }
  const auto search = with_rows(samples, [&](const auto& X) {
    const std::vector<Split> folds = stratified_folds(
        labels, arguments.folds.value_or(5), arguments.seed, related_rows(X, labels, info.groups));
    return grid_search(model, X, labels, info, tuning.grid, folds, tuning.goal, showing_on(bar));
  });
  for (std::size_t i = 0; i < search.trials.size(); ++i) {
    const double score = score_of(search.trials[i].validation, tuning.goal);
    note(concat(settings_text(search.trials[i].settings), " scores ",
                tuning.goal == Goal::log_loss ? "a log loss of " + decimals(score, 4)
                                              : percent(score) + "%",
                i == search.best ? " (chosen)" : ""));
  }
  model = search.model;
}

template <class Scalar>
Trained<Scalar> train_in_memory(const std::string& method, const Arguments& arguments) {
  Dataset<Scalar> data = read_and_tell<Scalar>(arguments.data, arguments.reading);
  check_threshold(arguments, data.samples.names.size());
  const std::map<std::string, double> costs = costs_of(arguments, data.samples.names);
  if (pools_levels(arguments)) learn_columns(arguments.data, data);
  FilePlan& plan = data.summary.plan;
  check_settings({method}, arguments, plan);
  AnyClassifier<Scalar> model = make_model<Scalar>(method, arguments, plan, arguments.seed);
  try {
    fit_and_tune(model, data.samples, arguments);
  } catch (const InvalidInput& error) {
    rethrow_for_file(error, arguments.data, data.summary, data.samples.dropped_rows);
  } catch (const std::bad_alloc&) {
    refuse_for_memory(data.samples, model, arguments);
  }
  if (!costs.empty()) model.set_costs(costs);
  return {model, plan};
}

template <class Scalar>
void tell_of_fit(const AnyClassifier<Scalar>& model) {
  const FitReport& report = model.report();
  const std::vector<OptionInfo> options = model.describe_options();
  for (const std::string& line : candidate_lines(report)) note(line);
  const bool was_left_open = std::any_of(
      options.begin(), options.end(),
      [](const OptionInfo& option) { return option.name == "penalty" && option.value == "auto"; });
  if (was_left_open && chosen_penalty(report) == "scaled")
    note("the penalty is scaled to each feature's spread");
  for (const std::string& adjustment : report.notes) note(adjustment);
  for (const std::string& line : estimate_lines(report, !model.costs().empty())) note(line);
  for (const std::string& warning : report.warnings) warn(warning);
}

template <class Scalar>
void train_in(const std::string& method, const Arguments& arguments) {
  auto [model, plan] = arguments.stream ? train_from_stream<Scalar>(method, arguments)
                                        : train_in_memory<Scalar>(method, arguments);
  if (const Schema* const schema = model.schema()) {
    plan.adopt(*schema);
    for (const std::string& line : table_remarks(*schema)) note(line);
  }
  model.metadata() = stored_form(plan);
  tell_of_fit(model);
  std::ostringstream file;
  model.save(file);
  write_output(arguments.output, file.str());
  note(concat(method, " ", outcome(model.report()), "; wrote ", arguments.output));
}

}  // namespace

void train(const Arguments& arguments) {
  const char* const usual = arguments.stream ? "ridge" : "wcsdlsr";
  const std::string method = arguments.method.empty() ? usual : arguments.method;
  check_settings({method}, arguments, std::nullopt);
  check_output(arguments.output, arguments);
  warn_of_idle_flags({method}, arguments);
  if (arguments.folds && arguments.tunings.empty()) {
    if (AnyClassifier<>(method).capabilities().probabilities) {
      warn("--folds has no effect without --tune, since " + method + " makes its own folds");
    } else if (!arguments.calibrates()) {
      warn("--folds has no effect without --tune or --probabilities");
    }
  }
  if (arguments.seed != 0 && arguments.tunings.empty() &&
      !Setting("--set", "seed=0").applies_to(make_model<double>(method, arguments, {}, 0)))
    warn("--seed has no effect on " + method);
  arguments.single_precision ? train_in<float>(method, arguments)
                             : train_in<double>(method, arguments);
}

}  // namespace discern::cli
