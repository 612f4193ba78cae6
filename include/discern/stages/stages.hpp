#pragma once

// A fitted model is a list of stages, which lead from a sample to its scores. Prediction, the model
// file, the export and the reasons all read that list.

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "discern/core/affine_map.hpp"
#include "discern/core/sample_view.hpp"
#include "discern/file/sections.hpp"

namespace discern::detail {

/// One stage. It takes and gives one sample a column, and never changes.
template <typename Scalar>
class BasicStage {
 public:
  using Pointer = std::shared_ptr<const BasicStage>;
  using Samples = SampleView<Scalar>;

  BasicStage() = default;
  BasicStage(const BasicStage&) = delete;
  BasicStage& operator=(const BasicStage&) = delete;
  virtual ~BasicStage() = default;

  /// Its name in a model file.
  virtual std::string_view kind() const = 0;
  /// Whether it, or a stage within it, is of that kind.
  virtual bool has(std::string_view wanted) const { return kind() == wanted; }
  virtual Index input_count() const = 0;
  virtual Index output_count() const { return input_count(); }
  /// About how many operations a sample takes.
  virtual double work() const { return as_double(output_count()); }
  virtual bool takes_sparse() const { return false; }
  virtual bool takes_gaps() const { return false; }
  /// Throws if a gap of these samples would be among the outputs.
  virtual void refuse_passed_gaps(const View<Scalar>& /*samples*/) const {}

  /// The outputs lie in `storage`, and `samples` do not.
  virtual Samples apply(const Samples& samples, SampleStorage<Scalar>& storage) const = 0;
  /// One stage that does this one and then `next`, or null.
  virtual Pointer merged_with(const BasicStage& /*next*/) const { return nullptr; }
  /// Writes a section under its kind.
  virtual void write(Writer& out) const = 0;

  /// This stage as the class `Kind`, or null.
  template <typename Kind>
  const Kind* as() const {
    return kind() == Kind::name ? static_cast<const Kind*>(this) : nullptr;
  }
};

template <typename Scalar>
using StagePointer = typename BasicStage<Scalar>::Pointer;

/// The kind of a stage that only its method can run, so that no list with it can be stored.
inline constexpr std::string_view coder_kind = "coder";

template <typename Scalar>
struct Stages {
  using Samples = SampleView<Scalar>;

  std::vector<StagePointer<Scalar>> list;

  Index input_count() const { return list.front()->input_count(); }
  Index output_count() const { return list.back()->output_count(); }
  bool takes_gaps() const { return list.front()->takes_gaps(); }

  double work() const {
    double total = 0;
    for (const auto& stage : list) total += stage->work();
    return total;
  }

  bool has(std::string_view kind) const {
    return std::any_of(list.begin(), list.end(),
                       [&](const auto& stage) { return stage->has(kind); });
  }

  /// Puts `stage` in front, as part of the first stage if it can be.
  void put_first(StagePointer<Scalar> stage) {
    StagePointer<Scalar> merged = list.empty() ? nullptr : stage->merged_with(*list.front());
    if (merged) {
      list.front() = std::move(merged);
    } else {
      list.insert(list.begin(), std::move(stage));
    }
  }

  /// Takes all the samples through the stages at once. The result lies in `storage`, as the samples
  /// may.
  Samples run(Samples samples, SampleStorage<Scalar>& storage) const;

  /// The same, as a dense matrix.
  Matrix<Scalar> outputs(const Samples& samples) const {
    SampleStorage<Scalar> storage;
    const Samples result = run(samples, storage);
    return list.empty() || result.is_sparse() ? result.to_dense() : std::move(storage.dense);
  }

  /// The same, in blocks, so that memory does not grow with the samples.
  void score(const Samples& samples, Output<Scalar> scores) const;

  void write(Writer& out) const {
    out.section("stages", [&] {
      for (const auto& stage : list) stage->write(out);
    });
  }
};

template <typename Scalar>
auto Stages<Scalar>::run(Samples samples, SampleStorage<Scalar>& storage) const -> Samples {
  for (Index s = 0; s < count(list); ++s) {
    const BasicStage<Scalar>& stage = *list[s];
    if (samples.is_sparse() && !stage.takes_sparse()) {
      storage.dense = samples.sparse.to_dense();
      samples = {storage.dense};
    }
    if (s + 1 < count(list) && !list[s + 1]->takes_gaps()) stage.refuse_passed_gaps(samples.dense);
    SampleStorage<Scalar> made;
    samples = stage.apply(samples, made);
    storage = std::move(made);  // Its memory stays where it is.
  }
  return samples;
}

template <typename Scalar>
void Stages<Scalar>::score(const Samples& samples, Output<Scalar> scores) const {
  const bool is_made_dense = samples.is_sparse() && !list.front()->takes_sparse();
  const Index usual = has(coder_kind) ? 4096 : 256;
  const Index block = is_made_dense ? lesser(usual, dense_block(input_count())) : usual;
  const Index N = samples.sample_count();
  parallel_blocks(N, block, work() * as_double(N), [&](Index first, Index size) {
    scores.middleCols(first, size) = outputs(samples.middleCols(first, size));
  });
}

DISCERN_COMPILE_ONCE(struct Stages);

}  // namespace discern::detail
