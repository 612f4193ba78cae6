#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "discern/core/kernels/product.hpp"
#include "discern/core/random.hpp"
#include "discern/core/training_set.hpp"
#include "discern/linalg/runs.hpp"

namespace discern::detail {

template <typename Scalar>
Vector<Scalar> to_vector(const std::vector<double>& values) {
  Vector<Scalar> vector(count(values));
  for (Index i = 0; i < vector.size(); ++i) vector(i) = static_cast<Scalar>(values[i]);
  return vector;
}

/// Some samples X of a `Design`, in memory, and the products that solvers ask of them.
/// Each column has been centred, scaled, and multiplied by the root of its sample's weight.
template <typename Scalar>
struct SampleBlock {
  Matrix<Scalar> X;
  Vector<Scalar> roots;  ///< The root of each sample's weight.
  Indices classes;       ///< Empty without labels.

  Index size() const { return X.cols(); }

  /// out = WX, for as many samples from `first` on as `out` has columns.
  void outputs(const View<Scalar>& W, Index first, Output<Scalar> out) const {
    assign_product(out, W, X.middleCols(first, out.cols()));
  }

  /// sums += RX', where R belongs to the samples from `first` on.
  void add_correlations(const View<Scalar>& R, Index first, Output<Scalar> sums) const {
    add_product(sums, R, X.middleCols(first, R.cols()).transpose());
  }

  /// sums += ZH', for the weighted one-hot labels H. Z belongs to the samples from `first` on.
  void add_by_class(const View<Scalar>& Z, Index first, Matrix<Scalar>& sums) const {
    if (classes.empty()) return;
    parallel_shares(Z.rows(), size_product(Z.rows(), Z.cols()), [&](Index row, Index rows) {
      for (Index i = 0; i < Z.cols(); ++i) {
        add_scaled(column(sums, classes[first + i]).part(row, rows), roots(first + i),
                   Z.block(row, i, rows, 1));
      }
    });
  }

  /// `width` columns of H, from `first` on.
  Matrix<Scalar> labels(Index class_count, Index first, Index width) const {
    Matrix<Scalar> H = Matrix<Scalar>::Zero(class_count, width);
    if (classes.empty()) return H;
    for (Index i = 0; i < width; ++i) H(classes[first + i], i) = roots(first + i);
    return H;
  }

  /// Takes the weights and classes of `data`.
  void label_as(const TrainingSet<Scalar>& data) {
    roots.resize(data.sample_count());
    for (Index i = 0; i < roots.size(); ++i)
      roots(i) = static_cast<Scalar>(std::sqrt(data.weight(i)));
    classes = data.classes;
  }
};

/// Tells validation which samples belong together.
struct SampleKey {
  std::uint64_t group = 0;  ///< Equal for the samples that must be left out together.
  std::uint64_t value = 0;  ///< Equal for copies of one sample.

  SampleKey() = default;

  /// Without groups from the user, the copies of a sample are a group.
  SampleKey(std::uint64_t hash, const Indices& groups, Index sample)
      : group(groups.empty() ? hash
                             : scramble(static_cast<std::uint64_t>(groups[sample]) + golden_step)),
        value(hash) {}

  bool operator==(const SampleKey& other) const {
    return group == other.group && value == other.value;
  }
  bool operator<(const SampleKey& other) const {
    return group != other.group ? group < other.group : value < other.value;
  }
};

/// Validation on many samples takes whole groups, in the order of their keys, until it has this
/// many distinct samples and this many groups. A stream need keep no others.
inline constexpr Index enough_probes = 4096;
inline constexpr Index enough_probe_groups = 8;

}  // namespace discern::detail
