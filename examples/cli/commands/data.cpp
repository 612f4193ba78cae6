#include "commands/data.hpp"

#include <algorithm>
#include <set>

#include "terminal.hpp"

namespace discern::cli {
namespace {

/// Dense data suits every method and has exact solvers, so sparse form must save a lot to be kept.
template <class Scalar>
bool is_better_dense(const Samples<Scalar>& samples) {
  const bool is_small = dense_size(samples) <= 4e6 && samples.width <= 20'000;
  return is_small || 4 * static_cast<double>(samples.values.size()) >= dense_size(samples);
}

}  // namespace

void tell(const FileSummary& summary) {
  note(summary.description);
  for (const std::string& line : summary.warnings) warn(line);
}

template <class Scalar>
Dataset<Scalar> read_and_tell(const std::string& file, ReadOptions options) {
  options.keep_sparse = true;
  Dataset<Scalar> data = read_dataset<Scalar>(file, options);
  tell(data.summary);
  if (is_better_dense(data.samples)) make_dense(data.samples);
  return data;
}

template <class Scalar>
void append_rows(Samples<Scalar>& samples, Samples<Scalar> more) {
  if (!samples.is_sparse()) make_dense(more);
  if (samples.is_sparse() && !more.is_sparse()) {
    for (std::size_t i = 0; i < more.values.size(); ++i) {
      if (more.values[i] != 0) {
        samples.values.push_back(more.values[i]);
        samples.columns.push_back(static_cast<int>(i % more.width));
      }
      if ((i + 1) % more.width == 0)
        samples.row_starts.push_back(static_cast<int>(samples.values.size()));
    }
  } else {
    for (std::size_t i = 1; i < more.row_starts.size(); ++i)
      samples.row_starts.push_back(static_cast<int>(samples.values.size()) + more.row_starts[i]);
    samples.columns.insert(samples.columns.end(), more.columns.begin(), more.columns.end());
    samples.values.insert(samples.values.end(), more.values.begin(), more.values.end());
  }
  samples.rows += more.rows;
}

template Dataset<float> read_and_tell(const std::string&, ReadOptions);
template Dataset<double> read_and_tell(const std::string&, ReadOptions);
template void append_rows(Samples<float>&, Samples<float>);
template void append_rows(Samples<double>&, Samples<double>);

AnyClassifier<double> load_model(const Arguments& arguments) {
  auto model = AnyClassifier<double>::load(arguments.model);
  if (arguments.accept && !(model.has_probabilities() && model.calibration().strangers))
    refuse(arguments.model, " cannot tell strangers; train it with --accept");
  if ((arguments.threshold || arguments.probabilities) && !model.has_probabilities())
    refuse(arguments.model, " has no probabilities; train it with --probabilities");
  if (arguments.accept) model.set_accept(*arguments.accept);
  if (arguments.threshold) model.set_threshold(*arguments.threshold);
  return model;
}

FilePlan plan_of(const AnyClassifier<double>& model) {
  return plan_from(model.metadata(), static_cast<std::size_t>(model.feature_count()));
}

Dataset<double> read_for(const AnyClassifier<double>& model, const Arguments& arguments,
                         bool needs_labels) {
  ReadOptions options = arguments.reading;
  options.part = Part::test;
  options.needs_labels = needs_labels;
  options.expected = plan_of(model);
  options.known_labels = model.classes();
  return read_and_tell<double>(arguments.data, options);
}

Indices places_of_rows(const Samples<double>& samples) {
  Indices places(samples.rows + samples.dropped_rows.size());
  for (const std::size_t row : samples.dropped_rows) places[row] = -1;
  Index next = 0;
  for (Index& place : places) place = place < 0 ? place : next++;
  return places;
}

std::vector<bool> are_known(const std::vector<std::string>& labels,
                            const std::vector<std::string>& classes) {
  const std::set<std::string> known(classes.begin(), classes.end());
  std::vector<bool> found;
  found.reserve(labels.size());
  for (const std::string& label : labels) found.push_back(known.count(label) > 0);
  return found;
}

void check_test_labels(const std::string& file, const std::vector<std::string>& labels,
                       const std::vector<std::string>& classes) {
  const std::vector<bool> known = are_known(labels, classes);
  const auto others = static_cast<std::size_t>(std::count(known.begin(), known.end(), false));
  if (others == 0) return;
  const std::string example =
      cite(labels[std::find(known.begin(), known.end(), false) - known.begin()]);
  if (others == labels.size()) {
    refuse(file, ": none of its labels, such as ", example, ", is one of the model's, such as ",
           cite(classes[0]));
  }
  note(concat(others, " rows count as wrong, because the model lacks their labels, such as ",
              example));
}

}  // namespace discern::cli
