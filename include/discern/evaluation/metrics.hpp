#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "discern/core/checks.hpp"
#include "discern/core/labels.hpp"
#include "discern/core/measures.hpp"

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

/// The column of each label, or -1 for one that is not among `classes`.
template <typename Label>
Indices columns_of(const std::vector<Label>& labels, const std::vector<Label>& classes) {
  std::map<Label, Index> column;
  for (Index j = 0; j < count(classes); ++j) column[classes[j]] = j;
  Indices columns;
  columns.reserve(labels.size());
  for (const Label& label : labels) {
    const auto found = column.find(label);
    columns.push_back(found == column.end() ? -1 : found->second);
  }
  return columns;
}

/// Checks the arguments that the measures below share, and returns each sample's true column.
template <typename Table, typename Label, typename Labels>
Indices checked_truth(const char* name, const Table& table, const std::vector<Label>& classes,
                      const Labels& y, const std::vector<double>& weights) {
  require(table.rows() == count(y) && table.cols() == count(classes) && table.size() > 0, name,
          " is ", table.rows(), " x ", table.cols(), " for ", y.size(), " labels and ",
          classes.size(), " classes");
  check_weights(weights, count(y));
  require(weights.empty() || !positive_entries(weights).empty(), "every sample weight is 0");
  return columns_of(to_labels<Label>(y), classes);
}

template <typename Table>
void check_probabilities(const Table& probabilities) {
  for (Index i = 0; i < probabilities.rows(); ++i) {
    for (Index j = 0; j < probabilities.cols(); ++j) {
      const double value = probabilities(i, j);
      require(value >= 0 && value <= 1, "row ", i, " has the probability ", value,
              "; it must be from 0 to 1");
    }
  }
}

inline double require_ranked(const std::optional<double>& measure) {
  require(measure.has_value(), "a ranking needs samples of one of the classes and of another");
  return *measure;
}

}  // namespace detail

/// `roc_auc` and `average_precision` at once, with no error if they have no meaning.
///
/// `scores` comes from `decision_function` or `predict_proba`: it has one sample a row, and its
/// column j is `classes[j]`. With two classes the measures are for the rarer one in `y`. With more,
/// they are means over the classes in `y`, each against the rest. A sample of weight 2 counts
/// twice, and one whose label is not among `classes` is one of the rest.
template <typename Derived, typename Label, typename Labels = std::vector<Label>>
ScoreMeasures measure_scores(const Eigen::DenseBase<Derived>& scores,
                             const std::vector<Label>& classes, const Labels& y,
                             const std::vector<double>& weights = {}) {
  const auto& table = scores.eval();
  const Indices truth = detail::checked_truth("scores", table, classes, y, weights);
  return detail::ranking_measures(table, truth, weights,
                                  detail::ranked_classes(truth, table.cols(), weights));
}

/// The area under the ROC curve: the chance that a sample of a class has a higher score for it than
/// another sample. The arguments are those of `measure_scores`. Throws InvalidInput if `y` has only
/// one class.
template <typename Derived, typename Label, typename Labels = std::vector<Label>>
double roc_auc(const Eigen::DenseBase<Derived>& scores, const std::vector<Label>& classes,
               const Labels& y, const std::vector<double>& weights = {}) {
  return detail::require_ranked(measure_scores(scores, classes, y, weights).roc_auc);
}

/// The area under the precision-recall curve, with no interpolation. Otherwise as `roc_auc`.
template <typename Derived, typename Label, typename Labels = std::vector<Label>>
double average_precision(const Eigen::DenseBase<Derived>& scores, const std::vector<Label>& classes,
                         const Labels& y, const std::vector<double>& weights = {}) {
  return detail::require_ranked(measure_scores(scores, classes, y, weights).average_precision);
}

/// The rankings behind `measure_scores`, for curves and gains: one for each class that it measures.
template <typename Derived, typename Label, typename Labels = std::vector<Label>>
std::vector<ClassRanking> class_rankings(const Eigen::DenseBase<Derived>& scores,
                                         const std::vector<Label>& classes, const Labels& y,
                                         const std::vector<double>& weights = {}) {
  const auto& table = scores.eval();
  const Indices truth = detail::checked_truth("scores", table, classes, y, weights);
  std::vector<ClassRanking> rankings;
  for (const Index c : detail::ranked_classes(truth, table.cols(), weights))
    rankings.emplace_back(c, detail::scores_of_class(table, c), truth, weights);
  return rankings;
}

/// The mean of -ln(the probability given to the true label). `probabilities` has one sample a row,
/// and its column j is `classes[j]`. A probability below 1e-15, or a label that is not among
/// `classes`, counts as 1e-15, so that one sample cannot make the mean infinite.
template <typename Derived, typename Label, typename Labels = std::vector<Label>>
double log_loss(const Eigen::DenseBase<Derived>& probabilities, const std::vector<Label>& classes,
                const Labels& y, const std::vector<double>& weights = {}) {
  const auto& table = probabilities.eval();
  const Indices truth = detail::checked_truth("probabilities", table, classes, y, weights);
  detail::check_probabilities(table);
  return detail::mean_log_loss(table, truth, weights);
}

/// The expected calibration error: the mean gap between the highest probability and the accuracy,
/// over `bins` equal ranges of that probability. The other arguments are those of `log_loss`.
template <typename Derived, typename Label, typename Labels = std::vector<Label>>
double calibration_error(const Eigen::DenseBase<Derived>& probabilities,
                         const std::vector<Label>& classes, const Labels& y, Index bins = 15) {
  const auto& table = probabilities.eval();
  const Indices truth = detail::checked_truth("probabilities", table, classes, y, {});
  detail::check_probabilities(table);
  detail::require(bins > 0, "bins is ", bins, "; it must be above 0");
  Vector<double> gaps = Vector<double>::Zero(bins);
  for (Index i = 0, best = 0; i < table.rows(); ++i) {
    const double highest = table.row(i).maxCoeff(&best);
    const Index bin =
        detail::lesser(static_cast<Index>(highest * detail::as_double(bins)), bins - 1);
    gaps(bin) += highest - (best == truth[i] ? 1 : 0);
  }
  return gaps.lpNorm<1>() / detail::as_double(truth.size());
}

/// The points of a calibration plot: at most `bins`, of about equal weight, from the lowest
/// probability up. With two classes that is the rarer one's probability, and with more it is each
/// sample's highest. The other arguments are those of `log_loss`.
template <typename Derived, typename Label, typename Labels = std::vector<Label>>
std::vector<CalibrationBin> calibration_bins(const Eigen::DenseBase<Derived>& probabilities,
                                             const std::vector<Label>& classes, const Labels& y,
                                             Index bins = 10,
                                             const std::vector<double>& weights = {}) {
  const auto& table = probabilities.eval();
  const Indices truth = detail::checked_truth("probabilities", table, classes, y, weights);
  detail::check_probabilities(table);
  detail::require(bins > 0, "bins is ", bins, "; it must be above 0");
  const Indices ranked = detail::ranked_classes(truth, table.cols(), weights);
  const bool of_one_class = table.cols() == 2 && !ranked.empty();
  std::vector<CalibrationBin> samples;
  for (Index i = 0, c = of_one_class ? ranked[0] : 0; i < table.rows(); ++i) {
    const double probability = of_one_class ? table(i, c) : table.row(i).maxCoeff(&c);
    samples.push_back({probability, truth[i] == c ? 1.0 : 0.0, detail::weight_at(weights, i)});
  }
  return detail::joined_bins(std::move(samples), bins);
}

}  // namespace discern
