#pragma once

#include <cmath>
#include <utility>

#include "discern/linalg/symmetric_eigen.hpp"
#include "discern/solvers/ridge_system.hpp"

namespace discern {
namespace detail {

/// The closed-form T step of transform learning, with a ridge system whose penalty is mu.
///
/// With LL' = XX' + mu I and M = Z X' L^-T, the minimiser is T = f(MM') M L^-1, where
/// f(g) = (1 + sqrt(1 + 2 mu / g)) / 2. That is the paper's SVD, as one symmetric eigenproblem.
///
/// A wide design has no XX'. There a transform is held as TX, its outputs on the training samples,
/// and X counts as the identity. `expand` gives T itself at the end.
template <typename Scalar>
class TransformStep {
 public:
  struct Transform {
    Matrix<Scalar> matrix;
    double cost = 0;  ///< |TX|^2 + mu (|T|^2 - log det T)

    // For a wide design, T = mixing * source * X' (XX' + mu I)^-1.
    Matrix<Scalar> mixing, source;
  };

  explicit TransformStep(const FactoredRidge<Scalar>& ridge)
      : ridge_(ridge), hat_(ridge.design().is_wide() ? ridge.hat_matrix() : Matrix<Scalar>()) {}

  /// The T that is best for codes Z, given ZX'.
  Transform solve(const Matrix<Scalar>& code_products) const;

  /// The `matrix` of the T that is best without the term -log det T, which is a ridge fit.
  Matrix<Scalar> solve_ridge(const Matrix<Scalar>& code_products) const {
    if (ridge_.design().is_wide()) return product(code_products, hat_);
    return ridge_.cholesky().solve_right(code_products);
  }

  /// Z = TX and sums += ZX', for the held samples from `first` on.
  void outputs(const Transform& T, Index first, Output<Scalar> Z) const {
    if (!ridge_.design().is_wide()) return ridge_.design().held().outputs(T.matrix, first, Z);
    Z = T.matrix.middleCols(first, Z.cols());
  }
  void add_correlations(const View<Scalar>& Z, Index first, Matrix<Scalar>& sums) const {
    if (!ridge_.design().is_wide()) return ridge_.design().held().add_correlations(Z, first, sums);
    sums.middleCols(first, Z.cols()) += Z.stored();
  }

  /// T as a map from the design's features.
  Matrix<Scalar> expand(const Transform& T) const;

 private:
  /// f(G), and the cost of the transform that it makes.
  Matrix<Scalar> gain(const Matrix<Scalar>& G, double& cost) const;

  Transform solve_tall(Matrix<Scalar> M) const;
  Transform solve_wide(const Matrix<Scalar>& Z) const;

  const FactoredRidge<Scalar>& ridge_;
  Matrix<Scalar> hat_;
};

template <typename Scalar>
auto TransformStep<Scalar>::solve(const Matrix<Scalar>& code_products) const -> Transform {
  Transform T = ridge_.design().is_wide() ? solve_wide(code_products) : solve_tall(code_products);
  const bool has_every_direction = code_products.rows() >= code_products.cols();
  if (has_every_direction) T.cost += ridge_.penalty() * ridge_.cholesky().log_determinant();
  return T;
}

template <typename Scalar>
Matrix<Scalar> TransformStep<Scalar>::gain(const Matrix<Scalar>& G, double& cost) const {
  const double mu = ridge_.penalty();
  SymmetricEigen<Scalar> eigen(G);
  // Squaring has lost the singular values below this, and f must stay finite for them.
  const double floor =
      epsilon<Scalar> * greater<double>(eigen.values.maxCoeff(), mu * epsilon<Scalar>);
  for (Index j = 0; j < G.cols(); ++j) {
    const double g = greater<double>(eigen.values(j), floor);
    const double f = (1 + std::sqrt(1 + 2 * mu / g)) / 2;
    cost += f * f * g - mu * std::log(f * std::sqrt(g));
    eigen.vectors.col(j) *= static_cast<Scalar>(std::sqrt(f));
  }
  return gram(eigen.vectors);
}

template <typename Scalar>
auto TransformStep<Scalar>::solve_tall(Matrix<Scalar> M) const -> Transform {
  const Triangular<Scalar> L = ridge_.cholesky().factor();
  L.solve_right_transposed(M);
  Transform T;
  T.matrix = M.rows() < M.cols() ? product(gain(gram(M), T.cost), M)
                                 : product(M, gain(gram(M.transpose()), T.cost));
  L.solve_right(T.matrix);
  return T;
}

template <typename Scalar>
auto TransformStep<Scalar>::solve_wide(const Matrix<Scalar>& Z) const -> Transform {
  Transform T;
  if (Z.rows() <= Z.cols()) {
    const Matrix<Scalar> fitted = product(Z, hat_);
    T.mixing = gain(symmetric_product(fitted, Z), T.cost);
    T.source = Z;
    T.matrix = product(T.mixing, fitted);
  } else {
    // Z = QR' with orthonormal Q, and the step commutes with Q.
    const Cholesky<Scalar> R(gram(Z.transpose()), 0);
    const auto Rt = R.matrix().transpose();
    T.mixing = Z;
    R.factor().solve_right_transposed(T.mixing);
    T.source = product(gain(symmetric_product(product(Rt, hat_), Rt), T.cost), Rt);
    T.matrix = product(T.mixing, product(T.source, hat_));
  }
  return T;
}

template <typename Scalar>
Matrix<Scalar> TransformStep<Scalar>::expand(const Transform& T) const {
  if (!ridge_.design().is_wide()) return T.matrix;
  // With S for mixing * source, S (X'X + mu I)^-1 is (S - TX) / mu, which spares a solve.
  Matrix<Scalar> coefficients = T.matrix;
  add_product(coefficients, T.mixing, T.source, -1);
  for (Index i = 0; i < coefficients.cols(); ++i)
    coefficients.col(i) *= -1 / ridge_.cholesky().penalties()(i);
  return ridge_.design().correlations(coefficients);
}

DISCERN_COMPILE_ONCE(class TransformStep);

}  // namespace detail

/// The transform that best gives the codes Z from the samples X, both one sample a column:
///
///     minimise over T   |TX - Z|^2 + mu (|T|^2 - log det T)
///
/// For a tall or square T, log det T is 1/2 log det(T'T). For a wide one it is
/// 1/2 log det(T (XX' + mu I) T'). With fewer samples than features, T lies in their span. Where
/// ZX' lacks full rank the minimiser is not unique, and T leaves out the directions that are free.
///
///     TransformUpdate<double> update(X, 0.05);
///     Matrix<double> T = update.solve(Z);
template <typename Scalar = double>
class TransformUpdate {
 public:
  /// X is features x samples, and is copied. mu is above 0.
  template <typename Derived>
  TransformUpdate(const Eigen::DenseBase<Derived>& X, double mu)
      : design_(detail::solver_samples(detail::Input<Scalar>(X).view()), false),
        ridge_(design_, checked(mu)),
        step_(ridge_) {}

  TransformUpdate(const TransformUpdate&) = delete;
  TransformUpdate& operator=(const TransformUpdate&) = delete;

  /// T, atoms x features, for codes that are atoms x samples. Throws `InvalidInput` if Z does not
  /// have a column for each sample, or is not finite.
  Matrix<Scalar> solve(const Matrix<Scalar>& Z) const {
    detail::check_one_a_sample<Scalar>("Z", Z, design_.held().size());
    return step_.expand(step_.solve(design_.is_wide() ? Z : design_.correlations(Z)));
  }

 private:
  static double checked(double mu) {
    detail::check_number("mu", mu, detail::Range::positive);
    return mu;
  }

  detail::DenseDesign<Scalar> design_;
  detail::FactoredRidge<Scalar> ridge_;
  detail::TransformStep<Scalar> step_;
};

}  // namespace discern
