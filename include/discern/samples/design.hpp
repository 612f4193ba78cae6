#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "discern/core/affine_map.hpp"
#include "discern/core/design_source.hpp"
#include "discern/core/limits.hpp"
#include "discern/linalg/cholesky.hpp"
#include "discern/samples/sample_block.hpp"

namespace discern::detail {

/// The smaller of XX' and X'X, after each feature of X has been multiplied by its factor.
template <typename Scalar>
struct Gram {
  Matrix<Scalar> matrix;
  Vector<Scalar> factors;  ///< Empty stands for all ones.
  double energy = 0;       ///< |X|^2

  /// Centring makes X'X singular along the roots of the weights. No solution has a part in that
  /// direction, so `matrix` is given this eigenvalue there, which keeps it well conditioned.
  double intercept_eigenvalue = 0;
};

/// The training samples as least squares sees them: the design matrix X, with one sample a column,
/// and the one-hot labels H. Solvers ask it for products, and never learn where the samples lie.
///
/// X is centred if there is an intercept. Each column of X and H is multiplied by the root of its
/// sample's weight, so that most of what follows need not know about weights.
template <typename Scalar>
class Design {
 public:
  using Visit = std::function<void(const SampleBlock<Scalar>&)>;

  bool centred = false;
  Vector<Scalar> mean;     ///< What was taken off each sample.
  Vector<Scalar> scales;   ///< What each feature was then multiplied by.
  Vector<Scalar> spreads;  ///< Each feature's standard deviation, in the caller's units.
  double weight = 0;       ///< Of all the samples.
  Vector<Scalar> class_weights;
  Vector<double> energies;        ///< The sum of squares of each row of X.
  Matrix<Scalar> label_products;  ///< HX'
  Gram<Scalar> gram;
  std::optional<double> known_penalty;  ///< The best ridge penalty, if a kernel map has found it.
  /// A solver's tolerance counts so many times, where the features are themselves approximate.
  double slack = 1;

  Design(const Design&) = delete;
  Design& operator=(const Design&) = delete;
  virtual ~Design() = default;

  Index feature_count() const { return mean.size(); }
  Index class_count() const { return class_weights.size(); }

  /// Whether there are more features than samples. Then `gram` is X'X, and all samples are `held`.
  bool is_wide() const { return wide_; }

  /// The number of different samples. Where they are not held, it is their total weight.
  virtual Index distinct_count() const { return static_cast<Index>(lesser(weight + 0.5, 1e9)); }

  /// The samples that are in memory, and their keys: all of them, or those kept for validation.
  const SampleBlock<Scalar>& held() const { return held_; }
  const std::vector<SampleKey>& keys() const { return keys_; }

  /// WX and RX', over the samples that are held.
  Matrix<Scalar> outputs(const View<Scalar>& W) const { return product(W, held_.X); }
  Matrix<Scalar> correlations(const View<Scalar>& R) const {
    return product(R, held_.X.transpose());
  }

  /// Calls `visit` with blocks that together are this shard's samples. A sum over all the samples
  /// is a sum over the blocks, and then `sum_over_shards`.
  virtual void for_each_block(const Visit& visit) const { visit(held_); }
  virtual void sum_over_shards(double* /*values*/, Index /*size*/) const {}

  /// A solver that works by passes calls this first. Returns the factor of `gram` + penalty.
  virtual Cholesky<Scalar> begin_passes(double penalty) { return {gram.matrix, penalty}; }

  /// The blocks may hold the samples in another basis. These take the first columns of weights
  /// into that basis, and those of the sums RX' out of it.
  virtual void to_blocks(Matrix<Scalar>& /*weights*/) const {}
  virtual void from_blocks(Matrix<Scalar>& /*correlations*/) const {}

  /// Whether it has only sums, and so validates a penalty itself.
  virtual bool has_folds() const { return false; }

  /// Then this is the error at each penalty, with the features times their factors if there are
  /// any. It is empty if nothing can be held out.
  virtual std::function<double(double)> fold_error(const Vector<Scalar>& /*factors*/) const {
    return {};
  }

  /// The Gram matrix that the samples would have with each feature multiplied by its factor.
  virtual Gram<Scalar> scaled_gram(const Vector<Scalar>& factors) const = 0;

  /// Multiplies each feature by the factor that `scaled` was made with.
  void rescale(Gram<Scalar> scaled);

  /// The factors that give each feature a mean square of 1, and a constant feature 0.
  Vector<Scalar> standardising_factors() const;

  /// Scales X by one number so that the mean squared length of a sample is 1, and returns it.
  double normalize();

  /// The mean of the one-hot labels: the intercept of any fit to them.
  Vector<Scalar> priors() const {
    Vector<Scalar> shares = class_weights;
    scale(shares, centred ? 1 / weight : 0);
    return shares;
  }

  /// The squared error of predicting the labels by `priors()` alone.
  double label_energy() const { return weight - dot(class_weights, priors()); }

  /// The map on the caller's samples that gives `weights` * X + `offset`.
  AffineMap<Scalar> on_raw_samples(Matrix<Scalar> weights, const Vector<Scalar>& offset) const {
    for (Index j = 0; j < weights.cols(); ++j) scale(column(weights, j), scales(j));
    return affine_about<Scalar>(weights, mean, offset);
  }

 protected:
  Design(bool centre, bool wide) : centred(centre), wide_(wide) {}

  /// Fills in what follows from `energies`, given the samples' true mean.
  void describe_features(const Vector<double>& true_mean);

  SampleBlock<Scalar> held_;
  std::vector<SampleKey> keys_;

 private:
  bool wide_;
};

template <typename Scalar>
void Design<Scalar>::describe_features(const Vector<double>& true_mean) {
  scales.resize(feature_count());
  spreads.resize(feature_count());
  for (Index j = 0; j < feature_count(); ++j) {
    scales(j) = 1;
    const double variance = energies(j) / weight - (centred ? 0 : true_mean(j) * true_mean(j));
    spreads(j) = static_cast<Scalar>(std::sqrt(greater(variance, 0.0)));
  }
}

template <typename Scalar>
Vector<Scalar> Design<Scalar>::standardising_factors() const {
  Vector<Scalar> factors(feature_count());
  for (Index j = 0; j < feature_count(); ++j) {
    const double size = std::sqrt(energies(j) / weight);
    // A feature that varies only in its last bits is a constant that was rounded.
    const double rounding =
        greater<double>(2 * epsilon<Scalar>, 1e-12) * std::abs(mean(j) * scales(j));
    const bool varies = size > rounding + 1 / (max_magnitude<Scalar> * max_magnitude<Scalar>);
    factors(j) = static_cast<Scalar>(varies && size > 1e-150 ? 1 / size : 0);
  }
  return factors;
}

template <typename Scalar>
void Design<Scalar>::rescale(Gram<Scalar> scaled) {
  const Vector<Scalar> factors = std::exchange(scaled.factors, {});
  gram = std::move(scaled);
  parallel_shares(held_.size(), as_double(held_.X.size()), [&](Index first, Index size) {
    for (Index i = first; i < first + size; ++i)
      multiply(column(held_.X, i), column(held_.X, i), factors);
  });
  for (Index j = 0; j < feature_count(); ++j) {
    scales(j) *= factors(j);
    energies(j) *= size_product(factors(j), factors(j));
    scale(column(label_products, j), factors(j));
  }
}

template <typename Scalar>
double Design<Scalar>::normalize() {
  if (!(gram.energy > 0)) return 1;
  const auto factor = static_cast<Scalar>(std::sqrt(weight / gram.energy));
  Matrix<Scalar>& G = gram.matrix;
  parallel_shares(G.cols(), as_double(G.size()), [&](Index first, Index size) {
    for (Index j = first; j < first + size; ++j) {
      scale(column(G, j), factor);  // Its square may be out of range.
      scale(column(G, j), factor);
    }
  });
  rescale({std::move(G), Vector<Scalar>::Constant(feature_count(), factor), weight,
           gram.intercept_eigenvalue * factor * factor});
  return factor;
}

DISCERN_COMPILE_ONCE(class Design);

}  // namespace discern::detail
