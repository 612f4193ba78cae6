#pragma once

#include <memory>
#include <string>
#include <vector>

#include "discern/model/model.hpp"

namespace discern::detail {

/// What a step does with sparse samples.
enum class SparseUse {
  none,          ///< They are made dense for it.
  stays_sparse,  ///< It takes them, and gives sparse outputs.
  gives_dense,   ///< It takes them, and gives dense outputs.
};

/// One step of a pipeline. It takes and gives one sample a column.
///
/// A map is a `curve`, which may be none, and then an affine part. A linear classifier behind it
/// takes the affine part into its own weights, so that predicting does not pay for it.
template <typename Scalar>
class FeatureMap {
 public:
  FeatureMap() = default;
  FeatureMap(const FeatureMap&) = delete;
  FeatureMap& operator=(const FeatureMap&) = delete;
  virtual ~FeatureMap() = default;

  virtual std::string kind() const = 0;
  virtual std::unique_ptr<FeatureMap> blank() const = 0;
  virtual void list_options(FieldList& /*fields*/) {}

  /// Adds what it chooses and adjusts to `choices`. `data` has the labels.
  virtual void fit(const TrainingSet<Scalar>& data, FitReport& choices) = 0;

  /// Fits on dense samples, and replaces them by its outputs. Both may lie in `storage`.
  virtual void fit_apply(TrainingSet<Scalar>& data, Matrix<Scalar>& storage, FitReport& choices) {
    fit(data, choices);
    storage = apply(data.samples);
    data.samples = storage;
  }

  virtual Matrix<Scalar> apply(const View<Scalar>& samples) const = 0;
  virtual bool is_affine() const = 0;
  virtual Matrix<Scalar> curve(const View<Scalar>& samples) const { return apply(samples); }

  /// Turns a map of this one's outputs into a map of its curve's outputs.
  virtual void fold_into(AffineMap<Scalar>& /*after*/) const {}

  virtual SparseUse sparse_use() const { return SparseUse::none; }

  /// The outputs lie in `storage`, which `samples` may do too.
  virtual SampleView<Scalar> apply_sparse(const SparseView<Scalar>& samples,
                                          SampleStorage<Scalar>& storage) const {
    storage.dense = apply(samples.to_dense());
    return {storage.dense};
  }

  virtual bool takes_gaps() const { return false; }
  virtual bool keeps_samples() const { return false; }

  /// Whether it has a `Stage`, which `put_stage` puts in front of those that follow it.
  virtual bool is_exportable() const { return is_affine(); }
  virtual void put_stage(Stages<Scalar>& after) const { fold_into(after.first_affine()); }

  virtual void list_learned(NamedMatrices<Scalar>& /*matrices*/) const {}
  virtual std::vector<TableFeature> table_features() const { return {}; }

  /// How much each input matters. Either that or `of_outputs` is empty where it is not known.
  virtual Vector<double> importances(const Vector<double>& /*of_outputs*/) const { return {}; }

  virtual void write(Writer& /*out*/) const {}

  /// Returns the number of outputs.
  virtual Index read(const Section& in, Index inputs) = 0;
};

/// The weighted mean of the samples, and the variance of each feature.
template <typename Scalar>
struct FeatureMoments {
  Vector<double> mean;
  Vector<double> variances;

  explicit FeatureMoments(const TrainingSet<Scalar>& data) {
    // About the first sample, so that data far from zero keeps its digits.
    const Vector<double> origin = data.samples.middleCols(0, 1).copy().template cast<double>();
    Vector<double> sums = Vector<double>::Zero(origin.size());
    Vector<double> squares = sums;
    Vector<double> x;
    double weight = 0;
    for_blocks(data.sample_count(), 64, [&](Index first, Index size) {
      const Matrix<Scalar> block = data.samples.middleCols(first, size).copy();
      for (Index i = 0; i < size; ++i) {
        x = block.col(i).template cast<double>() - origin;
        sums += data.weight(first + i) * x;
        squares += data.weight(first + i) * x.cwiseAbs2();
        weight += data.weight(first + i);
      }
    });
    mean = origin + sums / weight;
    variances = (squares / weight - (sums / weight).cwiseAbs2()).cwiseMax(0.0);
  }
};

}  // namespace discern::detail
