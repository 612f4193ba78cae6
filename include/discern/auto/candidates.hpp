#pragma once

// The models that Auto considers.

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "discern/auto/options.hpp"
#include "discern/boosted_trees.hpp"
#include "discern/features/pipeline_model.hpp"
#include "discern/rectified_lctl.hpp"
#include "discern/wcsdlsr.hpp"

namespace discern::detail {

/// What the candidates know of the data, and of what is asked.
struct Occasion {
  AutoOptions options;
  Index samples = 0;
  Index features = 0;
  Index classes = 0;
  bool sparse = false;
  bool has_categories = false;

  /// Such as pixels, embeddings and gene arrays.
  bool is_wide() const { return !has_categories && (features > 256 || 2 * features > samples); }
  bool may_curve() const { return options.family != AutoFamily::linear && !sparse; }
  /// Each class needs some landmarks, and there can be only so many of those.
  bool suits_kernels() const {
    return may_curve() && options.family == AutoFamily::any && classes <= 500;
  }
};

/// Of fitting a model, storing it and running it.
enum class Cost { low, medium, high };

template <typename Scalar>
struct Candidate {
  const char* name;
  Cost cost;
  bool (*suits)(const Occasion&);
  ModelPointer<Scalar> (*make)(const Occasion&);

  /// Cheapest first. The first is linear, and suits any data.
  static const std::vector<Candidate>& all();

 private:
  template <template <typename> class Method>
  static ModelPointer<Scalar> method(typename Method<Scalar>::Options options,
                                     const Occasion& occasion) {
    options.rule = occasion.options.rule;
    return std::make_shared<MethodModel<Method<Scalar>>>(options);
  }

  static ModelPointer<Scalar> linear(const Occasion& occasion) {
    WCSDLSROptions options;
    // The scatter term helps where there are few samples for the features, and else hides rare
    // classes.
    if (occasion.sparse || !occasion.is_wide()) options.beta = 0;
    return method<WCSDLSRMethod>(options, occasion);
  }

  static ModelPointer<Scalar> trees(const Occasion& occasion) {
    BoostedTreesOptions options;
    options.seed = occasion.options.seed;
    return method<BoostedTreesMethod>(options, occasion);
  }

  static ModelPointer<Scalar> rectified(const Occasion& occasion) {
    RectifiedLCTLOptions options;
    options.seed = occasion.options.seed;
    return method<RectifiedLCTLMethod>(options, occasion);
  }

  /// Behind a kernel, WCSDLSR's later steps change almost no answer.
  template <typename Kernel>
  static ModelPointer<Scalar> behind(const Occasion& occasion) {
    Kernel kernel;
    kernel.seed = occasion.options.seed;
    kernel.keep_samples = occasion.options.keep_samples;
    // A table's few features need fewer landmarks than pixels do.
    const Index enough =
        occasion.is_wide()
            ? 2000
            : std::clamp<Index>(greater(occasion.samples / 8, 64 * occasion.classes), 800, 2500);
    if (occasion.samples > enough && (!kernel.keep_samples || 2 * occasion.samples > 5 * enough))
      kernel.landmarks = static_cast<int>(enough);
    WCSDLSROptions options;
    options.tolerance = std::is_same_v<Kernel, RbfKernel> ? 2e-3 : 1e-2;
    options.penalty = PenaltyForm::uniform;
    options.max_iterations = 50;
    return std::make_shared<PipelineModel<Scalar>>(std::vector<FeatureStep>{kernel},
                                                   *method<WCSDLSRMethod>(options, occasion));
  }
};

template <typename Scalar>
auto Candidate<Scalar>::all() -> const std::vector<Candidate>& {
  using Data = const Occasion&;
  static const std::vector<Candidate> list = {
      {"wcsdlsr", Cost::low, [](Data) { return true; }, linear},
      // Many classes of images are slow for trees, and no match for a kernel.
      {"trees", Cost::medium,
       [](Data data) {
         return data.may_curve() && data.options.rule == Rule::argmax &&
                (!data.is_wide() || data.classes <= 5);
       },
       trees},
      {"rlctl", Cost::high,
       [](Data data) {
         return data.may_curve() && data.options.family == AutoFamily::exportable &&
                data.classes <= 200;
       },
       rectified},
      {"wcsdlsr, rbf kernel", Cost::high, [](Data data) { return data.suits_kernels(); },
       behind<RbfKernel>},
      {"wcsdlsr, learned kernel", Cost::high,
       [](Data data) { return data.suits_kernels() && !data.is_wide() && !data.has_categories; },
       behind<LearnedKernel>},
  };
  return list;
}

DISCERN_COMPILE_ONCE(struct Candidate);

}  // namespace discern::detail
