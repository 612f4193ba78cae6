#pragma once

#include <filesystem>
#include <istream>
#include <memory>

#include "discern/model/predictor.hpp"
#include "discern/stages/stored_stages.hpp"

namespace discern {

/// The scores `weights() * x + intercept()`, and the decision rule that the model was fitted with.
/// It opens the file of any linear method, and this header includes no solver.
///
///     auto model = LinearModel<float>::load("faces.model");
///     int label = model.classes()[model.predict_index(x)];
template <typename Scalar = double, typename Label = int>
class LinearModel : public Predictor<Scalar, Label> {
  using Weights = typename detail::Scoring<Scalar>::Weights;

 public:
  LinearModel() = default;

  /// Opens any linear model, from a binary stream, a path or memory. It converts between float and
  /// double. Throws `ModelFileError`.
  static LinearModel load(std::istream& in) {
    LinearModel loaded;
    loaded.read(in, [](const detail::Section& file, Index classes) {
      detail::Fitted<Scalar> stored = detail::read_stages<Scalar>(file, classes);
      if (stored.linear_map() != nullptr) return stored;
      detail::reject_file(ModelFileError::Cause::other_method, "the file's ",
                          file["model"]["kind"].text(),
                          " model is not linear; FittedModel or AnyClassifier opens it");
    });
    return loaded;
  }
  static LinearModel load(const std::filesystem::path& path) {
    return detail::load_path<LinearModel>(path);
  }
  static LinearModel load(const void* bytes, std::size_t size) {
    return detail::load_bytes<LinearModel>(bytes, size);
  }

  /// Classes x features. A model of sparse data holds only the columns that occurred, and makes
  /// this matrix on the first call.
  const Weights& weights() const& {
    map();
    return this->scoring().wide_weights();
  }

  /// One a class.
  const Vector<Scalar>& intercept() const& { return map().intercept; }

  /// The labels, in the order of the weights' rows.
  const std::vector<Label>& classes() const& { return Predictor<Scalar, Label>::classes(); }

  /// A temporary, as in `model.linear_model().weights()`, gives copies, which outlive it.
  Weights weights() const&& { return weights(); }
  Vector<Scalar> intercept() const&& { return intercept(); }
  std::vector<Label> classes() const&& { return classes(); }

 private:
  const AffineMap<Scalar>& map() const {
    const AffineMap<Scalar>* const own = this->fitted().linear_map();
    detail::require(
        own != nullptr,
        "this linear object was assigned another model through a reference to its base");
    return *own;
  }
};

}  // namespace discern
