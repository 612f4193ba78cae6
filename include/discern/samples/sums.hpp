#pragma once

#include <cmath>
#include <vector>

#include "discern/core/training_set.hpp"
#include "discern/linalg/gram.hpp"

namespace discern::detail {

template <typename Scalar>
Vector<Scalar> to_vector(const std::vector<double>& values) {
  return Eigen::Map<const Vector<double>>(values.data(), count(values)).cast<Scalar>();
}

/// sum / weight. Where that is within rounding of one of the samples it is that sample's value, so
/// that centring turns a constant feature into exact zeros and not into noise.
template <typename Sample, typename Scalar = typename Sample::Scalar>
Vector<Scalar> mean_of(const Vector<double>& sum, double weight, const Sample& any_sample) {
  Vector<Scalar> mean(sum.size());
  for (Index j = 0; j < sum.size(); ++j) {
    const double value = sum(j) / weight;
    const bool constant = std::abs(value - any_sample(j)) <= 1e-13 * std::abs(value);
    mean(j) = constant ? any_sample(j) : static_cast<Scalar>(value);
  }
  return mean;
}

/// All that least squares onto one-hot labels needs to know of a set of weighted samples.
///
/// The sums are taken about `origin`, the first sample seen, so that data far from zero keeps its
/// digits. A sample that is narrower than the sums, or sums than a sample, is padded with zeros.
struct Sums {
  Vector<double> origin;
  Vector<double> class_weights;
  Matrix<double> class_sums;  ///< Of x - origin; one class a column.
  Matrix<double> products;    ///< Of (x - origin)(x - origin)'; only the lower triangle counts.

  Index feature_count() const { return origin.size(); }
  Index class_count() const { return class_weights.size(); }
  double weight() const { return class_weights.sum(); }
  Vector<double> mean() const { return origin + class_sums.rowwise().sum() / weight(); }

  /// The sum of (x - point)(x - point)'.
  Matrix<double> scatter_about(const Vector<double>& point) const {
    Matrix<double> scatter = products;
    add_shift_terms(point, 1, scatter);
    mirror_lower(scatter);
    return scatter;
  }

  /// The sum of x - point over each class; one class a row.
  Matrix<double> label_products_about(const Vector<double>& point) const {
    Matrix<double> sums = class_sums;
    for (Index c = 0; c < class_count(); ++c) sums.col(c) += class_weights(c) * (origin - point);
    return sums.transpose();
  }

  void grow(Index features, Index classes) {
    features = greater(features, feature_count());
    classes = greater(classes, class_count());
    if (features > feature_count()) {
      origin.conservativeResizeLike(Vector<double>::Zero(features));
      products.conservativeResizeLike(Matrix<double>::Zero(features, features));
    }
    class_weights.conservativeResizeLike(Vector<double>::Zero(classes));
    class_sums.conservativeResizeLike(Matrix<double>::Zero(features, classes));
  }

  /// Adds the `chosen` samples of `data`.
  template <typename Scalar>
  void add(const TrainingSet<Scalar>& data, const Indices& chosen) {
    grow(data.feature_count(), data.class_count);
    for_blocks(count(chosen), 1024, [&](Index first, Index size) {
      Matrix<double> block = Matrix<double>::Zero(feature_count(), size);
      for (Index j = 0; j < size; ++j) {
        const Index i = chosen[first + j];
        data.samples.middleCols(i, 1).visit(
            [&](const auto& x) { block.col(j).head(x.rows()) = x.col(0).template cast<double>(); });
        if (first + j == 0 && weight() == 0) origin = block.col(j);
        block.col(j) -= origin;
        class_sums.col(data.classes[i]) += data.weight(i) * block.col(j);
        class_weights(data.classes[i]) += data.weight(i);
        block.col(j) *= std::sqrt(data.weight(i));
      }
      add_lower_product(products, block, block);
    });
  }

  /// Adds `factor` times the sums of `other`, whose class c is class `classes[c]` here.
  void merge(const Sums& other, const Indices& classes, double factor = 1) {
    const Index n = other.feature_count();
    grow(n, 0);
    if (other.weight() == 0) return;
    if (n < feature_count()) {
      Sums padded = other;
      padded.grow(feature_count(), 0);
      merge(padded, classes, factor);
      return;
    }
    if (weight() == 0) origin = other.origin;
    for (Index j = 0; j < n; ++j)
      products.col(j).tail(n - j) += factor * other.products.col(j).tail(n - j);
    other.add_shift_terms(origin, factor, products);
    for (Index c = 0; c < other.class_count(); ++c) {
      grow(n, classes[c] + 1);
      class_weights(classes[c]) += factor * other.class_weights(c);
      class_sums.col(classes[c]) +=
          factor * (other.class_sums.col(c) + other.class_weights(c) * (other.origin - origin));
    }
  }

 private:
  /// lower += factor * (the products about `point` less the products about `origin`)
  void add_shift_terms(const Vector<double>& point, double factor, Matrix<double>& lower) const {
    const Vector<double> shift = origin - point;
    const Vector<double> partner = class_sums.rowwise().sum() + weight() / 2 * shift;
    add_lower_product(lower, shift, partner, factor);
    add_lower_product(lower, partner, shift, factor);
  }
};

/// A stream's sums: of all its samples, and of each fold for cross-validation.
struct FoldedSums {
  Sums total;
  std::vector<Sums> folds;
};

}  // namespace discern::detail
