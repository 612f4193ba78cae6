#include "commands/protocol.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "terminal.hpp"

namespace discern::cli {
namespace {

template <class Scalar>
bool have_same_values(const Samples<Scalar>& a, const Samples<Scalar>& b) {
  const auto same = [](Scalar x, Scalar y) { return x == y || (std::isnan(x) && std::isnan(y)); };
  return a.row_starts == b.row_starts && a.columns == b.columns &&
         std::equal(a.values.begin(), a.values.end(), b.values.begin(), b.values.end(), same);
}

}  // namespace

template <class Scalar>
Protocol<Scalar>::Protocol(const Arguments& arguments)
    : arguments_(arguments),
      data_(read_and_tell<Scalar>(arguments.data, arguments.reading)),
      labels_(data_.samples.labels()),
      info_(info_of(data_.samples)) {
  if (!arguments.test.empty() || data_.summary.has_both_parts) add_test_data();
}

template <class Scalar>
void Protocol<Scalar>::add_test_data() {
  const std::string& file = arguments_.test.empty() ? arguments_.data : arguments_.test;
  Dataset<Scalar> test = read_and_tell<Scalar>(
      file, options_for_test(arguments_.reading, data_, arguments_.test_labels));
  if (have_same_values(data_.samples, test.samples)) {
    const std::string fault = "the test samples in " + file + " are the training samples";
    // Who names a table twice means it. In a file of many arrays, the wrong one was taken.
    if (!test.summary.features_variable.empty()) refuse(fault, "; --test-variables names others");
    warn(fault + ", so the accuracy says nothing of new data");
  }
  const std::vector<std::string> test_labels = test.samples.labels();
  if (!arguments_.train_per_class && !arguments_.train_fraction && !arguments_.folds) {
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
  append_rows(data_.samples, std::move(test.samples));
}

template <class Scalar>
std::vector<Split> Protocol<Scalar>::splits(std::uint64_t seed) const {
  if (given_) return {*given_};
  if (arguments_.train_per_class)
    return {split_per_class(labels_, *arguments_.train_per_class, seed, info_.groups)};
  if (arguments_.train_fraction)
    return {split_fraction(labels_, *arguments_.train_fraction, seed, info_.groups)};
  return stratified_folds(labels_, arguments_.folds.value_or(5), seed, info_.groups);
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
