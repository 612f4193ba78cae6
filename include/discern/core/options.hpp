#pragma once

// Each options struct lists its fields once, in a specialisation of `list_fields`. That list serves
// checking, saving, setting by name and help.

#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "discern/core/errors.hpp"
#include "discern/core/types.hpp"

namespace discern {

/// One field of an options struct, as text.
struct OptionInfo {
  std::string name;
  std::string value;    ///< "auto" where the fit chooses it.
  std::string allowed;  ///< For example "a number above 0, or auto".
  std::string help;
};

/// How scores are made from a method's outputs.
enum class Rule {
  argmax,   ///< The outputs are the scores.
  nearest,  ///< Minus the distance to the nearest training sample's outputs, for each class.
};

enum class ClassWeight {
  none,
  balanced,  ///< Each class gets the same total weight.
};

namespace detail {

/// The default of a plain number that the fit chooses unless you give one. It reads as `usual`, and
/// differs from it in the last digits, so that `usual` itself can be given.
constexpr double automatic_near(double usual) {
  return usual * (1 + 1e-14);
}

enum class Range { positive, non_negative, fraction };

class FieldList {
 public:
  /// A number, or a std::optional number that is chosen automatically when empty.
  template <typename Value>
  void number(const char* name, Value& value, Range range, const char* help) {
    using Number = typename Held<Value>::type;
    constexpr bool automatic = !std::is_same_v<Number, Value>;
    const std::optional<Number> now = value;
    const std::string allowed = concat(std::is_integral_v<Number> ? "a whole number" : "a number",
                                       range_text(range), automatic ? ", or auto" : "");
    fields_.push_back({{name, now ? number_text(*now) : "auto", allowed, help},
                       !now || is_in(range, static_cast<double>(*now)),
                       [&value, range](const std::string& text) {
                         const std::optional<Number> given = parse<Number>(text);
                         if (given && is_in(range, static_cast<double>(*given))) {
                           value = *given;
                           return true;
                         }
                         if (!automatic || text != "auto") return false;
                         value = Value();
                         return true;
                       }});
  }

  /// A plain number that is chosen automatically while it has the value `automatic`.
  void number(const char* name, double& value, double automatic, Range range, const char* help) {
    number(name, value, range, help);
    Field& field = fields_.back();
    if (value == automatic) field.info.value = "auto";
    field.info.allowed += ", or auto";
    field.assign = [&value, automatic, given = std::move(field.assign)](const std::string& text) {
      if (text != "auto") return given(text);
      value = automatic;
      return true;
    };
  }

  /// An enum or a bool, with the name of each value in order.
  template <typename Value>
  void choice(const char* name, Value& value, const std::vector<std::string>& names,
              const char* help) {
    const auto now = static_cast<Index>(value);
    const bool valid = now >= 0 && now < count(names);
    fields_.push_back(
        {{name, valid ? names[now] : concat(now), "one of " + comma_list(names), help},
         valid,
         [&value, names](const std::string& text) {
           Index i = 0;
           while (i < count(names) && names[i] != text) ++i;
           if (i < count(names)) value = static_cast<Value>(i);
           return i < count(names);
         }});
  }

  void flag(const char* name, bool& value, const char* help) {
    choice(name, value, {"false", "true"}, help);
  }

  // The fields that many methods have.
  void rule(Rule& value) {
    choice("rule", value, {"argmax", "nearest"}, "largest output, or nearest training sample");
  }
  void class_weight(ClassWeight& value) {
    choice("class_weight", value, {"none", "balanced"}, "balanced weighs every class alike");
  }
  void seed(std::uint64_t& value) {
    number("seed", value, Range::non_negative, "of the random numbers");
  }
  void stopping(int& max_iterations, double& tolerance, const char* measure) {
    number("max_iterations", max_iterations, Range::positive, "the most iterations");
    number("tolerance", tolerance, Range::non_negative, measure);
  }

  std::vector<OptionInfo> describe() const {
    std::vector<OptionInfo> infos;
    infos.reserve(fields_.size());
    for (const Field& field : fields_) infos.push_back(field.info);
    return infos;
  }

  void check() const {
    for (const Field& field : fields_) {
      if (!field.valid) reject_value(field.info, field.info.value);
    }
  }

  /// Returns false if there is no such field, and throws if `text` is no value for it.
  bool set(const std::string& name, const std::string& text) const {
    bool found = false;
    for (const Field& field : fields_) {
      if (field.info.name != name) continue;
      if (!field.assign(text)) reject_value(field.info, text);
      found = true;
    }
    return found;
  }

 private:
  struct Field {
    OptionInfo info;
    bool valid;
    std::function<bool(const std::string&)> assign;
  };

  template <typename Number>
  struct Held {
    using type = Number;
  };
  template <typename Number>
  struct Held<std::optional<Number>> : Held<Number> {};

  static bool is_in(Range range, double value) {
    if (range == Range::fraction) return value >= 0 && value <= 1;
    return std::isfinite(value) && (range == Range::positive ? value > 0 : value >= 0);
  }

  static const char* range_text(Range range) {
    if (range == Range::fraction) return " from 0 to 1";
    return range == Range::positive ? " above 0" : " of at least 0";
  }

  template <typename Number>
  static std::string number_text(Number value) {
    if constexpr (std::is_integral_v<Number>) {
      return std::to_string(value);
    } else {
      return exact_text(value);
    }
  }

  [[noreturn]] static void reject_value(const OptionInfo& info, const std::string& text) {
    reject(info.name, " is ", text, "; it must be ", info.allowed);
  }

  std::vector<Field> fields_;
};

/// Each options struct specialises this. The list refers to `options`, and must not outlive it.
template <typename Options>
void list_fields(Options& options, FieldList& fields);

template <typename Options>
void check_options(Options options) {
  FieldList list;
  list_fields(options, list);
  list.check();
}

inline void check_number(const char* name, double value, Range range) {
  FieldList list;
  list.number(name, value, range, "");
  list.check();
}

}  // namespace detail
}  // namespace discern
