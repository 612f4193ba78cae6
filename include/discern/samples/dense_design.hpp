#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "discern/linalg/gram.hpp"
#include "discern/samples/design.hpp"

namespace discern::detail {

/// A design whose samples are all in memory. It holds a centred copy of them.
template <typename Scalar>
class DenseDesign final : public Design<Scalar> {
 public:
  DenseDesign(const TrainingSet<Scalar>& data, bool centre);

  Index distinct_count() const override;
  Gram<Scalar> scaled_gram(const Vector<Scalar>& factors) const override;

 private:
  using Design<Scalar>::held_;

  /// Copies the samples, and returns their weighted sum.
  Vector<double> copy_samples(const TrainingSet<Scalar>& data);
  void centre_samples();

  /// X'X, from the inner products of the samples as they were given.
  Matrix<Scalar> centred_products(const Matrix<Scalar>& inner_products) const;

  Gram<Scalar> completed(Matrix<Scalar> matrix, const Vector<Scalar>& factors) const;
};

template <typename Scalar>
DenseDesign<Scalar>::DenseDesign(const TrainingSet<Scalar>& data, bool centre)
    : Design<Scalar>(centre, data.inner_products || data.feature_count() > data.sample_count()) {
  check_system_size("the lesser of the numbers of samples and features",
                    lesser(data.feature_count(), data.sample_count()));
  for (Index i = 0; i < data.sample_count(); ++i) this->weight += data.weight(i);
  this->known_penalty = data.known_penalty;
  this->class_weights = to_vector<Scalar>(data.class_weights());

  const Vector<double> sum = copy_samples(data);
  this->mean.setZero(data.feature_count());
  if (centre) this->mean = mean_of(sum, this->weight, held_.X.col(0));
  centre_samples();
  this->describe_features(sum / this->weight);

  if (data.inner_products != nullptr) {
    this->gram = completed(centred_products(*data.inner_products), {});
  } else {
    const View<Scalar> X = held_.X;
    this->gram = completed(detail::gram(this->is_wide() ? X.transpose() : X), {});
  }
}

template <typename Scalar>
Vector<double> DenseDesign<Scalar>::copy_samples(const TrainingSet<Scalar>& data) {
  const Index n = data.feature_count();
  const Index N = data.sample_count();
  held_.label_as(data);
  this->keys_.resize(N);
  const Index share = greater<Index>(64, N / 64);
  Matrix<double> sums = Matrix<double>::Zero(n, ceil_divide(N, share));
  parallel_blocks(N, share, size_product(4, n, N), [&](Index first, Index size) {
    for_blocks(size, 64, [&](Index offset, Index width) {
      const Index begin = first + offset;
      data.samples.middleCols(begin, width).copy_to(held_.X.middleCols(begin, width));
      for (Index i = begin; i < begin + width; ++i) {
        this->keys_[i] = {hash_sample(&held_.X(0, i), n), data.groups, i};
        sums.col(first / share) += data.weight(i) * held_.X.col(i).template cast<double>();
      }
    });
  });
  return sums.rowwise().sum();
}

/// The same pass gives `energies` and `label_products`.
template <typename Scalar>
void DenseDesign<Scalar>::centre_samples() {
  const Index n = this->feature_count();
  this->energies.setZero(n);
  Matrix<Scalar> class_sums = Matrix<Scalar>::Zero(n, this->class_count());
  parallel_shares(n, size_product(3, held_.X.size()), [&](Index row, Index rows) {
    for (Index i = 0; i < held_.size(); ++i) {
      auto x = held_.X.col(i).segment(row, rows);
      x = (x - this->mean.segment(row, rows)) * held_.roots(i);
      this->energies.segment(row, rows) += x.template cast<double>().cwiseAbs2();
      if (held_.classes.empty()) continue;
      class_sums.col(held_.classes[i]).segment(row, rows) += held_.roots(i) * x;
    }
  });
  this->label_products = View<Scalar>(class_sums).transpose().copy();
}

template <typename Scalar>
Matrix<Scalar> DenseDesign<Scalar>::centred_products(const Matrix<Scalar>& inner_products) const {
  const Index N = held_.size();
  const Vector<Scalar> shares =
      held_.roots.cwiseAbs2() * static_cast<Scalar>(this->centred ? 1 / this->weight : 0);
  const Vector<Scalar> with_mean = product(inner_products, shares);
  const Scalar mean_square = with_mean.dot(shares);
  Matrix<Scalar> G(N, N);
  parallel_shares(N, size_product(N, N), [&](Index first, Index size) {
    for (Index j = first; j < first + size; ++j) {
      G.col(j) = ((inner_products.col(j) - with_mean).array() + (mean_square - with_mean(j))) *
                 held_.roots.array() * held_.roots(j);
    }
  });
  return G;
}

template <typename Scalar>
Gram<Scalar> DenseDesign<Scalar>::completed(Matrix<Scalar> matrix,
                                            const Vector<Scalar>& factors) const {
  Gram<Scalar> result{std::move(matrix), factors};
  result.energy = result.matrix.diagonal().template cast<double>().sum();
  if (this->is_wide() && this->centred && result.energy > 0) {
    result.intercept_eigenvalue = result.energy / as_double(held_.size());
    add_product(result.matrix, held_.roots, held_.roots.transpose(),
                result.intercept_eigenvalue / this->weight);
  }
  return result;
}

template <typename Scalar>
Gram<Scalar> DenseDesign<Scalar>::scaled_gram(const Vector<Scalar>& factors) const {
  // XX' can be scaled on both sides, unless some feature's squares were too small for a Scalar.
  if (!this->is_wide() && factors.maxCoeff() < max_magnitude<Scalar>) {
    return completed(factors.asDiagonal() * this->gram.matrix * factors.asDiagonal(), factors);
  }
  const Index size = this->gram.matrix.rows();
  Matrix<Scalar> G = Matrix<Scalar>::Zero(size, size);
  Matrix<Scalar> part;
  const View<Scalar> X = held_.X;
  const View<Scalar> long_rows = this->is_wide() ? X.transpose() : X;
  for_blocks(long_rows.cols(), 1024, [&](Index first, Index width) {
    part = long_rows.middleCols(first, width).copy();
    for (Index j = 0; j < width; ++j) {
      if (this->is_wide()) {
        part.col(j) *= factors(first + j);
      } else {
        part.col(j).array() *= factors.array();
      }
    }
    add_lower_product(G, part, part);
  });
  mirror_lower(G);
  return completed(std::move(G), factors);
}

template <typename Scalar>
Index DenseDesign<Scalar>::distinct_count() const {
  std::vector<std::uint64_t> values;
  values.reserve(this->keys_.size());
  for (const SampleKey& key : this->keys_) values.push_back(key.value);
  std::sort(values.begin(), values.end());
  return std::unique(values.begin(), values.end()) - values.begin();
}

DISCERN_COMPILE_ONCE(class DenseDesign);

/// Sparse samples that are few, or mostly filled in, are made dense, because the dense solvers are
/// then faster and exact.
template <typename Scalar>
bool stays_sparse(const TrainingSet<Scalar>& data) {
  return data.is_sparse() && size_product(data.feature_count(), data.sample_count()) >
                                 size_product(4, data.sparse.entry_count()) + 1e6;
}

/// The design of samples in memory.
template <typename Scalar>
std::unique_ptr<Design<Scalar>> design_of(const TrainingSet<Scalar>& data, bool centre) {
  if (!data.is_sparse()) return std::make_unique<DenseDesign<Scalar>>(data, centre);
  const Matrix<Scalar> storage = data.sparse.to_dense();
  TrainingSet<Scalar> filled = data;
  filled.replace_samples({storage});
  return std::make_unique<DenseDesign<Scalar>>(filled, centre);
}

}  // namespace discern::detail
