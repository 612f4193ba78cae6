#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "errors.hpp"

namespace discern::cli {

bool is_c_name(const std::string& name);

/// A string literal in which no text can end the string, form a trigraph or hold an @ or a $.
std::string c_string(const std::string& text);

/// The text of a C header. In all that it is given, @ stands for the prefix of the names, and $ for
/// the suffix of float constants and functions.
class CWriter {
 public:
  CWriter(std::string prefix, bool single) : prefix_(std::move(prefix)), single_(single) {}

  const std::string& text() const { return text_; }

  template <class... Parts>
  void add(const Parts&... parts) {
    add_text(concat(parts...));
  }

  /// Adds a piece of code unless it is there already.
  void need(const char* code) {
    if (added_.insert(code).second) add_text(code);
  }

  /// A constant of the type @_real. Infinity becomes the largest number, which -Ofast can handle.
  std::string real(double value) const;

  /// A constant that the same values lie above as above `cut`. In float that holds for values of
  /// up to six digits.
  double kept_cut(double cut) const;

  /// `static const TYPE @_NAME[]` of whole numbers, or of constants as text. C has no empty arrays,
  /// so `filler` stands in one.
  template <class Item>
  void add_array(const std::string& type, const std::string& name, const std::vector<Item>& items,
                 const char* filler = "0") {
    std::string line = items.empty() ? concat(" ", filler) : "";
    add("static const ", type, " @_", name, "[] = {\n");
    for (const Item& item : items) {
      const std::string& next = text_of(item);
      if (!line.empty() && line.size() + next.size() > 96) add(" ", std::exchange(line, ""), "\n");
      line.append(" ").append(next).append(",");
    }
    add(" ", line, "\n};\n");
  }

  void add_strings(const std::string& name, std::vector<std::string> texts) {
    for (std::string& text : texts) text = c_string(text);
    add_array("char *const", name, texts);
  }

  /// Any Eigen matrix, in the order of its memory, or a std::vector.
  template <class Reals>
  void add_reals(const std::string& name, const Reals& values) {
    std::vector<std::string> texts(values.size());
    for (std::size_t i = 0; i < texts.size(); ++i) texts[i] = real(values.data()[i]);
    add_array("@_real", name, texts);
  }

  void add_real(const std::string& name, double value) {
    add("static const @_real @_", name, " = ", real(value), ";\n");
  }

 private:
  void add_text(const std::string& text);

  static const std::string& text_of(const std::string& text) { return text; }
  template <class Whole>
  static std::string text_of(Whole number) {
    return std::to_string(number);
  }

  std::string prefix_;
  bool single_;
  std::string text_;
  std::set<const char*> added_;
};

/// A constant of the type double, with all its digits.
std::string c_double(double value);

/// Such as {1, 2.5}.
template <class First, class... Rest>
std::string c_braces(const First& first, const Rest&... rest) {
  return concat("{", first, concat(", ", rest)..., "}");
}

}  // namespace discern::cli
