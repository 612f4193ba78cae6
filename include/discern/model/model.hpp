#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "discern/core/options.hpp"
#include "discern/core/progress.hpp"
#include "discern/core/training_set.hpp"
#include "discern/model/file/sections.hpp"
#include "discern/model/nearest_sample.hpp"

namespace discern::detail {

struct FoldedSums;

/// Gives a stream's sums, with the classes weighted as asked.
using SumsSource = std::function<FoldedSums(ClassWeight)>;

/// Probabilities are softmax(scores / temperature). Below `threshold` the answer is "unknown".
struct Calibration {
  double temperature = 1;
  double threshold = 0;
};

/// A model that is one affine map, and then its decision rule.
template <typename Scalar>
struct LinearForm {
  const AffineMap<Scalar>* map = nullptr;  ///< Null if the model is not linear.
  const NearestSample<Scalar>* nearest = nullptr;
};

[[noreturn]] inline void reject_sums(const std::string& what) {
  reject(what,
         " needs the samples themselves; from sums only ridge, and lctl with coder=ridge, can be "
         "fitted, with rule=argmax");
}

/// A method, or a wrapper around one, behind the public shell. It knows classes only by index, and
/// takes one sample a column. Once fitted or read it never changes.
template <typename Scalar>
class Model {
 public:
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  /// Its name in a model file.
  virtual std::string kind() const = 0;

  /// The model inside, for a wrapper.
  virtual std::shared_ptr<const Model> inner() const { return nullptr; }

  /// A model with the same options that has learned nothing.
  virtual std::shared_ptr<Model> blank() const = 0;
  virtual void list_options(FieldList& /*fields*/) {}

  virtual FitReport fit(const TrainingSet<Scalar>& data, const ProgressCallback& progress) = 0;
  virtual FitReport fit_sums(const SumsSource& /*source*/, const ProgressCallback& /*progress*/) {
    reject_sums("a " + kind() + " model");
  }

  virtual Index feature_count() const = 0;
  virtual void score(const View<Scalar>& samples, Output<Scalar> scores) const = 0;
  virtual Matrix<Scalar> transform(const View<Scalar>& samples) const = 0;
  virtual LinearForm<Scalar> linear_form() const { return {}; }
  virtual std::optional<Calibration> calibration() const { return std::nullopt; }

  virtual void write(Writer& out) const = 0;
};

template <typename Scalar>
using ModelPointer = std::shared_ptr<const Model<Scalar>>;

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
