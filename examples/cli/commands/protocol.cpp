#include "commands/protocol.hpp"

#include <algorithm>
#include <cmath>
#include <discern/evaluation/related_rows.hpp>
#include <numeric>

#include "commands/features.hpp"
#include "terminal.hpp"

namespace discern::cli {
namespace {

template <class Scalar>
bool have_same_rows(const Samples<Scalar>& a, const Samples<Scalar>& b, const Schema* schema) {
  if (a.rows != b.rows) return false;
  if (!a.is_table())
    return a.row_starts == b.row_starts && a.columns == b.columns && a.values == b.values;
  return std::all_of(schema->inputs().begin(), schema->inputs().end(), [&](Index j) {
    const Cells &left = *a.table.columns()[j].cells, &right = *b.table.columns()[j].cells;
    const auto same = [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); };
    return std::equal(left.numbers().begin(), left.numbers().end(), right.numbers().begin(),
                      same) &&
           (schema->columns()[j].role == Role::number || left.texts() == right.texts());
  });
}

/// Gives both the same form, so that one can follow the other.
template <class Scalar>
void make_alike(Samples<Scalar>& training, Samples<Scalar>& test, const Schema* schema) {
  if (training.is_table()) return test.make_table(schema);
  if (training.is_sparse() == test.is_sparse()) return;
  if (test.is_sparse()) return test.make_dense();
  const std::vector<Scalar> dense = std::exchange(test.values, {});
  test.row_starts = {0};
  for (std::size_t i = 0; i < dense.size(); ++i) {
    if (dense[i] != 0) {
      test.values.push_back(dense[i]);
      test.columns.push_back(static_cast<int>(i % test.width));
    }
    if ((i + 1) % test.width == 0) test.row_starts.push_back(static_cast<int>(test.values.size()));
  }
}

template <class Scalar>
void append_rows(Samples<Scalar>& samples, const Samples<Scalar>& more) {
  if (samples.is_table()) samples.table.append(more.table);
  for (std::size_t i = 1; i < more.row_starts.size(); ++i)
    samples.row_starts.push_back(static_cast<int>(samples.values.size()) + more.row_starts[i]);
  samples.columns.insert(samples.columns.end(), more.columns.begin(), more.columns.end());
  samples.values.insert(samples.values.end(), more.values.begin(), more.values.end());
  samples.rows += more.rows;
}

}  // namespace

template <class Scalar>
Protocol<Scalar>::Protocol(const Arguments& arguments)
    : arguments_(arguments),
      data_(read_and_tell<Scalar>(arguments.data, arguments.reading)),
      labels_(data_.samples.labels()),
      info_(info_of(data_.samples)) {
  learn_columns(arguments.data, data_);
  if (const Schema* const schema = plan().schema.get()) {
    data_.samples.table = with_roles(data_.samples.table, *schema);  // Test rows get no say.
    for (const std::string& line : table_remarks(*schema, true)) note(line);
  }
  if (!arguments.test.empty() || data_.summary.has_both_parts) add_test_data();
  if (!given_)
    related_ =
        with_rows(samples(), [&](const auto& X) { return related_rows(X, labels_, info_.groups); });
}

template <class Scalar>
void Protocol<Scalar>::add_test_data() {
  const std::string& file = arguments_.test.empty() ? arguments_.data : arguments_.test;
  Dataset<Scalar> test = read_and_tell<Scalar>(
      file, options_for_test(arguments_.reading, data_, arguments_.test_labels));
  const Schema* const schema = plan().schema.get();
  if (schema != nullptr) tell_of_cells(file, test, *schema);
  make_alike(data_.samples, test.samples, schema);
  if (have_same_rows(data_.samples, test.samples, schema)) {
    const std::string fault = "the test samples in " + file + " are the training samples";
    // Who names a table twice means it. In a file of many arrays, the wrong one was taken.
    if (!test.summary.features_variable.empty()) refuse(fault, "; --test-variables names others");
    warn(fault + ", so the accuracy says nothing of new data");
  }
  const std::vector<std::string> test_labels = test.samples.labels();
  if (!arguments_.train_per_class && !arguments_.train_fraction && !arguments_.test_folds) {
    check_test_labels(file, test_labels, data_.samples.names);
    given_ = Split{Indices(labels_.size()), Indices(test_labels.size())};
    std::iota(given_->train.begin(), given_->train.end(), 0);
    std::iota(given_->test.begin(), given_->test.end(), labels_.size());
  } else if (!info_.groups.empty()) {
    throw UsageError("--groups covers only the training part, so the parts cannot be split anew");
  }
  if (!info_.groups.empty()) {
    const Index unused = *std::max_element(info_.groups.begin(), info_.groups.end()) + 1;
    info_.groups.resize(labels_.size() + test_labels.size(), unused);
  }
  labels_.insert(labels_.end(), test_labels.begin(), test_labels.end());
  append_rows(data_.samples, test.samples);
}

template <class Scalar>
std::vector<Split> Protocol<Scalar>::splits(std::uint64_t seed) const {
  if (given_) return {*given_};
  if (arguments_.train_per_class)
    return {split_per_class(labels_, *arguments_.train_per_class, seed, related_)};
  if (arguments_.train_fraction)
    return {split_fraction(labels_, *arguments_.train_fraction, seed, related_)};
  return stratified_folds(labels_, arguments_.test_folds.value_or(5), seed, related_);
}

template <class Scalar>
std::string Protocol<Scalar>::description() const {
  const std::vector<Split> first = splits(arguments_.seed);
  return concat(data_.summary.description, ". ",
                first.size() > 1 ? concat(first.size(), " folds, the first of ") : "",
                first[0].train.size(), " training and ", first[0].test.size(), " test samples",
                arguments_.repeats > 1 ? concat(", ", arguments_.repeats, " repeats") : "", ".");
}

template class Protocol<float>;
template class Protocol<double>;

}  // namespace discern::cli
