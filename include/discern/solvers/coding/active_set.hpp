#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "discern/solvers/coding/dictionary.hpp"

namespace discern::detail {

/// The atoms A that a code uses, with a Cholesky factor R'R = A'A that grows and shrinks.
template <typename Scalar>
class ActiveSet {
 public:
  explicit ActiveSet(const Dictionary<Scalar>& dictionary) : dictionary_(dictionary) {}

  Index size() const { return count(atoms_); }
  const Indices& atoms() const { return atoms_; }

  void clear() {
    atoms_.clear();
    columns_.clear();
  }

  /// Returns false, and changes nothing, if the atom lies in the span of the others.
  bool add(Index atom) {
    const Index k = size();
    if (k == dictionary_.most_independent()) return false;
    if (k == R_.cols()) {
      const Index room = lesser(greater<Index>(2 * k, 64), dictionary_.most_independent());
      R_.conservativeResize(room, room);
      inverse_diagonal_.conservativeResize(room);
      computed_columns_.resize(room);
    }
    const Scalar* column = dictionary_.gram_column(atom, computed_columns_[k]);
    Scalar* r = &R_(0, k);
    for (Index i = 0; i < k; ++i) r[i] = column[atoms_[i]];
    solve_lower(r, 0);
    const Scalar new_square = column[atom] - R_.col(k).head(k).squaredNorm();
    if (!(new_square > static_cast<Scalar>(16 + k) * epsilon<Scalar> * column[atom])) return false;
    r[k] = std::sqrt(new_square);
    inverse_diagonal_(k) = 1 / r[k];
    atoms_.push_back(atom);
    columns_.push_back(column);
    return true;
  }

  void remove(Index position) {
    const Index last = size() - 1;
    atoms_.erase(atoms_.begin() + position);
    columns_.erase(columns_.begin() + position);
    for (Index j = position; j < last; ++j) {
      computed_columns_[j].swap(computed_columns_[j + 1]);
      R_.col(j).head(j + 2) = R_.col(j + 1).head(j + 2);
    }
    // Each of those columns now has an entry below the diagonal, which a rotation clears.
    for (Index i = position; i < last; ++i) {
      const Scalar inverse = 1 / std::sqrt(R_(i, i) * R_(i, i) + R_(i + 1, i) * R_(i + 1, i));
      const Scalar cosine = R_(i, i) * inverse;
      const Scalar sine = R_(i + 1, i) * inverse;
      for (Index j = i; j < last; ++j) {
        const Scalar upper = R_(i, j);
        R_(i, j) = cosine * upper + sine * R_(i + 1, j);
        R_(i + 1, j) = cosine * R_(i + 1, j) - sine * upper;
      }
      inverse_diagonal_(i) = inverse;
    }
  }

  /// b = R^-T b, where the entries before `first` are solved already.
  void solve_lower(Scalar* b, Index first) const {
    for (Index i = first; i < size(); ++i) {
      Scalar known = 0;
      add_row_products<1>(&R_(0, i), 0, b, i, &known);
      b[i] = (b[i] - known) * inverse_diagonal_(i);
    }
  }

  /// b = R^-1 b
  void solve_upper(Scalar* b) const {
    using P = Pack<Scalar>;
    for (Index j = size() - 1; j >= 0; --j) {
      const Scalar* r = &R_(0, j);
      const Scalar value = b[j] *= inverse_diagonal_(j);
      Index i = 0;
      for (; i + lanes<Scalar> <= j; i += lanes<Scalar>) {
        P::load(b + i).plus(P::load(r + i), P::all(-value)).store(b + i);
      }
      for (; i < j; ++i) b[i] -= value * r[i];
    }
  }

  /// out = D'A x, for all the atoms and the padding. This is where a coder spends its time.
  void correlate(const Scalar* x, Scalar* out) const {
    with_widest_vectors([&](auto form) DISCERN_KERNEL {
      using P = Pack<Scalar, decltype(form)>;
      constexpr Index packs = lesser<Index>(8, Dictionary<Scalar>::padding / P::lanes);
      for (Index row = 0; row < dictionary_.padded_size(); row += packs * P::lanes) {
        P sums[packs];
        DISCERN_UNROLL
        for (auto& sum : sums) sum = P::all(0);
        for (Index k = 0; k < size(); ++k) {
          const P factor = P::all(x[k]);
          const Scalar* column = columns_[k] + row;
          DISCERN_UNROLL
          for (Index p = 0; p < packs; ++p)
            sums[p] = sums[p].plus(P::load(column + p * P::lanes), factor);
        }
        DISCERN_UNROLL
        for (Index p = 0; p < packs; ++p) sums[p].store(out + row + p * P::lanes);
      }
    });
  }

 private:
  const Dictionary<Scalar>& dictionary_;
  Indices atoms_;
  std::vector<const Scalar*> columns_;  // Of D'D.
  std::vector<Vector<Scalar>> computed_columns_;
  Matrix<Scalar> R_;
  Vector<Scalar> inverse_diagonal_;
};

/// The first position of the largest entry. Eigen's own search does not use vector instructions.
template <typename Scalar>
Index position_of_largest(const Vector<Scalar>& values) {
  constexpr Index part = Dictionary<Scalar>::padding;
  Index best = 0;
  Scalar largest = values(0);
  for (Index first = 0; first < values.size(); first += part) {
    const Scalar local = values.template segment<part>(first).maxCoeff();
    if (local > largest) {
      largest = local;
      best = first;
    }
  }
  const Scalar* const begin = values.data() + best;
  return best + (std::find(begin, begin + part - 1, largest) - begin);
}

}  // namespace discern::detail
