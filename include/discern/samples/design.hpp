#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "discern/core/affine_map.hpp"
#include "discern/core/limits.hpp"
#include "discern/core/random.hpp"
#include "discern/core/training_set.hpp"
#include "discern/linalg/gram.hpp"
#include "discern/samples/sums.hpp"

namespace discern::detail {

/// Training data as least squares sees it: X, one sample a column, and the one-hot labels H.
///
/// X is centred if there is an intercept. Each column of X and H is multiplied by the root of its
/// sample's weight, so that nothing after this needs to know about weights.
template <typename Scalar>
struct Design {
  Matrix<Scalar> samples;             ///< X. Empty if the design was made from sums.
  Vector<Scalar> roots;               ///< The root of each sample's weight.
  Indices classes;                    ///< The class of each sample, if there are labels.
  std::vector<std::uint64_t> hashes;  ///< Equal for equal samples.

  bool centred = false;
  Vector<Scalar> mean;  ///< What was taken off each sample.
  double scale = 1;     ///< What each was then multiplied by.
  double weight = 0;    ///< Of all the samples.
  double energy = 0;    ///< |X|^2
  Vector<Scalar> class_weights;
  Matrix<Scalar> label_products;  ///< HX'

  /// With more features than samples `gram` is X'X, and otherwise XX'. Centring makes X'X singular
  /// along `roots`, so there it is given the harmless eigenvalue `lift()`.
  bool dual = false;
  Matrix<Scalar> gram;

  Design(const TrainingSet<Scalar>& data, bool centre);
  Design(const Sums& sums, bool centre);

  Index feature_count() const { return mean.size(); }
  Index sample_count() const { return samples.cols(); }
  Index class_count() const { return class_weights.size(); }

  /// The number of different samples. Sums know only their total weight.
  Index distinct_count() const {
    return hashes.empty() ? static_cast<Index>(lesser(weight + 0.5, 1e9))
                          : count(sorted_classes(hashes));
  }

  double lift() const { return dual && centred ? energy / as_double(sample_count()) : 0; }

  /// The mean of the one-hot labels: the intercept of any fit to them.
  Vector<Scalar> priors() const {
    return class_weights * static_cast<Scalar>(centred ? 1 / weight : 0);
  }

  /// The squared error of predicting the labels by `priors()` alone.
  double label_energy() const { return weight - class_weights.dot(priors()); }

  /// Columns of H.
  Matrix<Scalar> labels(Index first, Index size) const {
    Matrix<Scalar> H = Matrix<Scalar>::Zero(class_count(), size);
    if (classes.empty()) return H;
    for (Index i = 0; i < size; ++i) H(classes[first + i], i) = roots(first + i);
    return H;
  }

  /// sums += Z H', where Z belongs to the samples from `first` on.
  void add_by_class(const View<Scalar>& Z, Index first, Matrix<Scalar>& sums) const;

  /// Scales X so that the mean of its samples' squared lengths is 1.
  void normalize();

  /// The map on the caller's samples that gives `weights` * X + `offset`.
  AffineMap<Scalar> on_raw_samples(const Matrix<Scalar>& weights,
                                   const Vector<Scalar>& offset) const {
    return affine_about<Scalar>(weights * static_cast<Scalar>(scale), mean, offset);
  }
};

template <typename Scalar>
Design<Scalar>::Design(const TrainingSet<Scalar>& data, bool centre)
    : roots(data.sample_count()),
      classes(data.classes),
      hashes(data.sample_count()),
      centred(centre),
      mean(Vector<Scalar>::Zero(data.feature_count())),
      class_weights(to_vector<Scalar>(data.class_weights())),
      dual(data.feature_count() > data.sample_count()) {
  const Index n = data.feature_count();
  const Index N = data.sample_count();
  check_system_size("the lesser of the numbers of samples and features", lesser(n, N));
  for (Index i = 0; i < N; ++i) {
    roots(i) = static_cast<Scalar>(std::sqrt(data.weight(i)));
    weight += data.weight(i);
  }

  samples.resize(n, N);
  const Index block = greater<Index>(64, N / 64);
  Matrix<double> block_sums = Matrix<double>::Zero(n, ceil_divide(N, block));
  parallel_blocks(N, block, size_product(4, n, N), [&](Index first, Index size) {
    for_blocks(size, 64, [&](Index offset, Index width) {
      const Index begin = first + offset;
      data.samples.middleCols(begin, width).copy_to(samples.middleCols(begin, width));
      for (Index i = begin; i < begin + width; ++i) {
        hashes[i] = hash_sample(&samples(0, i), n);
        block_sums.col(first / block) += data.weight(i) * samples.col(i).template cast<double>();
      }
    });
  });
  if (centred) mean = mean_of(block_sums.rowwise().sum(), weight, samples.col(0));
  parallel_shares(N, size_product(n, N), [&](Index first, Index size) {
    for (Index i = first; i < first + size; ++i)
      samples.col(i) = (samples.col(i) - mean) * roots(i);
  });

  gram = dual ? detail::gram(samples.transpose()) : detail::gram(samples);
  energy = gram.diagonal().template cast<double>().sum();
  if (lift() > 0) add_product(gram, roots, roots.transpose(), lift() / weight);
  Matrix<Scalar> class_sums = Matrix<Scalar>::Zero(n, class_count());
  add_by_class(samples, 0, class_sums);
  label_products = class_sums.transpose();
}

template <typename Scalar>
Design<Scalar>::Design(const Sums& sums, bool centre)
    : centred(centre), weight(sums.weight()), class_weights(sums.class_weights.cast<Scalar>()) {
  const Vector<double> origin = sums.mean() * (centre ? 1 : 0);
  mean = origin.cast<Scalar>();
  gram = sums.scatter_about(origin).cast<Scalar>();
  energy = gram.diagonal().template cast<double>().sum();
  label_products = sums.label_products_about(origin).cast<Scalar>();
}

template <typename Scalar>
void Design<Scalar>::add_by_class(const View<Scalar>& Z, Index first, Matrix<Scalar>& sums) const {
  if (classes.empty()) return;
  parallel_shares(Z.rows(), size_product(Z.rows(), Z.cols()), [&](Index row, Index rows) {
    const auto part = Z.middleRows(row, rows).stored();
    for (Index i = 0; i < Z.cols(); ++i) {
      sums.col(classes[first + i]).segment(row, rows) += roots(first + i) * part.col(i);
    }
  });
}

template <typename Scalar>
void Design<Scalar>::normalize() {
  if (!(energy > 0)) return;
  scale = std::sqrt(weight / energy);
  const auto factor = static_cast<Scalar>(scale);
  parallel_shares(samples.cols(), as_double(samples.size()),
                  [&](Index first, Index size) { samples.middleCols(first, size) *= factor; });
  gram = gram * factor * factor;
  label_products *= factor;
  energy = weight;
}

DISCERN_COMPILE_ONCE(struct Design);

}  // namespace discern::detail
