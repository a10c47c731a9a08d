#pragma once

#include "plugins/common/cloud/settings.hpp"
#include "plugins/sdk/registry.hpp"

namespace tutti {

/// The types and tasks of Cloudify's plugin for Google Compute Engine.
[[nodiscard]] Plugin gcp_plugin(const cloud::Settings& settings);

}  // namespace tutti
