#pragma once

#include "cli/arguments.hpp"
#include "plugins/sdk/registry.hpp"
#include "workflows/manager/settings.hpp"

// What the options mean for work that is done in this process.

namespace tutti::cli {

[[nodiscard]] Path data_folder(const Arguments& arguments);

/// The user's own commands may import from any address that the user can reach.
[[nodiscard]] ImportSettings import_settings(const Arguments& arguments);

/// The executors that are built in, and those in the plugins folder.
[[nodiscard]] Registry load_registry(const Arguments& arguments);

}  // namespace tutti::cli
