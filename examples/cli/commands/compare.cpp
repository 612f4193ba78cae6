#include <discern/evaluation/cross_validation.hpp>
#include <iostream>
#include <numeric>

#include "commands/commands.hpp"
#include "commands/files.hpp"
#include "commands/recipe.hpp"
#include "output/results.hpp"
#include "terminal.hpp"

namespace discern::cli {
namespace {

/// All the samples, and how they are split.
template <class Scalar>
class Protocol {
 public:
  explicit Protocol(const Arguments& arguments) : arguments_(arguments) {
    Dataset<Scalar> data = read_and_tell<Scalar>(arguments.data, arguments.reading);
    description_ = data.summary.description;
    samples_ = std::move(data.samples);
    labels_ = samples_.labels();
    if (arguments.test.empty() && !data.summary.has_both_parts) return;

    ReadOptions options = arguments.reading;
    options.part = Part::test;
    options.labels_file = arguments.test_labels;
    options.labels_flag = "--test-labels";
    options.expected = data.summary.plan;
    options.known_labels = samples_.names;
    const Samples<Scalar> test =
        read_and_tell<Scalar>(arguments.test.empty() ? arguments.data : arguments.test, options)
            .samples;
    if (!arguments.train_per_class && !arguments.train_fraction && !arguments.folds) {
      given_ = Split{Indices(samples_.rows), Indices(test.rows)};
      std::iota(given_->train.begin(), given_->train.end(), 0);
      std::iota(given_->test.begin(), given_->test.end(), samples_.rows);
    }
    samples_.values.insert(samples_.values.end(), test.values.begin(), test.values.end());
    samples_.rows += test.rows;
    for (const std::string& label : test.labels()) labels_.push_back(label);
  }

  auto X() const { return matrix_of(samples_); }
  const std::vector<std::string>& labels() const { return labels_; }

  std::vector<Split> splits(std::uint64_t seed) const {
    if (given_) return {*given_};
    if (arguments_.train_per_class)
      return {split_per_class(labels_, *arguments_.train_per_class, seed)};
    if (arguments_.train_fraction)
      return {split_fraction(labels_, *arguments_.train_fraction, seed)};
    return stratified_folds(labels_, arguments_.folds.value_or(5), seed);
  }

  std::string description() const {
    const std::vector<Split> first = splits(arguments_.seed);
    return concat(description_, ". ",
                  first.size() > 1 ? concat(first.size(), " folds, the first of ") : "",
                  first[0].train.size(), " training and ", first[0].test.size(), " test samples",
                  arguments_.repeats > 1 ? concat(", ", arguments_.repeats, " repeats") : "", ".");
  }

 private:
  const Arguments& arguments_;
  std::string description_;
  Samples<Scalar> samples_;
  std::vector<std::string> labels_;
  std::optional<Split> given_;
};

/// One row of the comparison for each method and each value of the sweep that applies to it.
template <class Scalar>
std::vector<std::pair<AnyClassifier<Scalar>, std::string>> entrants(
    const std::vector<std::string>& methods, const Arguments& arguments, std::uint64_t seed) {
  const std::vector<AnyClassifier<Scalar>> models = make_models<Scalar>(methods, arguments, seed);
  std::optional<Setting> sweep;
  if (!arguments.sweep.empty()) check_setting(sweep.emplace("--sweep", arguments.sweep), models);
  std::vector<std::pair<AnyClassifier<Scalar>, std::string>> list;
  for (const AnyClassifier<Scalar>& model : models) {
    if (!sweep || !sweep->applies_to(model)) {
      list.emplace_back(model, "");
      continue;
    }
    for (const std::string& value : sweep->values)
      list.emplace_back(model, value).first.set(sweep->name, value);
  }
  return list;
}

template <class Scalar>
Comparison compare_in(const Arguments& arguments) {
  std::vector<std::string> methods =
      arguments.methods.empty() ? AnyClassifier<>::methods() : arguments.methods;
  entrants<Scalar>(methods, arguments,
                   arguments.seed);  // A mistyped name fails before any reading.
  const Protocol<Scalar> protocol(arguments);
  Comparison comparison{protocol.description(),
                        arguments.sweep.empty() ? "" : Setting("--sweep", arguments.sweep).name,
                        {}};

  ProgressBar bar;
  for (int repeat = 0; repeat < arguments.repeats; ++repeat) {
    const std::vector<Split> splits = protocol.splits(arguments.seed + repeat);
    const auto list = entrants<Scalar>(methods, arguments, arguments.seed + repeat);
    comparison.entries.resize(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) {
      Entry& entry = comparison.entries[i];
      entry.method = list[i].first.method();
      entry.value = list[i].second;
      std::size_t fits = (repeat * list.size() + i) * splits.size();
      const auto all_fits = static_cast<double>(arguments.repeats * list.size() * splits.size());
      bar.show(static_cast<double>(fits) / all_fits, entry.method);
      const auto progress = [&](const Progress& step) {
        fits += step.iteration == 1 ? 1 : 0;
        bar.update(static_cast<double>(fits - 1) / all_fits,
                   concat(entry.method, ", iteration ", step.iteration));
        return true;
      };
      try {
        entry.repeats.push_back(
            cross_validate(list[i].first, protocol.X(), protocol.labels(), splits, progress));
      } catch (const InvalidInput& error) {
        refuse(entry.method, ": ", error.what());
      }
      for (const std::string& adjustment : entry.repeats[0].reports[0].notes) {
        if (repeat == 0) note(concat(entry.method, ": ", adjustment));
      }
    }
  }
  return comparison;
}

}  // namespace

void compare(const Arguments& arguments) {
  check_output(arguments.report, arguments);
  const Comparison comparison =
      arguments.single_precision ? compare_in<float>(arguments) : compare_in<double>(arguments);
  std::cout << formatted(comparison, arguments.format);
  if (!arguments.report.empty()) write_output(arguments.report, html_report(comparison));
}

}  // namespace discern::cli
