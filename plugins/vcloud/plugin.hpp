#pragma once

#include "plugins/common/cloud/settings.hpp"
#include "plugins/sdk/registry.hpp"

namespace tutti {

/// The types and operations of Cloudify's plugin for vCloud Director.
[[nodiscard]] Plugin vcloud_plugin(const cloud::Settings& settings);

}  // namespace tutti
