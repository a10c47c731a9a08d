#pragma once

#include "plugins/sdk/registry.hpp"

namespace tutti {

/// The types of Cloudify's plugin for Google Compute Engine.
[[nodiscard]] Plugin gcp_plugin();

}  // namespace tutti
