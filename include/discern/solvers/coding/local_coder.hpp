#pragma once

#include <algorithm>
#include <numeric>

#include "discern/linalg/cholesky.hpp"
#include "discern/solvers/coding/dictionary.hpp"

namespace discern::detail {

/// Locality-constrained coding of unit signals x over their nearest unit atoms b:
/// (S + 1e-4 tr(S) I) w = 1 with S_il = (b_i - x)'(b_l - x), and then w is scaled to sum to 1.
template <typename Scalar>
class LocalCoder {
 public:
  LocalCoder(const Dictionary<Scalar>& dictionary, Index neighbours)
      : dictionary_(dictionary), order_(dictionary.size()), S_(neighbours, neighbours) {}

  /// The code of the signal x, given D'x.
  SparseCode<Scalar> operator()(const Scalar* correlations);

  static SparseCodes<Scalar> code(const Dictionary<Scalar>& dictionary, const View<Scalar>& signals,
                                  Index neighbours);

 private:
  const Dictionary<Scalar>& dictionary_;
  Indices order_;
  Matrix<Scalar> S_;
  Vector<Scalar> computed_column_;
  Cholesky<Scalar> cholesky_;
};

template <typename Scalar>
SparseCode<Scalar> LocalCoder<Scalar>::operator()(const Scalar* correlations) {
  const Index k = S_.rows();
  std::iota(order_.begin(), order_.end(), 0);
  std::partial_sort(order_.begin(), order_.begin() + k, order_.end(), [&](Index a, Index b) {
    return correlations[a] != correlations[b] ? correlations[a] > correlations[b] : a < b;
  });
  for (Index l = 0; l < k; ++l) {
    const Scalar* column = dictionary_.gram_column(order_[l], computed_column_);
    for (Index i = l; i < k; ++i) {
      S_(i, l) = (column[order_[i]] - correlations[order_[i]]) + (1 - correlations[order_[l]]);
    }
  }
  // The second term is the rounding error of S, which is all there is when x is an atom.
  cholesky_.compute(S_, 1e-4 * S_.trace() + 16 * as_double(k) * epsilon<Scalar>);
  Matrix<Scalar> w = cholesky_.solve_right(Matrix<Scalar>::Ones(1, k));
  w /= w.sum();
  return {{order_.begin(), order_.begin() + k}, {w.data(), w.data() + k}};
}

template <typename Scalar>
SparseCodes<Scalar> LocalCoder<Scalar>::code(const Dictionary<Scalar>& dictionary,
                                             const View<Scalar>& signals, Index neighbours) {
  return dictionary.code(signals, [&] { return LocalCoder(dictionary, neighbours); });
}

DISCERN_COMPILE_ONCE(class LocalCoder);

}  // namespace discern::detail
