#pragma once

#include <optional>
#include <string_view>

#include "core/time.hpp"

namespace tutti {

/// When the first of the certificates in `pem` expires; nothing if it holds none.
[[nodiscard]] std::optional<Time> earliest_expiry(std::string_view pem);

}  // namespace tutti
