#pragma once

// Two ways to put features in different units on one scale, which no outlier can set.

#include <algorithm>
#include <cmath>
#include <vector>

#include "discern/core/limits.hpp"
#include "discern/file/sections.hpp"

namespace discern::detail {

/// The values of each feature in rising order, one feature a column.
template <typename Scalar>
Matrix<Scalar> sorted_features(const Matrix<Scalar>& samples) {
  Matrix<Scalar> sorted = View<Scalar>(samples).transpose().copy();
  parallel_blocks(sorted.cols(), 4, size_product(50, sorted.size()), [&](Index first, Index size) {
    for (Index j = first; j < first + size; ++j)
      std::sort(&sorted(0, j), &sorted(0, j) + sorted.rows());
  });
  return sorted;
}

/// Standardises each feature to z, and clips it softly: z / sqrt(1 + (z / 3)^2). For a feature with
/// two values, z is 0 or 1.
template <typename Scalar>
struct SoftScale {
  Vector<Scalar> centres;
  Vector<Scalar> factors;

  /// `sorted` is from `sorted_features`.
  void fit(const Matrix<Scalar>& sorted);
  void apply(Matrix<Scalar>& samples) const;

  void write(Writer& out) const {
    out.matrix("centres", centres);
    out.matrix("factors", factors);
  }
  void read(const Section& in, Index inputs) {
    centres = in["centres"].matrix<Scalar>(inputs, 1);
    factors = in["factors"].matrix<Scalar>(inputs, 1);
  }
};

template <typename Scalar>
void SoftScale<Scalar>::fit(const Matrix<Scalar>& sorted) {
  const Index last = sorted.rows() - 1;
  centres.resize(sorted.cols());
  factors.resize(sorted.cols());
  for (Index j = 0; j < sorted.cols(); ++j) {
    const Scalar* values = &sorted(0, j);
    // Values far outside the bulk count as if they lay at a fence. The bulk is the middle 80%, or
    // as much more as it takes to hold two values.
    Index tail = last / 10;
    while (tail > 0 && values[tail] == values[last - tail]) tail /= 2;
    const double reach = 2 * (static_cast<double>(values[last - tail]) - values[tail]);
    const auto fenced = [&](Index i) {
      return std::clamp<double>(values[i], values[tail] - reach, values[last - tail] + reach);
    };
    double centre = 0;
    double variance = 0;
    for (Index i = 0; i <= last; ++i) centre += (fenced(i) - centre) / as_double(i + 1);
    for (Index i = 0; i <= last; ++i) variance += (fenced(i) - centre) * (fenced(i) - centre);
    double spread = std::sqrt(variance / as_double(last + 1));
    const Scalar* second = std::upper_bound(values, values + last, values[0]);
    if (*second == values[last]) {
      centre = values[0];
      spread = values[last] - centre;
    }
    // A feature that varies only in its last bits is a constant that was rounded.
    const double noise = 2 * epsilon<Scalar> * std::abs(centre) + 1 / max_magnitude<Scalar>;
    centres(j) = static_cast<Scalar>(centre);
    factors(j) = spread > noise ? static_cast<Scalar>(1 / spread) : 0;
  }
}

template <typename Scalar>
void SoftScale<Scalar>::apply(Matrix<Scalar>& samples) const {
  constexpr Scalar bound = 1e6;  // Its square is safe, and it is clipped as infinity would be.
  for (Index i = 0; i < samples.cols(); ++i) {
    auto z = samples.col(i).array();
    z = ((z - centres.array()) * factors.array()).cwiseMax(-bound).cwiseMin(bound);
    z /= (1 + z.square() * Scalar(1.0 / 9)).sqrt();
  }
}

DISCERN_COMPILE_ONCE(struct SoftScale);

/// Replaces each value by its standardised rank among the training values, read from a table. A
/// feature with two values becomes 0 or 1.
template <typename Scalar>
struct RankScale {
  Matrix<Scalar> knots;  ///< Rising values, one feature a column. A short column repeats its last.
  Matrix<Scalar> ranks;  ///< The result at each knot. Between knots it is a straight line.

  /// `sorted` is from `sorted_features`.
  void fit(const Matrix<Scalar>& sorted);
  void apply(Matrix<Scalar>& samples) const;

  void write(Writer& out) const {
    out.matrix("knots", knots);
    out.matrix("ranks", ranks);
  }
  void read(const Section& in, Index inputs) {
    knots = in["knots"].matrix<Scalar>(Section::any, inputs);
    ranks = in["ranks"].matrix<Scalar>(knots.rows(), inputs);
    for (Index j = 0; j < inputs; ++j) {
      require_intact(std::is_sorted(&knots(0, j), &knots(0, j) + knots.rows()),
                     "a table of ranks is out of order");
    }
  }
};

template <typename Scalar>
void RankScale<Scalar>::fit(const Matrix<Scalar>& sorted) {
  const Index N = sorted.rows();
  const Index rows = lesser<Index>(N, 128);
  knots.resize(rows, sorted.cols());
  ranks.resize(rows, sorted.cols());
  for (Index j = 0; j < sorted.cols(); ++j) {
    Indices starts;  // Of each run of equal values, and then the end of the last.
    for (Index i = 0; i <= N; ++i) {
      if (i == 0 || i == N || sorted(i, j) != sorted(i - 1, j)) starts.push_back(i);
    }
    const Index runs = count(starts) - 1;
    // Half the rank among the samples, and half that among the distinct values. By the first alone
    // a feature that is mostly zero would have all its other values squeezed together.
    const auto rank = [&](Index run) {
      return as_double(starts[run] + starts[run + 1]) / as_double(2 * N) +
             as_double(run) / as_double(runs);
    };
    double mean = 0;
    double square = 0;
    for (Index run = 0; run < runs; ++run) {
      const double share = as_double(starts[run + 1] - starts[run]) / as_double(N);
      mean += share * rank(run);
      square += share * rank(run) * rank(run);
    }
    const double spread = runs > 2    ? std::sqrt(square - mean * mean)
                          : runs == 2 ? rank(1) - rank(0)
                                      : 1;
    for (Index k = 0; k < rows; ++k) {
      const Index run = runs <= rows ? lesser(k, runs - 1) : k * (runs - 1) / (rows - 1);
      knots(k, j) = sorted(starts[run], j);
      ranks(k, j) = static_cast<Scalar>((rank(run) - rank(0)) / spread);
    }
  }
}

template <typename Scalar>
void RankScale<Scalar>::apply(Matrix<Scalar>& samples) const {
  const Index last = knots.rows() - 1;
  for (Index j = 0; j < samples.rows(); ++j) {
    const Scalar* values = &knots(0, j);
    for (Index i = 0; i < samples.cols(); ++i) {
      Scalar& x = samples(j, i);
      if (x <= values[0] || x >= values[last]) {
        x = ranks(x <= values[0] ? 0 : last, j);
        continue;
      }
      const Index k = std::upper_bound(values, values + last, x) - values;
      const Scalar along = (x - values[k - 1]) / (values[k] - values[k - 1]);
      x = ranks(k - 1, j) + along * (ranks(k, j) - ranks(k - 1, j));
    }
  }
}

DISCERN_COMPILE_ONCE(struct RankScale);

}  // namespace discern::detail
