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
#include "discern/auto/row_plan.hpp"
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
  HeldOutScores raw_scores;  ///< The scores of the first, before its curve.
  FitReport report;

 private:
  struct Entrant {
    const Candidate<Scalar>* candidate = nullptr;
    Member<Scalar> member = {};  // Its model is null until it has been fitted for good.
    HeldOutScores scores = {}, logits = {};
    FitReport report = {};

    bool is(Cost cost) const { return candidate->cost == cost; }
  };
  using Weights = Jury::Weights;

  // In rows. Past the first, costly candidates must pass an audition. Past the second, they are
  // fitted only once, on all but a few. Past the third, a linear one beside others trains on a
  // sample.
  static constexpr Index few = 800, many = 3000, very_many = 10'000;

  /// Tries them all on a sample, and sends home those that would not be worth their time.
  void audition();
  /// Gets one's held-out scores.
  void try_out(Entrant& entrant);
  void fit_for_good(Entrant& entrant);
  void calibrate(Entrant& entrant) const;
  /// Sets the members' weights, and records everyone's figures.
  void weigh(const Jury& jury);
  /// After a cancel: leaves the last one that needs no further fit, or else the first.
  void keep_one();

  template <typename Is>
  void send_home(const Is& is) {
    entrants_.erase(std::remove_if(entrants_.begin(), entrants_.end(), is), entrants_.end());
  }

  Jury jury() const;
  ProgressCallback telling(const std::string& stage, double until);

  const TrainingSet<Scalar>& data_;
  Occasion occasion_;
  RowPlan rows_;
  ProgressCallback progress_;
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
      rows_(data, options.seed),
      progress_(std::move(progress)) {
  for (Index j = 0; data.table != nullptr && j < data.feature_count(); ++j)
    occasion_.has_categories |= data.table->schema().input(j).role != Role::number;
  if (data.table != nullptr && data.table->fit_of_scores) occasion_.sparse = true;  // As text is.
  for (const Candidate<Scalar>& candidate : Candidate<Scalar>::all()) {
    if (entrants_.empty() || (rows_.has_folds() && candidate.suits(occasion_)))
      entrants_.push_back({&candidate});
  }
}

template <typename Scalar>
void Tryouts<Scalar>::run() {
  const Index unscreened = occasion_.is_wide() ? many : greater(few, 40 * occasion_.classes);
  if (occasion_.samples > unscreened && entrants_.back().is(Cost::high)) audition();
  for (Entrant& entrant : entrants_) {
    if (!cancelled_ || &entrant == entrants_.data()) try_out(entrant);
    // The rest cost more, and can hardly do better.
    if (!entrant.logits.rows.empty() &&
        Jury({&entrant.logits}, occasion_.samples).log_loss({1}) < 0.01)
      break;
  }
  send_home([&](const Entrant& entrant) { return entrant.member.curve.offsets.size() == 0; });
  if (cancelled_) keep_one();

  if (rows_.has_folds()) {
    weigh(jury());
    send_home([](const Entrant& entrant) { return entrant.member.weight == 0; });
    std::stable_sort(entrants_.begin(), entrants_.end(), [](const Entrant& a, const Entrant& b) {
      return a.member.weight > b.member.weight;
    });
    Weights weights;
    for (const Entrant& entrant : entrants_) weights.push_back(entrant.member.weight);
    held_out = entrants_.size() == 1 ? entrants_[0].logits : jury().mixed(weights);
    if (!cancelled_) warn_unless_better_than_guessing(held_out, report);
  } else {
    report.notes.emplace_back(
        "there are too few rows or groups to compare models, so it is linear");
  }

  for (Entrant& entrant : entrants_) {
    if (!entrant.member.model) fit_for_good(entrant);
    entrant.report.warnings.clear();  // The held-out rows know better.
    report = with_choices(std::move(report), entrant.report);
    members.push_back(entrant.member);
  }
  if (report.objective.empty()) report.objective = entrants_[0].report.objective;  // A text's fit.
  raw_scores = std::move(entrants_[0].scores);
  report.stop = cancelled_ ? StopReason::cancelled : StopReason::converged;
}

template <typename Scalar>
void Tryouts<Scalar>::audition() {
  const Split split = rows_.small_split(
      greater<Index>(occasion_.is_wide() ? 1500 : 600, 20 * occasion_.classes), 2500);
  Occasion sampled = occasion_;
  sampled.samples = count(split.train);
  for (Entrant& entrant : entrants_) {
    const ProgressCallback progress =
        telling(concat("trying ", entrant.candidate->name, " on a sample"), 0.1);
    entrant.scores =
        HoldOut<Scalar>::run(*entrant.candidate->make(sampled), data_, {split}, progress);
    if (cancelled_) break;
    calibrate(entrant);
  }

  if (!cancelled_) {
    const Jury sample = jury();
    weigh(sample);
    double least = infinity;
    for (const Trial& trial : report.trials)
      least = trial.chosen ? lesser(least, trial.log_loss) : least;
    // Trees gain more from the other rows than the rest do, most of all with categories.
    std::vector<std::string> names;
    for (Index e = 0; e < sample.size(); ++e) {
      Entrant& entrant = entrants_[e];
      const bool is_outrun = entrant.member.weight == 0 && !occasion_.has_categories &&
                             occasion_.classes > 4 && report.trials[e].log_loss > 1.15 * least;
      if (entrant.is(Cost::high) ? entrant.member.weight > 0 : !is_outrun) continue;
      names.push_back(quoted_text(std::exchange(entrant.candidate, nullptr)->name));
    }
    send_home([](const Entrant& entrant) { return entrant.candidate == nullptr; });
    if (!names.empty())
      report.notes.push_back(concat("the figures of ", comma_list(names), " are from a sample of ",
                                    sampled.samples, " rows"));
  }
  for (Entrant& entrant : entrants_) entrant = {entrant.candidate};
  for (Trial& trial : report.trials) trial = {trial.name, trial.score, false, trial.log_loss, 0};
}

template <typename Scalar>
void Tryouts<Scalar>::try_out(Entrant& entrant) {
  const Index N = occasion_.samples;
  const auto recipe = entrant.candidate->make(occasion_);
  const ProgressCallback progress = telling(concat("trying ", entrant.candidate->name), 0.6);
  if (recipe->score_scale() == ScoreScale::logits) {
    fit_for_good(entrant);  // It holds out rows by itself.
  } else if (entrant.is(Cost::high) && N > many) {
    const Split split = rows_.nearly_all(std::clamp<Index>(N / 10, 400, 3000));
    entrant.scores = HoldOut<Scalar>::run(*recipe, data_, {split}, progress, &entrant.member.model,
                                          &entrant.report);
  } else {
    const bool is_slow = entrant.is(Cost::high) || (occasion_.is_wide() && !occasion_.sparse);
    const Index most = entrants_.size() > 1 && !occasion_.is_wide() ? very_many : N;
    const Index enough =
        is_slow ? greater<Index>(occasion_.is_wide() ? 250 : 500, 12 * occasion_.classes) : 4000;
    entrant.scores = HoldOut<Scalar>::run(*recipe, data_, rows_.folds(enough, most), progress);
  }
  calibrate(entrant);
}

template <typename Scalar>
void Tryouts<Scalar>::fit_for_good(Entrant& entrant) {
  const auto model = entrant.candidate->make(occasion_)->blank();
  entrant.report = model->fit(data_, telling(concat("fitting ", entrant.candidate->name), 1));
  if (model->score_scale() == ScoreScale::logits) entrant.scores = model->take_held_out();
  entrant.member.model = model;
}

template <typename Scalar>
void Tryouts<Scalar>::calibrate(Entrant& entrant) const {
  const ScoreScale scale = entrant.candidate->make(occasion_)->score_scale();
  entrant.member.curve = CurveFit<Scalar>::fit(entrant.scores, occasion_.classes, scale);
  to_logits(entrant.member.curve, entrant.logits = entrant.scores);
}

template <typename Scalar>
void Tryouts<Scalar>::weigh(const Jury& jury) {
  // A member that takes long must lower the loss by more, and so must one that would make a model
  // of a business table large and unfit for export.
  const double size = as_double(occasion_.samples) / many;
  const double margin = lesser(0.3, size * (occasion_.has_categories ? 0.04 : 0.01));
  Weights allowed(jury.size(), 1), weights = jury.best(allowed);
  for (Index e = jury.size() - 1; e >= 0; --e) {
    const bool is_costly = entrants_[e].is(Cost::high);
    if (!is_costly && !(entrants_[e].is(Cost::low) && occasion_.samples > very_many)) continue;
    allowed[e] = 0;
    if (weights[e] > 0 && std::count(allowed.begin(), allowed.end(), 1) > 0) {
      const Weights without = jury.best(allowed);
      const double errors = occasion_.has_categories || !is_costly ? 2 : lesser(2.0, size);
      if (!jury.clearly_beats(weights, without, is_costly ? margin : 0.01, errors))
        weights = without;
    }
    allowed[e] = weights[e] > 0 ? 1 : 0;
  }

  for (Index e = 0; e < jury.size(); ++e) {
    entrants_[e].member.weight = weights[e];
    const Trial trial{entrants_[e].candidate->name, jury.accuracy(jury.alone(e)), weights[e] > 0,
                      jury.log_loss(jury.alone(e)), weights[e]};
    const auto earlier = std::find_if(report.trials.begin(), report.trials.end(),
                                      [&](const Trial& other) { return other.name == trial.name; });
    (earlier != report.trials.end() ? *earlier : report.trials.emplace_back()) = trial;
  }
}

template <typename Scalar>
void Tryouts<Scalar>::keep_one() {
  Index kept = count(entrants_) - 1;
  while (kept > 0 && !entrants_[kept].member.model) --kept;
  std::swap(entrants_[0], entrants_[kept]);
  entrants_.resize(1);
}

template <typename Scalar>
Jury Tryouts<Scalar>::jury() const {
  std::vector<const HeldOutScores*> all;
  for (const Entrant& entrant : entrants_) all.push_back(&entrant.logits);
  return {all, occasion_.samples};
}

/// Numbers the steps of all the fits as one run. Each moves the fraction some way towards `until`.
template <typename Scalar>
ProgressCallback Tryouts<Scalar>::telling(const std::string& stage, double until) {
  return [this, stage, until, start = fraction_](const Progress& step) {
    if (cancelled_) return false;
    const double halfway = start + (greater(until, start) - start) / 2;
    const double told = step.fraction >= 0 ? start + step.fraction * (halfway - start)
                                           : fraction_ + (halfway - fraction_) / 20;
    fraction_ = greater(fraction_, told);
    report.objective.push_back(step.objective);
    const int done = report.iterations();
    const int most = done + step.max_iterations - step.iteration;
    cancelled_ = progress_ && !progress_({done, most, step.objective, stage, fraction_});
    return !cancelled_;
  };
}

DISCERN_COMPILE_ONCE(class Tryouts);

}  // namespace discern::detail
