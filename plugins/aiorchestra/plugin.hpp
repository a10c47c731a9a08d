#pragma once

#include "plugins/common/cloud/settings.hpp"
#include "plugins/sdk/registry.hpp"

namespace tutti {

/// aiorchestra's TOSCA types for OpenStack, and their operations.
[[nodiscard]] Plugin aiorchestra_plugin(const cloud::Settings& settings);

}  // namespace tutti
