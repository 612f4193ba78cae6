#pragma once

namespace discern {

/// What a classifier can do with its present options. Anything else is refused with the reason.
struct Capabilities {
  bool weights = false;        ///< It takes sample weights.
  bool sums = false;           ///< It fits from an `Accumulator`.
  bool stream = false;         ///< It fits from a `SampleStream`.
  bool sparse = false;         ///< It fits on sparse samples without making them dense.
  bool linear = false;         ///< Its scores are one affine map, so it has a `linear_model()`.
  bool exportable = false;     ///< It can be written as C code, from its `stages()`.
  bool gaps = false;           ///< X may hold NaN, which is a missing value.
  bool keeps_samples = false;  ///< The model and its file hold training samples, or their outputs.
  bool probabilities = false;  ///< It has `predict_proba`.
};

}  // namespace discern
