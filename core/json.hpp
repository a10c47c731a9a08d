#pragma once

#include <string>
#include <string_view>

#include "core/value.hpp"

namespace tutti {

/// Whatever walks a Value recurses, so nothing deeper than this is read.
inline constexpr int max_json_depth = 512;

/// Throws Error, with line and column, for what is not JSON or is nested deeper than `max_depth`.
/// Leave room below max_json_depth for input that will be stored inside another document.
[[nodiscard]] Value parse_json(std::string_view text, int max_depth = max_json_depth);

enum class JsonStyle {
  compact,
  indented,
  python,  ///< As json.dumps writes: a space after `,` and `:`, and nothing but ASCII.
};

/// Always valid JSON: bytes that are not UTF-8 become U+FFFD, and a number that is not finite
/// becomes the string "inf", "-inf" or "nan".
[[nodiscard]] std::string to_json(const Value& value, JsonStyle style = JsonStyle::compact);

/// Whether `json`, from to_json, holds no such stand-in, and so reads back as the very same value.
[[nodiscard]] bool is_lossless(std::string_view json);

}  // namespace tutti
