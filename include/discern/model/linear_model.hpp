#pragma once

#include <filesystem>
#include <istream>
#include <memory>

#include "discern/model/folded_model.hpp"
#include "discern/model/predictor.hpp"

namespace discern {

/// The scores `weights() * x + intercept()`, and the decision rule that the model was fitted with.
/// It opens the file of any linear method, and this header includes no solver.
///
///     auto model = LinearModel<float>::load("faces.model");
///     int label = model.classes()[model.predict_index(x)];
template <typename Scalar = double, typename Label = int>
class LinearModel : public Predictor<Scalar, Label> {
  using Folded = detail::FoldedModel<Scalar>;

 public:
  LinearModel() = default;

  /// Opens any linear model, from a binary stream, a path or memory. It converts between float and
  /// double. Throws `ModelFileError`.
  static LinearModel load(std::istream& in) {
    LinearModel loaded;
    loaded.read(in, [](const detail::Section& file, Index classes) {
      return std::make_shared<Folded>(file, classes);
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
  const typename Folded::Weights& weights() const& {
    const Folded& folded = this->template model_as<Folded>();
    return this->columns() ? folded.wide_weights(*this->columns())
                           : folded.linear_form().map->weights;
  }

  /// One a class.
  const Vector<Scalar>& intercept() const& {
    return this->template model_as<Folded>().linear_form().map->intercept;
  }

  /// The labels, in the order of the weights' rows.
  const std::vector<Label>& classes() const& { return Predictor<Scalar, Label>::classes(); }

  /// A temporary, as in `model.linear_model().weights()`, gives copies, which outlive it.
  typename Folded::Weights weights() const&& { return weights(); }
  Vector<Scalar> intercept() const&& { return intercept(); }
  std::vector<Label> classes() const&& { return classes(); }
};

}  // namespace discern
