#pragma once

// Plain versions of what the public shells promise.

#include <algorithm>
#include <cmath>

#include "support/data.hpp"
#include "support/plain_forest.hpp"

/// `data` in batches. Its labels count from 0, and it must outlive the stream.
template <class Scalar = double>
SampleStream<Scalar, int> stream_of(const Labelled& data, Index batch_size,
                                    const SampleInfo& info = {}) {
  SampleStream<Scalar, int> stream{detail::sorted_classes(data.y), data.X.cols()};
  stream.read = [&data, batch_size, info](const auto& take) {
    for (Index first = 0; first < data.X.rows(); first += batch_size) {
      const Index size = std::min(batch_size, data.X.rows() - first);
      const Matrix<Scalar> X = data.X.middleRows(first, size).cast<Scalar>();
      const auto part = [&](const auto& all) {
        using List = std::decay_t<decltype(all)>;
        return all.empty() ? List() : List(all.begin() + first, all.begin() + first + size);
      };
      take(X, part(data.classes()), {part(info.weights), part(info.groups)});
    }
  };
  return stream;
}

inline VectorXd make_features(const std::vector<TableFeature>& features, const VectorXd& row) {
  using Kind = TableFeature::Kind;
  VectorXd made(features.size());
  for (Index j = 0; j < made.size(); ++j) {
    const TableFeature& feature = features[j];
    const double x = row(feature.column);
    const bool has_own = std::any_of(features.begin(), features.end(), [&](const auto& other) {
      return other.kind == Kind::level && other.column == feature.column && other.level == x;
    });
    if (feature.kind == Kind::value) made(j) = std::isnan(x) ? feature.fill : x;
    if (feature.kind == Kind::level) made(j) = x == feature.level ? 1 : 0;
    if (feature.kind == Kind::other_levels) made(j) = std::isnan(x) || has_own ? 0 : 1;
    if (feature.kind == Kind::gap) made(j) = std::isnan(x) ? 1 : 0;
  }
  return made;
}

/// What a program in another language would make of `x` with `stages`.
template <class Scalar>
VectorXd run_stages_on(const std::vector<Stage<Scalar>>& stages, VectorXd x) {
  using Kind = typename Stage<Scalar>::Kind;
  for (const Stage<Scalar>& stage : stages) {
    if (stage.kind == Kind::unit_length) x.normalize();
    if (stage.kind == Kind::rectify) x = x.cwiseMax(0.0);
    if (stage.kind == Kind::table) x = make_features(stage.features, x);
    if (stage.kind == Kind::trees) x = plain_forest_scores(*stage.forest, x);
    if (stage.kind == Kind::curve) stage.curve.logits(VectorXd(x).data(), x.data());
    for (Index j = 0; j < stage.low.size(); ++j)
      x(j) = std::clamp<double>(x(j), stage.low(j), stage.high(j));
    if (stage.kind == Kind::mixture) {
      VectorXd mixed;
      for (std::size_t m = 0; m < stage.members.size(); ++m) {
        const VectorXd odds = run_stages_on(stage.members[m], x).array().exp();
        if (m == 0) mixed.setZero(odds.size());
        mixed += stage.weights[m] / odds.sum() * odds;
      }
      x = mixed.array().log() - mixed.array().log().mean();
    }
    if (stage.kind != Kind::affine) continue;
    VectorXd y = stage.map.intercept.template cast<double>();
    for (Index j = 0; j < x.size(); ++j)
      y += x(j) * stage.map.weights.col(j).template cast<double>();
    x = y;
  }
  return x;
}

template <class Scalar>
MatrixXd run_stages(const std::vector<Stage<Scalar>>& stages, const MatrixXd& X) {
  MatrixXd scores(X.rows(), run_stages_on(stages, X.row(0)).size());
  for (Index i = 0; i < X.rows(); ++i) scores.row(i) = run_stages_on(stages, X.row(i));
  return scores;
}
