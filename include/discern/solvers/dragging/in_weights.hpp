#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "discern/core/limits.hpp"
#include "discern/linalg/cholesky.hpp"
#include "discern/samples/design.hpp"
#include "discern/solvers/dragging/problem.hpp"
#include "discern/solvers/dragging/target_rule.hpp"
#include "discern/solvers/lbfgs.hpp"

namespace discern::detail {

/// The solver for more samples than features. It keeps nothing for each sample, so it serves
/// streams and shards as well.
///
/// With the classes' mean targets M as variables, the `TargetRule` gives each target on its own.
/// What is left is smooth and convex in W, b and M, and falls apart into a problem for each row.
/// One pass over the samples gives every row's gradient, and each row has its own L-BFGS.
template <typename Scalar>
class DraggingInWeights {
 public:
  DraggingInWeights(Design<Scalar>& design, const DraggingOptions& options);

  /// The result has no targets.
  DraggingResult<Scalar> solve(Iterations iterations);

  /// The targets of the held samples, after `solve`.
  Matrix<Scalar> targets() const;

 private:
  using Searches = std::vector<Lbfgs<Scalar>>;

  // Variables and gradients are held as [W b M], with a row for each class, and gradients have the
  // objective as one more column. Rows of zeros fill the last vector register.
  Index features() const { return design_.feature_count(); }
  Index variable_count() const { return scales_.size(); }
  bool has_means() const { return options_.beta > 0; }

  Searches start() const;
  void move_to(const Searches& searches, bool trials);

  /// The gradient in the variables that L-BFGS sees. `objectives` gets each row's.
  Matrix<Scalar> gradient(Vector<double>& objectives);
  void add_samples(const SampleBlock<Scalar>& block, Index first, Index size, Matrix<Scalar>& sums,
                   double* objectives) const;

  const Design<Scalar>& design_;
  DraggingOptions options_;
  TargetRule<Scalar> rule_;
  Index rows_;
  LabelVectors<Scalar> labels_;
  double curvature_;  // Of the objective in an output that is short of its label.

  // L-BFGS sees [WL b M] times `scales_`, in which the curvature is about 1 in every direction.
  Cholesky<Scalar> cholesky_;
  Vector<Scalar> scales_;
  Matrix<Scalar> variables_;
  Matrix<Scalar> on_blocks_;  // The same, in the basis of the design's blocks.
  Matrix<double> total_;
  std::vector<Matrix<Scalar>> thread_sums_;
};

template <typename Scalar>
DraggingInWeights<Scalar>::DraggingInWeights(Design<Scalar>& design, const DraggingOptions& options)
    : design_(design),
      options_(options),
      rule_(options.alpha, options.beta),
      rows_(round_up(design.class_count(), widest_lanes<Scalar>())),
      labels_(rows_, -1),
      curvature_(1 / (1 + 1 / (options.alpha + options.beta))),
      cholesky_(design.begin_passes(options.lambda / curvature_)),
      scales_(features() + 1 + (has_means() ? design.class_count() : 0)) {
  check_entries("the solver's memory", 20 * design.class_count(), variable_count());
  std::fill_n(scales_.data(), features(), static_cast<Scalar>(std::sqrt(curvature_)));
  scales_(features()) = static_cast<Scalar>(std::sqrt(curvature_ * design.weight));
  const double hold = 1 + lesser(options.alpha, 4.0);
  const double mean_curvature = options.beta * hold / (hold + options.beta);
  for (Index c = 0; has_means() && c < design.class_count(); ++c)
    scales_(features() + 1 + c) =
        static_cast<Scalar>(std::sqrt(mean_curvature * design.class_weights(c)));
}

template <typename Scalar>
DraggingResult<Scalar> DraggingInWeights<Scalar>::solve(Iterations iterations) {
  const Index C = design_.class_count();
  Searches searches = start();
  Vector<double> objectives;
  double objective = 0;
  bool settled = false;
  do {
    move_to(searches, true);
    const Matrix<Scalar> gradients = gradient(objectives);
    parallel_for(C, size_product(20, gradients.size()),
                 [&](Index c) { searches[c].advance(objectives(c), column(gradients, c)); });
    objective = 0;
    settled = true;
    for (const Lbfgs<Scalar>& search : searches) {
      objective += search.value();
      settled = settled && search.is_settled();
    }
  } while (iterations.go_on(objective, settled));
  move_to(searches, false);
  Vector<Scalar> intercept(C);
  set_scaled(intercept, 1, column(variables_, features()));
  return {
      design_.on_raw_samples(View<Scalar>(variables_).block(0, 0, C, features()).copy(), intercept),
      {},
      iterations.report()};
}

/// The ridge fit to the labels Y = 2H - 1.
template <typename Scalar>
auto DraggingInWeights<Scalar>::start() const -> Searches {
  const Index n = features();
  const Index C = design_.class_count();
  Matrix<Scalar> whitened = design_.label_products;
  for (Index j = 0; j < n; ++j) {
    const auto sum = static_cast<Scalar>(sum_of(column(whitened, j)));
    for (Index c = 0; c < C; ++c) whitened(c, j) = 2 * whitened(c, j) - sum;
  }
  cholesky_.factor().solve_right_transposed(whitened);
  const Vector<Scalar> priors = design_.priors();

  // With a small alpha, little holds the targets in place, and a small gradient may be far out.
  const double tolerance =
      design_.slack * options_.tolerance * lesser(1.0, options_.alpha / curvature_);
  Searches searches(C);
  for (Index c = 0; c < C; ++c) {
    Vector<Scalar> row = Vector<Scalar>::Constant(variable_count(), -1);
    for (Index j = 0; j < n; ++j) row(j) = whitened(c, j);
    row(n) = design_.centred ? 2 * priors(c) - 1 : 0;
    if (has_means()) row(n + 1 + c) = 1;
    multiply(row, row, scales_);
    searches[c] = {std::move(row), tolerance};
  }
  return searches;
}

template <typename Scalar>
void DraggingInWeights<Scalar>::move_to(const Searches& searches, bool trials) {
  Matrix<Scalar> by_class = Matrix<Scalar>::Zero(variable_count(), rows_);
  for (Index c = 0; c < count(searches); ++c)
    set_scaled(column(by_class, c), 1, trials ? searches[c].trial() : searches[c].point());
  variables_ = View<Scalar>(by_class).transpose().copy();
  for (Index j = 0; j < variable_count(); ++j) scale(column(variables_, j), 1 / scales_(j));
  cholesky_.factor().solve_right(variables_.leftCols(features()));
}

template <typename Scalar>
Matrix<Scalar> DraggingInWeights<Scalar>::gradient(Vector<double>& objectives) {
  const Index n = features();
  on_blocks_ = variables_;
  design_.to_blocks(on_blocks_);
  total_.setZero(rows_, variable_count() + 1);
  design_.for_each_block([&](const SampleBlock<Scalar>& block) {
    const double work = product_work(rows_, 2 * n + 32, block.size());
    const Index threads = threads_for(work);
    const Index share = ceil_divide(block.size(), threads);
    thread_sums_.resize(ceil_divide(block.size(), share));
    Matrix<double> thread_objectives = Matrix<double>::Zero(rows_, count(thread_sums_));
    parallel_blocks(block.size(), share, work, [&](Index first, Index size) {
      add_samples(block, first, size, thread_sums_[first / share],
                  &thread_objectives(0, first / share));
    });
    for (Index k = 0; k < count(thread_sums_); ++k) {
      add_in_double(Run<double>{total_.data(), thread_sums_[k].size()}, 1, thread_sums_[k]);
      add_scaled(column(total_, variable_count()), 1, column(thread_objectives, k));
    }
  });
  design_.sum_over_shards(total_.data(), total_.size());

  Matrix<Scalar> gradients(rows_, variable_count());
  for (Index k = 0; k < gradients.size(); ++k) gradients(k) = static_cast<Scalar>(total_(k));
  design_.from_blocks(gradients);
  objectives.resize(rows_);
  set_scaled(objectives, 1, column(total_, variable_count()));
  for (Index j = 0; j < n; ++j) {
    // The penalty as it was factorised, which is never below the rounding error of the samples.
    const double lambda = curvature_ * cholesky_.penalties()(j);
    add_scaled(column(gradients, j), lambda, column(variables_, j));
    for (Index c = 0; c < rows_; ++c)
      objectives(c) += size_product(lambda / 2, variables_(c, j), variables_(c, j));
  }
  if (!design_.centred) scale(column(gradients, n), 0);
  cholesky_.factor().solve_right_transposed(gradients.leftCols(n));
  for (Index j = 0; j < variable_count(); ++j) scale(column(gradients, j), 1 / scales_(j));
  return View<Scalar>(gradients).transpose().copy();
}

/// Works through the samples in runs that stay in the cache from their outputs to their gradient.
template <typename Scalar>
void DraggingInWeights<Scalar>::add_samples(const SampleBlock<Scalar>& block, Index first,
                                            Index size, Matrix<Scalar>& sums,
                                            double* objectives) const {
  const Index n = features();
  const Index cached = (Index{1} << 19) / static_cast<Index>(sizeof(Scalar)) / n;
  const Index run = std::clamp<Index>(greater(cached, 4 * rows_) / 16 * 16, 32, 256);

  sums.setZero(rows_, variable_count());
  Matrix<Scalar> outputs(rows_, run);
  Vector<Scalar> run_objectives(rows_);
  for_blocks(size, run, [&](Index offset, Index width) {
    block.outputs(on_blocks_.leftCols(n), first + offset, outputs.leftCols(width));
    run_objectives.setZero();
    with_widest_vectors([&](auto form) DISCERN_KERNEL {
      using P = Pack<Scalar, decltype(form)>;
      // At the best target, the objective's terms are these factors times pull^2 and drag^2.
      const double beta = options_.beta;
      const P of_pull = P::all(static_cast<Scalar>(has_means() ? (1 + beta) / beta / 2 : 0));
      const P of_drag = P::all(static_cast<Scalar>((1 + beta) / rule_.to_label / 2));
      const P minus_beta = P::all(static_cast<Scalar>(-beta));
      for (Index j = 0; j < width; ++j) {
        const Index own = block.classes[first + offset + j];
        const Scalar root = block.roots(first + offset + j);
        const P weight = P::all(root * root);
        const Index mean_column = has_means() ? n + 1 + own : n;  // Without beta no mean is read.
        for (Index c = 0; c < rows_; c += P::lanes) {
          const auto add = [&](Scalar& to, const P& value)
                               DISCERN_KERNEL { P::load(&to).plus(weight, value).store(&to); };
          const P f = P::load(&variables_(c, n)).plus(P::load(&outputs(c, j)), P::all(1 / root));
          const auto [pull, drag] =
              rule_.move(f, P::load(labels_.of(own) + c), P::load(&variables_(c, mean_column)));
          const P residual = P::all(0) - pull - drag;
          (residual * P::all(root)).store(&outputs(c, j));
          add(sums(c, n), residual);
          if (has_means()) add(sums(c, mean_column), pull.plus(minus_beta, drag));
          add(run_objectives(c), (of_pull * pull * pull).plus(of_drag * drag, drag));
        }
      }
    });
    block.add_correlations(outputs.leftCols(width), first + offset, sums.leftCols(n));
    for (Index c = 0; c < rows_; ++c) objectives[c] += run_objectives(c);
  });
}

template <typename Scalar>
Matrix<Scalar> DraggingInWeights<Scalar>::targets() const {
  using P = Pack<Scalar>;
  const SampleBlock<Scalar>& held = design_.held();
  const Index n = features();
  Matrix<Scalar> T = design_.outputs(variables_.leftCols(n));
  for (Index i = 0; i < T.cols(); ++i) {
    T.col(i) = T.col(i) * (1 / held.roots(i)) + variables_.col(n);
    const Scalar* const means = &variables_(0, has_means() ? n + 1 + held.classes[i] : n);
    for (Index c = 0; c < rows_; c += lanes<Scalar>) {
      const P f = P::load(&T(c, i));
      const auto [pull, drag] =
          rule_.move(f, P::load(labels_.of(held.classes[i]) + c), P::load(means + c));
      (f + pull + drag).store(&T(c, i));
    }
  }
  return T.topRows(design_.class_count());
}

DISCERN_COMPILE_ONCE(class DraggingInWeights);

}  // namespace discern::detail
