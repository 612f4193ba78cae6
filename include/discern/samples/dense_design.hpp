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

  /// Takes `features` in place of the samples of `data`. Their `inner_products`, neither centred
  /// nor weighted, may be empty. If they are given, the design is wide.
  DenseDesign(Matrix<Scalar> features, const Matrix<Scalar>& inner_products,
              const TrainingSet<Scalar>& data, bool centre);

  Index distinct_count() const override;
  Gram<Scalar> scaled_gram(const Vector<Scalar>& factors) const override;

 private:
  using Design<Scalar>::held_;

  /// Fills in all but `gram`. `held_.X` has its size, and has its values unless `copy` is set.
  void hold(const TrainingSet<Scalar>& data, bool copy);
  /// Returns the samples' weighted sum.
  Vector<double> read_samples(const TrainingSet<Scalar>& data, bool copy);
  void centre_samples();

  Matrix<Scalar> own_products() const {
    const View<Scalar> X = held_.X;
    return detail::gram(this->is_wide() ? X.transpose() : X);
  }

  /// X'X, from the inner products of the samples as they were given.
  Matrix<Scalar> centred_products(const Matrix<Scalar>& inner_products) const;

  Gram<Scalar> completed(Matrix<Scalar> matrix, const Vector<Scalar>& factors) const;
};

template <typename Scalar>
DenseDesign<Scalar>::DenseDesign(const TrainingSet<Scalar>& data, bool centre)
    : Design<Scalar>(centre, data.feature_count() > data.sample_count()) {
  check_system_size("the lesser of the numbers of samples and features",
                    lesser(data.feature_count(), data.sample_count()));
  held_.X.resize(data.feature_count(), data.sample_count());
  hold(data, true);
  this->gram = completed(own_products(), {});
}

template <typename Scalar>
DenseDesign<Scalar>::DenseDesign(Matrix<Scalar> features, const Matrix<Scalar>& inner_products,
                                 const TrainingSet<Scalar>& data, bool centre)
    : Design<Scalar>(centre, inner_products.size() > 0 || features.rows() > features.cols()) {
  held_.X = std::move(features);
  hold(data, false);
  this->gram =
      completed(inner_products.size() > 0 ? centred_products(inner_products) : own_products(), {});
}

template <typename Scalar>
void DenseDesign<Scalar>::hold(const TrainingSet<Scalar>& data, bool copy) {
  for (Index i = 0; i < data.sample_count(); ++i) this->weight += data.weight(i);
  this->class_weights = to_vector<Scalar>(data.class_weights());
  held_.label_as(data);
  Vector<double> true_mean = read_samples(data, copy);
  this->mean.resize(true_mean.size());
  for (Index j = 0; j < true_mean.size(); ++j) {
    const double value = true_mean(j) /= this->weight;
    // Centring must turn a constant feature into exact zeros, and not into noise.
    const bool constant = std::abs(value - held_.X(j, 0)) <= 1e-13 * std::abs(value);
    this->mean(j) = !this->centred ? 0 : constant ? held_.X(j, 0) : static_cast<Scalar>(value);
  }
  centre_samples();
  this->describe_features(true_mean);
}

template <typename Scalar>
Vector<double> DenseDesign<Scalar>::read_samples(const TrainingSet<Scalar>& data, bool copy) {
  const Index n = held_.X.rows();
  const Index N = held_.size();
  this->keys_ = std::vector<SampleKey>(N);
  const Index share = greater<Index>(64, N / 64);
  Matrix<double> sums = Matrix<double>::Zero(n, ceil_divide(N, share));
  parallel_blocks(N, share, size_product(4, n, N), [&](Index first, Index size) {
    for_blocks(size, 64, [&](Index offset, Index width) {
      const Index begin = first + offset;
      if (copy) data.samples.middleCols(begin, width).copy_to(held_.X.middleCols(begin, width));
      for (Index i = begin; i < begin + width; ++i) {
        this->keys_[i] = {hash_sample(&held_.X(0, i), n), data.groups, i};
        add_in_double(column(sums, first / share), data.weight(i), column(held_.X, i));
      }
    });
  });
  Vector<double> sum = Vector<double>::Zero(n);
  for (Index k = 0; k < sums.cols(); ++k) add_scaled(sum, 1, column(sums, k));
  return sum;
}

/// The same pass gives `energies` and `label_products`.
template <typename Scalar>
void DenseDesign<Scalar>::centre_samples() {
  const Index n = this->feature_count();
  this->energies = Vector<double>::Zero(n);
  Matrix<Scalar> class_sums = Matrix<Scalar>::Zero(n, this->class_count());
  parallel_shares(n, size_product(3, held_.X.size()), [&](Index row, Index rows) {
    const Scalar* const centre = &this->mean(row);
    double* const squares = &this->energies(row);
    for (Index i = 0; i < held_.size(); ++i) {
      const Run<Scalar> x = column(held_.X, i).part(row, rows);
      const Scalar root = held_.roots(i);
      for (Index j = 0; j < rows; ++j) {
        const double value = x(j) = (x(j) - centre[j]) * root;
        squares[j] += value * value;
      }
      if (held_.classes.empty()) continue;
      add_scaled(column(class_sums, held_.classes[i]).part(row, rows), root, x);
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
  for (Index j = 0; j < result.matrix.cols(); ++j) result.energy += result.matrix(j, j);
  if (this->is_wide() && this->centred && result.energy > 0) {
    result.intercept_eigenvalue = result.energy / as_double(held_.size());
    add_product(result.matrix, held_.roots, View<Scalar>(held_.roots).transpose(),
                result.intercept_eigenvalue / this->weight);
  }
  return result;
}

template <typename Scalar>
Gram<Scalar> DenseDesign<Scalar>::scaled_gram(const Vector<Scalar>& factors) const {
  // XX' can be scaled on both sides, unless some feature's squares were too small for a Scalar.
  const Index size = this->gram.matrix.rows();
  Matrix<Scalar> G = Matrix<Scalar>::Zero(size, size);
  if (!this->is_wide() &&
      *std::max_element(factors.data(), factors.data() + size) < max_magnitude<Scalar>) {
    for (Index j = 0; j < size; ++j)
      multiply(column(G, j), column(this->gram.matrix, j), factors, factors(j));
    return completed(std::move(G), factors);
  }
  Matrix<Scalar> part;
  const View<Scalar> X = held_.X;
  const View<Scalar> long_rows = this->is_wide() ? X.transpose() : X;
  for_blocks(long_rows.cols(), 1024, [&](Index first, Index width) {
    part = long_rows.middleCols(first, width).copy();
    for (Index j = 0; j < width; ++j) {
      if (this->is_wide()) {
        scale(column(part, j), factors(first + j));
      } else {
        multiply(column(part, j), column(part, j), factors);
      }
    }
    add_lower_product(G, part, part);
  });
  mirror_lower(G);
  return completed(std::move(G), factors);
}

template <typename Scalar>
Index DenseDesign<Scalar>::distinct_count() const {
  // The keys are hashes already, so each has its place in a table that stays half empty.
  Indices table(2 * this->keys_.size(), -1);
  Index distinct = 0;
  for (Index i = 0; i < held_.size(); ++i) {
    const std::uint64_t value = this->keys_[i].value;
    std::size_t place = scramble(value) % table.size();
    while (table[place] >= 0 && this->keys_[table[place]].value != value)
      place = (place + 1) % table.size();
    distinct += table[place] < 0 ? 1 : 0;
    table[place] = i;
  }
  return distinct;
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
