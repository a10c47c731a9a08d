#pragma once

#include "plugins/sdk/registry.hpp"

namespace tutti {

/// The types of Cloudify's plugin for vCloud Director.
[[nodiscard]] Plugin vcloud_plugin();

}  // namespace tutti
