#pragma once

#include <cmath>

#include "discern/linalg/cholesky.hpp"
#include "discern/solvers/homotopy.hpp"
#include "discern/solvers/ista.hpp"

namespace discern {

/// How transform learning finds its codes.
enum class TransformCoder {
  ista,      ///< The l1 penalty, by a fast iteration.
  homotopy,  ///< The same codes by the exact path. Slow, because the codes are nearly dense.
  ridge,     ///< lambda |Z|^2 in place of the l1 penalty, as in the LCTL authors' program.
};

namespace detail {

inline void list_coder(TransformCoder& coder, FieldList& fields) {
  fields.choice("coder", coder, {"ista", "homotopy", "ridge"}, "how the codes are found");
}

/// The Z step of transform learning, for a block of samples:
///
///     minimise over Z   |V - Z|^2 + lambda |Z|_1 + |B - RZ|^2
///
/// R has a row a class, so it works on the dual variable u = B - RZ, which has as few, and from
/// which Z = soft(V + R'u, lambda / 2). Without labels R has no rows.
template <typename Scalar>
class LabelCoder {
 public:
  LabelCoder(Matrix<Scalar> R, double lambda, TransformCoder method);

  /// Turns V into Z. Column i has been multiplied by `roots[i]`, and so is its lambda.
  /// The ridge coder is linear in V and B, and does not read `roots`.
  /// Returns false if the iteration ran out of rounds.
  bool code(Output<Scalar> V, const Matrix<Scalar>& B, const Scalar* roots) const;

 private:
  static constexpr int most_rounds = 2000;

  bool iterate(Output<Scalar> V, const Matrix<Scalar>& B, Matrix<Scalar> u,
               const Scalar* roots) const;
  void follow_paths(Output<Scalar> V, const Matrix<Scalar>& B, const Scalar* roots) const;

  Matrix<Scalar> R_;
  Matrix<Scalar> Rt_;
  Scalar lambda_;
  TransformCoder method_;
  Scalar shrink_;
  Matrix<Scalar> inverse_;  // (I + shrink RR')^-1
  Dictionary<Scalar> stacked_;
};

template <typename Scalar>
LabelCoder<Scalar>::LabelCoder(Matrix<Scalar> R, double lambda, TransformCoder method)
    : R_(std::move(R)),
      Rt_(R_.transpose()),
      lambda_(static_cast<Scalar>(lambda)),
      method_(method),
      shrink_(method == TransformCoder::ridge ? 1 / (1 + lambda_) : 1) {
  if (method == TransformCoder::homotopy) {
    stacked_ =
        Dictionary<Scalar>::from_gram(Matrix<Scalar>::Identity(R_.cols(), R_.cols()) + gram(Rt_));
  } else {
    inverse_ = gram(Cholesky<Scalar>(shrink_ * gram(R_), 1).factor().inverse().transpose());
  }
}

template <typename Scalar>
bool LabelCoder<Scalar>::code(Output<Scalar> V, const Matrix<Scalar>& B,
                              const Scalar* roots) const {
  if (method_ == TransformCoder::homotopy) {
    follow_paths(V, B, roots);
    return true;
  }
  Matrix<Scalar> gap = B;
  add_product(gap, R_, V, -shrink_);
  Matrix<Scalar> u = product(inverse_, gap);  // Exact but for the l1 penalty.
  if (method_ == TransformCoder::ista) return iterate(V, B, std::move(u), roots);
  add_product(V, Rt_, u);
  V *= shrink_;
  return true;
}

/// Ascent on the dual, preconditioned by its curvature where no code is zero, with momentum.
template <typename Scalar>
bool LabelCoder<Scalar>::iterate(Output<Scalar> V, const Matrix<Scalar>& B, Matrix<Scalar> u,
                                 const Scalar* roots) const {
  const double tolerance = greater<double>(1e-7, 64 * epsilon<Scalar>);
  const double enough = tolerance * tolerance * sum_of_squares(B);
  Matrix<Scalar> Z(V.rows(), V.cols());
  Matrix<Scalar> ahead = u;
  Matrix<Scalar> gap, next;
  Scalar run = 0;
  int round = 0;
  for (; round < most_rounds; ++round) {
    Z = V;
    add_product(Z, Rt_, ahead);
    for (Index i = 0; i < Z.cols(); ++i)
      Z.col(i) = soft_threshold(Z.col(i), lambda_ * roots[i] / 2);
    gap = B - ahead;
    add_product(gap, R_, Z, -1);
    if (!(sum_of_squares(gap) > enough)) break;
    next = ahead;
    add_product(next, inverse_, gap);
    run = inner_product(gap, next - u) > 0 ? run + 1 : 0;
    // A small lambda is done in a few plain steps, which momentum would only disturb.
    ahead = next + greater<Scalar>(0, (run - 3) / (run + 1)) * (next - u);
    u.swap(next);
  }
  V = Z;
  return round < most_rounds;
}

/// The lasso with the dictionary [I; R] and the signals [V; B].
template <typename Scalar>
void LabelCoder<Scalar>::follow_paths(Output<Scalar> V, const Matrix<Scalar>& B,
                                      const Scalar* roots) const {
  add_product(V, Rt_, B);
  Homotopy<Scalar> path(stacked_);
  for (Index i = 0; i < V.cols(); ++i) {
    V.col(i) = to_dense<Scalar>({path.solve(&V(0, i), lambda_ * roots[i] / 2)}, V.rows());
  }
}

DISCERN_COMPILE_ONCE(class LabelCoder);

}  // namespace detail
}  // namespace discern
