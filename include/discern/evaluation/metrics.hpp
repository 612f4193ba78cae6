#pragma once

#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "discern/core/labels.hpp"

namespace discern {

/// How well one class is predicted. A ratio whose denominator is zero is given as 0.
struct ClassMetrics {
  double precision = 0;
  double recall = 0;
  double f1 = 0;
  Index support = 0;  ///< The samples that truly are of this class.
};

/// What `evaluate` finds. Every figure but the counts is from 0 to 1.
template <typename Label>
struct Metrics {
  double accuracy = 0;
  double balanced_accuracy = 0;         ///< The mean recall of the classes that have samples.
  std::vector<Label> classes;           ///< Every label that is true or predicted, sorted.
  std::vector<ClassMetrics> per_class;  ///< In the order of `classes`.

  /// The non-zero counts, by the positions in `classes` of the true and the predicted label.
  std::map<std::pair<Index, Index>, Index> confusion;

  double macro_f1 = 0;  ///< The mean F1 of all `classes`.

  /// The counts of `confusion`, with one true class a row.
  Matrix<Index> confusion_matrix() const {
    Matrix<Index> matrix = Matrix<Index>::Zero(detail::count(classes), detail::count(classes));
    for (const auto& [cell, samples] : confusion) matrix(cell.first, cell.second) = samples;
    return matrix;
  }
};

/// Compares predictions with the true labels `y`. Throws InvalidInput if their numbers differ.
template <typename Label, typename Labels = std::vector<Label>>
Metrics<Label> evaluate(const Labels& y, const std::vector<Label>& predicted) {
  using detail::count, detail::as_double;
  detail::require(count(y) == count(predicted) && !predicted.empty(), "there are ", y.size(),
                  " labels and ", predicted.size(),
                  " predictions; they must be as many, and not none");
  std::vector<Label> labels = detail::to_labels<Label>(y);
  labels.insert(labels.end(), predicted.begin(), predicted.end());
  Metrics<Label> metrics;
  metrics.classes = detail::sorted_classes(labels);
  const Indices index = detail::class_indices(labels, metrics.classes);

  const Index N = count(predicted);
  std::vector<double> right(metrics.classes.size()), claimed(right);
  metrics.per_class.resize(right.size());
  for (Index i = 0; i < N; ++i) {
    ++metrics.confusion[{index[i], index[N + i]}];
    ++metrics.per_class[index[i]].support;
    ++claimed[index[N + i]];
    if (index[i] == index[N + i]) ++right[index[i]];
  }
  double present = 0;
  for (Index c = 0; c < count(right); ++c) {
    ClassMetrics& own = metrics.per_class[c];
    own.precision = right[c] / detail::greater(claimed[c], 1.0);
    own.recall = right[c] / detail::greater(as_double(own.support), 1.0);
    own.f1 = 2 * right[c] / (claimed[c] + as_double(own.support));
    metrics.accuracy += right[c];
    metrics.balanced_accuracy += own.recall;
    metrics.macro_f1 += own.f1 / as_double(right.size());
    present += own.support > 0 ? 1 : 0;
  }
  metrics.accuracy /= as_double(N);
  metrics.balanced_accuracy /= present;
  return metrics;
}

namespace detail {

/// Checks for a probability for each of `samples` rows and `classes` columns.
template <typename Derived>
void check_probabilities(const Eigen::DenseBase<Derived>& probabilities, Index samples,
                         Index classes) {
  require(probabilities.rows() == samples && probabilities.cols() == classes && samples > 0 &&
              classes > 0,
          "probabilities is ", probabilities.rows(), " x ", probabilities.cols(), " for ", samples,
          " labels and ", classes, " classes");
  for (Index i = 0; i < samples; ++i) {
    for (Index j = 0; j < classes; ++j) {
      const double value = probabilities(i, j);
      require(value >= 0 && value <= 1, "row ", i, " has the probability ", value,
              "; it must be from 0 to 1");
    }
  }
}

}  // namespace detail

/// The expected calibration error: the mean gap between the highest probability and the accuracy,
/// over `bins` equal ranges of that probability. `probabilities` has one sample a row, and its
/// column j is `classes[j]`.
template <typename Derived, typename Label, typename Labels = std::vector<Label>>
double calibration_error(const Eigen::DenseBase<Derived>& probabilities,
                         const std::vector<Label>& classes, const Labels& y, Index bins = 15) {
  using detail::count;
  const auto& table = probabilities.eval();
  detail::check_probabilities(table, count(y), count(classes));
  detail::require(bins > 0, "bins is ", bins, "; it must be above 0");
  const std::vector<Label> truth = detail::to_labels<Label>(y);
  Vector<double> gaps = Vector<double>::Zero(bins);
  for (Index i = 0, best = 0; i < count(truth); ++i) {
    const double highest = table.row(i).maxCoeff(&best);
    const Index bin =
        detail::lesser(static_cast<Index>(highest * detail::as_double(bins)), bins - 1);
    gaps(bin) += highest - (classes[best] == truth[i] ? 1 : 0);
  }
  return gaps.lpNorm<1>() / detail::as_double(truth.size());
}

/// The mean of -ln(the probability given to the true label), with the arguments of
/// `calibration_error`. A probability below 1e-15, or a label that is not among `classes`, counts
/// as 1e-15, so that one sample cannot make the mean infinite.
template <typename Derived, typename Label, typename Labels = std::vector<Label>>
double log_loss(const Eigen::DenseBase<Derived>& probabilities, const std::vector<Label>& classes,
                const Labels& y) {
  using detail::count;
  constexpr double least_probability = 1e-15;
  const auto& table = probabilities.eval();
  detail::check_probabilities(table, count(y), count(classes));
  std::map<Label, Index> column;
  for (Index j = 0; j < count(classes); ++j) column[classes[j]] = j;
  const std::vector<Label> truth = detail::to_labels<Label>(y);
  double loss = 0;
  for (Index i = 0; i < count(truth); ++i) {
    const auto found = column.find(truth[i]);
    const double probability = found == column.end() ? 0 : table(i, found->second);
    loss -= std::log(detail::greater(probability, least_probability));
  }
  return loss / detail::as_double(truth.size());
}

}  // namespace discern
