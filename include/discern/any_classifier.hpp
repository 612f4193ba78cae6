#pragma once

#include <memory>
#include <string>
#include <vector>

#include "discern/auto.hpp"
#include "discern/baselines/dksvd.hpp"
#include "discern/baselines/dlsr.hpp"
#include "discern/baselines/dtl.hpp"
#include "discern/baselines/ksvd.hpp"
#include "discern/baselines/lcksvd.hpp"
#include "discern/baselines/llc.hpp"
#include "discern/baselines/ridge.hpp"
#include "discern/baselines/src.hpp"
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

/// The one list of methods.
template <typename Scalar>
auto Methods<Scalar>::all() -> const std::vector<Entry>& {
  static const std::vector<Entry> entries = {
      entry<LCTLMethod>(),    entry<WCSDLSRMethod>(), entry<RidgeMethod>(),
      entry<DLSRMethod>(),    entry<DTLMethod>(),     entry<SRCMethod>(),
      entry<LLCMethod>(),     entry<KSVDMethod>(),    entry<DKSVDMethod>(),
      entry<LCKSVD1Method>(), entry<LCKSVD2Method>(), entry<RectifiedLCTLMethod>(),
      entry<AutoModel>(),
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
  reject_file(ModelFileError::Cause::newer, "the file holds a model of the unknown kind ", kind,
              "; update discern");
}

DISCERN_COMPILE_ONCE(struct Methods);

}  // namespace detail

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
    loaded.read_with_options(
        in, [](const detail::Section& file, Index classes) -> detail::ModelPointer<Scalar> {
          using Folded = detail::FoldedModel<Scalar>;
          if (file["model"]["kind"].text() == Folded::name)
            return std::make_shared<Folded>(file, classes);
          return read_model(file["model"], classes);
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
