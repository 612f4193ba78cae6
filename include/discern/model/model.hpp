#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "discern/core/batch_source.hpp"
#include "discern/core/capabilities.hpp"
#include "discern/core/options.hpp"
#include "discern/core/progress.hpp"
#include "discern/file/sections.hpp"
#include "discern/model/calibration.hpp"
#include "discern/model/nearest_sample.hpp"
#include "discern/model/stages.hpp"

namespace discern::detail {

struct FoldedSums;

/// Gives a stream's sums, with the classes weighted as asked.
using SumsSource = std::function<FoldedSums(ClassWeight)>;

/// A model that is one affine map, and then its decision rule.
template <typename Scalar>
struct LinearForm {
  const AffineMap<Scalar>* map = nullptr;  ///< Null if the model is not linear.
  const NearestSample<Scalar>* nearest = nullptr;
};

[[noreturn]] inline void reject_sums(const std::string& what) {
  reject(what, " needs the samples themselves, and cannot be fitted from sums");
}

[[noreturn]] inline void reject_stream(const std::string& what) {
  reject(what, " needs all the samples in memory, and cannot be fitted from a stream");
}

/// A method, or a wrapper around one, behind the public shell. It knows classes only by index, and
/// takes one sample a column. Once fitted or read it never changes.
template <typename Scalar_>
class Model {
 public:
  using Scalar = Scalar_;

  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  /// Its name in a model file.
  virtual std::string kind() const = 0;

  /// The name of the method, under any steps and calibration.
  virtual std::string method() const { return kind(); }

  /// The model inside, for a wrapper.
  virtual std::shared_ptr<const Model> inner() const { return nullptr; }

  /// A model with the same options that has learned nothing.
  virtual std::shared_ptr<Model> blank() const = 0;
  virtual void list_options(FieldList& /*fields*/) {}
  virtual Capabilities capabilities() const = 0;

  /// `data` may be sparse, whatever the capabilities say.
  virtual FitReport fit(const TrainingSet<Scalar>& data, const ProgressCallback& progress) = 0;
  virtual FitReport fit_sums(const SumsSource& /*source*/, const ProgressCallback& /*progress*/) {
    reject_sums("a " + kind() + " model");
  }
  virtual FitReport fit_stream(const BatchSource<Scalar>& /*source*/,
                               const ProgressCallback& /*progress*/) {
    reject_stream("a " + kind() + " model");
  }

  virtual Index feature_count() const = 0;
  virtual void score(const View<Scalar>& samples, Output<Scalar> scores) const = 0;
  virtual void score_sparse(const SparseView<Scalar>& samples, Output<Scalar> scores) const;
  virtual Matrix<Scalar> transform(const View<Scalar>& samples) const = 0;

  void score_any(const SampleView<Scalar>& samples, Output<Scalar> scores) const {
    samples.is_sparse() ? score_sparse(samples.sparse, scores) : score(samples.dense, scores);
  }

  virtual LinearForm<Scalar> linear_form() const { return {}; }
  virtual const Calibration* calibration() const { return nullptr; }
  virtual void list_learned(NamedMatrices<Scalar>& /*matrices*/) const {}
  virtual void list_steps(std::vector<FittedStep<Scalar>>& /*steps*/) const {}

  /// How much each input matters, on any scale. Empty if the model cannot tell.
  virtual Vector<double> importances() const { return {}; }

  /// Throws if the model cannot be put as stages.
  virtual Stages<Scalar> stages() const {
    const LinearForm<Scalar> form = linear_form();
    require(form.map != nullptr, kind(), " cannot be exported: it is not linear");
    require(form.nearest == nullptr,
            "a model with rule=nearest cannot be exported: it needs its training samples");
    Stages<Scalar> only;
    only.affine(*form.map);
    return only;
  }

  virtual void write(Writer& out) const = 0;
};

/// A linear model reads the entries as they are. For any other they are made dense in blocks.
template <typename Scalar>
void Model<Scalar>::score_sparse(const SparseView<Scalar>& samples, Output<Scalar> scores) const {
  if (const LinearForm<Scalar> form = linear_form(); form.map != nullptr) {
    apply_sparse(*form.map, samples, scores);
    if (form.nearest != nullptr) form.nearest->rescore(scores);
    return;
  }
  for_blocks(samples.sample_count, dense_block(samples.feature_count),
             [&](Index first, Index size) {
               score(samples.middleCols(first, size).to_dense(), scores.middleCols(first, size));
             });
}

DISCERN_COMPILE_ONCE(class Model);

template <typename Scalar>
using ModelPointer = std::shared_ptr<const Model<Scalar>>;

/// `model` as the class `Kind`. Assigning to a classifier through a reference to its base can put
/// another kind of model in it, so the kind is checked.
template <typename Kind, typename Scalar>
const Kind& as_kind(const Model<Scalar>& model) {
  require(model.kind() == Kind::name, "this ", Kind::name, " object was assigned a ", model.kind(),
          " model through a reference to its base; use AnyClassifier for a method that changes");
  return static_cast<const Kind&>(model);
}

template <typename Scalar>
void write_model(Writer& out, const Model<Scalar>& model) {
  out.section("model", [&] {
    out.text("kind", model.kind());
    model.write(out);
  });
}

inline void check_kind(const Section& model, const std::string& wanted) {
  const std::string kind = model["kind"].text();
  if (kind == wanted) return;
  reject_file(ModelFileError::Cause::other_method, "the file holds a model of kind ", kind,
              ", not ", wanted, "; AnyClassifier opens every kind");
}

template <typename Options>
void write_options(Writer& out, Options options) {
  FieldList fields;
  list_fields(options, fields);
  out.section("options", [&] {
    for (const OptionInfo& option : fields.describe()) out.text(option.name, option.value);
  });
}

/// Options that the file does not name keep their defaults.
template <typename Options>
Options read_options(const Section& in) {
  Options options;
  FieldList fields;
  list_fields(options, fields);
  try {
    in["options"].for_each([&](std::string_view name, const Section& value) {
      fields.set(std::string(name), value.text());
    });
  } catch (const InvalidInput& error) {
    require_intact(false, error.what());
  }
  return options;
}

}  // namespace discern::detail
