#pragma once

#include <string>
#include <string_view>

namespace tutti {

/// 64 lower-case hexadecimal digits, as sha256sum prints.
[[nodiscard]] std::string sha256_hex(std::string_view bytes);

}  // namespace tutti
