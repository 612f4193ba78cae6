#pragma once

// The list of the steps that a pipeline can have.

#include <memory>
#include <string_view>
#include <variant>
#include <vector>

#include "discern/features/impute.hpp"
#include "discern/features/learned_kernel.hpp"
#include "discern/features/one_hot.hpp"
#include "discern/features/random_projection.hpp"
#include "discern/features/rbf_kernel.hpp"
#include "discern/features/scaling.hpp"

namespace discern {

/// One step of a `Pipeline`, with its options.
using FeatureStep = std::variant<StandardScaling, UnitLength, RandomProjection, RbfKernel, OneHot,
                                 Impute, LearnedKernel>;

namespace detail {

template <typename Scalar>
struct Maps {
  using Pointer = std::unique_ptr<FeatureMap<Scalar>>;

  static Pointer make(const FeatureStep& step);

  /// A map with default options, by its name in a model file.
  static Pointer of_kind(std::string_view kind);

 private:
  static Pointer of(StandardScaling /*step*/) { return std::make_unique<StandardMap<Scalar>>(); }
  static Pointer of(UnitLength /*step*/) { return std::make_unique<UnitMap<Scalar>>(); }
  static Pointer of(const RandomProjection& step) {
    return std::make_unique<ProjectionMap<Scalar>>(step);
  }
  static Pointer of(const RbfKernel& step) { return std::make_unique<RbfMap<Scalar>>(step); }
  static Pointer of(const LearnedKernel& step) {
    return std::make_unique<LearnedMap<Scalar>>(step);
  }
  static Pointer of(const OneHot& step) { return std::make_unique<OneHotMap<Scalar>>(step); }
  static Pointer of(Impute /*step*/) { return std::make_unique<ImputeMap<Scalar>>(); }

  template <typename... Steps>
  static std::vector<FeatureStep> one_of_each(const std::variant<Steps...>& /*any*/) {
    return {Steps()...};
  }
};

template <typename Scalar>
auto Maps<Scalar>::make(const FeatureStep& step) -> Pointer {
  return std::visit([](const auto& options) { return of(options); }, step);
}

template <typename Scalar>
auto Maps<Scalar>::of_kind(std::string_view kind) -> Pointer {
  for (const FeatureStep& step : one_of_each(FeatureStep())) {
    if (Pointer map = make(step); map->kind() == kind) return map;
  }
  reject_unknown("step", kind);
}

DISCERN_COMPILE_ONCE(struct Maps);

}  // namespace detail

/// The options of a step, as text. It is a template so that only its callers compile the steps.
template <typename Scalar = double>
std::vector<OptionInfo> describe_options(const FeatureStep& step) {
  const auto map = detail::Maps<Scalar>::make(step);
  detail::FieldList fields;
  map->list_options(fields);
  return fields.describe();
}

}  // namespace discern
