#pragma once

#include "plugins/common/cloud/settings.hpp"
#include "plugins/sdk/registry.hpp"

namespace tutti {

/// The types of the Cloudify plugin for OCCI clouds.
[[nodiscard]] Plugin occi_plugin(const cloud::Settings& settings);

}  // namespace tutti
