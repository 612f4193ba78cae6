#pragma once

#include <utility>
#include <vector>

#include "discern/core/affine_map.hpp"
#include "discern/model/fitted_step.hpp"

namespace discern {

/// One stage on the way from a sample to its scores, simple enough to write in any language.
template <typename Scalar>
struct Stage {
  enum class Kind {
    affine,       ///< x becomes `map.weights` x + `map.intercept`.
    unit_length,  ///< x is divided by its length, unless that is 0.
    rectify,      ///< Each negative entry becomes 0.
    table,        ///< x becomes its `features`.
  };

  Kind kind = Kind::affine;
  AffineMap<Scalar> map = {};
  std::vector<TableFeature> features = {};
};

namespace detail {

/// Collects a model's stages. The method adds its own in order, and then the steps go in front of
/// them, last step first.
template <typename Scalar>
struct Stages {
  using Kind = typename Stage<Scalar>::Kind;

  std::vector<Stage<Scalar>> list;

  void affine(const AffineMap<Scalar>& map) { list.push_back({Kind::affine, map}); }
  void rectify() { list.push_back({Kind::rectify}); }
  void put_first(Stage<Scalar> stage) { list.insert(list.begin(), std::move(stage)); }

  /// The affine map at the front, for an affine step to fold itself into. If there is none, the
  /// identity is put there.
  AffineMap<Scalar>& first_affine() {
    if (list.front().kind != Kind::affine) {
      const Index n = input_count();
      put_first({Kind::affine, {Matrix<Scalar>::Identity(n, n), Vector<Scalar>::Zero(n)}});
    }
    return list.front().map;
  }

 private:
  Index input_count() const {
    Index inputs = 0;
    for (auto stage = list.begin(); inputs == 0; ++stage) {
      inputs = stage->map.weights.cols();
      for (const TableFeature& made : stage->features) inputs = greater(inputs, made.column + 1);
    }
    return inputs;
  }
};

}  // namespace detail
}  // namespace discern
