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

/// One step of a pipeline. It learns a stage or two.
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

  /// Fits, and replaces the samples by its outputs. Both may lie in `storage`. Dense ones stay so.
  virtual void fit_apply(TrainingSet<Scalar>& data, SampleStorage<Scalar>& storage,
                         FitReport& choices) {
    fit(data, choices);
    Stages<Scalar> own;
    put_before(own);
    if (data.is_sparse()) return data.replace_samples(own.run(data.view(), storage));
    storage.dense = own.outputs(data.view());
    data.replace_samples({storage.dense});
  }

  /// Puts its stages in front of those that follow it.
  virtual void put_before(Stages<Scalar>& after) const = 0;

  virtual bool is_affine() const { return false; }
  virtual SparseUse sparse_use() const { return SparseUse::none; }
  virtual bool takes_gaps() const { return false; }
  virtual bool keeps_samples() const { return false; }

  virtual bool is_exportable() const { return true; }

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
