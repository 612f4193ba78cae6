#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "discern/core/training_set.hpp"
#include "discern/linalg/gram.hpp"
#include "discern/linalg/runs.hpp"

namespace discern::detail {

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
  double weight() const { return sum_of(class_weights); }

  Vector<double> mean() const {
    Vector<double> result = origin;
    const double total = weight();
    const Vector<double> sum = total_sum();
    for (Index j = 0; j < sum.size(); ++j) result(j) += sum(j) / total;
    return result;
  }

  /// The sum of x - origin.
  Vector<double> total_sum() const {
    Vector<double> sum = Vector<double>::Zero(feature_count());
    for (Index c = 0; c < class_count(); ++c) add_scaled(sum, 1, column(class_sums, c));
    return sum;
  }

  /// The sum of (x - point)(x - point)'.
  Matrix<double> scatter_about(const Vector<double>& point) const {
    Matrix<double> scatter = products;
    add_shift_terms(point, 1, scatter);
    mirror_lower(scatter);
    return scatter;
  }

  /// The sum of x - point over each class; one class a row.
  Matrix<double> label_products_about(const Vector<double>& point) const {
    Matrix<double> sums(class_count(), feature_count());
    for (Index j = 0; j < feature_count(); ++j) {
      for (Index c = 0; c < class_count(); ++c)
        sums(c, j) = class_sums(j, c) + class_weights(c) * (origin(j) - point(j));
    }
    return sums;
  }

  void grow(Index features, Index classes) {
    features = greater(features, feature_count());
    classes = greater(classes, class_count());
    pad(origin, features, 1);
    pad(products, features, features);
    pad(class_weights, classes, 1);
    pad(class_sums, features, classes);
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
      add_scaled(column(products, j).part(j, n - j), factor,
                 column(other.products, j).part(j, n - j));
    other.add_shift_terms(origin, factor, products);
    for (Index c = 0; c < other.class_count(); ++c) {
      grow(n, classes[c] + 1);
      class_weights(classes[c]) += factor * other.class_weights(c);
      for (Index j = 0; j < n; ++j) {
        const double shift = other.origin(j) - origin(j);
        class_sums(j, classes[c]) +=
            factor * (other.class_sums(j, c) + other.class_weights(c) * shift);
      }
    }
  }

 private:
  template <typename Plain>
  static void pad(Plain& matrix, Index rows, Index cols) {
    if (matrix.rows() == rows && matrix.cols() == cols) return;
    Plain larger(rows, cols);
    for (Index j = 0; j < cols; ++j) {
      for (Index i = 0; i < rows; ++i)
        larger(i, j) = i < matrix.rows() && j < matrix.cols() ? matrix(i, j) : 0;
    }
    matrix = std::move(larger);
  }

  /// lower += factor * (the products about `point` less the products about `origin`)
  void add_shift_terms(const Vector<double>& point, double factor, Matrix<double>& lower) const {
    Vector<double> shift = origin, partner = total_sum();
    add_scaled(shift, -1, point);
    add_scaled(partner, weight() / 2, shift);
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
