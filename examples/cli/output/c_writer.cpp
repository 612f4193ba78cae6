#include "output/c_writer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "readers/cells.hpp"

namespace discern::cli {
namespace {

bool is_c_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool is_in_c_names(char c) {
  return is_c_letter(c) || (c >= '0' && c <= '9') || c == '_';
}

template <class Real>
std::string c_constant(Real value) {
  constexpr Real largest = std::numeric_limits<Real>::max();
  std::array<char, 32> digits{};
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(),
                        std::clamp(value, -largest, largest), std::chars_format::scientific)
              .ptr};
}

}  // namespace

bool is_c_name(const std::string& name) {
  return !name.empty() && is_c_letter(name[0]) &&
         std::all_of(name.begin(), name.end(), is_in_c_names);
}

std::string c_string(const std::string& text) {
  std::string literal = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = is_in_c_names(c) || c == ' ' || c == '-' || c == '.';
    literal += plain ? std::string(1, c) : concat('\\', byte / 64, byte / 8 % 8, byte % 8);
  }
  return literal + '"';
}

std::string c_double(double value) {
  return c_constant(value);
}

std::string CWriter::real(double value) const {
  if (std::isnan(value)) return "NAN";
  if (!single_) return c_constant(value);
  if (std::isfinite(value) && std::abs(value) > std::numeric_limits<float>::max())
    refuse("the model holds ", value, ", which does not fit a float; leave out --float");
  return c_constant(static_cast<float>(value)) + '$';
}

double CWriter::kept_cut(double cut) const {
  if (!single_ || !(std::abs(cut) < std::numeric_limits<float>::max())) return cut;
  // The value with few digits that rounds to the same float would count as not above it.
  const auto rounded = static_cast<float>(cut);
  const bool is_above = parse_number(c_constant(rounded)) > cut;
  return is_above ? std::nextafter(rounded, -std::numeric_limits<float>::max()) : rounded;
}

void CWriter::add_text(const std::string& text) {
  for (const char c : text) {
    if (c == '@') {
      text_ += prefix_;
    } else if (c != '$' || single_) {
      text_ += c == '$' ? 'f' : c;
    }
  }
}

}  // namespace discern::cli
