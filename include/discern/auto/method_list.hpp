#pragma once

// The one list of methods. Everything that takes a method by its name reads it.

#include <memory>
#include <string>
#include <vector>

#include "discern/auto/auto_model.hpp"
#include "discern/baselines/dksvd.hpp"
#include "discern/baselines/dlsr.hpp"
#include "discern/baselines/dtl.hpp"
#include "discern/baselines/ksvd.hpp"
#include "discern/baselines/lcksvd.hpp"
#include "discern/baselines/llc.hpp"
#include "discern/baselines/ridge.hpp"
#include "discern/baselines/src.hpp"
#include "discern/boosted_trees.hpp"
#include "discern/calibrated.hpp"
#include "discern/features/pipeline.hpp"
#include "discern/lctl.hpp"
#include "discern/wcsdlsr.hpp"

namespace discern {

enum class Preset {
  defaults,
  paper,  ///< The published settings of LCTL and WCSDLSR. Other methods keep their defaults.
};

namespace detail {

template <typename Options, typename = void>
inline constexpr bool has_paper_preset = false;

template <typename Options>
inline constexpr bool has_paper_preset<Options, std::void_t<decltype(Options::paper())>> = true;

template <typename Scalar>
struct Methods {
  struct Entry {
    const char* name;
    ModelPointer<Scalar> (*make)(Preset);
    ModelPointer<Scalar> (*read)(const Section&, Index);
  };

  static const std::vector<Entry>& all();
  static ModelPointer<Scalar> make(const std::string& name, Preset preset);
  static ModelPointer<Scalar> read(const Section& in, Index classes);

 private:
  template <template <typename> class Method>
  static Entry entry() {
    using Made = ModelOf<Method<Scalar>>;
    using Options = typename Made::Options;
    return {Method<Scalar>::name,
            []([[maybe_unused]] Preset preset) -> ModelPointer<Scalar> {
              if constexpr (has_paper_preset<Options>) {
                if (preset == Preset::paper) return std::make_shared<Made>(Options::paper());
              }
              return std::make_shared<Made>(Options());
            },
            [](const Section& in, Index classes) -> ModelPointer<Scalar> {
              return std::make_shared<Made>(in, classes);
            }};
  }
};

template <typename Scalar>
auto Methods<Scalar>::all() -> const std::vector<Entry>& {
  static const std::vector<Entry> entries = {
      entry<LCTLMethod>(),         entry<WCSDLSRMethod>(), entry<RidgeMethod>(),
      entry<DLSRMethod>(),         entry<DTLMethod>(),     entry<SRCMethod>(),
      entry<LLCMethod>(),          entry<KSVDMethod>(),    entry<DKSVDMethod>(),
      entry<LCKSVD1Method>(),      entry<LCKSVD2Method>(), entry<RectifiedLCTLMethod>(),
      entry<BoostedTreesMethod>(), entry<AutoModel>(),
  };
  return entries;
}

template <typename Scalar>
ModelPointer<Scalar> Methods<Scalar>::make(const std::string& name, Preset preset) {
  std::vector<std::string> names;
  for (const Entry& method : all()) {
    if (name == method.name) return method.make(preset);
    names.emplace_back(method.name);
  }
  reject("there is no method ", name, "; the methods are ", comma_list(names));
}

template <typename Scalar>
ModelPointer<Scalar> Methods<Scalar>::read(const Section& in, Index classes) {
  const std::string kind = in["kind"].text();
  if (kind == PipelineModel<Scalar>::name)
    return std::make_shared<PipelineModel<Scalar>>(in, read(in["model"], classes));
  if (kind == CalibratedModel<Scalar>::name)
    return std::make_shared<CalibratedModel<Scalar>>(in, read(in["model"], classes), classes);
  for (const Entry& method : all()) {
    if (kind == method.name) return method.read(in, classes);
  }
  reject_unknown("model", kind);
}

template <typename Scalar>
ModelPointer<Scalar> read_any_model(const Section& in, Index classes) {
  return Methods<Scalar>::read(in, classes);
}

DISCERN_COMPILE_ONCE(struct Methods);
DISCERN_COMPILE_ONCE(class AutoModel);

}  // namespace detail

}  // namespace discern
