#pragma once

#include "discern/model/predictor.hpp"
#include "discern/stages/stored_stages.hpp"

namespace discern {

/// A saved model, for serving. It opens every kind but SRC, LLC and the K-SVDs, which need a coder,
/// and this header includes no solver.
///
///     const auto model = FittedModel<>::load("churn.model");
///     Row row = model.row();
///     row.set("plan", "Month-to-month");
///     std::string label = model.predict(row);
///
/// Its calls are those of `Predictor`, in model/predictor.hpp.
template <typename Scalar = double, typename Label = std::string>
class FittedModel : public Predictor<Scalar, Label> {
 public:
  FittedModel() = default;

  /// Takes over any fitted model.
  FittedModel(const Predictor<Scalar, Label>& model) : Predictor<Scalar, Label>(model) {}

  /// Opens a model from a binary stream, a path or memory. It converts between float and double.
  /// Throws `ModelFileError`.
  static FittedModel load(std::istream& in) {
    FittedModel loaded;
    loaded.read(in, detail::read_stages<Scalar>);
    return loaded;
  }
  static FittedModel load(const std::filesystem::path& path) {
    return detail::load_path<FittedModel>(path);
  }
  static FittedModel load(const void* bytes, std::size_t size) {
    return detail::load_bytes<FittedModel>(bytes, size);
  }
};

}  // namespace discern
