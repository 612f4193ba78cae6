#pragma once

#include <cstdint>

#include "discern/core/options.hpp"

namespace discern {

/// The models that `Auto` may choose among.
enum class AutoFamily {
  any,
  exportable,  ///< Those that export to C and hold no training samples: linear, or rectified LCTL.
  linear,
};

struct AutoOptions {
  AutoFamily family = AutoFamily::any;
  std::uint64_t seed = 0;
  ClassWeight class_weight =
      ClassWeight::none;  ///< With `balanced`, so are the candidates' scores.
  Rule rule = Rule::argmax;
};

namespace detail {

template <>
inline void list_fields(AutoOptions& options, FieldList& fields) {
  fields.choice("family", options.family, {"any", "exportable", "linear"},
                "the models to choose among");
  fields.seed(options.seed);
  fields.class_weight(options.class_weight);
  fields.rule(options.rule);
}

}  // namespace detail
}  // namespace discern
