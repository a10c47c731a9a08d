#pragma once

#include "cli/arguments.hpp"
#include "plugins/sdk/registry.hpp"
#include "workflows/manager/settings.hpp"

namespace tutti::cli {

/// The executors that are built in, and those in the plugins folder. Until one of them runs, the
/// data folder is not touched.
[[nodiscard]] Registry load_registry(const Arguments& arguments, const ManagerSettings& settings);

}  // namespace tutti::cli
