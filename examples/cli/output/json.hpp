#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace discern::cli {

using Json = nlohmann::ordered_json;

/// A label in another encoding than UTF-8 gets replacement characters.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

inline Json number_or_null(const std::optional<double>& number) {
  return number ? Json(*number) : Json();
}

}  // namespace discern::cli
