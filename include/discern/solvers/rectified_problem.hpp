#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "discern/solvers/dragging/target_rule.hpp"
#include "discern/solvers/transform_update.hpp"

namespace discern::detail {

/// The two steps of rectified LCTL, whose problem rectified_lctl.hpp states.
///
/// T depends on the codes V only through VX' and their mean, so only those are kept, and memory
/// does not grow with the samples. In a wide design X counts as the identity, as in
/// `TransformStep`.
template <typename Scalar>
class RectifiedProblem {
 public:
  /// `own` is each sample's atom, and class c has the atoms from starts[c] to starts[c + 1]. The
  /// first codes are 1 on the own atom and 0 elsewhere.
  RectifiedProblem(const FactoredRidge<Scalar>& ridge, const Indices& own, const Indices& starts);

  /// The best T and t for the codes, with and without the term -log det T.
  void update_transform();
  void update_by_ridge();

  /// Moves the codes to the allowed ones that are nearest to TX + t, and then on by their momentum.
  /// Returns the squared distance from TX + t to those.
  double drag_codes();

  /// x -> Tx + t on the caller's samples, after `update_transform`.
  AffineMap<Scalar> transform_map() const {
    return design_.on_raw_samples(step_.expand(T_), t_.head(atom_count()));
  }

 private:
  struct Codes {
    Matrix<Scalar> products;  // VX'
    Vector<Scalar> mean;
  };

  Index atom_count() const { return starts_.back(); }

  /// The allowed codes that are nearest to TX + t, and their squared distance from it.
  Codes nearest_codes(double& error) const;

  /// Turns sample i's column of TX into its weighted code, adds that to `sum`, and returns its
  /// share of the distance. `labels` is scratch memory that holds -1 before and after.
  double drag(Index i, Scalar* values, Scalar* labels, Scalar* sum) const;

  const Design<Scalar>& design_;
  const Indices& own_;
  const Indices& starts_;
  TransformStep<Scalar> step_;
  typename TransformStep<Scalar>::Transform T_;
  Vector<Scalar> t_;  // Padded with zeros to whole vector registers.
  Codes dragged_;
  Codes ahead_;
  Index round_ = 0;
};

template <typename Scalar>
RectifiedProblem<Scalar>::RectifiedProblem(const FactoredRidge<Scalar>& ridge, const Indices& own,
                                           const Indices& starts)
    : design_(ridge.design()), own_(own), starts_(starts), step_(ridge) {
  T_.matrix.setZero(atom_count(), design_.gram.matrix.rows());
  t_.setZero(round_up(atom_count(), widest_lanes<Scalar>()));
  double error = 0;
  ahead_ = dragged_ = nearest_codes(error);
}

template <typename Scalar>
void RectifiedProblem<Scalar>::update_transform() {
  T_ = step_.solve(ahead_.products);
  t_.head(atom_count()) = ahead_.mean;
}

template <typename Scalar>
void RectifiedProblem<Scalar>::update_by_ridge() {
  T_.matrix = step_.solve_ridge(ahead_.products);
  t_.head(atom_count()) = ahead_.mean;
}

template <typename Scalar>
double RectifiedProblem<Scalar>::drag_codes() {
  double error = 0;
  Codes next = nearest_codes(error);
  const auto momentum = static_cast<Scalar>(as_double(round_) / as_double(round_ + 3));
  ++round_;
  ahead_.products = next.products + momentum * (next.products - dragged_.products);
  ahead_.mean = next.mean + momentum * (next.mean - dragged_.mean);
  dragged_ = std::move(next);
  return error;
}

/// With 2v - 1 in place of v, the bounds on a code are those on WCSDLSR's targets. The label is +1
/// for the own atom, -1 for other classes' atoms, and 0, which drags nothing, for the rest.
template <typename Scalar>
double RectifiedProblem<Scalar>::drag(Index i, Scalar* values, Scalar* labels, Scalar* sum) const {
  const TargetRule<Scalar> rule(infinity, 0);
  const Scalar root = design_.held().roots(i);
  const Index c = design_.held().classes[i];
  std::fill(labels + starts_[c], labels + starts_[c + 1], Scalar(0));
  labels[own_[i]] = 1;
  const Scalar distance =
      with_widest_vectors([=, t = t_.data(), size = t_.size()](auto form) DISCERN_KERNEL {
        using P = Pack<Scalar, decltype(form)>;
        P squares = P::all(0);
        for (Index k = 0; k < size; k += P::lanes) {
          const P output = P::load(t + k).plus(P::load(values + k), P::all(1 / root));
          const P target = P::all(-1).plus(output, P::all(2));
          const P move = rule.move(target, P::load(labels + k), target).drag * P::all(root / 2);
          const P code = move.plus(output, P::all(root));
          code.store(values + k);
          P::load(sum + k).plus(code, P::all(root)).store(sum + k);
          squares = squares.plus(move, move);
        }
        return squares.sum();
      });
  std::fill(labels + starts_[c], labels + starts_[c + 1], Scalar(-1));
  return distance;
}

template <typename Scalar>
auto RectifiedProblem<Scalar>::nearest_codes(double& error) const -> Codes {
  const Index N = design_.held().size();
  const Index K = atom_count();
  const Index width = T_.matrix.cols();
  // A fixed number of shares, so that the sums do not depend on the number of threads. In a wide
  // design they write to different columns, so one matrix serves them all.
  const Index share = round_up(ceil_divide(N, T_.matrix.size() > 65'536 ? 4 : 16), 64);
  const Index shares = ceil_divide(N, share);
  std::vector<Matrix<Scalar>> products(design_.is_wide() ? 1 : shares);
  for (Matrix<Scalar>& part : products) part.setZero(K, width);
  Matrix<double> sums = Matrix<double>::Zero(K, shares);
  Vector<double> errors = Vector<double>::Zero(shares);

  const double work = product_work(K, N, design_.is_wide() ? 8 : 2 * width + 8);
  parallel_blocks(N, share, work, [&](Index begin, Index share_size) {
    const Index s = begin / share;
    const Index block = width > 64 ? 384 : 64;
    Matrix<Scalar> V = Matrix<Scalar>::Zero(t_.size(), lesser(block, share_size));
    Vector<Scalar> labels = Vector<Scalar>::Constant(t_.size(), -1);
    for_blocks(share_size, block, [&](Index offset, Index size) {
      const Index first = begin + offset;
      step_.outputs(T_, first, V.topLeftCorner(K, size));
      Vector<Scalar> sum = Vector<Scalar>::Zero(t_.size());
      double squares = 0;
      for (Index i = 0; i < size; ++i)
        squares += drag(first + i, &V(0, i), labels.data(), sum.data());
      errors(s) += squares;
      sums.col(s) += sum.head(K).template cast<double>();
      step_.add_correlations(V.topLeftCorner(K, size), first, products[s % count(products)]);
    });
  });

  error = errors.sum();
  Codes codes{std::move(products[0]),
              (sums.rowwise().sum() / design_.weight).template cast<Scalar>()};
  for (Index s = 1; s < count(products); ++s) codes.products += products[s];
  if (design_.is_wide())
    add_product(codes.products, codes.mean, design_.held().roots.transpose(), -1);
  return codes;
}

DISCERN_COMPILE_ONCE(class RectifiedProblem);

}  // namespace discern::detail
