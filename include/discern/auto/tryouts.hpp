#pragma once

// How Auto finds its members: each candidate is scored on rows that it has not seen, and calibrated
// and weighed by those scores.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "discern/auto/candidates.hpp"
#include "discern/auto/jury.hpp"
#include "discern/auto/member.hpp"
#include "discern/model/curve_fit.hpp"
#include "discern/model/hold_out.hpp"

namespace discern::detail {

template <typename Scalar>
class Tryouts {
 public:
  Tryouts(const TrainingSet<Scalar>& data, const AutoOptions& options, ProgressCallback progress);

  /// Finds and fits the members, the weightiest first.
  void run();

  std::vector<Member<Scalar>> members;
  HeldOutScores held_out;    ///< The logits of their mixture.
  HeldOutScores raw_scores;  ///< The scores of a lone linear member.
  FitReport report;

 private:
  struct Entrant {
    const Candidate<Scalar>* candidate;
    Member<Scalar> member = {};  // Its model is null until it has been fitted for good.
    HeldOutScores scores = {}, logits = {};
    FitReport report = {};
  };
  using Weights = Jury::Weights;

  static constexpr Index most_unscreened = 3000;  // Rows, past which there is an audition.
  static constexpr Index audition_rows = 1000;

  /// Tries them all on a sample, and sends home those that add nothing.
  void audition();
  /// Gets the held-out scores of one on all the data.
  void try_out(Entrant& entrant);
  void fit_for_good(Entrant& entrant, const TrainingSet<Scalar>& data);
  void calibrate(Entrant& entrant) const;
  /// Also records each one's figures.
  Weights weigh(const Jury& jury);
  Jury jury() const;
  Split sample_split(Index training, Index testing) const;
  ProgressCallback telling(const std::string& stage, double until);

  const TrainingSet<Scalar>& data_;
  Occasion occasion_;
  ProgressCallback progress_;
  Indices related_;
  std::vector<Split> folds_;
  std::vector<Entrant> entrants_;
  double fraction_ = 0;
  bool cancelled_ = false;
};

template <typename Scalar>
Tryouts<Scalar>::Tryouts(const TrainingSet<Scalar>& data, const AutoOptions& options,
                         ProgressCallback progress)
    : data_(data),
      occasion_{options, data.sample_count(), data.feature_count(), data.class_count,
                data.is_sparse()},
      progress_(std::move(progress)),
      related_(RelatedRows<Scalar>::find(data.view(), data.groups)),
      folds_(splits_of(deal_folds(data.classes, data.class_count, related_, 4, options.seed))) {
  for (Index j = 0; data.table != nullptr && j < data.feature_count(); ++j)
    occasion_.has_categories |= data.table->schema().input(j).role != Role::number;
  for (const Candidate<Scalar>& candidate : Candidate<Scalar>::all()) {
    if (entrants_.empty() || (!folds_.empty() && candidate.suits(occasion_)))
      entrants_.push_back({&candidate});
  }
}

template <typename Scalar>
void Tryouts<Scalar>::run() {
  if (data_.sample_count() > most_unscreened && entrants_.size() > 1) audition();
  Index tried = 0;
  while (tried < count(entrants_) && (tried == 0 || !cancelled_)) try_out(entrants_[tried++]);
  if (cancelled_) {
    // Only a model that needs no further fit is of use now, or else the first.
    entrants_.resize(tried, {nullptr});
    if (!entrants_.back().member.model) entrants_.resize(1, {nullptr});
    entrants_.erase(entrants_.begin(), entrants_.end() - 1);
  }

  Weights weights = {1};
  if (folds_.empty()) {
    report.notes.emplace_back(
        "there are too few rows or groups to compare models, so it is linear");
  } else {
    weights = weigh(jury());
  }
  for (Index e = count(entrants_) - 1; e >= 0; --e) {
    entrants_[e].member.weight = weights[e];
    if (weights[e] > 0) continue;
    entrants_.erase(entrants_.begin() + e);
    weights.erase(weights.begin() + e);
  }
  if (!folds_.empty()) {
    const Jury last = jury();
    held_out = last.mixed(weights);
    if (!cancelled_ && !last.beats_guessing(weights)) {
      report.warnings.emplace_back(
          "on rows that it had not seen, the model is not clearly better than guessing by the "
          "classes' sizes");
    }
  }

  std::stable_sort(entrants_.begin(), entrants_.end(), [](const Entrant& a, const Entrant& b) {
    return a.member.weight > b.member.weight;
  });
  for (Entrant& entrant : entrants_) {
    if (!entrant.member.model) fit_for_good(entrant, data_);
    entrant.report.warnings
        .clear();  // They are about one member, and the held-out rows know better.
    report = with_choices(std::move(report), entrant.report);
    members.push_back(entrant.member);
  }
  if (members.size() == 1 && members[0].model->capabilities().linear)
    raw_scores = std::move(entrants_[0].scores);
  report.stop = cancelled_ ? StopReason::cancelled : StopReason::converged;
}

/// About so many rows of each side of the first fold, with a few of even the rarest class.
template <typename Scalar>
Split Tryouts<Scalar>::sample_split(Index training, Index testing) const {
  const auto sample = [&](const Indices& rows, Index wanted) {
    const double share = as_double(wanted) / as_double(rows.size());
    Random random(occasion_.options.seed);
    Indices chosen;
    for (const Indices& own : class_members(pick(data_.classes, rows), data_.class_count)) {
      const auto size = static_cast<Index>(std::ceil(share * as_double(own.size())));
      for (const Index i : random.choose(greater<Index>(size, 12), count(own)))
        chosen.push_back(rows[own[i]]);
    }
    std::sort(chosen.begin(), chosen.end());
    return chosen;
  };
  return {sample(folds_[0].train, training), sample(folds_[0].test, testing)};
}

template <typename Scalar>
void Tryouts<Scalar>::audition() {
  const Index training =
      greater(occasion_.is_wide() ? 2 * audition_rows : audition_rows, 20 * data_.class_count);
  const Split split = sample_split(training, 3000);
  Occasion small = occasion_;
  small.samples = count(split.train);
  for (Entrant& entrant : entrants_) {
    const auto recipe = entrant.candidate->make(small);
    entrant.scores = HoldOut<Scalar>::run(
        *recipe, data_, {split},
        telling(concat("trying ", entrant.candidate->name, " on a sample"), 0.25));
    calibrate(entrant);
    if (cancelled_) return;
  }
  const Jury sample = jury();
  const Weights weights = weigh(sample);
  double least = infinity;
  for (Index e = 0; e < sample.size(); ++e) least = lesser(least, sample.log_loss(sample.alone(e)));
  std::vector<std::string> dropped;
  for (Index e = count(entrants_) - 1; e >= 0; --e) {
    const Candidate<Scalar>& candidate = *entrants_[e].candidate;
    // Trees gain far more from the other rows than a linear model does.
    const double reach = candidate.is_costly        ? 0
                         : e == 0                   ? 1.02
                         : occasion_.has_categories ? 4
                                                    : 1.3;
    if (weights[e] > 0 || sample.log_loss(sample.alone(e)) < reach * least) continue;
    dropped.insert(dropped.begin(), quoted_text(candidate.name));
    entrants_.erase(entrants_.begin() + e);
  }
  if (!dropped.empty())
    report.notes.push_back(concat("the figures of ", comma_list(dropped), " are from a sample of ",
                                  small.samples, " rows"));
}

template <typename Scalar>
void Tryouts<Scalar>::try_out(Entrant& entrant) {
  const auto recipe = entrant.candidate->make(occasion_);
  if (recipe->score_scale() == ScoreScale::logits) {
    fit_for_good(entrant, data_);  // It holds out rows by itself.
  } else {
    std::vector<Split> splits;
    const Index enough = entrant.candidate->is_costly ? 300 : 10'000;
    for (Index rows = 0; rows < enough && count(splits) < count(folds_);
         rows += count(splits.back().test))
      splits.push_back(folds_[splits.size()]);
    entrant.scores = HoldOut<Scalar>::run(*recipe, data_, splits,
                                          telling(concat("trying ", entrant.candidate->name), 0.7));
  }
  calibrate(entrant);
}

template <typename Scalar>
void Tryouts<Scalar>::fit_for_good(Entrant& entrant, const TrainingSet<Scalar>& data) {
  const auto model = entrant.candidate->make(occasion_)->blank();
  entrant.report = model->fit(data, telling(concat("fitting ", entrant.candidate->name), 1));
  if (model->score_scale() == ScoreScale::logits) entrant.scores = model->take_held_out();
  entrant.member.model = model;
}

template <typename Scalar>
void Tryouts<Scalar>::calibrate(Entrant& entrant) const {
  const ScoreScale scale = entrant.candidate->make(occasion_)->score_scale();
  entrant.member.curve = CurveFit<Scalar>::fit(entrant.scores, data_.class_count, scale);
  to_logits(entrant.member.curve, entrant.logits = entrant.scores);
}

template <typename Scalar>
Jury Tryouts<Scalar>::jury() const {
  std::vector<const HeldOutScores*> all;
  for (const Entrant& entrant : entrants_) all.push_back(&entrant.logits);
  return {all, data_.sample_count()};
}

template <typename Scalar>
auto Tryouts<Scalar>::weigh(const Jury& jury) -> Weights {
  Weights weights = jury.best(Weights(jury.size(), 1)), allowed(jury.size(), 1);
  for (Index e = jury.size() - 1; e >= 0; --e) {
    if (!entrants_[e].candidate->is_costly) continue;
    allowed[e] = 0;
    if (weights[e] == 0) continue;
    if (std::count(allowed.begin(), allowed.end(), 1) > 0) {
      const Weights without = jury.best(allowed);
      if (!jury.clearly_beats(weights, without, 0.01, occasion_.has_categories ? 2 : 0.5))
        weights = without;
    }
    allowed[e] = weights[e] > 0 ? 1 : 0;
  }

  for (Index e = 0; e < jury.size(); ++e) {
    const Trial trial{entrants_[e].candidate->name, jury.accuracy(jury.alone(e)), weights[e] > 0,
                      jury.log_loss(jury.alone(e)), weights[e]};
    const auto earlier = std::find_if(report.trials.begin(), report.trials.end(),
                                      [&](const Trial& other) { return other.name == trial.name; });
    (earlier != report.trials.end() ? *earlier : report.trials.emplace_back()) = trial;
  }
  return weights;
}

/// Numbers the steps of all the fits as one run. Each moves the fraction some way towards `until`.
template <typename Scalar>
ProgressCallback Tryouts<Scalar>::telling(const std::string& stage, double until) {
  return [this, stage, until, start = fraction_](const Progress& step) {
    if (cancelled_) return false;
    const double near = start + (greater(until, start) - start) / 2;
    fraction_ = greater(fraction_, step.fraction >= 0 ? start + step.fraction * (near - start)
                                                      : fraction_ + (near - fraction_) / 20);
    report.objective.push_back(step.objective);
    const int done = report.iterations();
    cancelled_ = progress_ && !progress_({done, done + step.max_iterations - step.iteration,
                                          step.objective, stage, fraction_});
    return !cancelled_;
  };
}

DISCERN_COMPILE_ONCE(class Tryouts);

}  // namespace discern::detail
