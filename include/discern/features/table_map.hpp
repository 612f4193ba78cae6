#pragma once

// What OneHot and Impute share: each learns the features of a table stage.

#include <memory>
#include <utility>
#include <vector>

#include "discern/features/feature_map.hpp"

namespace discern::detail {

template <typename Scalar>
class TableMap : public FeatureMap<Scalar> {
 public:
  bool takes_gaps() const override { return true; }
  void put_before(Stages<Scalar>& after) const override { after.put_first(stage_); }
  std::vector<TableFeature> table_features() const override { return stage_->features(); }

  Vector<double> importances(const Vector<double>& of_outputs) const override {
    return stage_->importances(of_outputs);
  }

  void write(Writer& out) const override { stage_->write_parts(out); }

  Index read(const Section& in, Index inputs) override {
    stage_ = std::make_shared<TableStage<Scalar>>(in, inputs);
    return stage_->output_count();
  }

 protected:
  void keep(std::vector<TableFeature> features, Index inputs) {
    stage_ = std::make_shared<TableStage<Scalar>>(std::move(features), inputs);
  }

 private:
  TablePointer<Scalar> stage_;
};

DISCERN_COMPILE_ONCE(class TableMap);

}  // namespace discern::detail
