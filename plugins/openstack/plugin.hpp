#pragma once

#include "plugins/common/cloud/settings.hpp"
#include "plugins/sdk/registry.hpp"

namespace tutti {

/// The types and operations of Cloudify's OpenStack plugin, generation 2.
[[nodiscard]] Plugin openstack_plugin(const cloud::Settings& settings);

}  // namespace tutti
