#pragma once

#include <atomic>
#include <cmath>
#include <utility>

#include "discern/core/progress.hpp"
#include "discern/solvers/label_coder.hpp"
#include "discern/solvers/transform_update.hpp"

namespace discern::detail {

/// The three steps that TL, DTL and LCTL share, which each minimise over one of T, Z and A:
///
///     |TX - Z|^2 + mu (|T|^2 - log det T) + lambda |Z|_1 + weight (|H - AZ|^2 + eta |A|^2)
///
/// The steps need only sums over the samples, so Z is never held whole. Matrices that act on X are
/// in the coordinates that `TransformStep` describes.
template <typename Scalar>
class TransformProblem {
 public:
  using Transform = typename TransformStep<Scalar>::Transform;

  struct Settings {
    double lambda = 0;
    TransformCoder coder = TransformCoder::ista;
    double weight = 0;
    double eta = 1;
  };

  struct Codes {
    Matrix<Scalar> with_samples;  ///< ZX'
    Matrix<Scalar> with_labels;   ///< ZH'
    Matrix<Scalar> gram;          ///< ZZ'
    double penalty = 0;           ///< |Z|_1, or |Z|^2 for the ridge coder.
    bool converged = true;        ///< False if the coder ran out of rounds.
  };

  struct Solution {
    Matrix<Scalar> T, A;
    FitReport report;
  };

  /// The penalty of `ridge` is mu.
  TransformProblem(const FactoredRidge<Scalar>& ridge, const Settings& settings)
      : design_(ridge.design()), settings_(settings), step_(ridge) {}

  /// The codes Z = EX + FH, where E acts on the design's features.
  Codes start(const Matrix<Scalar>& E, const Matrix<Scalar>& F) const {
    return linear_codes(design_.is_wide() ? design_.outputs(E) : E, F);
  }

  /// The codes that mark the k atoms of each sample's class, plus `spread` times a Gaussian map of
  /// it.
  Codes start_near_labels(Index k, Scalar spread, std::uint64_t seed) const {
    const Index C = design_.class_count();
    Matrix<Scalar> atom_labels = Matrix<Scalar>::Zero(k * C, C);
    for (Index c = 0; c < C; ++c) atom_labels.col(c).segment(c * k, k).setOnes();
    return start(spread * gaussian_matrix<Scalar>(k * C, design_.feature_count(), seed),
                 atom_labels);
  }

  Transform update_transform(const Codes& Z) const { return step_.solve(Z.with_samples); }
  Codes update_codes(const Transform& T, const Matrix<Scalar>& A) const;
  Matrix<Scalar> update_label_map(const Codes& Z) const {
    if (design_.class_count() == 0) return Matrix<Scalar>(0, Z.gram.rows());
    return Cholesky<Scalar>(Z.gram, settings_.eta).solve_right(Z.with_labels.transpose());
  }

  double objective(const Transform& T, const Codes& Z, const Matrix<Scalar>& A) const;

  /// Takes the steps in turn from Z until the objective is level.
  Solution minimise(Codes Z, double tolerance, Iterations iterations) const {
    Matrix<Scalar> A = update_label_map(Z);
    while (true) {
      const Transform T = update_transform(Z);
      Z = update_codes(T, A);
      A = update_label_map(Z);
      const double value = objective(T, Z, A);
      if (!iterations.go_on(value, iterations.is_level(value, tolerance)))
        return {expand(T), A, with_warnings(iterations.report(), Z)};
    }
  }

  /// `report`, with a warning if the last codes are degenerate.
  FitReport with_warnings(FitReport report, const Codes& Z) const {
    if (Z.penalty == 0 && design_.gram.energy > 0)
      report.warnings.push_back(
          concat("every code is zero, because lambda = ", settings_.lambda, " is too large"));
    if (!Z.converged)
      report.warnings.emplace_back(
          "the l1 coder ran out of rounds before it found the codes; coder=homotopy is exact");
    return report;
  }

  /// The sums of TX itself, for fitting a classifier to it.
  Codes outputs(const Transform& T) const { return linear_codes(T.matrix, {}); }

  /// |MX|^2
  double output_energy(const Matrix<Scalar>& M) const {
    return design_.is_wide() ? sum_of_squares(M)
                             : inner_product(M, product(M, design_.gram.matrix));
  }

  /// T as a map from the design's features.
  Matrix<Scalar> expand(const Transform& T) const { return step_.expand(T); }

 private:
  /// Z = EX + FH, with F empty for zero.
  Codes linear_codes(Matrix<Scalar> E, const Matrix<Scalar>& F) const;

  const Design<Scalar>& design_;
  Settings settings_;
  TransformStep<Scalar> step_;
};

template <typename Scalar>
auto TransformProblem<Scalar>::linear_codes(Matrix<Scalar> E, const Matrix<Scalar>& F) const
    -> Codes {
  Codes Z;
  if (design_.is_wide()) {
    const SampleBlock<Scalar>& samples = design_.held();
    for (Index i = 0; F.size() > 0 && i < E.cols(); ++i)
      E.col(i) += samples.roots(i) * F.col(samples.classes[i]);
    Z.with_labels.setZero(E.rows(), design_.class_count());
    samples.add_by_class(E, 0, Z.with_labels);
    Z.gram = gram(E);
    Z.with_samples = std::move(E);
  } else {
    Z.with_samples = product(E, design_.gram.matrix);
    Z.with_labels = product(E, design_.label_products.transpose());
    if (F.size() > 0) {
      add_product(Z.with_samples, F, design_.label_products);
      Z.with_labels += F * design_.class_weights.asDiagonal();
    }
    Z.gram = symmetric_product(Z.with_samples, E);
    if (F.size() > 0) {
      add_lower_product(Z.gram, Z.with_labels, F);
      mirror_lower(Z.gram);
    }
  }
  Z.penalty = Z.gram.diagonal().template cast<double>().sum();
  return Z;
}

template <typename Scalar>
auto TransformProblem<Scalar>::update_codes(const Transform& T, const Matrix<Scalar>& A) const
    -> Codes {
  const Index K = T.matrix.rows();
  const Index C = design_.class_count();
  const auto root = static_cast<Scalar>(std::sqrt(settings_.weight));
  const LabelCoder<Scalar> coder(root * A, settings_.lambda, settings_.coder);

  if (settings_.coder == TransformCoder::ridge) {
    // This coder is linear, so coding the columns of T and of I codes every sample.
    Matrix<Scalar> E = T.matrix;
    Matrix<Scalar> F = Matrix<Scalar>::Zero(K, C);
    coder.code(E, Matrix<Scalar>::Zero(C, E.cols()), nullptr);
    coder.code(F, root * Matrix<Scalar>::Identity(C, C), nullptr);
    return linear_codes(std::move(E), F);
  }

  Codes sums{Matrix<Scalar>::Zero(K, T.matrix.cols()), Matrix<Scalar>::Zero(K, C),
             Matrix<Scalar>::Zero(K, K)};
  const SampleBlock<Scalar>& samples = design_.held();
  constexpr Index block = 2048;
  constexpr Index cached_block = 96;
  Matrix<Scalar> codes(K, lesser(block, samples.size()));
  std::atomic<bool> converged = true;
  for_blocks(samples.size(), block, [&](Index first, Index size) {
    auto Z = codes.leftCols(size);
    step_.outputs(T, first, Z);
    Vector<double> penalties(size);
    parallel_blocks(size, cached_block, size_product(K, C + 10, size),
                    [&](Index offset, Index width) {
                      const Scalar* roots = &samples.roots(first + offset);
                      const Matrix<Scalar> labels = root * samples.labels(C, first + offset, width);
                      if (!coder.code(Z.middleCols(offset, width), labels, roots))
                        converged = false;
                      for (Index i = 0; i < width; ++i)
                        penalties(offset + i) = roots[i] * Z.col(offset + i).template lpNorm<1>();
                    });
    step_.add_correlations(Z, first, sums.with_samples);
    samples.add_by_class(Z, first, sums.with_labels);
    add_lower_product(sums.gram, Z, Z);
    sums.penalty += penalties.sum();
  });
  mirror_lower(sums.gram);
  sums.converged = converged;
  return sums;
}

template <typename Scalar>
double TransformProblem<Scalar>::objective(const Transform& T, const Codes& Z,
                                           const Matrix<Scalar>& A) const {
  const double fit = T.cost - 2 * inner_product(T.matrix, Z.with_samples) +
                     Z.gram.diagonal().template cast<double>().sum();
  // At the ridge solution A, |H - AZ|^2 + eta |A|^2 is |H|^2 - <A, HZ'>.
  const double labels = design_.weight - inner_product(A.transpose(), Z.with_labels);
  return fit + settings_.lambda * Z.penalty + settings_.weight * labels;
}

DISCERN_COMPILE_ONCE(class TransformProblem);

}  // namespace discern::detail
