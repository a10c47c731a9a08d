#pragma once

#include <string_view>

namespace tutti {

/// This release, such as "1.2.3".
[[nodiscard]] std::string_view version();

}  // namespace tutti
