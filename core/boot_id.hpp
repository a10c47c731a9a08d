#pragma once

#include <string>

namespace tutti {

/// Changes when the machine restarts; where the system does not say, at every call.
[[nodiscard]] std::string boot_id();

}  // namespace tutti
