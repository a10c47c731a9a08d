#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// UTF-8 text, taken character by character.

namespace tutti {

[[nodiscard]] std::size_t count_code_points(std::string_view text);

/// Beyond ASCII, these need the C.UTF-8 locale to be installed.
[[nodiscard]] std::string to_lower(std::string_view text);
[[nodiscard]] std::string to_upper(std::string_view text);

}  // namespace tutti
