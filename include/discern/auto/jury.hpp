#pragma once

// Weighs models by how likely they made the true classes of rows that they had not seen.

#include <algorithm>
#include <cmath>
#include <vector>

#include "discern/model/row_losses.hpp"
#include "discern/stages/mixture_stages.hpp"

namespace discern::detail {

class Jury {
 public:
  using Weights = std::vector<double>;  ///< One for each model.

  /// Each model's scores are logits. They are judged on the rows that they all have.
  Jury(std::vector<const HeldOutScores*> models, Index row_count);

  Index size() const { return count(models_); }

  Weights alone(Index model) const {
    Weights weights(size());
    weights[model] = 1;
    return weights;
  }

  /// The mixture's logits, for those rows.
  HeldOutScores mixed(const Weights& weights) const;
  double log_loss(const Weights& weights) const { return mean_over(common_, losses(weights)); }
  double accuracy(const Weights& weights) const;

  /// The weights under which the true classes are likeliest, by expectation maximisation, among the
  /// models that have a weight in `start`. Small ones are dropped.
  Weights best(Weights start) const;

  /// Whether the loss under `better` is lower by the share `margin`, and by `errors` standard
  /// errors.
  bool clearly_beats(const Weights& better, const Weights& other, double margin,
                     double errors) const {
    return is_clearly_less(common_, losses(better), losses(other), margin, errors);
  }

 private:
  std::vector<double> losses(const Weights& weights) const;

  std::vector<const HeldOutScores*> models_;
  std::vector<Indices> places_;  // For each model, where it has each of the common rows.
  HeldOutScores common_;         // Without scores.
  Matrix<double> likelihoods_;   // Models x rows that were really held out.
};

inline Jury::Jury(std::vector<const HeldOutScores*> models, Index row_count)
    : models_(std::move(models)), places_(models_.size()) {
  std::vector<Indices> place_of(size(), Indices(row_count, -1));
  for (Index m = 0; m < size(); ++m) {
    for (Index i = 0; i < count(models_[m]->rows); ++i) place_of[m][models_[m]->rows[i]] = i;
  }
  const HeldOutScores& first = *models_[0];
  for (Index i = 0; i < count(first.rows); ++i) {
    const Index row = first.rows[i];
    if (std::any_of(place_of.begin(), place_of.end(),
                    [&](const Indices& own) { return own[row] < 0; }))
      continue;
    for (Index m = 0; m < size(); ++m) places_[m].push_back(place_of[m][row]);
    common_.rows.push_back(row);
    common_.classes.push_back(first.classes[i]);
    common_.weights.push_back(first.weights[i]);
    common_.unseen_count += i < first.unseen_count ? 1 : 0;
  }

  likelihoods_.resize(size(), common_.unseen_count);
  for (Index m = 0; m < size(); ++m) {
    for (Index i = 0; i < common_.unseen_count; ++i)
      likelihoods_(m, i) = likelihood(*models_[m], places_[m][i]);
  }
}

inline HeldOutScores Jury::mixed(const Weights& weights) const {
  HeldOutScores all = common_;
  const Index C = models_[0]->scores.rows();
  all.scores.setZero(C, count(all.rows));
  Vector<double> p(C);
  for (Index i = 0; i < all.scores.cols(); ++i) {
    for (Index m = 0; m < size(); ++m) {
      if (weights[m] == 0) continue;
      std::copy_n(&models_[m]->scores(0, places_[m][i]), C, p.data());
      softmax(p.data(), C);
      all.scores.col(i) += weights[m] * p;
    }
    centred_logarithms(&all.scores(0, i), C);
  }
  return all;
}

inline double Jury::accuracy(const Weights& weights) const {
  const HeldOutScores all = mixed(weights);
  std::vector<double> right(all.unseen_count);
  for (Index i = 0; i < count(right); ++i)
    right[i] = argmax(&all.scores(0, i), all.scores.rows()) == all.classes[i] ? 1 : 0;
  return mean_over(common_, right);
}

inline Jury::Weights Jury::best(Weights start) const {
  constexpr double least_weight = 0.15;
  constexpr double prior_rows = 4;  // Few rows then leave the weights near equal.
  const Index N = likelihoods_.cols(), step = N / 20'000 + 1;
  double mean_weight = 0;
  for (Index i = 0; i < N; ++i) mean_weight += common_.weights[i] / as_double(N);

  Weights weights = std::move(start);
  while (true) {
    for (double& weight : weights) weight = weight > 0 ? 1 : 0;
    for (int round = 0; round < 200; ++round) {
      Weights credit(size());
      for (Index i = 0; i < N; i += step) {
        double total = 0;
        for (Index m = 0; m < size(); ++m) total += weights[m] * likelihoods_(m, i);
        for (Index m = 0; m < size(); ++m)
          credit[m] += common_.weights[i] / mean_weight * weights[m] * likelihoods_(m, i) / total;
      }
      double total = 0, change = 0;
      for (Index m = 0; m < size(); ++m) total += credit[m] += weights[m] > 0 ? prior_rows : 0;
      for (Index m = 0; m < size(); ++m)
        change += std::abs(std::exchange(weights[m], credit[m] / total) - credit[m] / total);
      if (change < 1e-5) break;
    }
    Index lightest = -1;
    for (Index m = 0; m < size(); ++m) {
      if (weights[m] > 0 && weights[m] < (lightest < 0 ? least_weight : weights[lightest]))
        lightest = m;
    }
    if (lightest < 0) return weights;
    weights[lightest] = 0;
  }
}

inline std::vector<double> Jury::losses(const Weights& weights) const {
  std::vector<double> all(likelihoods_.cols());
  for (Index i = 0; i < count(all); ++i) {
    for (Index m = 0; m < size(); ++m) all[i] += weights[m] * likelihoods_(m, i);
    all[i] = -std::log(all[i]);
  }
  return all;
}

}  // namespace discern::detail
