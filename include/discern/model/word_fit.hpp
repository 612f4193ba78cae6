#pragma once

// Fits the linear model whose scores stand for a column of text.

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "discern/core/options.hpp"
#include "discern/core/split.hpp"
#include "discern/model/text_terms.hpp"
#include "discern/solvers/dragging/sparse_fit.hpp"

namespace discern::detail {

/// WCSDLSR's problem for a text, with any of these `options` of that method that are not "auto".
/// Every text has length 1, so one penalty suits any column, and no search is needed.
inline LinearProblem problem_for_words(const std::vector<OptionInfo>& options, double mean_weight) {
  const auto value = [&](std::string_view name, double usual) {
    for (const OptionInfo& option : options) {
      if (option.name == name) return plain_number(option.value).value_or(usual);
    }
    return usual;
  };
  LinearProblem problem;
  problem.options.alpha = value("alpha", 1);
  problem.options.beta = value("beta", 0);
  problem.options.intercept = value("intercept", 1) != 0;
  problem.options.max_iterations = static_cast<int>(value("max_iterations", 1000));
  // Half of the usual passes over a text change no more answers than another order of rows would.
  const double tolerance = value("tolerance", problem.options.tolerance);
  problem.options.tolerance = tolerance == problem.options.tolerance ? 1e-2 : tolerance;
  problem.penalty = dragging_penalty(value("lambda", 0.3 * mean_weight), PenaltyForm::uniform);
  return problem;
}

/// `Real` is float, whatever the model's scalar: the work is all in moving weights through memory.
template <typename Real>
class WordFit {
 public:
  /// `labels` has the class and weight of each cell, and no samples. Only `rows` are learned from.
  WordFit(const Cells& cells, const SchemaColumn& column, const TrainingSet<Real>& labels,
          const LinearProblem& problem)
      : texts_(cells, column), labels_(labels), problem_(problem) {
    scores.setZero(labels.class_count == 2 ? 1 : labels.class_count, cells.size());
  }

  /// Of each cell, one a column.
  Matrix<Real> scores;
  FitReport report;

  /// Learns from the split's training rows, and replaces the scores of its others.
  void fit(const Split& split, const ProgressCallback& progress);

  /// Gives `column` the last fit's model, which this no longer has, and a part for each score.
  void describe(SchemaColumn& column);

 private:
  /// The words of the last fit that speak most for each score.
  std::vector<std::string> telling_words() const;

  TextTerms texts_;
  const TrainingSet<Real>& labels_;
  LinearProblem problem_;
  Vocabulary kept_;
  Matrix<Real> weights_;  // As in `WordScores`.
};

template <typename Real>
void WordFit<Real>::fit(const Split& split, const ProgressCallback& progress) {
  const Index C = labels_.class_count, K = scores.rows();
  kept_ = texts_.vocabulary(split.train, std::clamp<Index>(50'000'000 / C, 20'000, 1'000'000));
  const Index V = count(kept_.terms);
  SparseSamples<Real> samples = texts_.features(split.train, kept_);
  TrainingSet<Real> data{{}, pick(labels_.classes, split.train), C, {}};
  if (!labels_.weights.empty()) data.weights = pick(labels_.weights, split.train);
  data.sparse = samples.view();
  {
    const LinearFit<Real> fitted = SparseDragging<Real>::fit(data, problem_, progress);
    report = fitted.report;
    report.chosen.emplace("beta", problem_.options.beta);
    weights_.resize(K, V + 1);
    if (V > 0) View<Real>(fitted.map.weights).block(C - K, 0, K, V).copy_to(weights_.leftCols(V));
    weights_.col(V) = fitted.map.intercept.tail(K);
  }

  if (split.test != split.train) samples = texts_.features(split.test, kept_);
  const Index N = count(split.test);
  parallel_blocks(N, 256, size_product(K, samples.values.size()), [&](Index first, Index size) {
    for (Index i = first; i < first + size; ++i) {
      auto own = scores.col(split.test[i]);
      own = weights_.col(V);
      for (int k = samples.starts[i]; k < samples.starts[i + 1]; ++k)
        own += samples.values[k] * weights_.col(samples.features[k]);
    }
  });
}

template <typename Real>
void WordFit<Real>::describe(SchemaColumn& column) {
  const std::vector<std::string> names = telling_words();
  Vector<double> sums = Vector<double>::Zero(scores.rows()), squares = sums;
  for (Index i = 0; i < scores.cols(); ++i) {
    for (Index k = 0; k < scores.rows(); ++k) {
      sums(k) += scores(k, i);
      squares(k) += size_product(scores(k, i), scores(k, i));
    }
  }
  for (Index k = 0; k < scores.rows(); ++k) {
    SchemaColumn& part = column.parts.emplace_back();
    part.name = names[k];
    part.typical = part.mean = sums(k) / as_double(scores.cols());
    part.spread =
        std::sqrt(greater(0.0, squares(k) / as_double(scores.cols()) - part.mean * part.mean));
  }
  const auto model = std::make_shared<WordScores>();
  for (const int term : kept_.terms) model->terms.add(texts_.key(term));
  model->rarities = kept_.rarities;
  model->weights = std::move(weights_);
  column.word_scores = model;
}

template <typename Real>
std::vector<std::string> WordFit<Real>::telling_words() const {
  struct Word {
    double strength;
    std::string_view spelling;
  };
  const Index K = scores.rows();
  std::vector<std::array<Word, 5>> best(K);  // The strongest first.
  for (Index j = 0; j < count(kept_.terms); ++j) {
    const std::string_view spelling = texts_.spelling(kept_.terms[j]);
    const double spread = kept_.rarities[j] * std::sqrt(kept_.uses[j]);
    for (Index k = 0; k < K && !spelling.empty(); ++k) {
      // One score serves both of two classes.
      Word word{spread * (K == 1 ? std::abs(weights_(k, j)) : weights_(k, j)), spelling};
      if (word.strength <= best[k].back().strength) continue;
      for (Word& other : best[k]) {
        if (word.strength > other.strength) std::swap(word, other);
      }
    }
  }
  std::vector<std::string> names(K);
  for (Index k = 0; k < K; ++k) {
    for (const Word& word : best[k]) {
      if (word.strength > 0) names[k] += concat(names[k].empty() ? "" : ", ", word.spelling);
    }
  }
  return names;
}

}  // namespace discern::detail
