#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tutti {

[[nodiscard]] std::string to_base64(std::string_view bytes);
/// With - and _, and without padding, as in a JWT.
[[nodiscard]] std::string to_base64_url(std::string_view bytes);
/// White space is skipped. Nothing for text that is not Base64.
[[nodiscard]] std::optional<std::string> from_base64(std::string_view text);

}  // namespace tutti
