#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "discern/linalg/cholesky.hpp"
#include "discern/samples/distinct_samples.hpp"

namespace discern::detail {

/// Kernel ridge regression on a bounded sample of the data, by which the kernels tune themselves.
/// Equal rows are merged into one, with their mean label. It only compares kernels, so it works in
/// float whatever the model's scalar.
template <typename Scalar>
class KernelRidge {
 public:
  struct Validation {
    double error = 0;     ///< Of predicting each row, or each group, from the others.
    double residual = 0;  ///< The mean share of a left-out error that remains in the fit itself.
  };

  /// Takes up to `most` rows from the front of `order`, a shuffle of `distinct.firsts`.
  KernelRidge(const TrainingSet<Scalar>& data, const DistinctSamples<Scalar>& distinct,
              const Indices& order, Index most);

  /// The samples that it uses, in random order. A kernel matrix is over these.
  const Indices& rows() const { return rows_; }

  /// Penalties are in units of this, the mean weight of a row.
  double unit() const { return unit_; }

  /// A, classes x rows, for the fit A k(x). Both calls read the kernel's lower triangle and spoil
  /// it.
  Matrix<float> coefficients(Matrix<float>& kernel, double penalty);
  Validation validate(Matrix<float>& kernel, double penalty);

 private:
  void factorise(Matrix<float>& kernel, double penalty);

  Indices rows_;
  double unit_ = 0;
  Vector<float> roots_;          // Of the rows' weights.
  Matrix<float> labels_;         // The share of each class in each row.
  Matrix<float> targets_;        // The labels, centred and weighted.
  std::vector<Indices> groups_;  // Positions in `rows_`; only the groups of two or more.
  Cholesky<float> cholesky_;
};

template <typename Scalar>
KernelRidge<Scalar>::KernelRidge(const TrainingSet<Scalar>& data,
                                 const DistinctSamples<Scalar>& distinct, const Indices& order,
                                 Index most) {
  // Of very many classes only some are taken, so that each has enough rows to validate on.
  const Index most_classes = distinct.size() > most ? most / 8 : data.class_count;
  Indices class_position(data.class_count, -1);
  Indices row_position(distinct.size(), -1);
  Index classes = 0;
  std::map<Index, Indices> groups;
  for (const Index i : order) {
    Index& position = class_position[data.classes[i]];
    if (position < 0 && classes < most_classes) position = classes++;
    if (position < 0) continue;
    if (!data.groups.empty()) groups[data.groups[i]].push_back(count(rows_));
    row_position[distinct.kinds[i]] = count(rows_);
    rows_.push_back(i);
    unit_ += (distinct.weights[distinct.kinds[i]] - unit_) / as_double(rows_.size());
    if (count(rows_) == most) break;
  }
  for (const auto& [group, members] : groups) {
    if (groups.size() > 1 && members.size() > 1) groups_.push_back(members);
  }

  labels_.setZero(classes, count(rows_));
  for (Index i = 0; i < data.sample_count(); ++i) {
    const Index row = row_position[distinct.kinds[i]];
    const Index label = class_position[data.classes[i]];
    if (row >= 0 && label >= 0)
      labels_(label, row) +=
          static_cast<float>(data.weight(i) / distinct.weights[distinct.kinds[i]]);
  }
  roots_.resize(count(rows_));
  Vector<float> priors = Vector<float>::Zero(classes);
  for (Index j = 0; j < count(rows_); ++j) {
    const double weight = distinct.weights[distinct.kinds[rows_[j]]] / unit_;
    roots_(j) = static_cast<float>(std::sqrt(greater(weight, 1e-6)));
    priors += static_cast<float>(weight / as_double(rows_.size())) * labels_.col(j);
  }
  targets_.resize(classes, count(rows_));
  for (Index j = 0; j < count(rows_); ++j) targets_.col(j) = (labels_.col(j) - priors) * roots_(j);
}

template <typename Scalar>
void KernelRidge<Scalar>::factorise(Matrix<float>& kernel, double penalty) {
  const Index size = kernel.cols();
  const bool weighted = roots_.minCoeff() < roots_.maxCoeff();
  for (Index j = 0; weighted && j < size; ++j)
    kernel.col(j).tail(size - j).array() *= roots_(j) * roots_.tail(size - j).array();
  cholesky_.compute(kernel, penalty);
}

template <typename Scalar>
Matrix<float> KernelRidge<Scalar>::coefficients(Matrix<float>& kernel, double penalty) {
  factorise(kernel, penalty);
  Matrix<float> A = cholesky_.solve_right(targets_);
  for (Index j = 0; j < A.cols(); ++j) A.col(j) *= roots_(j);
  return A;
}

/// With G the inverse of the penalised kernel matrix, the errors on a group g that is left out are
/// A_g (G_gg)^-1. For one row that is a division.
template <typename Scalar>
auto KernelRidge<Scalar>::validate(Matrix<float>& kernel, double penalty) -> Validation {
  factorise(kernel, penalty);
  const Matrix<float> A = cholesky_.solve_right(targets_);
  const Vector<float> diagonal = cholesky_.factor().inverse_column_squares();
  Matrix<float> errors(A.rows(), A.cols());
  for (Index j = 0; j < A.cols(); ++j) errors.col(j) = A.col(j) * (1 / diagonal(j));
  if (!groups_.empty()) {
    const Matrix<float> root = cholesky_.factor().inverse();
    for (const Indices& group : groups_) {
      const Cholesky<float> block(gram(View<float>(root).copy_columns(group).transpose()), 0);
      const Matrix<float> together = block.solve_right(View<float>(A).copy_columns(group));
      for (Index j = 0; j < count(group); ++j) errors.col(group[j]) = together.col(j);
    }
  }

  Validation result;
  result.residual = penalty * diagonal.mean();
  for (Index j = 0; j < A.cols(); ++j) {
    // An output beyond 0 or 1 is no worse than one at it, so no single row can decide.
    for (Index c = 0; c < A.rows(); ++c) {
      const double output = std::clamp<double>(labels_(c, j) - errors(c, j) / roots_(j), 0, 1);
      const double error = roots_(j) * (output - labels_(c, j));
      result.error += error * error;
    }
  }
  return result;
}

DISCERN_COMPILE_ONCE(class KernelRidge);

}  // namespace discern::detail
