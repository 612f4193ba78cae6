#pragma once

// The classifier that chooses. It lists the models that suit the data's shape, scores each on rows
// that it has not seen, and fits the winner on all the rows. methods/auto/ has the list, and the
// rule that weighs the scores.

#include <memory>
#include <string>
#include <vector>

#include "discern/methods/auto/candidates.hpp"
#include "discern/methods/auto/contest.hpp"
#include "discern/methods/auto/options.hpp"
#include "discern/model/wrapper.hpp"

namespace discern {

namespace detail {
template <typename Scalar>
class AutoModel;
}

/// Chooses among linear WCSDLSR, rectified LCTL, and WCSDLSR behind each kernel map. X has one
/// sample a row, in any units, and y has a label for each row.
///
///     Auto<double> model;
///     FitReport report = model.fit(X, y);
///     std::vector<int> labels = model.predict(X_new);
///     model.save("best.model");
///
/// `Scalar` is float or double, and `Label` an integer type or std::string. The calls that all
/// classifiers share are explained in model/classifier.hpp and model/predictor.hpp.
template <typename Scalar = double, typename Label = int>
class Auto : public detail::Estimator<Auto<Scalar, Label>, detail::AutoModel<Scalar>, Label> {
  using Base = typename Auto::Estimator;

 public:
  /// Auto() has the default options, and Auto(options) takes an `AutoOptions`.
  using Base::Base;

  /// fit(X, y) returns a `FitReport`, whose `trials` are the candidates and their scores. It takes
  /// weights and groups, and sparse X, for which it chooses among the linear methods. If it is
  /// cancelled before it has chosen, the model is linear. Bad data throws `InvalidInput`.
  using Base::fit;

  /// predict(X) gives a label for each row. Before `fit` it throws `NotFitted`.
  using Base::predict;

  /// save(path) writes the model to a file, and Auto::load(path) reads it.
  using Base::load;
  using Base::save;
};

namespace detail {

/// Numbers the steps of the contest and of the final fit as one run.
class AutoProgress {
 public:
  AutoProgress(ProgressCallback progress, Index trial_fits)
      : progress_(std::move(progress)), trial_fits_(static_cast<int>(trial_fits)) {}

  /// Each returns whether to go on.
  bool tried(const std::string& name, double error) {
    const double done = as_double(objective.size() + 1) / trial_fits_;
    return tell({0, trial_fits_ + 1, error, "trying " + name, contest_share * done});
  }
  bool fitting(const std::string& name, const Progress& step) {
    // Most fits converge long before their limit, so the first iterations count for most.
    const double done = step.iteration / (step.iteration + lesser(5.0, step.max_iterations / 4.0));
    const int earlier = static_cast<int>(objective.size()) + 1 - step.iteration;
    return tell({0, earlier + step.max_iterations, step.objective, "fitting " + name,
                 contest_share + (1 - contest_share) * done});
  }

  std::vector<double> objective;
  bool cancelled = false;

 private:
  static constexpr double contest_share = 0.4;

  bool tell(Progress step) {
    if (cancelled) return false;
    objective.push_back(step.objective);
    step.iteration = static_cast<int>(objective.size());
    cancelled = progress_ && !progress_(step);
    return !cancelled;
  }

  ProgressCallback progress_;
  int trial_fits_;
};

template <typename Scalar_>
class AutoModel final : public Wrapper<Scalar_> {
 public:
  using Scalar = Scalar_;
  using Options = AutoOptions;
  static constexpr const char* name = "auto";

  explicit AutoModel(const Options& options) : options_(options) {}
  AutoModel(const Section& in, Index classes);

  const Options& options() const { return options_; }
  std::string kind() const override { return name; }
  std::string method() const override { return name; }
  std::shared_ptr<Model<Scalar>> blank() const override {
    return std::make_shared<AutoModel>(options_);
  }
  void list_options(FieldList& fields) override { list_fields(options_, fields); }
  Capabilities capabilities() const override;
  FitReport fit(const TrainingSet<Scalar>& data, const ProgressCallback& progress) override;

  void write(Writer& out) const override {
    write_options(out, options_);
    write_model(out, *this->inner_);
  }

 private:
  /// On tables the candidates differ widely, so a small contest tells them apart. Elsewhere they
  /// are close, and rank differently on a small part of the rows.
  static ContestSize contest_size(const DataShape& shape) {
    if (shape.is_table()) return {750, 800};
    return {2000, shape.sparse ? 100'000 : 2000};
  }

  /// The rows that are held out together: the caller's groups, or else equal rows.
  static Indices related_rows(const TrainingSet<Scalar>& data);

  /// What each held-out row counts for, split after split.
  std::vector<double> held_out_weights(const TrainingSet<Scalar>& data,
                                       const std::vector<Split>& splits) const;

  /// Fits the candidate on one side of the split, and adds its results on the other to `entrant`.
  void try_out(Candidate candidate, const TrainingSet<Scalar>& data, const Split& split,
               Entrant& entrant) const;

  Options options_;
};

template <typename Scalar>
FitReport AutoModel<Scalar>::fit(const TrainingSet<Scalar>& data,
                                 const ProgressCallback& progress) {
  const DataShape shape{data.sample_count(), data.feature_count(), data.class_count,
                        data.is_sparse()};
  const std::vector<CandidateInfo> candidates = candidates_for(shape, options_.family);
  const std::vector<Split> splits = contest_splits(
      data.classes, data.class_count, related_rows(data), contest_size(shape), options_.seed);
  const std::vector<double> weights = held_out_weights(data, splits);

  AutoProgress steps(progress, count(candidates) * count(splits));
  std::vector<Entrant> entrants;
  std::vector<Trial> trials;
  for (const CandidateInfo& info : candidates) {
    Entrant entrant{info.cost, info.handicap, {}};
    for (const Split& split : splits) {
      try_out(info.candidate, data, split, entrant);
      if (!steps.tried(info.name, 1 - entrant.accuracy(weights))) break;
    }
    if (splits.empty() || steps.cancelled) break;
    entrants.push_back(entrant);
    trials.push_back({info.name, entrant.accuracy(weights)});
    if (trials.back().score == 1) break;  // The rest cost more, and cannot do better.
  }

  Index winner = 0;
  if (!steps.cancelled && !entrants.empty())
    winner = trials.back().score == 1 ? count(trials) - 1 : choose_winner(entrants, weights);
  if (!trials.empty()) trials[winner].chosen = true;

  const CandidateModel<Scalar> chosen(candidates[winner].candidate, shape.samples, options_);
  const auto watch = [&](const Progress& step) {
    return steps.fitting(candidates[winner].name, step);
  };
  FitReport report = chosen.streamed ? chosen.model->fit_stream(batches_of(data), watch)
                                     : chosen.model->fit(data, watch);
  this->inner_ = chosen.model;
  report.objective = steps.objective;
  report.trials = trials;
  if (steps.cancelled) report.stop = StopReason::cancelled;
  if (splits.empty())
    report.notes.emplace_back(
        "there are too few rows or groups to compare models, so it is linear");
  return report;
}

template <typename Scalar>
void AutoModel<Scalar>::try_out(Candidate candidate, const TrainingSet<Scalar>& data,
                                const Split& split, Entrant& entrant) const {
  const auto model = CandidateModel<Scalar>(candidate, count(split.train), options_).model;
  SampleStorage<Scalar> storage;
  model->fit(data.subset(split.train, storage), {});
  const TrainingSet<Scalar> held_out = data.subset(split.test, storage);
  Matrix<Scalar> scores(data.class_count, held_out.sample_count());
  model->score_any(held_out.view(), scores);
  for (Index i = 0; i < scores.cols(); ++i) {
    const Scalar* column = &scores(0, i);
    entrant.right.push_back(std::max_element(column, column + scores.rows()) - column ==
                            held_out.classes[i]);
  }
}

template <typename Scalar>
Indices AutoModel<Scalar>::related_rows(const TrainingSet<Scalar>& data) {
  if (!data.groups.empty() || data.is_sparse()) return data.groups;
  const DistinctSamples<Scalar> distinct(data);
  // Where a few kinds of row make up all the data, new rows will be of those kinds too.
  const bool few_kinds = distinct.size() < 200 && 4 * distinct.size() < data.sample_count();
  return few_kinds || distinct.size() == data.sample_count() ? Indices() : distinct.kinds;
}

template <typename Scalar>
std::vector<double> AutoModel<Scalar>::held_out_weights(const TrainingSet<Scalar>& data,
                                                        const std::vector<Split>& splits) const {
  std::vector<double> factors(data.class_count, 1);
  if (options_.class_weight == ClassWeight::balanced)
    factors = balancing_factors(data.class_weights());
  std::vector<double> weights;
  for (const Split& split : splits) {
    for (const Index i : split.test) weights.push_back(data.weight(i) * factors[data.classes[i]]);
  }
  return weights;
}

template <typename Scalar>
Capabilities AutoModel<Scalar>::capabilities() const {
  Capabilities can;
  if (this->inner_) {
    can = this->inner_->capabilities();
  } else {
    can = CandidateModel<Scalar>(options_.family == AutoFamily::any          ? Candidate::rbf
                                 : options_.family == AutoFamily::exportable ? Candidate::rectified
                                                                             : Candidate::wcsdlsr,
                                 1, options_)
              .model->capabilities();
  }
  can.sums = can.stream = false;
  can.weights = can.sparse = true;
  return can;
}

template <typename Scalar>
AutoModel<Scalar>::AutoModel(const Section& in, Index classes) {
  options_ = read_options<Options>(in);
  this->inner_ =
      read_model_among<Scalar, WCSDLSRMethod, RectifiedLCTLMethod, DLSRMethod, RidgeMethod>(
          in["model"], classes);
}

DISCERN_COMPILE_ONCE(class AutoModel);

}  // namespace detail
}  // namespace discern
