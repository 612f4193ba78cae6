#pragma once

#include <cmath>
#include <vector>

#include "discern/samples/design.hpp"
#include "discern/stages/kernel_stages.hpp"

namespace discern::detail {

/// The features L^-1 k(x) of a kernel with many landmarks, as a design that never forms them
/// (after Falkon, by Rudi, Carratino and Rosasco).
///
/// Making the features, and then their Gram matrix, takes N M^2 each. This holds the kernel's
/// values, applies L^-1 to the weights, and estimates the Gram matrix from the landmarks. The
/// estimate only sets the pace of the solver, which finds the same optimum.
template <typename Scalar>
class KernelDesign final : public Design<Scalar> {
 public:
  /// `data` has the kernel's inputs. What it views, `kernel` and L must outlive this.
  KernelDesign(TrainingSet<Scalar> data, const KernelStage<Scalar>& kernel, const Matrix<Scalar>& L,
               const Indices& landmark_classes, bool centre);

  /// Whether the passes that the estimate adds cost less than the exact Gram matrix would.
  static bool pays(Index samples, Index landmarks, Index classes) {
    return samples >= 2 * landmarks && landmarks >= 160 * round_up(classes, 16);
  }

  Cholesky<Scalar> begin_passes(double penalty) override;
  void to_blocks(Matrix<Scalar>& weights) const override;
  void from_blocks(Matrix<Scalar>& correlations) const override;

  Gram<Scalar> scaled_gram(const Vector<Scalar>& /*factors*/) const override {
    reject("this kernel's design has no exact Gram matrix");
  }

 private:
  using Design<Scalar>::held_;

  void estimate_gram(const Indices& landmark_classes);
  void hold_values();

  TrainingSet<Scalar> data_;
  const KernelStage<Scalar>& kernel_;
  const Matrix<Scalar>& L_;
};

template <typename Scalar>
KernelDesign<Scalar>::KernelDesign(TrainingSet<Scalar> data, const KernelStage<Scalar>& kernel,
                                   const Matrix<Scalar>& L, const Indices& landmark_classes,
                                   bool centre)
    : Design<Scalar>(centre, false), data_(std::move(data)), kernel_(kernel), L_(L) {
  this->class_weights = to_vector<Scalar>(data_.class_weights());
  this->weight = sum_of(this->class_weights);
  this->mean.setZero(L.rows());
  this->slack = 50;  // The answers settle in tens of passes, and the weights in hundreds.
  estimate_gram(landmark_classes);
  this->describe_features(Vector<double>::Zero(L.rows()));
}

/// A landmark's features are its row of L, and it stands for its share of its class.
template <typename Scalar>
void KernelDesign<Scalar>::estimate_gram(const Indices& landmark_classes) {
  const Index M = L_.rows();
  std::vector<double> marks(data_.class_count);
  for (const Index c : landmark_classes) ++marks[c];
  Vector<Scalar> roots(M);
  for (Index i = 0; i < M; ++i) {
    const Index c = landmark_classes[i];
    roots(i) = static_cast<Scalar>(std::sqrt(this->class_weights(c) / marks[c]));
  }

  Matrix<Scalar>& G = this->gram.matrix;
  G.setZero(M, M);
  Vector<Scalar> sum = Vector<Scalar>::Zero(M);
  for_blocks(M, 384, [&](Index first, Index size) {
    const Index width = first + size;  // The rest of these rows is zero.
    Matrix<Scalar> features = View<Scalar>(L_).block(first, 0, size, width).transpose().copy();
    for (Index i = 0; i < size; ++i) {
      scale(column(features, i), roots(first + i));
      add_scaled(Run<Scalar>{sum.data(), width}, roots(first + i), column(features, i));
    }
    add_lower_product(G.topLeftCorner(width, width), features, features);
  });
  if (this->centred) add_lower_product(G, sum, sum, -1 / squared_length(roots));
  this->energies.resize(M);
  for (Index j = 0; j < M; ++j) this->energies(j) = greater<double>(G(j, j), 0);
}

/// The kernel's values are made only now, so that they never share memory with the Gram matrix.
template <typename Scalar>
Cholesky<Scalar> KernelDesign<Scalar>::begin_passes(double penalty) {
  Cholesky<Scalar> whitener(this->gram.matrix, penalty);
  this->gram.matrix.resize(0, 0);
  hold_values();
  return whitener;
}

template <typename Scalar>
void KernelDesign<Scalar>::hold_values() {
  const Index M = L_.rows();
  const Index N = data_.sample_count();
  const Index C = data_.class_count;
  held_.label_as(data_);
  held_.X.resize(M, N);
  parallel_blocks(N, 960, product_work(M, N, kernel_.landmarks.rows()),
                  [&](Index first, Index size) {
                    kernel_.compare(kernel_.landmarks,
                                    kernel_.embed(data_.samples.middleCols(first, size).copy()),
                                    held_.X.middleCols(first, size));
                  });

  Matrix<Scalar> sums(C + 1, M);  // Of each class's values about their mean, and then that mean.
  parallel_shares(M, size_product(3, M, N), [&](Index row, Index rows) {
    Matrix<double> by_class = Matrix<double>::Zero(rows, C);
    for (Index i = 0; i < N; ++i) {
      add_in_double(column(by_class, data_.classes[i]), data_.weight(i),
                    column(held_.X, i).part(row, rows));
    }
    Vector<Scalar> centre(rows);
    for (Index j = 0; j < rows; ++j) {
      centre(j) = static_cast<Scalar>(this->centred ? by_class.row(j).sum() / this->weight : 0);
      for (Index c = 0; c < C; ++c)
        sums(c, row + j) = static_cast<Scalar>(by_class(j, c) - this->class_weights(c) * centre(j));
      sums(C, row + j) = centre(j);
    }
    for (Index i = 0; i < N; ++i) {
      const Run<Scalar> values = column(held_.X, i).part(row, rows);
      combine(values, held_.roots(i), values, -held_.roots(i), centre);
    }
  });
  from_blocks(sums);
  this->label_products = sums.topRows(C);
  this->mean = sums.row(C).transpose();
}

template <typename Scalar>
void KernelDesign<Scalar>::to_blocks(Matrix<Scalar>& weights) const {
  Triangular<Scalar>(L_).solve_right(weights.leftCols(L_.rows()));
}

template <typename Scalar>
void KernelDesign<Scalar>::from_blocks(Matrix<Scalar>& correlations) const {
  Triangular<Scalar>(L_).solve_right_transposed(correlations.leftCols(L_.rows()));
}

DISCERN_COMPILE_ONCE(class KernelDesign);

}  // namespace discern::detail
