#pragma once

#include "discern/samples/design.hpp"
#include "discern/samples/sums.hpp"

namespace discern::detail {

/// A design that knows its samples only by their sums, which is enough for a ridge fit to labels.
template <typename Scalar>
class SummedDesign : public Design<Scalar> {
 public:
  SummedDesign(const Sums& sums, bool centre) : Design<Scalar>(centre, false) { summarise(sums); }

  Gram<Scalar> scaled_gram(const Vector<Scalar>& factors) const override;

 protected:
  explicit SummedDesign(bool centre) : Design<Scalar>(centre, false) {}
  void summarise(const Sums& sums);

 private:
  Matrix<double> scatter_;  // In double and in the caller's units, so that scaling loses nothing.
};

template <typename Scalar>
void SummedDesign<Scalar>::summarise(const Sums& sums) {
  const Vector<double> origin = sums.mean() * (this->centred ? 1 : 0);
  this->weight = sums.weight();
  this->class_weights = sums.class_weights.cast<Scalar>();
  this->mean = origin.cast<Scalar>();
  this->label_products = sums.label_products_about(origin).cast<Scalar>();
  scatter_ = sums.scatter_about(origin);
  this->energies = scatter_.diagonal().cwiseMax(0.0);
  this->describe_features(sums.mean());
  this->gram = {scatter_.cast<Scalar>(), {}, this->energies.sum()};
}

template <typename Scalar>
Gram<Scalar> SummedDesign<Scalar>::scaled_gram(const Vector<Scalar>& factors) const {
  const Vector<double> whole = factors.cwiseProduct(this->scales).template cast<double>();
  Gram<Scalar> result{Matrix<Scalar>(whole.size(), whole.size()), factors};
  for (Index j = 0; j < whole.size(); ++j) {
    result.matrix.col(j) = (scatter_.col(j).cwiseProduct(whole) * whole(j)).template cast<Scalar>();
    result.energy += result.matrix(j, j);
  }
  return result;
}

DISCERN_COMPILE_ONCE(class SummedDesign);

}  // namespace discern::detail
