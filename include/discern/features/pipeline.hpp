#pragma once

#include <memory>
#include <vector>

#include "discern/features/pipeline_model.hpp"
#include "discern/model/classifier.hpp"

namespace discern {

/// Steps in front of any classifier. It is a classifier itself: `fit` fits the steps too, and
/// `save` writes one file. `set` reaches the options of the steps and of the classifier.
///
///     Pipeline model({StandardScaling(), RbfKernel()}, WCSDLSR<float>());
///     model.fit(X, y);
template <typename Inner>
class Pipeline : public Classifier<typename Inner::Scalar, typename Inner::Label> {
  using Base = Classifier<typename Inner::Scalar, typename Inner::Label>;

 public:
  using Scalar = typename Inner::Scalar;

  Pipeline() : Pipeline({}, Inner()) {}

  /// The steps are applied in order. Only the options of `classifier` are taken.
  explicit Pipeline(const std::vector<FeatureStep>& steps, const Inner& classifier = Inner())
      : Base(std::make_shared<Model>(steps, Base::recipe_of(classifier))) {}

  /// The fitted classifier, which takes `features(X)`. Before `fit` it throws `NotFitted`.
  Inner classifier() const {
    return this->template around<Inner>(*this->template model_as<Model>().classifier(), true);
  }

  /// What the fitted steps make of X, as a dense matrix with one sample a row.
  template <typename Samples>
  Matrix<Scalar> features(const Samples& X) const {
    const Model& steps = this->template model_as<Model>();
    return this->scoring().mapped(this->input(X).samples(),
                                  [&](const auto& part) { return steps.features(part); });
  }

  /// Opens a model of this kind, from a binary stream, a path or memory. Throws `ModelFileError`.
  static Pipeline load(std::istream& in) { return Base::template load_as<Pipeline>(in); }
  static Pipeline load(const std::filesystem::path& path) {
    return detail::load_path<Pipeline>(path);
  }
  static Pipeline load(const void* bytes, std::size_t size) {
    return detail::load_bytes<Pipeline>(bytes, size);
  }

 private:
  friend Base;
  using Model = detail::PipelineModel<Scalar>;

  static detail::ModelPointer<Scalar> read_model(const detail::Section& in, Index classes) {
    detail::check_kind(in, Model::name);
    return std::make_shared<Model>(in, Base::template read_model_of<Inner>(in["model"], classes));
  }
};

}  // namespace discern
