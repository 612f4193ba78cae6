#pragma once

#include <memory>
#include <optional>

#include "discern/methods/declarations.hpp"
#include "discern/model/curve_fit.hpp"
#include "discern/model/estimator.hpp"
#include "discern/model/folds.hpp"
#include "discern/model/row_losses.hpp"
#include "discern/solvers/trees/boosting.hpp"
#include "discern/stages/forest_stage.hpp"
#include "discern/stages/mixture_stages.hpp"

namespace discern {

struct BoostedTreesOptions {
  /// The share of its full step that the first tree takes. Later trees take up to four times that.
  double rate = 0.1;
  /// The most leaves in a tree, from 2 to 128. Automatic: more for more rows and classes.
  std::optional<int> leaves;
  /// The ridge penalty on a leaf's values, in rows. Automatic: 20, or less on few rows.
  std::optional<double> lambda;
  /// The most rounds, each of which adds a tree to every fold. The held-out error usually ends the
  /// fit sooner. Automatic: 1000, or fewer with hundreds of classes.
  std::optional<int> max_iterations;
  ClassWeight class_weight = ClassWeight::none;
  Rule rule = Rule::argmax;
  std::uint64_t seed = 0;
};

/// Boosted trees on WCSDLSR's dragging loss, for tables. It is an extension of ours, not a paper's.
///
///     minimise over F, T   |F - T|^2   where F is a sum of trees, and YT >= 1 in every entry
///
/// It takes numbers in any units, categories of any size, and gaps. Its own folds decide when to
/// stop, and give it probabilities. The model holds no training row.
template <typename Scalar = double, typename Label = int>
class BoostedTrees : public detail::Estimator<BoostedTrees<Scalar, Label>,
                                              detail::BoostedTreesMethod<Scalar>, Label> {
 public:
  using BoostedTrees::Estimator::Estimator;

  /// The trees of all the folds.
  Index tree_count() const { return this->learned().trees->forest->tree_count(); }
};

namespace detail {

template <>
inline void list_fields(BoostedTreesOptions& options, FieldList& fields) {
  fields.number("rate", options.rate, Range::positive, "the size of each tree's step, at most 1");
  fields.number("leaves", options.leaves, Range::positive, "the most in a tree, from 2 to 128");
  fields.number("lambda", options.lambda, Range::positive, "ridge penalty on a leaf, in rows");
  fields.number("max_iterations", options.max_iterations, Range::positive,
                "the most trees in each fold");
  fields.class_weight(options.class_weight);
  fields.rule(options.rule);
  fields.seed(options.seed);
}

template <typename Scalar_>
struct BoostedTreesMethod {
  using Scalar = Scalar_;
  using Options = BoostedTreesOptions;
  static constexpr const char* name = "trees";
  static constexpr ScoreScale score_scale = ScoreScale::logits;

  static Capabilities capabilities(const Options& /*options*/) {
    Capabilities can;
    can.weights = can.exportable = can.gaps = can.probabilities = true;
    return can;
  }

  std::shared_ptr<const ForestStage<Scalar>> trees;
  std::shared_ptr<const CurveStage<Scalar>> curve;
  Vector<double> gains;  ///< Each column's share of the error that the trees removed.
  HeldOutScores held_out;

  FitReport fit(const TrainingSet<Scalar>& given, const Options& options,
                const ProgressCallback& progress);

  Index feature_count() const { return gains.size(); }
  Stages<Scalar> stages(const std::shared_ptr<const void>& /*owner*/) const {
    return {{trees, curve}};
  }
  Vector<double> importances() const { return gains; }
  void list_learned(NamedMatrices<Scalar>& matrices) const {
    matrices["gains"] = gains.cast<Scalar>();
  }

  void write(Writer& out) const {
    out.matrix("gains", gains);
    trees->write(out);
    curve->write(out);
  }

  void read(const Section& in, const Options& /*options*/, Index classes) {
    gains = in["gains"].matrix<double>(Section::any, 1);
    trees = std::make_shared<ForestStage<Scalar>>(read_forest(in["trees"], gains.size(), classes));
    curve = std::make_shared<CurveStage<Scalar>>(read_curve(in["curve"], classes));
  }

 private:
  static TreeSettings settings_for(const TrainingSet<Scalar>& data, const Options& options);
  static Indices level_counts(const TrainingSet<Scalar>& data);
  void keep_held_out(const TrainingSet<Scalar>& data, const Indices& folds,
                     const Matrix<float>& scores);
};

template <typename Scalar>
FitReport BoostedTreesMethod<Scalar>::fit(const TrainingSet<Scalar>& given, const Options& options,
                                          const ProgressCallback& progress) {
  const TreeSettings settings = settings_for(given, options);
  TrainingSet<Scalar> data = given;
  const RowTies ties = RowTies::of(given);
  data.groups = ties.related;
  Indices folds = deal_folds(data.classes, data.class_count, ties, settings.parts, options.seed);
  for (Index& fold : folds) fold = fold < settings.folds ? fold : -1;

  // How many rounds there will be is not known, so the bar slows down as it goes.
  const auto with_fraction = [&](Progress step) {
    const double round = step.iteration;
    step.stage = "growing trees";
    step.fraction = round / (round + 60) * (1 + 60.0 / step.max_iterations);
    step.fraction = lesser(step.fraction, 1.0);
    return !progress || progress(step);
  };
  BoostingResult grown =
      Boosting<Scalar>::fit(data, level_counts(data), folds, settings, with_fraction);
  trees = std::make_shared<ForestStage<Scalar>>(std::move(grown.forest));
  gains = Vector<double>::Map(grown.importances.data(), count(grown.importances));

  keep_held_out(data, folds, grown.held_out);
  curve = std::make_shared<CurveStage<Scalar>>(
      CurveFit<Scalar>::fit(held_out, data.class_count, ScoreScale::signs));
  to_logits(curve->curve, held_out);
  if (grown.report.stop != StopReason::cancelled)
    warn_unless_better_than_guessing(held_out, grown.report);

  grown.report.chosen["leaves"] = as_double(settings.leaves);
  grown.report.chosen["lambda"] = settings.lambda;
  grown.report.chosen["max_iterations"] = settings.max_rounds;
  return grown.report;
}

template <typename Scalar>
TreeSettings BoostedTreesMethod<Scalar>::settings_for(const TrainingSet<Scalar>& data,
                                                      const Options& options) {
  TreeSettings settings = TreeSettings::suited_to(data.sample_count(), data.class_count);
  settings.rate = options.rate;
  if (options.leaves) settings.leaves = *options.leaves;
  settings.lambda = options.lambda.value_or(settings.lambda);
  settings.max_rounds = options.max_iterations.value_or(settings.max_rounds);
  settings.seed = options.seed;
  require(settings.rate <= 1, "rate is ", settings.rate, "; it must be at most 1");
  require(settings.leaves >= 2 && settings.leaves <= most_tree_leaves, "leaves is ",
          settings.leaves, "; it must be from 2 to ", most_tree_leaves);
  return settings;
}

template <typename Scalar>
Indices BoostedTreesMethod<Scalar>::level_counts(const TrainingSet<Scalar>& data) {
  Indices levels(data.feature_count());
  for (Index j = 0; j < count(levels) && data.table != nullptr; ++j) {
    const SchemaColumn& column = data.table->schema().input(j);
    if (column.role == Role::category) levels[j] = greater<Index>(1, count(column.levels()));
  }
  return levels;
}

template <typename Scalar>
void BoostedTreesMethod<Scalar>::keep_held_out(const TrainingSet<Scalar>& data,
                                               const Indices& folds, const Matrix<float>& scores) {
  std::vector<bool> is_held_out(data.class_count);
  for (Index i = 0; i < count(folds); ++i) {
    if (folds[i] < 0) continue;
    held_out.rows.push_back(i);
    is_held_out[data.classes[i]] = true;
  }
  held_out.unseen_count = count(held_out.rows);
  // A class of one row or one group is never held out, and needs scores to get any probability.
  for (Index i = 0; i < count(folds); ++i) {
    if (!is_held_out[data.classes[i]]) held_out.rows.push_back(i);
  }
  held_out.scores.resize(data.class_count, count(held_out.rows));
  Matrix<Scalar> seen(data.class_count, 1);
  for (Index k = 0; k < count(held_out.rows); ++k) {
    const Index i = held_out.rows[k];
    held_out.classes.push_back(data.classes[i]);
    held_out.weights.push_back(data.weight(i));
    if (folds[i] < 0) trees->forest->template score<Scalar>(data.samples.middleCols(i, 1), seen);
    for (Index c = 0; c < data.class_count; ++c)
      held_out.scores(c, k) = folds[i] < 0 ? seen(c) : scores(c, i);
  }
}

DISCERN_COMPILE_METHOD_ONCE(BoostedTreesMethod);

}  // namespace detail
}  // namespace discern
