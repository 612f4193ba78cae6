#pragma once

// The dictionary methods as their papers state them, slowly: every matrix is held whole, Q has a
// row for each atom, and A and W are matrices of their own. One sample a column.

#include <algorithm>
#include <cmath>
#include <vector>

#include "support/plain.hpp"

namespace plain {

using Eigen::Index;
using Eigen::VectorXd;

inline MatrixXd unit_columns(MatrixXd X) {
  for (Index j = 0; j < X.cols(); ++j) X.col(j).normalize();
  return X;
}

/// Orthogonal matching pursuit over unit atoms, with least squares from scratch at each step.
inline MatrixXd pursuit(const MatrixXd& D, const MatrixXd& Y, Index sparsity) {
  MatrixXd Z = MatrixXd::Zero(D.cols(), Y.cols());
  for (Index i = 0; i < Y.cols(); ++i) {
    std::vector<Index> chosen;
    MatrixXd residual = Y.col(i);
    while (static_cast<Index>(chosen.size()) < sparsity && residual.norm() > 1e-12) {
      const VectorXd correlations = MatrixXd(D.transpose() * residual).cwiseAbs();
      correlations.maxCoeff(&chosen.emplace_back());
      MatrixXd used(D.rows(), chosen.size());
      for (Index k = 0; k < used.cols(); ++k) used.col(k) = D.col(chosen[k]);
      const MatrixXd values = ridge(used.transpose(), Y.col(i).transpose(), 0).transpose();
      for (Index k = 0; k < used.cols(); ++k) Z(chosen[k], i) = values(k);
      residual = Y.col(i) - used * values;
    }
  }
  return Z;
}

struct Learned {
  MatrixXd D;
  std::vector<double> errors;  // |Y - DZ|^2 after each sweep.
};

/// K-SVD, in which one step of the power method stands for each SVD (Rubinstein et al.). Between
/// sweeps, unused and repeated atoms become the signals with the largest errors.
inline Learned ksvd(const MatrixXd& Y, const MatrixXd& start, Index sparsity, int sweeps,
                    double tolerance = 0) {
  Learned result{unit_columns(start), {}};
  MatrixXd& D = result.D;
  for (int sweep = 1;; ++sweep) {
    MatrixXd Z = pursuit(D, Y, sparsity);
    for (Index k = 0; k < D.cols(); ++k) {
      const MatrixXd g = Z.row(k).transpose();
      if (g.isZero(0)) continue;
      Z.row(k).setZero();
      const MatrixXd E = Y - D * Z;
      D.col(k) = MatrixXd(E * g).normalized();
      for (Index i = 0; i < Y.cols(); ++i) Z(k, i) = g(i) == 0 ? 0 : E.col(i).dot(D.col(k));
    }
    VectorXd errors = MatrixXd(Y - D * Z).colwise().squaredNorm();
    const bool level =
        sweep > 1 && std::abs(errors.sum() - result.errors.back()) < tolerance * errors.sum();
    result.errors.push_back(errors.sum());
    if (level || sweep == sweeps) return result;

    const MatrixXd overlaps = MatrixXd(D.transpose() * D).cwiseAbs();
    for (Index k = 0, worst = 0; k < D.cols(); ++k) {
      if (!Z.row(k).isZero(0) && (k == 0 || overlaps.col(k).head(k).maxCoeff() <= 0.999)) continue;
      errors.maxCoeff(&worst);
      errors(worst) = -1;
      D.col(k) = Y.col(worst).normalized();
    }
  }
}

/// Ridge with a free intercept, from the codes Z to H. Returns the scores of the codes `fresh`.
inline MatrixXd ridge_scores(const MatrixXd& Z, const MatrixXd& H, double penalty,
                             const MatrixXd& fresh) {
  const VectorXd centre = Z.rowwise().mean(), shares = H.rowwise().mean();
  const MatrixXd W = ridge(Z.colwise() - centre, H.colwise() - shares, penalty);
  return MatrixXd(W * MatrixXd(fresh.colwise() - centre)).colwise() + shares;
}

struct Labelling {
  MatrixXd Q, H;
  double alpha = 0, beta = 0;
  double penalty = 0;  // Of the ridge fits that start A and W.
};

/// |X - DZ|^2 + alpha |Q - AZ|^2 + beta |H - WZ|^2, as K-SVD on the three stacked. At the end each
/// column is divided by the length of its part in D. Returns W too, if beta is not zero.
inline std::pair<Learned, MatrixXd> stacked_ksvd(const MatrixXd& X, const MatrixXd& start,
                                                 const Labelling& labels, Index sparsity,
                                                 int sweeps) {
  const auto stack = [&](const MatrixXd& top, const MatrixXd& middle, const MatrixXd& bottom) {
    MatrixXd all(top.rows() + middle.rows() + bottom.rows(), top.cols());
    all << top, std::sqrt(labels.alpha) * middle, std::sqrt(labels.beta) * bottom;
    return all;
  };
  const MatrixXd Z = pursuit(start, X, sparsity);
  const MatrixXd A = ridge(Z, labels.Q, labels.penalty), W = ridge(Z, labels.H, labels.penalty);
  Learned result = ksvd(stack(X, labels.Q, labels.H), stack(start, A, W), sparsity, sweeps);
  MatrixXd all = result.D;
  for (Index k = 0; k < all.cols(); ++k) all.col(k) /= all.col(k).head(X.rows()).norm();
  result.D = all.topRows(X.rows());
  if (labels.beta == 0) return {result, {}};
  return {result, all.bottomRows(W.rows()) / std::sqrt(labels.beta)};
}

}  // namespace plain
