#pragma once

#include <memory>
#include <string>
#include <vector>

#include "discern/core/batch_source.hpp"
#include "discern/core/capabilities.hpp"
#include "discern/core/options.hpp"
#include "discern/core/progress.hpp"
#include "discern/model/fitted_step.hpp"
#include "discern/model/held_out_scores.hpp"
#include "discern/stages/scoring.hpp"

namespace discern::detail {

[[noreturn]] inline void reject_sums(const std::string& what) {
  reject(what, " needs the samples themselves, and cannot be fitted from sums");
}

[[noreturn]] inline void reject_stream(const std::string& what) {
  reject(what, " needs all the samples in memory, and cannot be fitted from a stream");
}

/// A method, or a wrapper around one, behind the public shell. It knows classes only by index, and
/// takes one sample a column. Once fitted or read it never changes.
template <typename Scalar_>
class Model : public Origin, public std::enable_shared_from_this<Model<Scalar_>> {
 public:
  using Scalar = Scalar_;

  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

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
  virtual FitReport fit_sums(const DesignSource<Scalar>& /*source*/,
                             const ProgressCallback& /*progress*/) {
    reject_sums("a " + kind() + " model");
  }
  virtual FitReport fit_stream(const BatchSource<Scalar>& /*source*/,
                               const ProgressCallback& /*progress*/) {
    reject_stream("a " + kind() + " model");
  }

  /// Fits on the features that `front` makes of `data`. A linear method takes them from `designs`.
  virtual FitReport fit_behind(const Stages<Scalar>& front, const DesignSource<Scalar>& /*designs*/,
                               TrainingSet<Scalar> data, const ProgressCallback& progress) {
    const Matrix<Scalar> features = front.outputs(data.view());
    data.replace_samples({features});
    return fit(data, progress);
  }

  /// Whether each class is given the same total weight.
  virtual bool is_balanced() const { return false; }
  /// Whether its first step knows the columns by their numbers, and may take any for codes.
  virtual bool takes_codes() const { return false; }
  virtual ScoreScale score_scale() const = 0;
  /// Gives up the scores that the last `fit` made for rows that it held out, if it did.
  virtual HeldOutScores take_held_out() { return {}; }
  /// Gives them up for their estimate. It is virtual so that a fit without them compiles none.
  virtual std::optional<Estimate> take_estimate(const TrainingSet<Scalar>& /*data*/) { return {}; }

  /// The way from a sample to its scores. They share what was learned, and keep this model alive.
  virtual Stages<Scalar> stages() const = 0;
  virtual Matrix<Scalar> transform(const SampleView<Scalar>& samples) const = 0;
  virtual std::optional<Calibration> calibration() const { return std::nullopt; }
  /// A copy of a linear method with other weights. Null for any other model.
  virtual std::shared_ptr<Model> with_map(const AffineMap<Scalar>& /*map*/) const {
    return nullptr;
  }

  virtual void list_learned(NamedMatrices<Scalar>& /*matrices*/) const {}
  virtual void list_steps(std::vector<FittedStep<Scalar>>& /*steps*/) const {}
  /// How much each input matters, on any scale. Empty if the model cannot tell.
  virtual Vector<double> importances() const { return {}; }

  Fitted<Scalar> fitted() const { return {stages(), calibration(), this->shared_from_this()}; }

  void write_model(Writer& out) const final {
    out.section("model", [&] {
      out.text("kind", kind());
      write(out);
    });
  }

 protected:
  virtual void write(Writer& out) const = 0;
};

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
