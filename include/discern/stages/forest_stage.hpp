#pragma once

#include <memory>
#include <utility>

#include "discern/core/limits.hpp"
#include "discern/stages/forest_file.hpp"
#include "discern/stages/stages.hpp"

namespace discern::detail {

/// Numbers, levels and gaps become a forest's scores.
template <typename Scalar>
struct ForestStage final : BasicStage<Scalar> {
  static constexpr std::string_view name = "trees";
  using Samples = SampleView<Scalar>;

  std::shared_ptr<const Forest> forest;

  explicit ForestStage(Forest grown) : forest(std::make_shared<const Forest>(std::move(grown))) {}
  ForestStage(const Section& in, Index inputs)
      : ForestStage(read_forest(in, inputs, in["classes"].size(max_classes))) {}

  std::string_view kind() const override { return name; }
  Index input_count() const override { return forest->column_count; }
  Index output_count() const override { return forest->class_count; }
  double work() const override { return forest->work(); }
  bool takes_gaps() const override { return true; }

  Samples apply(const Samples& samples, SampleStorage<Scalar>& storage) const override {
    storage.dense.resize(output_count(), samples.sample_count());
    forest->score<Scalar>(samples.dense, storage.dense);
    return {storage.dense};
  }

  void write(Writer& out) const override {
    out.section(name, [&] {
      out.real("classes", as_double(output_count()));
      write_forest(out, *forest);
    });
  }
};

DISCERN_COMPILE_ONCE(struct ForestStage);

}  // namespace discern::detail
