#pragma once

#include "plugins/sdk/registry.hpp"

namespace tutti {

/// aiorchestra's TOSCA types for OpenStack.
[[nodiscard]] Plugin aiorchestra_plugin();

}  // namespace tutti
