#pragma once

#include <cstdint>

#include "discern/core/options.hpp"

namespace discern {

/// The models that `Auto` may be made of.
enum class AutoFamily {
  any,
  exportable,  ///< Those that export to C: trees, linear WCSDLSR and rectified LCTL.
  linear,      ///< Linear WCSDLSR alone.
};

struct AutoOptions {
  AutoFamily family = AutoFamily::any;
  std::uint64_t seed = 0;
  /// With `balanced`, the probabilities are those of classes of equal size.
  ClassWeight class_weight = ClassWeight::none;
  Rule rule = Rule::argmax;
  /// Lets a kernel keep training rows as its landmarks, which is a little more accurate.
  bool keep_samples = false;
};

namespace detail {

template <>
inline void list_fields(AutoOptions& options, FieldList& fields) {
  fields.choice("family", options.family, {"any", "exportable", "linear"},
                "the models to choose among");
  fields.seed(options.seed);
  fields.class_weight(options.class_weight);
  fields.rule(options.rule);
  fields.flag("keep_samples", options.keep_samples, "a kernel may hold training rows");
}

}  // namespace detail
}  // namespace discern
