#pragma once

#include "plugins/sdk/registry.hpp"

namespace tutti {

/// The types of the Cloudify plugin for OCCI clouds.
[[nodiscard]] Plugin occi_plugin();

}  // namespace tutti
