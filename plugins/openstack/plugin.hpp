#pragma once

#include "plugins/sdk/registry.hpp"

namespace tutti {

/// The types of Cloudify's OpenStack plugin, generation 2.
[[nodiscard]] Plugin openstack_plugin();

}  // namespace tutti
