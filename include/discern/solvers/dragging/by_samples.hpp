#pragma once

#include <cmath>
#include <vector>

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
  /// Only alpha, beta and the intercept are taken from `options`.
  DraggingBySamples(const SparseDesign<Scalar>& design, const DraggingOptions& options,
                    Targets targets);

  /// Fits the samples in `rows`. A later call starts from this fit, and may only add rows.
  /// It settles when the residuals seem to be within the fraction `distance` of their limit.
  FitReport solve(Indices rows, double lambda, double distance, Iterations iterations);

  /// The scores of these samples, one a column.
  Matrix<Scalar> outputs(const Indices& rows) const;

  AffineMap<Scalar> map() const;

 private:
  using P = Pack<Scalar>;
  static constexpr Index most_registers = vector_registers / 6;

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
    Matrix<Scalar> W, residuals, means;
    Matrix<Scalar> last_means;  // Without momentum.
    Vector<Scalar> runs;        // Passes since each row of means lost its momentum.
    Vector<Scalar> intercept;
    Vector<Scalar> residual_sum;  // Which a free intercept makes 0.
    Matrix<Scalar> target_sums;   // Over each class, in this pass.
    Matrix<Scalar> totals;        // Of the steps squared, the residuals squared, and the objective.
  };

  /// Without scatter no mean is read, so one column stands for all the classes' means.
  bool has_means() const { return options_.beta > 0; }

  void prepare(const Indices& rows, double lambda);

  template <int Registers>
  void pass(Band& band, const Indices& order) const;

  /// Moves the means and the intercept. Returns the sum of the means' squared moves.
  double end_pass(Band& band) const;

  const SparseDesign<Scalar>& design_;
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
DraggingBySamples<Scalar>::DraggingBySamples(const SparseDesign<Scalar>& design,
                                             const DraggingOptions& options, Targets targets)
    : design_(design),
      options_(options),
      targets_(targets),
      labels_(round_up(design.data.class_count, lanes<Scalar>),
              targets == Targets::dragged ? -1 : 0),
      steps_(design.X.sample_count) {
  const Index C = design.data.class_count;
  const SparseView<Scalar>& X = design.X;
  check_entries("the residuals", C, X.sample_count);
  check_entries("the weights", C, X.feature_count);
  const Index registers = ceil_divide(C, lanes<Scalar>);
  const Index threads = threads_for(size_product(C, X.starts[X.sample_count] - X.starts[0]));
  bands_.resize(lesser(registers, round_up(ceil_divide(registers, most_registers), threads)));
  for (Index k = 0; k < count(bands_); ++k) {
    Band& band = bands_[k];
    band.first = k * registers / count(bands_) * lanes<Scalar>;
    const Index height = (k + 1) * registers / count(bands_) * lanes<Scalar> - band.first;
    band.means.resize(height, has_means() ? C : 1);
    for (Index c = 0; c < band.means.cols(); ++c)
      band.means.col(c) = Eigen::Map<const Vector<Scalar>>(labels_.of(c) + band.first, height);
    band.intercept.setConstant(height, options.intercept ? labels_.of(1)[0] : 0);
    band.residual_sum.setZero(height);
    band.last_means = band.means;
  }
}

template <typename Scalar>
void DraggingBySamples<Scalar>::prepare(const Indices& rows, double lambda) {
  class_weights_.setZero(design_.data.class_count);
  double energy = 0;
  std::vector<double> squares(rows.size());
  for (Index k = 0; k < count(rows); ++k) {
    squares[k] = design_.squared_length(rows[k]);
    energy += design_.data.weight(rows[k]) * squares[k];
    class_weights_(design_.data.classes[rows[k]]) += design_.data.weight(rows[k]);
  }
  const double total = class_weights_.sum();
  constant_ = static_cast<Scalar>(options_.intercept ? (energy + lambda) / total / 16 : 0);
  mean_closeness_ = 0;
  for (Index k = 0; k < count(rows); ++k) {
    const double weight = design_.data.weight(rows[k]);
    const double self = weight * (squares[k] + constant_) / lambda;
    const double closeness = 1 / (1 + self);
    steps_[rows[k]] = {static_cast<Scalar>(weight),
                       static_cast<Scalar>(self),
                       static_cast<Scalar>(closeness),
                       {options_.alpha, options_.beta, closeness}};
    mean_closeness_ += weight * closeness / total;
  }

  // A new lambda must change W or the residuals. Each takes half of the change.
  const auto change = static_cast<Scalar>(std::sqrt(lambda_ > 0 ? lambda / lambda_ : 1));
  lambda_ = static_cast<Scalar>(lambda);
  parallel_for(count(bands_), size_product(class_weights_.size(), rows.size()), [&](Index k) {
    Band& band = bands_[k];
    band.runs.setConstant(band.means.rows(), -1);
    if (band.W.size() == 0) {
      band.W.setZero(band.means.rows(), design_.X.feature_count);
      band.residuals.setZero(band.means.rows(), design_.X.sample_count);
    } else {
      band.W *= 1 / change;
      band.residuals *= change;
      band.residual_sum *= change;
    }
  });
}

template <typename Scalar>
FitReport DraggingBySamples<Scalar>::solve(Indices rows, double lambda, double distance,
                                           Iterations iterations) {
  prepare(rows, lambda);
  const Index C = design_.data.class_count;
  const double work = size_product(C, design_.X.starts[design_.X.sample_count]);
  std::vector<double> mean_moves(bands_.size());
  double step = infinity;
  double objective = 0;
  bool settled = false;
  do {
    random_.shuffle(rows);
    parallel_for(count(bands_), work, [&](Index k) {
      using Pass = void (DraggingBySamples::*)(Band&, const Indices&) const;
      constexpr auto most = static_cast<int>(most_registers);
      const Pass passes[] = {&DraggingBySamples::pass<1>, &DraggingBySamples::pass<2>,
                             &DraggingBySamples::pass<lesser(3, most)>,
                             &DraggingBySamples::pass<lesser(4, most)>,
                             &DraggingBySamples::pass<most>};
      (this->*passes[bands_[k].W.rows() / lanes<Scalar> - 1])(bands_[k], rows);
      mean_moves[k] = end_pass(bands_[k]);
    });

    double totals[3] = {};
    double mean_move = 0;
    for (Index k = 0; k < count(bands_); ++k) {
      const Band& band = bands_[k];
      mean_move += mean_moves[k] / size_product(C, C);
      for (Index c = 0; c < lesser(band.W.rows(), C - band.first); ++c) {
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
template <int Registers>
void DraggingBySamples<Scalar>::pass(Band& band, const Indices& order) const {
  constexpr Index width = lanes<Scalar>;
  constexpr Index height = Registers * width;
  const SparseView<Scalar> X = design_.X;
  Scalar* const W = band.W.data();
  const Scalar inverse_lambda = 1 / lambda_;
  band.target_sums.setZero(height, band.means.cols());
  band.totals.setZero(height, 3);
  const auto add = [](Scalar* to, const P& a, const P& b) { P::load(to).plus(a, b).store(to); };

  for (Index turn = 0; turn < count(order); ++turn) {
    const Index soon = order[lesser(turn + 4, count(order) - 1)];
    prefetch(X.features + X.starts[soon]);
    prefetch(X.values + X.starts[soon]);
    prefetch(&steps_[soon]);
    DISCERN_UNROLL
    for (Index r = 0; r < Registers; ++r) prefetch(&band.residuals(r * width, soon));

    const Index i = order[turn];
    const Index own = design_.data.classes[i];
    const Index mean = has_means() ? own : 0;
    const Index end = X.starts[i + 1];
    P outputs[Registers];
    DISCERN_UNROLL
    for (Index r = 0; r < Registers; ++r) outputs[r] = P::all(0);
    for (Index k = X.starts[i]; k < end; ++k) {
      const Scalar* const weights = W + X.features[k] * height;
      DISCERN_UNROLL
      for (Index r = 0; r < Registers; ++r)
        outputs[r] = outputs[r].plus(P::load(weights + r * width), P::all(X.values[k]));
    }

    const Step step = steps_[i];
    const P weight = P::all(step.weight);
    P changes[Registers];
    P any_change = P::all(0);
    DISCERN_UNROLL
    for (Index r = 0; r < Registers; ++r) {
      const Index c = r * width;
      const P y = P::load(labels_.of(own) + band.first + c);
      const P before = P::load(&band.residuals(c, i));
      const P without_self = outputs[r] + P::load(&band.intercept(c)) - P::all(step.self) * before;
      const auto move = step.rule.move(without_self, y, P::load(&band.means(c, mean)));
      const P to_target = targets_ == Targets::dragged ? move.pull + move.drag : y - without_self;
      const P after = P::all(step.closeness) * to_target;
      const P change = after - before;
      after.store(&band.residuals(c, i));
      changes[r] = change * P::all(step.weight * inverse_lambda);
      any_change = any_change.plus(change, change);
      add(&band.intercept(c), changes[r], P::all(constant_));
      add(&band.residual_sum(c), weight, change);
      add(&band.target_sums(c, mean), weight, without_self + to_target);
      add(&band.totals(c, 0), weight * change, change);
      add(&band.totals(c, 1), weight * after, after);
      add(&band.totals(c, 2), weight * after, y);  // At the optimum these add up to the objective.
    }

    if (any_change.sum() == 0) continue;  // Without beta, most samples lie beyond their labels.
    for (Index k = X.starts[i]; k < end; ++k) {
      Scalar* const weights = W + X.features[k] * height;
      const P value = P::all(X.values[k]);
      DISCERN_UNROLL
      for (Index r = 0; r < Registers; ++r) add(weights + r * width, changes[r], value);
    }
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
    if (class_weights_(c) == 0) found.col(c) = band.means.col(c);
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
  const SparseView<Scalar>& X = design_.X;
  const Index C = design_.data.class_count;
  Matrix<Scalar> result(round_up(C, lanes<Scalar>), count(rows));
  parallel_for(count(bands_), size_product(C, 32, rows.size()), [&](Index b) {
    const Band& band = bands_[b];
    for (Index turn = 0; turn < count(rows); ++turn) {
      auto sums = result.col(turn).segment(band.first, band.W.rows());
      sums = band.intercept;
      for (Index k = X.starts[rows[turn]]; k < X.starts[rows[turn] + 1]; ++k)
        sums += X.values[k] * band.W.col(X.features[k]);
    }
  });
  return result.topRows(C);
}

template <typename Scalar>
AffineMap<Scalar> DraggingBySamples<Scalar>::map() const {
  const Index C = design_.data.class_count;
  const Index n = design_.X.feature_count;
  AffineMap<Scalar> result;
  result.weights.resize(C, n);
  result.intercept.resize(C);
  parallel_for(count(bands_), size_product(C, n), [&](Index k) {
    const Band& band = bands_[k];
    const Index classes = lesser(band.W.rows(), C - band.first);
    Eigen::Map<Matrix<Scalar>> by_class(&result.weights(band.first, 0), n, classes);
    View<Scalar>(band.W).middleRows(0, classes).transpose().copy_to(by_class);
    result.intercept.segment(band.first, classes) = band.intercept.head(classes);
  });
  return design_.on_raw_samples(std::move(result));
}

DISCERN_COMPILE_ONCE(class DraggingBySamples);

}  // namespace discern::detail
