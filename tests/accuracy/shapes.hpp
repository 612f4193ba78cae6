#pragma once

// Data that no linear classifier can separate.

#include "support/data.hpp"

/// Two classes on the squares of a 2 x 2 chessboard in features 0 and 1. The rest are noise.
inline Labelled chessboard(Index samples, Index features, std::uint64_t seed) {
  Labelled data{0.4 * gaussian(samples, features, seed), {}};
  for (int i = 0; i < samples; ++i) {
    data.X(i, 0) += i % 2 == 0 ? 1 : -1;
    data.X(i, 1) += i % 4 < 2 ? 1 : -1;
    data.y.push_back(i % 4 == 0 || i % 4 == 3 ? 1 : 0);
  }
  return data;
}

/// Two classes in shells around the origin, which suit a kernel far better than trees.
inline Labelled shells(Index samples, std::uint64_t seed) {
  Labelled data{gaussian(samples, 8, seed), {}};
  for (Index i = 0; i < samples; ++i) data.y.push_back(data.X.row(i).squaredNorm() > 7.3 ? 1 : 0);
  return data;
}

/// Each row `copies` times, with a little noise, and the group of each copy.
inline Labelled near_copies(const Labelled& data, Index copies, Indices& groups) {
  groups = range(copies * data.X.rows());
  for (Index& group : groups) group %= data.X.rows();
  Labelled copied = data.rows(groups);
  copied.X += 1e-2 * gaussian(copied.X.rows(), copied.X.cols(), 77);
  return copied;
}
