#pragma once

#include <memory>
#include <string>
#include <vector>

#include "discern/auto.hpp"
#include "discern/model/staged_model.hpp"

namespace discern {

/// A classifier that is chosen at run time. It opens every model file.
///
///     AnyClassifier<double> model("lctl");
///     model.set("atoms_per_class", "15");
///     model.fit(X, y);
template <typename Scalar = double, typename Label = std::string>
class AnyClassifier : public Classifier<Scalar, Label> {
 public:
  /// WCSDLSR, with its default options.
  AnyClassifier() : AnyClassifier("wcsdlsr") {}

  /// `method` is one of `methods()`. Any other name throws `InvalidInput`.
  explicit AnyClassifier(const std::string& method, Preset preset = Preset::defaults)
      : Classifier<Scalar, Label>(detail::Methods<Scalar>::make(method, preset)) {}

  /// Takes over any classifier, fitted or not.
  AnyClassifier(const Classifier<Scalar, Label>& classifier)
      : Classifier<Scalar, Label>(classifier) {}

  /// The name of every method.
  static std::vector<std::string> methods() {
    std::vector<std::string> names;
    for (const auto& method : detail::Methods<Scalar>::all()) names.emplace_back(method.name);
    return names;
  }

  /// Opens a model of any kind, from a binary stream, a path or memory. Throws `ModelFileError`.
  static AnyClassifier load(std::istream& in) {
    AnyClassifier loaded;
    loaded.read_with_options(in, [](const detail::Section& file, Index classes) {
      using Staged = detail::StagedModel<Scalar>;
      if (!Staged::is_its_kind(file["model"]["kind"].text()))
        return read_model(file["model"], classes)->fitted();
      return std::make_shared<Staged>(detail::read_stages<Scalar>(file, classes))->fitted();
    });
    return loaded;
  }
  static AnyClassifier load(const std::filesystem::path& path) {
    return detail::load_path<AnyClassifier>(path);
  }
  static AnyClassifier load(const void* bytes, std::size_t size) {
    return detail::load_bytes<AnyClassifier>(bytes, size);
  }

 private:
  friend Classifier<Scalar, Label>;

  static detail::ModelPointer<Scalar> read_model(const detail::Section& in, Index classes) {
    return detail::Methods<Scalar>::read(in, classes);
  }
};

}  // namespace discern
