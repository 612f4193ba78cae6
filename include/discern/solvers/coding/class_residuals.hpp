#pragma once

#include <algorithm>
#include <numeric>

#include "discern/solvers/coding/dictionary.hpp"

namespace discern::detail {

/// Scores each class by minus the length of the residual that its own atoms leave of a signal.
/// The atoms lie class by class.
template <typename Scalar>
void score_by_residuals(const Matrix<Scalar>& atoms, const Indices& classes,
                        const Matrix<Scalar>& signals, const SparseCodes<Scalar>& codes,
                        Output<typename Matrix<Scalar>::Scalar> scores) {
  parallel_shares(signals.cols(), size_product(30, signals.size()), [&](Index first, Index size) {
    Vector<Scalar> residual;
    Indices order;
    for (Index i = first; i < first + size; ++i) {
      const SparseCode<Scalar>& z = codes[i];
      order.resize(z.atoms.size());
      std::iota(order.begin(), order.end(), 0);
      std::sort(order.begin(), order.end(),
                [&](Index a, Index b) { return z.atoms[a] < z.atoms[b]; });
      scores.col(i).setConstant(-signals.col(i).norm());
      // Each class is one run of this order.
      for (auto k = order.begin(); k != order.end();) {
        const Index c = classes[z.atoms[*k]];
        residual = signals.col(i);
        for (; k != order.end() && classes[z.atoms[*k]] == c; ++k)
          residual -= z.values[*k] * atoms.col(z.atoms[*k]);
        scores(c, i) = -residual.norm();
      }
    }
  });
}

}  // namespace discern::detail
