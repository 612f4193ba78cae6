#pragma once

#include <cmath>
#include <numeric>
#include <vector>

#include "discern/samples/sums.hpp"

namespace discern::detail {

/// One share of an accumulator's samples, which can grow and shrink.
///
/// Sums of n features are as large as n samples. So a tally of one class may hold its samples
/// themselves while it has no more than that. It has `sums` or `held` samples, never both.
struct Tally {
  Sums sums;
  Matrix<double> held;  ///< One a column.
  std::vector<double> held_weights;

  double weight() const {
    return std::accumulate(held_weights.begin(), held_weights.end(), sums.weight());
  }

  /// Adds the `chosen` samples of `data`.
  void add(const TrainingSet<double>& data, const Indices& chosen, bool may_hold) {
    const Index n = greater(data.feature_count(), held.rows());
    if (!may_hold || sums.weight() > 0 || held.cols() + count(chosen) > n) {
      sum_held();
      sums.add(data, chosen);
      return;
    }
    held.conservativeResizeLike(Matrix<double>::Zero(n, held.cols() + count(chosen)));
    for (const Index i : chosen) {
      for (Index j = 0; j < data.feature_count(); ++j)
        held(j, count(held_weights)) = data.samples(j, i);
      held_weights.push_back(data.weight(i));
    }
  }

  /// Adds the samples of `other`, whose class c is class `classes[c]` here.
  void merge(const Tally& other, const Indices& classes) {
    if (other.held.cols() > 0) return add(other.held_samples(0, 1), other.all_held(), true);
    sum_held();
    sums.merge(other.sums, classes);
  }

  /// Adds `factor` times this tally to `total`, where its class c is class `classes[c]`.
  void add_to(Sums& total, const Indices& classes, double factor = 1) const {
    if (held.cols() == 0) return total.merge(sums, classes, factor);
    total.add(held_samples(classes[0], factor), all_held());
  }

  /// Takes out the `chosen` samples of `data`. Throws if it is plain that they were never added.
  void remove(const TrainingSet<double>& data, const Indices& chosen) {
    if (held.cols() > 0) {
      for (const Index i : chosen) remove_held(data, i);
      return;
    }
    Sums leaving;
    leaving.add(data, chosen);
    subtract(leaving);
  }

 private:
  // What is left of a sum after a subtraction is rounding error, if it is this small a part of it.
  static constexpr double negligible_weight = 1e-8;
  static constexpr double negligible_squares = 1e-11;

  static void require_added(bool holds) {
    require(holds, "the rows to remove are not among those that were added, with these labels, ",
            "weights and groups");
  }

  TrainingSet<double> held_samples(Index of_class, double factor) const {
    TrainingSet<double> data{held, Indices(held.cols(), of_class), of_class + 1, held_weights};
    for (double& weight : data.weights) weight *= factor;
    return data;
  }

  Indices all_held() const {
    Indices all(held.cols());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

  void sum_held() {
    if (held.cols() == 0) return;
    sums.add(held_samples(0, 1), all_held());
    held = Matrix<double>();
    held_weights.clear();
  }

  /// Takes the sample's weight from its copies, and drops those that have none left.
  void remove_held(const TrainingSet<double>& data, Index sample) {
    const auto is_copy = [&](Index k) {
      for (Index j = 0; j < data.feature_count(); ++j) {
        if (data.samples(j, sample) != (j < held.rows() ? held(j, k) : 0)) return false;
      }
      return true;
    };
    double owed = data.weight(sample);
    const double negligible = negligible_weight * owed;
    for (Index k = held.cols() - 1; k >= 0 && owed > negligible; --k) {
      if (!is_copy(k)) continue;
      const double taken = lesser(owed, held_weights[k]);
      owed -= taken;
      held_weights[k] -= taken;
      if (held_weights[k] > negligible) continue;
      held.col(k) = held.col(held.cols() - 1);
      held.conservativeResize(held.rows(), held.cols() - 1);
      held_weights[k] = held_weights.back();
      held_weights.pop_back();
    }
    require_added(owed <= negligible);
  }

  void subtract(const Sums& leaving) {
    sums.grow(leaving.feature_count(), leaving.class_count());
    const Vector<double> weights_before = sums.class_weights;
    const Vector<double> squares_before = sums.products.diagonal();
    Indices classes(leaving.class_count());
    std::iota(classes.begin(), classes.end(), 0);
    sums.merge(leaving, classes, -1);
    for (Index c = 0; c < sums.class_count(); ++c) {
      const double negligible = negligible_weight * weights_before(c);
      require_added(sums.class_weights(c) >= -negligible);
      if (sums.class_weights(c) > negligible) continue;
      sums.class_weights(c) = 0;
      sums.class_sums.col(c).setZero();
    }
    if (sums.weight() == 0) {
      sums = Sums();
      return;
    }

    // The origin is a sample, and perhaps one that has just left.
    const Vector<double> mean = sums.mean(), old_origin = sums.origin;
    sums.products = sums.scatter_about(mean);
    sums.class_sums = sums.label_products_about(mean).transpose();
    sums.origin = mean;
    for (Index j = 0; j < sums.feature_count(); ++j) {
      // Earlier removals have left their own rounding errors, in the squares and in the origin.
      const double spread = std::sqrt(greater(squares_before(j), 0.0) / sums.weight());
      const double error = 1e-9 * (spread + std::abs(old_origin(j)));
      const double squares = sums.products(j, j);
      require_added(squares >= -sums.weight() * (1e-4 * spread * spread + error * error));
      if (squares <= negligible_squares * squares_before(j)) make_constant(j, error / 100);
    }
  }

  /// Clears the rounding error from a feature that varied only among the samples that have left.
  /// Its squares cannot be told from zero. Its sums keep twice as many digits, and must agree that
  /// every class has the same mean, to within `error`.
  void make_constant(Index feature, double error) {
    for (Index c = 0; c < sums.class_count(); ++c) {
      require(std::abs(sums.class_sums(feature, c)) <= error * sums.weight(), "in column ", feature,
              " the rows to remove are so much larger than the rest that the rest were lost in ",
              "rounding; make the accumulator again without them");
    }
    sums.class_sums.row(feature).setZero();
    sums.products.row(feature).setZero();
    sums.products.col(feature).setZero();
    if (std::abs(sums.origin(feature)) <= error) sums.origin(feature) = 0;
  }
};

}  // namespace discern::detail
