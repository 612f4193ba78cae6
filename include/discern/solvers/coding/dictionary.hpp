#pragma once

#include <utility>
#include <vector>

#include "discern/core/checks.hpp"
#include "discern/core/kernels/vector_product.hpp"
#include "discern/core/unit_columns.hpp"
#include "discern/linalg/gram.hpp"

namespace discern::detail {

/// The non-zeros of one code: `values[k]` is the coefficient of the atom `atoms[k]`.
template <typename Scalar>
struct SparseCode {
  Indices atoms;
  std::vector<Scalar> values;
};

template <typename Scalar>
using SparseCodes = std::vector<SparseCode<Scalar>>;

template <typename Scalar>
Matrix<Scalar> to_dense(const SparseCodes<Scalar>& codes, Index atoms) {
  check_entries("the codes", atoms, count(codes));
  Matrix<Scalar> dense = Matrix<Scalar>::Zero(atoms, count(codes));
  for (Index i = 0; i < dense.cols(); ++i) {
    for (Index k = 0; k < count(codes[i].atoms); ++k)
      dense(codes[i].atoms[k], i) = codes[i].values[k];
  }
  return dense;
}

template <typename Scalar>
void append_sparse(const Matrix<Scalar>& dense, SparseCodes<Scalar>& codes) {
  for (Index i = 0; i < dense.cols(); ++i) {
    SparseCode<Scalar>& code = codes.emplace_back();
    for (Index atom = 0; atom < dense.rows(); ++atom) {
      if (dense(atom, i) == 0) continue;
      code.atoms.push_back(atom);
      code.values.push_back(dense(atom, i));
    }
  }
}

/// out += factor * columns * code
template <typename Scalar, typename Column>
void add_combination(const Matrix<Scalar>& columns, const SparseCode<Scalar>& code, Scalar factor,
                     Column&& out) {
  for (Index k = 0; k < count(code.atoms); ++k)
    out += factor * code.values[k] * columns.col(code.atoms[k]);
}

/// Atoms, one a column, with the inner products that the greedy and path coders work from.
template <typename Scalar>
class Dictionary {
 public:
  /// Columns of D'D and of correlations are padded with zeros to a multiple of this.
  static constexpr Index padding = greater(4 * most_lanes<Scalar>, 8 * lanes<Scalar>);

  Dictionary() = default;

  explicit Dictionary(Matrix<Scalar> atoms) : atoms_(std::move(atoms)), size_(atoms_.cols()) {
    squares_.setZero(padded_size());
    for (Index j = 0; j < size_; ++j) squares_(j) = atoms_.col(j).squaredNorm();
    if (size_ <= most_atoms_with_gram) keep_gram(gram(atoms_.transpose()));
  }

  /// A dictionary that is known only by D'D.
  static Dictionary from_gram(const Matrix<Scalar>& G) {
    Dictionary dictionary;
    dictionary.size_ = G.cols();
    dictionary.squares_.setZero(dictionary.padded_size());
    dictionary.squares_.head(G.cols()) = G.diagonal();
    dictionary.keep_gram(G);
    return dictionary;
  }

  const Matrix<Scalar>& atoms() const { return atoms_; }
  Index size() const { return size_; }
  Index padded_size() const { return round_up(size_, padding); }

  /// The squared length of each atom.
  const Vector<Scalar>& squares() const { return squares_; }

  /// The most atoms that can be independent.
  Index most_independent() const {
    return atoms_.size() > 0 ? lesser(size_, atoms_.rows()) : size_;
  }

  /// A column of D'D. If it has to be computed, `storage` holds it.
  const Scalar* gram_column(Index atom, Vector<Scalar>& storage) const {
    if (gram_.size() > 0) return &gram_(0, atom);
    storage.setZero(padded_size());
    multiply_vector(View<Scalar>(atoms_.transpose()), &atoms_(0, atom), 1, storage.data());
    return storage.data();
  }

  /// Codes each column y of `signals` by `coder(D'y)`, with a coder from `make_coder()` for each
  /// block of signals. The blocks run in parallel.
  template <typename MakeCoder>
  SparseCodes<Scalar> code(const View<Scalar>& signals, const MakeCoder& make_coder) const {
    const Index N = signals.cols();
    const double work = size_product(N, size_, atoms_.rows() + 100);
    const Index block = lesser<Index>(96, greater<Index>(1, ceil_divide(N, 2 * threads_for(work))));
    SparseCodes<Scalar> codes(N);
    parallel_blocks(N, block, work, [&](Index first, Index width) {
      // This way round the atoms are read in place, and only the signals are packed.
      const Matrix<Scalar> products = product(signals.middleCols(first, width).transpose(), atoms_);
      const Matrix<Scalar> correlations = View<Scalar>(products).transpose().copy();
      auto coder = make_coder();
      for (Index i = 0; i < width; ++i) codes[first + i] = coder(&correlations(0, i));
    });
    return codes;
  }

 private:
  // Beyond this D'D would dwarf the data, so its columns are computed as they are needed.
  static constexpr Index most_atoms_with_gram = 8192;

  void keep_gram(const Matrix<Scalar>& G) {
    gram_.resize(padded_size(), size_);
    gram_.topRows(size_) = G;
    gram_.bottomRows(padded_size() - size_).setZero();
  }

  Matrix<Scalar> atoms_;
  Index size_ = 0;
  Vector<Scalar> squares_;
  Matrix<Scalar> gram_;
};

template <typename Scalar>
void check_coding_problem(const View<Scalar>& D, const View<Scalar>& Y) {
  require(D.rows() > 0 && D.cols() > 0, "D is ", D.rows(), " x ", D.cols(),
          "; it must not be empty");
  require(D.rows() == Y.rows(), "D has ", D.rows(), " rows but Y has ", Y.rows(),
          "; both hold one atom or signal a column");
  check_values("D", D);
  check_values("Y", Y);
}

}  // namespace discern::detail
