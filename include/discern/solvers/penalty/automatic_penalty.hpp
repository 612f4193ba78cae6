#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "discern/solvers/penalty/leave_one_out.hpp"
#include "discern/solvers/penalty/penalty_form.hpp"
#include "discern/solvers/penalty/scales.hpp"

namespace discern::detail {

/// Chooses a ridge penalty, and its form, by validation.
template <typename Scalar>
class AutomaticPenalty {
 public:
  /// A penalty that follows each feature's variance is a uniform one on standardised features. So
  /// if that form is chosen, `design` is rescaled, and solvers need not know.
  static ChosenPenalty choose(Design<Scalar>& design, const PenaltyRequest& request);

  /// The best uniform penalty for the design's labels, or for `targets` as `LeaveOneOut` takes
  /// them.
  static FoundPenalty uniform(const Design<Scalar>& design,
                              const Matrix<Scalar>* targets = nullptr);

 private:
  struct Candidate {
    FoundPenalty found;
    std::unique_ptr<LeaveOneOut<Scalar>> validation;  // Unless the design has only sums.
  };

  AutomaticPenalty(const Design<Scalar>& design, const Matrix<Scalar>* targets)
      : design_(design),
        targets_(targets),
        probes_(design, targets == nullptr),
        size_of_evidence_(relative_size_of_evidence(design)) {}

  /// Whether large features would drown those that tell the classes apart.
  bool has_mixed_units() const { return size_of_evidence_ < 1.0 / 16; }

  Candidate search(const Gram<Scalar>& gram) const;

  const Design<Scalar>& design_;
  const Matrix<Scalar>* targets_;
  Probes probes_;
  double size_of_evidence_;
};

template <typename Scalar>
auto AutomaticPenalty<Scalar>::search(const Gram<Scalar>& gram) const -> Candidate {
  const Index distinct = design_.is_wide() ? count(probes_.points) : design_.distinct_count();
  const Index rank = lesser(design_.feature_count(), distinct - (design_.centred ? 1 : 0));
  if (!(gram.energy > 0)) return {FoundPenalty::fallback(0), nullptr};
  // Sums whose weights are fractions may seem to be of very few samples.
  PenaltyRange range = penalty_range(gram, greater(rank, design_.feature_count() / 1000));
  if (gram.factors.size() == 0 && has_mixed_units())
    range.smallest = lesser(range.smallest, range.mean * greater(size_of_evidence_, 1e-200));
  const double noise = greater<double>(1e-6, 100 * epsilon<Scalar>);

  Candidate candidate{FoundPenalty::fallback(range.mean), nullptr};
  if (design_.has_folds()) {
    if (auto error = design_.fold_error(gram.factors))
      candidate.found = PenaltySearch(range, noise, std::move(error)).run();
  } else if (probes_.judged_groups >= 2) {
    candidate.validation = std::make_unique<LeaveOneOut<Scalar>>(design_, gram, probes_, targets_);
    const auto error = [&](double penalty) { return candidate.validation->error(penalty); };
    candidate.found = PenaltySearch(range, noise, error).run();
  }
  return candidate;
}

template <typename Scalar>
FoundPenalty AutomaticPenalty<Scalar>::uniform(const Design<Scalar>& design,
                                               const Matrix<Scalar>* targets) {
  return AutomaticPenalty(design, targets).search(design.gram).found;
}

template <typename Scalar>
ChosenPenalty AutomaticPenalty<Scalar>::choose(Design<Scalar>& design,
                                               const PenaltyRequest& request) {
  bool scaled = request.form == PenaltyForm::scaled;
  if (scaled) design.rescale(design.scaled_gram(design.standardising_factors()));
  if (request.given) return {*request.given, scaled};
  if (design.known_penalty && !scaled) return {*design.known_penalty * request.factor, false};

  const AutomaticPenalty automatic(design, nullptr);
  Candidate best = automatic.search(design.gram);
  std::optional<Gram<Scalar>> standardised;
  const bool is_cheap = design.feature_count() <= cheap_system_size;
  if (request.form == PenaltyForm::automatic && (automatic.has_mixed_units() || is_cheap)) {
    standardised = design.scaled_gram(design.standardising_factors());
    Candidate other = automatic.search(*standardised);
    // A near tie goes to the form that the features' sizes suggest.
    const double margin = automatic.has_mixed_units() ? 1.002 : 0.99;
    scaled = other.found.error <= margin * best.found.error &&
             (automatic.has_mixed_units() || std::isfinite(other.found.error));
    if (scaled) best = std::move(other);
  }

  ChosenPenalty chosen(best.found.value, scaled);
  chosen.warn_of(best.found);
  if (best.validation) {
    if (has_near_copies(design, automatic.probes_)) {
      chosen.choices.warnings.emplace_back(
          "many rows are near copies of others, which flatters the automatic penalty; give groups, "
          "so that related rows are left out together");
    }
    if (request.most_leverage < 1)
      chosen.value = best.validation->raise_to_leverage(chosen.value, request.most_leverage);
  } else if (!design.has_folds() &&
             automatic.probes_.group_count() < count(automatic.probes_.points)) {
    chosen.choices.warnings.emplace_back(
        "no class is in two groups, so the automatic penalty could not be validated");
  }
  chosen.value *= request.factor;
  if (scaled && standardised) design.rescale(std::move(*standardised));
  return chosen;
}

DISCERN_COMPILE_ONCE(class AutomaticPenalty);

}  // namespace discern::detail
