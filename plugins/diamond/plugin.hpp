#pragma once

#include "plugins/sdk/registry.hpp"

namespace tutti {

/// Lets a blueprint name Diamond's monitoring operations, which workflows skip.
[[nodiscard]] Plugin diamond_plugin();

}  // namespace tutti
