#pragma once

#include "core/value.hpp"
#include "engine/cloudify/calls.hpp"
#include "engine/cloudify/dsl.hpp"

namespace tutti::cloudify {

/// Checks the settings, and returns them as they were written.
[[nodiscard]] Map read_deployment_settings(const Item& written, Calls& calls);

}  // namespace tutti::cloudify
