#pragma once

// The warning for a model that has learned nothing.

#include <algorithm>
#include <vector>

#include "discern/core/progress.hpp"
#include "discern/core/random.hpp"
#include "discern/core/training_set.hpp"
#include "discern/stages/score_curve.hpp"
#include "discern/stages/stages.hpp"

namespace discern::detail {

template <typename Scalar>
struct TrainingCheck {
  /// Warns if `model` is right on `data` no more often than the largest class would be.
  static void run(const Stages<Scalar>& model, const TrainingSet<Scalar>& data, FitReport& report);

 private:
  struct Shares {
    double right = 0;
    double largest_class = 0;
  };

  /// On all the samples, or on `most` random ones.
  static Shares measure(const Stages<Scalar>& model, const TrainingSet<Scalar>& data, Index most);
};

template <typename Scalar>
void TrainingCheck<Scalar>::run(const Stages<Scalar>& model, const TrainingSet<Scalar>& data,
                                FitReport& report) {
  // A few samples clear nearly every model, so that a sound fit pays next to nothing.
  Shares shares = measure(model, data, 32);
  if (shares.right > shares.largest_class + 0.3) return;
  shares = measure(model, data, 2048);
  // If no other class was among the samples, they say nothing.
  if (shares.right > shares.largest_class + 1e-9 || shares.largest_class > 1 - 1e-9) return;
  report.warnings.push_back(concat("the training accuracy, ", with_digits(100 * shares.right, 3),
                                   "%, is no better than always answering the largest class, ",
                                   with_digits(100 * shares.largest_class, 3), "%"));
}

template <typename Scalar>
auto TrainingCheck<Scalar>::measure(const Stages<Scalar>& model, const TrainingSet<Scalar>& data,
                                    Index most) -> Shares {
  const Index N = data.sample_count();
  Random random(0);
  std::vector<double> class_weights(data.class_count);
  double right = 0, total = 0;
  SampleStorage<Scalar> storage;
  Matrix<Scalar> scores;
  for_blocks(lesser(N, most), 256, [&](Index first, Index size) {
    Indices rows(size);
    for (Index i = 0; i < size; ++i) rows[i] = N <= most ? first + i : random.below(N);
    scores.resize(data.class_count, size);
    model.score(N <= most ? data.view().middleCols(first, size) : data.view().pick(rows, storage),
                scores);
    for (Index i = 0; i < size; ++i) {
      const double weight = data.weight(rows[i]);
      const Index truth = data.classes[rows[i]];
      right += argmax(&scores(0, i), data.class_count) == truth ? weight : 0;
      class_weights[truth] += weight;
      total += weight;
    }
  });
  return {right / total, *std::max_element(class_weights.begin(), class_weights.end()) / total};
}

DISCERN_COMPILE_ONCE(struct TrainingCheck);

}  // namespace discern::detail
