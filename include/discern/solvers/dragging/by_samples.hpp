#pragma once

#include <cmath>
#include <type_traits>
#include <vector>

#include "discern/core/kernels/scratch.hpp"
#include "discern/core/kernels/sparse_rows.hpp"
#include "discern/core/limits.hpp"
#include "discern/samples/sparse_design.hpp"
#include "discern/solvers/dragging/linear_problem.hpp"
#include "discern/solvers/dragging/target_rule.hpp"

namespace discern::detail {

/// The solver for sparse samples: coordinate steps on the dual, one sample at a time.
///
/// At the optimum W is the sum of a x' / lambda over the samples, where a is a sample's residual,
/// its targets less its outputs. A step makes one sample's residuals right, given all the others.
/// W is stored feature by feature, so each non-zero costs one vector operation for many classes.
template <typename Scalar>
class DraggingBySamples {
 public:
  /// Only alpha, beta and the intercept are taken from `options`. The design may be in a wider
  /// scalar than the solver's.
  template <typename Given>
  DraggingBySamples(const SparseDesign<Given>& design, const DraggingOptions& options,
                    Targets targets);

  /// Fits the samples in `rows`. A later call starts from this fit, and may only add rows.
  /// It settles when the residuals seem to be within the fraction `distance` of their limit.
  FitReport solve(Indices rows, double lambda, double distance, Iterations iterations);

  /// The scores of these samples, one a column.
  Matrix<Scalar> outputs(const Indices& rows) const;

  /// The fit, on the design's samples.
  template <typename Given>
  AffineMap<Given> map() const;

 private:
  /// What a step needs of its sample.
  struct Step {
    Scalar weight = 0;
    Scalar self = 0;  // How far the sample's own outputs move with its residuals.
    Scalar closeness = 0;
    TargetRule<Scalar> rule{1, 0};
  };

  /// Classes are independent of each other. A band of them fits in registers, and is one task.
  struct Band {
    Index first = 0;
    Index height = 0;
    Scratch<Scalar> W, residuals;  // A column for each feature, and for each sample.
    Matrix<Scalar> means;
    Matrix<Scalar> last_means;  // Without momentum.
    Vector<Scalar> runs;        // Passes since each row of means lost its momentum.
    Vector<Scalar> intercept;
    Vector<Scalar> residual_sum;  // Which a free intercept makes 0.
    Matrix<Scalar> target_sums;   // Of each class's targets less their mean, in this pass.
    Matrix<double> totals;        // Of the steps squared, the residuals squared, and the objective.
  };

  /// Without scatter no mean is read, so one column stands for all the classes' means.
  bool has_means() const { return options_.beta > 0; }

  void make_bands();
  void prepare(const Indices& rows, double lambda);
  void pass(Band& band, const Indices& order) const;

  /// Takes the steps for `size` samples, and adds to `totals`, which has three columns.
  template <typename P>
  DISCERN_INLINE void take_steps(Band& band, const Index* samples, Index size,
                                 Scalar* totals) const;

  /// Moves the means and the intercept. Returns the sum of the means' squared moves.
  double end_pass(Band& band) const;

  double weight(Index sample) const { return weights_.empty() ? 1 : weights_[sample]; }

  std::vector<Scalar> rounded_values_;
  SparseView<Scalar> X_;
  const Indices& classes_;
  const std::vector<double>& weights_;
  const std::vector<double>& squares_;
  DraggingOptions options_;
  Targets targets_;
  LabelVectors<Scalar> labels_;
  std::vector<Band> bands_;
  std::vector<Step> steps_;
  Vector<double> class_weights_;
  Scalar lambda_ = 0;
  double mean_closeness_ = 0;
  Random random_{0};

  // The intercept is the weight of a constant feature with this square. Its penalty is centred
  // anew on its value after each pass, so in the end it is not penalised.
  Scalar constant_ = 0;
};

template <typename Scalar>
template <typename Given>
DraggingBySamples<Scalar>::DraggingBySamples(const SparseDesign<Given>& design,
                                             const DraggingOptions& options, Targets targets)
    : X_{design.X.feature_count, design.X.sample_count, design.X.starts, design.X.features},
      classes_(design.data.classes),
      weights_(design.data.weights),
      squares_(design.squared_lengths),
      options_(options),
      targets_(targets),
      labels_(round_up(design.data.class_count, widest_lanes<Scalar>()),
              targets == Targets::dragged ? -1 : 0),
      steps_(X_.sample_count),
      class_weights_(design.data.class_count) {
  if constexpr (std::is_same_v<Given, Scalar>) {
    X_.values = design.X.values;
  } else {
    rounded_values_.assign(design.X.values, design.X.values + X_.starts[X_.sample_count]);
    X_.values = rounded_values_.data();
  }
  make_bands();
}

template <typename Scalar>
void DraggingBySamples<Scalar>::make_bands() {
  const Index C = class_weights_.size();
  check_entries("the residuals", C, X_.sample_count);
  check_entries("the weights", C, X_.feature_count);
  const Index width = widest_lanes<Scalar>();
  const Index registers = ceil_divide(C, width);
  const Index threads = threads_for(size_product(C, X_.entry_count()));
  bands_.resize(
      lesser(registers, round_up(ceil_divide(registers, most_sparse_registers), threads)));
  for (Index k = 0; k < count(bands_); ++k) {
    Band& band = bands_[k];
    band.first = k * registers / count(bands_) * width;
    const Index height = band.height = (k + 1) * registers / count(bands_) * width - band.first;
    band.means.resize(height, has_means() ? C : 1);
    for (Index c = 0; c < band.means.cols(); ++c)
      band.means.col(c) = Eigen::Map<const Vector<Scalar>>(labels_.of(c) + band.first, height);
    band.intercept.setConstant(height, options_.intercept ? labels_.of(1)[0] : 0);
    band.residual_sum.setZero(height);
    band.last_means = band.means;
  }
}

template <typename Scalar>
void DraggingBySamples<Scalar>::prepare(const Indices& rows, double lambda) {
  class_weights_.setZero();
  double energy = 0;
  for (const Index i : rows) {
    energy += weight(i) * squares_[i];
    class_weights_(classes_[i]) += weight(i);
  }
  const double total = class_weights_.sum();
  constant_ = static_cast<Scalar>(options_.intercept ? (energy + lambda) / total / 16 : 0);
  mean_closeness_ = 0;
  for (const Index i : rows) {
    const double self = weight(i) * (squares_[i] + constant_) / lambda;
    const double closeness = 1 / (1 + self);
    steps_[i] = {static_cast<Scalar>(weight(i)),
                 static_cast<Scalar>(self),
                 static_cast<Scalar>(closeness),
                 {options_.alpha, options_.beta, closeness}};
    mean_closeness_ += weight(i) * closeness / total;
  }

  // A new lambda must change W or the residuals. Each takes half of the change.
  const auto change = static_cast<Scalar>(std::sqrt(lambda_ > 0 ? lambda / lambda_ : 1));
  lambda_ = static_cast<Scalar>(lambda);
  parallel_for(count(bands_), size_product(class_weights_.size(), rows.size()), [&](Index k) {
    Band& band = bands_[k];
    band.runs.setConstant(band.means.rows(), -1);
    if (band.W.size() == 0) {
      band.W = Scratch<Scalar>(band.height * X_.feature_count);
      band.residuals = Scratch<Scalar>(band.height * X_.sample_count);
      band.W.matrix(band.W.size()).setZero();
      band.residuals.matrix(band.residuals.size()).setZero();
    } else {
      band.W.matrix(band.W.size()) *= 1 / change;
      band.residuals.matrix(band.residuals.size()) *= change;
      band.residual_sum *= change;
    }
  });
}

template <typename Scalar>
FitReport DraggingBySamples<Scalar>::solve(Indices rows, double lambda, double distance,
                                           Iterations iterations) {
  prepare(rows, lambda);
  const Index C = class_weights_.size();
  const double work = size_product(C, X_.entry_count());
  std::vector<double> mean_moves(bands_.size());
  double step = infinity;
  double objective = 0;
  bool settled = false;
  do {
    random_.shuffle(rows);
    parallel_for(count(bands_), work, [&](Index k) {
      pass(bands_[k], rows);
      mean_moves[k] = end_pass(bands_[k]);
    });

    double totals[3] = {};
    double mean_move = 0;
    for (Index k = 0; k < count(bands_); ++k) {
      const Band& band = bands_[k];
      mean_move += mean_moves[k] / size_product(C, C);
      for (Index c = 0; c < lesser(band.height, C - band.first); ++c) {
        for (Index j = 0; j < 3; ++j) totals[j] += band.totals(c, j);
      }
    }
    // Steps shrink by a steady rate, so what remains is a geometric series. A large beta holds
    // the means back, which makes their small moves mean more.
    const double last_step = step;
    step = totals[0] > 0 ? std::sqrt(totals[0] / greater(totals[1], totals[0])) : 0;
    const double rate =
        std::isinf(last_step) ? 0.9 : lesser(greater(step / last_step, 0.25), 0.999);
    const double remaining =
        greater(step * rate / (1 - rate), std::sqrt(mean_move) * options_.beta / mean_closeness_);
    settled = remaining <= distance || step <= 64 * epsilon<Scalar>;
    objective = targets_ == Targets::dragged ? totals[2] / 2 : totals[2];
  } while (iterations.go_on(objective, settled));
  return iterations.report();
}

template <typename Scalar>
void DraggingBySamples<Scalar>::pass(Band& band, const Indices& order) const {
  band.target_sums.setZero(band.height, band.means.cols());
  band.totals.setZero(band.height, 3);
  Matrix<Scalar> totals;  // Of a few samples at a time, so that float keeps their digits.
  for_blocks(count(order), 4096, [&](Index first, Index size) {
    totals.setZero(band.height, 3);
    with_widest_vectors([&](auto form) DISCERN_KERNEL {
      take_steps<Pack<Scalar, decltype(form)>>(band, &order[first], size, totals.data());
    });
    band.totals += totals.template cast<double>();
  });
}

template <typename Scalar>
template <typename P>
DISCERN_INLINE void DraggingBySamples<Scalar>::take_steps(Band& band, const Index* samples,
                                                          Index size, Scalar* totals) const {
  const SparseView<Scalar> X = X_;
  const Index height = band.height;
  Scalar* const W = band.W.data();
  Scalar* const all_residuals = band.residuals.data();
  Scalar* const intercept = band.intercept.data();
  Scalar* const residual_sum = band.residual_sum.data();
  const Scalar inverse_lambda = 1 / lambda_;
  const bool dragged = targets_ == Targets::dragged;
  const P constant = P::all(constant_);
  const auto add = [](Scalar* to, const P& a, const P& b)
                       DISCERN_KERNEL { P::load(to).plus(a, b).store(to); };

  for (Index turn = 0; turn < size; ++turn) {
    // The order is random, so each sample is sent for in stages, some turns before its own.
    const Index later = samples[lesser(turn + 8, size - 1)];
    prefetch(X.starts + later);
    prefetch(&steps_[later]);
    prefetch(&classes_[later]);
    const Index soon = samples[lesser(turn + 4, size - 1)];
    prefetch_range(X.features + X.starts[soon], X.starts[soon + 1] - X.starts[soon]);
    prefetch_range(X.values + X.starts[soon], X.starts[soon + 1] - X.starts[soon]);
    prefetch_range(all_residuals + soon * height, height);

    const Index i = samples[turn];
    const Step step = steps_[i];
    const Scalar* const labels = labels_.of(classes_[i]) + band.first;
    const Index mean_column = has_means() ? classes_[i] : 0;
    const Scalar* const means = &band.means(0, mean_column);
    Scalar* const target_sums = &band.target_sums(0, mean_column);
    Scalar* const residuals = all_residuals + i * height;
    Scalar values[most_sparse_registers * P::lanes];  // The outputs, and then the changes.
    with_sparse_rows<P>(height / P::lanes, [&](auto rows) DISCERN_KERNEL {
      rows.multiply(W, X, i, values);
      rows.send_for(W, X, samples[lesser(turn + 1, size - 1)]);
    });

    const P weight = P::all(step.weight);
    P any_change = P::all(0);
    for (Index c = 0; c < height; c += P::lanes) {
      const P y = P::load(labels + c);
      const P mean = P::load(means + c);
      const P before = P::load(residuals + c);
      const P without_self =
          P::load(values + c) + P::load(intercept + c) - P::all(step.self) * before;
      const auto move = step.rule.move(without_self, y, mean);
      const P to_target = dragged ? move.pull + move.drag : y - without_self;
      const P after = P::all(step.closeness) * to_target;
      const P change = after - before;
      const P to_weights = change * P::all(step.weight * inverse_lambda);
      after.store(residuals + c);
      to_weights.store(values + c);
      any_change = any_change.plus(change, change);
      add(intercept + c, to_weights, constant);
      add(residual_sum + c, weight, change);
      add(target_sums + c, weight, without_self + to_target - mean);
      add(totals + c, weight * change, change);
      add(totals + height + c, weight * after, after);
      add(totals + 2 * height + c, weight * after,
          y);  // At the optimum these add up to the objective.
    }

    if (any_change.sum() == 0) continue;  // Without beta, most samples lie beyond their labels.
    with_sparse_rows<P>(height / P::lanes,
                        [&](auto rows) DISCERN_KERNEL { rows.add(W, X, i, values); });
  }
}

/// Targets follow their class's mean, and the mean follows them, so on their own the means would
/// creep. They get momentum, which is dropped when they turn back.
template <typename Scalar>
double DraggingBySamples<Scalar>::end_pass(Band& band) const {
  band.intercept += constant_ / lambda_ * band.residual_sum;
  if (!has_means()) return 0;
  Matrix<Scalar>& found = band.target_sums;
  for (Index c = 0; c < found.cols(); ++c) {
    found.col(c) *= static_cast<Scalar>(class_weights_(c) > 0 ? 1 / class_weights_(c) : 0);
    found.col(c) += band.means.col(c);
  }
  double moves = 0;
  for (Index r = 0; r < lesser(found.rows(), found.cols() - band.first); ++r) {
    const auto move = found.row(r) - band.means.row(r);
    const auto trend = found.row(r) - band.last_means.row(r);
    moves += move.squaredNorm();
    Scalar& run = band.runs(r) = move.dot(trend) > 0 ? band.runs(r) + 1 : 0;
    band.means.row(r) = found.row(r) + run / (run + 2) * trend;
  }
  band.last_means = found;
  return moves;
}

template <typename Scalar>
Matrix<Scalar> DraggingBySamples<Scalar>::outputs(const Indices& rows) const {
  const Index C = class_weights_.size();
  Matrix<Scalar> result(round_up(C, widest_lanes<Scalar>()), count(rows));
  parallel_for(count(bands_), size_product(C, 32, rows.size()), [&](Index b) {
    const Band& band = bands_[b];
    with_widest_vectors([&](auto form) DISCERN_KERNEL {
      using P = Pack<Scalar, decltype(form)>;
      for (Index turn = 0; turn < count(rows); ++turn) {
        with_sparse_rows<P>(band.height / P::lanes, [&](auto kernel) DISCERN_KERNEL {
          kernel.multiply(band.W.data(), X_, rows[turn], &result(band.first, turn));
        });
      }
    });
    result.middleRows(band.first, band.height).colwise() += band.intercept;
  });
  return result.topRows(C);
}

template <typename Scalar>
template <typename Given>
AffineMap<Given> DraggingBySamples<Scalar>::map() const {
  const Index C = class_weights_.size();
  const Index n = X_.feature_count;
  AffineMap<Given> result;
  result.weights.resize(C, n);
  result.intercept.resize(C);
  prefer_large_pages(result.weights.data(), C * n);
  parallel_for(count(bands_), size_product(C, n), [&](Index k) {
    const Band& band = bands_[k];
    const Scalar* const W = band.W.data();
    const Index classes = lesser(band.height, C - band.first);
    for_blocks(n, 128, [&](Index first, Index size) {
      for (Index c = 0; c < classes; ++c) {
        for (Index j = first; j < first + size; ++j)
          result.weights(band.first + c, j) = W[j * band.height + c];
      }
    });
    for (Index c = 0; c < classes; ++c) result.intercept(band.first + c) = band.intercept(c);
  });
  return result;
}

DISCERN_COMPILE_ONCE(class DraggingBySamples);

}  // namespace discern::detail
