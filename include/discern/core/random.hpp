#pragma once

// The standard library's distributions differ between vendors, so seeds go through this instead.

#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <utility>

#include "discern/core/parallel.hpp"

namespace discern::detail {

/// Scrambles 64 bits: the output function of SplitMix64 (Steele, Lea and Flood, 2014).
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

inline constexpr std::uint64_t golden_step = 0x9e3779b97f4a7c15U;

class Random {
 public:
  /// Each `stream` of a seed is its own sequence, so that threads need not share one.
  explicit Random(std::uint64_t seed, Index stream = 0)
      : state_(scramble(scramble(seed + golden_step) + static_cast<std::uint64_t>(stream))) {}

  std::uint64_t bits() { return scramble(state_ += golden_step); }

  /// Uniform in [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

  Index below(Index bound) {
    return static_cast<Index>(bits() % static_cast<std::uint64_t>(bound));
  }

  /// Two independent standard normal numbers, by Marsaglia's polar method.
  std::pair<double, double> normal_pair() {
    while (true) {
      const double u = 2 * uniform() - 1;
      const double v = 2 * uniform() - 1;
      const double radius = u * u + v * v;
      if (radius > 0 && radius < 1) {
        const double factor = std::sqrt(-2 * std::log(radius) / radius);
        return {u * factor, v * factor};
      }
    }
  }

  void shuffle(Indices& items) {
    for (Index i = count(items) - 1; i > 0; --i) std::swap(items[i], items[below(i + 1)]);
  }

  /// `wanted` distinct numbers below `size`, or all of them, in random order.
  Indices choose(Index wanted, Index size) {
    Indices items(size);
    std::iota(items.begin(), items.end(), 0);
    shuffle(items);
    items.resize(lesser(wanted, size));
    return items;
  }

 private:
  std::uint64_t state_;
};

template <typename Scalar>
Matrix<Scalar> gaussian_matrix(Index rows, Index cols, std::uint64_t seed) {
  Matrix<Scalar> matrix(rows, cols);
  parallel_blocks(cols, 64, size_product(20, rows, cols), [&](Index first, Index size) {
    for (Index col = first; col < first + size; ++col) {
      Random random(seed, col);
      for (Index row = 0; row < rows; row += 2) {
        const auto [a, b] = random.normal_pair();
        matrix(row, col) = static_cast<Scalar>(a);
        if (row + 1 < rows) matrix(row + 1, col) = static_cast<Scalar>(b);
      }
    }
  });
  return matrix;
}

/// Equal samples get equal hashes. Zeros add nothing, so padding a sample does not change its hash.
template <typename Scalar>
std::uint64_t hash_sample(const Scalar* values, Index size) {
  std::uint64_t hash = 0;
  std::uint64_t position = 1;
  for (Index i = 0; i < size; ++i) {
    const double value = values[i] + 0.0;  // Turns -0 into 0.
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    position += 2 * golden_step;
    hash += scramble((bits ^ (bits >> 32U)) * position);
  }
  return scramble(hash);
}

}  // namespace discern::detail
