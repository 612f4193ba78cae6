#pragma once

// The models that Auto considers for data of a given shape.

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "discern/baselines/dlsr.hpp"
#include "discern/baselines/ridge.hpp"
#include "discern/features/pipeline_model.hpp"
#include "discern/methods/auto/options.hpp"
#include "discern/rectified_lctl.hpp"
#include "discern/wcsdlsr.hpp"

namespace discern::detail {

enum class Candidate { wcsdlsr, without_scatter, dlsr, ridge, rectified, rbf, learned };

struct CandidateInfo {
  Candidate candidate;
  const char* name;
  int cost;         ///< 0 for a linear model, 1 for rectified LCTL, and 2 for a kernel.
  double handicap;  ///< See `Entrant`.
};

struct DataShape {
  Index samples = 0;
  Index features = 0;
  Index classes = 0;
  bool sparse = false;

  bool is_table() const { return !sparse && features <= 256 && 2 * features <= samples; }
};

/// Cheapest first. Tables favour the learned kernel. Wide data, such as pixels, embeddings and gene
/// arrays, has too many features to learn a metric for, and favours the RBF kernel.
inline std::vector<CandidateInfo> candidates_for(const DataShape& shape, AutoFamily family) {
  if (shape.sparse) {
    return {{Candidate::without_scatter, "wcsdlsr beta=0", 0, 0},
            {Candidate::wcsdlsr, "wcsdlsr", 0, 0.005},
            {Candidate::dlsr, "dlsr", 0, 0.005},
            {Candidate::ridge, "ridge", 0, 0.01}};
  }
  const bool table = shape.is_table();
  std::vector<CandidateInfo> list = {
      {Candidate::wcsdlsr, "wcsdlsr", 0, table ? 0.02 : 0.01},
      {Candidate::without_scatter, "wcsdlsr beta=0", 0, table ? 0.02 : 0.01}};
  // Each class needs some atoms or landmarks, and there can be only so many of those.
  if (family != AutoFamily::linear && shape.classes <= 200)
    list.push_back({Candidate::rectified, "rlctl", 1, table ? 0.02 : 0.01});
  if (family != AutoFamily::any || shape.classes > 500) return list;
  list.push_back({Candidate::rbf, "wcsdlsr, rbf kernel", 2, table ? 0.01 : 0});
  if (table || (shape.features <= 1024 && shape.features <= shape.samples))
    list.push_back({Candidate::learned, "wcsdlsr, learned kernel", 2, table ? 0 : 0.01});
  return list;
}

/// An unfitted candidate for a number of samples.
template <typename Scalar>
struct CandidateModel {
  std::shared_ptr<Model<Scalar>> model;
  bool streamed = false;  ///< Its features would not fit in memory, so it is fitted in batches.

  CandidateModel(Candidate candidate, Index samples, const AutoOptions& shared);

 private:
  template <template <typename> class Method>
  void make(typename Method<Scalar>::Options options, const AutoOptions& shared) {
    options.class_weight = shared.class_weight;
    options.rule = shared.rule;
    model = std::make_shared<MethodModel<Method<Scalar>>>(options);
  }

  void make_kernel(Candidate candidate, Index samples, const AutoOptions& shared);
};

template <typename Scalar>
CandidateModel<Scalar>::CandidateModel(Candidate candidate, Index samples,
                                       const AutoOptions& shared) {
  if (candidate == Candidate::wcsdlsr || candidate == Candidate::without_scatter) {
    WCSDLSROptions options;
    if (candidate == Candidate::without_scatter) options.beta = 0;
    make<WCSDLSRMethod>(options, shared);
  } else if (candidate == Candidate::dlsr) {
    make<DLSRMethod>({}, shared);
  } else if (candidate == Candidate::ridge) {
    make<RidgeMethod>({}, shared);
  } else if (candidate == Candidate::rectified) {
    RectifiedLCTLOptions options;
    options.seed = shared.seed;
    make<RectifiedLCTLMethod>(options, shared);
  } else {
    make_kernel(candidate, samples, shared);
  }
}

template <typename Scalar>
void CandidateModel<Scalar>::make_kernel(Candidate candidate, Index samples,
                                         const AutoOptions& shared) {
  // The features are landmarks x samples, and a fit holds them twice.
  constexpr double most_feature_bytes = 1.2e9;
  constexpr int least_landmarks = 1000;
  const double affordable = most_feature_bytes / size_product(sizeof(Scalar), samples);
  std::optional<int> landmarks;
  if (samples > 20'000) landmarks = std::clamp(static_cast<int>(affordable), least_landmarks, 2500);
  streamed = affordable < least_landmarks && shared.rule == Rule::argmax;

  WCSDLSROptions options;
  // Behind a kernel, later steps change almost no answer.
  options.tolerance = candidate == Candidate::rbf ? 2e-3 : 1e-2;
  options.penalty = PenaltyForm::uniform;
  options.max_iterations = streamed ? 12 : 50;
  make<WCSDLSRMethod>(options, shared);
  const FeatureStep step = candidate == Candidate::rbf
                               ? FeatureStep(RbfKernel{landmarks, {}, shared.seed})
                               : FeatureStep(LearnedKernel{landmarks, shared.seed});
  model = std::make_shared<PipelineModel<Scalar>>(std::vector{step}, *model);
}

DISCERN_COMPILE_ONCE(struct CandidateModel);

}  // namespace discern::detail
