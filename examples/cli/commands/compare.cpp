#include <discern/evaluation/paired_test.hpp>
#include <iostream>

#include "commands/commands.hpp"
#include "commands/fitting.hpp"
#include "commands/protocol.hpp"
#include "commands/recipe.hpp"
#include "output/output_file.hpp"
#include "output/results.hpp"
#include "readers/cells.hpp"

namespace discern::cli {
namespace {

/// One entry for each method, and for each combination of the sweeps' values that it has.
std::vector<Entry> entries_of(const std::vector<std::string>& methods, const Arguments& arguments,
                              const FilePlan& plan) {
  std::vector<Entry> entries;
  for (const std::string& method : methods) {
    const AnyClassifier<> model = make_model<double>(method, arguments, plan, 0);
    std::vector<Entry> own = {{method, {}}};
    for (Setting& sweep : settings_of("--sweep", arguments.sweeps)) {
      if (!sweep.applies_to(model)) sweep.values = {""};
      for (const Entry& entry : std::exchange(own, {})) {
        for (const std::string& value : sweep.values)
          own.emplace_back(entry).values.push_back(value);
      }
    }
    entries.insert(entries.end(), own.begin(), own.end());
  }
  return entries;
}

/// All the methods, but for those that would have to make many sparse samples dense.
template <class Scalar>
std::vector<std::string> suited_methods(const Samples<Scalar>& samples,
                                        const Arguments& arguments) {
  if (!samples.is_sparse() || samples.rows * samples.width < 50'000'000)
    return AnyClassifier<>::methods();
  std::vector<std::string> able = methods_with(&Capabilities::sparse, arguments);
  if (able.empty()) return AnyClassifier<>::methods();
  note("the data is sparse, so only " + joined(able, ", ") + " run; --methods can name others");
  return able;
}

/// Runs the entries on the splits, and shows how far it has come.
template <class Scalar>
class Contest {
 public:
  Contest(const Protocol<Scalar>& protocol, const Arguments& arguments, std::size_t entries)
      : protocol_(protocol),
        arguments_(arguments),
        all_runs_(static_cast<double>(entries) * arguments.repeats) {}

  void run(Entry& entry, const std::vector<Split>& splits, std::uint64_t seed) {
    AnyClassifier<Scalar> model =
        make_model<Scalar>(entry.method, arguments_, protocol_.plan(), seed);
    const std::vector<Setting> sweeps = settings_of("--sweep", arguments_.sweeps);
    for (std::size_t s = 0; s < sweeps.size(); ++s) {
      if (!entry.values[s].empty()) model.set(sweeps[s].name, entry.values[s]);
    }
    const double done = runs_++ / all_runs_;
    bar_.show(done, entry.name());
    const ProgressCallback progress = [&](const Progress& step) {
      bar_.update(done, concat(entry.name(), ", iteration ", step.iteration));
      return true;
    };
    try {
      entry.repeats.push_back(validate(model, splits, seed, progress));
    } catch (const InvalidInput& error) {
      refuse(entry.method, ": ", with_flags(error.what()));
    } catch (const std::bad_alloc&) {
      refuse_for_memory(protocol_.samples(), model, arguments_);
    }
    if (entry.repeats.size() == 1) tell_of_fits(entry);
  }

 private:
  CrossValidation<std::string> validate(const AnyClassifier<Scalar>& model,
                                        const std::vector<Split>& splits, std::uint64_t seed,
                                        const ProgressCallback& progress) {
    Tuning tuning = tuning_for(model, arguments_);
    tuning.seed = seed;
    const std::vector<std::string>& y = protocol_.labels();
    return with_rows(protocol_.samples(), [&](const auto& X) {
      return tuning.grid.empty()
                 ? cross_validate(model, X, y, protocol_.info(), splits, progress)
                 : nested_cross_validate(model, X, y, protocol_.info(), tuning, splits, progress);
    });
  }

  /// The notes of the first split stand for all. A warning may come from any of them.
  static void tell_of_fits(const Entry& entry) {
    const std::vector<FitReport>& reports = entry.repeats[0].reports;
    for (const std::string& adjustment : reports[0].notes) note(entry.name() + ": " + adjustment);
    const auto troubled = std::find_if(reports.begin(), reports.end(),
                                       [](const FitReport& one) { return !one.warnings.empty(); });
    if (troubled == reports.end()) return;
    for (const std::string& warning : troubled->warnings) warn(entry.name() + ": " + warning);
  }

  const Protocol<Scalar>& protocol_;
  const Arguments& arguments_;
  ProgressBar bar_;
  double runs_ = 0;
  double all_runs_;
};

void test_against_best(Comparison& comparison, const std::vector<Split>& splits) {
  const std::vector<double> best = comparison.best().split_accuracies();
  if (best.size() < 2 || comparison.entries.size() < 2) return;
  for (Entry& entry : comparison.entries)
    entry.p_value = corrected_t_test(best, entry.split_accuracies(), splits).p_value;
}

template <class Scalar>
Comparison compare_in(std::vector<std::string> methods, const Arguments& arguments) {
  const Protocol<Scalar> protocol(arguments);
  if (arguments.methods.empty()) methods = suited_methods(protocol.samples(), arguments);
  check_settings(methods, arguments, protocol.plan());
  if (protocol.plan().schema && !protocol.plan().schema->is_plain())
    note("each split encodes the categories and fills the gaps from its own training rows");
  Comparison comparison{
      protocol.description(), {}, entries_of(methods, arguments, protocol.plan())};
  for (const Setting& sweep : settings_of("--sweep", arguments.sweeps))
    comparison.sweeps.push_back({sweep.name, sweep.values});

  Contest<Scalar> contest(protocol, arguments, comparison.entries.size());
  for (int repeat = 0; repeat < arguments.repeats; ++repeat) {
    const std::vector<Split> splits = protocol.splits(arguments.seed + repeat);
    for (Entry& entry : comparison.entries) contest.run(entry, splits, arguments.seed + repeat);
  }
  // Repeats of one given split differ only in their starts, which says nothing of other data.
  if (!protocol.is_given()) test_against_best(comparison, protocol.splits(arguments.seed));
  return comparison;
}

}  // namespace

void compare(const Arguments& arguments) {
  const std::vector<Setting> sweeps = settings_of("--sweep", arguments.sweeps);
  if (sweeps.size() > 2 || (sweeps.size() == 2 && sweeps[0].name == sweeps[1].name))
    throw UsageError("--sweep may be given twice at most, for two different options");
  const std::vector<std::string> methods =
      arguments.methods.empty() ? AnyClassifier<>::methods() : arguments.methods;
  check_settings(methods, arguments, std::nullopt);
  check_output(arguments.report, arguments);
  warn_of_idle_flags(methods, arguments);
  const Comparison comparison = arguments.single_precision ? compare_in<float>(methods, arguments)
                                                           : compare_in<double>(methods, arguments);
  std::cout << formatted(comparison, arguments.format);
  if (!arguments.report.empty()) write_output(arguments.report, html_report(comparison));
}

}  // namespace discern::cli
