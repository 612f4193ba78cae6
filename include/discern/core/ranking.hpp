#pragma once

// How well a score puts the members of one class ahead of the other samples.

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "discern/core/errors.hpp"
#include "discern/core/types.hpp"

namespace discern {

/// The result of flagging every sample whose score is at least `threshold`.
struct OperatingPoint {
  double threshold = 0;
  double recall = 0;               ///< The share of the class that is flagged.
  double false_positive_rate = 0;  ///< The share of the other samples that is flagged.
  double precision = 0;            ///< The share of the flagged samples that is of the class.
};

/// The result of flagging a share of the samples, from the highest score down.
struct Gain {
  double flagged = 0;    ///< That share.
  double recall = 0;     ///< The share of the class that it finds.
  double precision = 0;  ///< The share of the flagged samples that is of the class.
  double lift = 0;       ///< How many times as much it finds as a pick at random would.
};

/// The samples in the order of their scores for one class. Equal scores stand or fall together.
class ClassRanking {
 public:
  /// Sample i has `scores[i]`, and is a member if `truth[i]` is `of_class`. `weights` may be empty.
  ClassRanking(Index of_class, const std::vector<double>& scores, const Indices& truth,
               const std::vector<double>& weights)
      : class_(of_class) {
    const auto weight = [&](std::size_t i) { return weights.empty() ? 1.0 : weights[i]; };
    for (std::size_t i = 0; i < scores.size(); ++i) {
      detail::require(!std::isnan(scores[i]), "row ", i, " has a score that is NaN");
      if (truth[i] == of_class && weight(i) > 0) cuts_.push_back(scores[i]);
    }
    std::sort(cuts_.begin(), cuts_.end(), std::greater<>());
    cuts_.erase(std::unique(cuts_.begin(), cuts_.end()), cuts_.end());

    steps_.resize(2 * cuts_.size() + 2);
    for (std::size_t i = 0; i < scores.size(); ++i) {
      if (weight(i) == 0) continue;
      Step& step = steps_[step_of(scores[i])];
      (truth[i] == of_class ? step.members : step.others) += weight(i);
      step.lowest = detail::lesser(step.lowest, scores[i]);
    }
    for (std::size_t k = 1; k < steps_.size(); ++k) {
      steps_[k].members += steps_[k - 1].members;
      steps_[k].others += steps_[k - 1].others;
    }
  }

  /// The class's position among the classes.
  Index class_index() const { return class_; }

  /// The weight of the class's samples, and that of the rest. The figures below need both.
  double members() const { return steps_.back().members; }
  double others() const { return steps_.back().others; }

  /// The chance that a member has a higher score than another sample, with half for a tie.
  double roc_auc() const {
    double area = 0;
    for (std::size_t k = 1; k < steps_.size(); ++k)
      area += (steps_[k].members - steps_[k - 1].members) * share_in_order(k, true);
    return area / members();
  }

  /// The mean over the members of the precision at their own score.
  double average_precision() const {
    double sum = 0;
    for (std::size_t k = 2; k < steps_.size(); k += 2)
      sum += (steps_[k].members - steps_[k - 1].members) * point_at(k).precision;
    return sum / members();
  }

  /// The corners of the ROC curve and of the precision-recall curve, from the highest threshold
  /// down. The first flags nothing, and has a precision of 1.
  std::vector<OperatingPoint> curve() const {
    std::vector<OperatingPoint> points = {{detail::infinity, 0, 0, 1}};
    for (std::size_t k = 1; k < steps_.size(); ++k) {
      if (steps_[k].total() > steps_[k - 1].total()) points.push_back(point_at(k));
    }
    return points;
  }

  /// What the best `share` of the samples holds, for a share above 0 and at most 1. A cut through
  /// equal scores takes as much of each.
  Gain gain(double share) const {
    detail::require(share > 0 && share <= 1, "the share is ", share,
                    "; it must be above 0 and at most 1");
    const double flagged = share * steps_.back().total();
    const auto last =
        std::partition_point(steps_.begin() + 1, steps_.end() - 1,
                             [&](const Step& step) { return step.total() < flagged; });
    const Step& before = last[-1];
    const double part = (flagged - before.total()) / (last->total() - before.total());
    const double found = before.members + part * (last->members - before.members);
    return {share, found / members(), found / flagged, found / members() / share};
  }

  /// For one sample, the share of the opposite side with which it is in the right order. The mean
  /// of this over either side is `roc_auc`.
  double placement(double score, bool is_member) const {
    return share_in_order(step_of(score), is_member);
  }

 private:
  /// The weights of the samples down to the score `lowest`.
  struct Step {
    double members = 0, others = 0;
    double lowest = detail::infinity;

    double total() const { return members + others; }
  };

  // Only the members' scores are sorted, which keeps many small classes cheap. Step 0 is empty,
  // an even step is at one of those scores, and an odd step lies between two of them.
  std::size_t step_of(double score) const {
    if (cuts_.empty() || score < cuts_.back()) return 2 * cuts_.size() + 1;
    const auto cut = std::lower_bound(cuts_.begin(), cuts_.end(), score, std::greater<>());
    return 2 * static_cast<std::size_t>(cut - cuts_.begin()) + (*cut == score ? 2 : 1);
  }

  double share_in_order(std::size_t k, bool is_member) const {
    const Step &step = steps_[k], &before = steps_[k - 1];
    return is_member ? 1 - (before.others + step.others) / 2 / others()
                     : (before.members + step.members) / 2 / members();
  }

  OperatingPoint point_at(std::size_t k) const {
    const Step& step = steps_[k];
    return {step.lowest, step.members / members(), step.others / others(),
            step.members / step.total()};
  }

  Index class_;
  std::vector<double> cuts_;
  std::vector<Step> steps_;
};

}  // namespace discern
