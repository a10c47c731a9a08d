#pragma once

#include "engine/parse.hpp"
#include "plugins/sdk/registry.hpp"
#include "workflows/manager/settings.hpp"

namespace tutti {

/// How a manager with these plugins reads a blueprint, less what needs its store. The registry must
/// outlive the result.
[[nodiscard]] ParseOptions parse_options(const ImportSettings& settings, const Registry& registry);

}  // namespace tutti
