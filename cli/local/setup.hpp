#pragma once

#include "cli/arguments.hpp"
#include "workflows/manager/settings.hpp"

// What the options mean for work that is done in this process.

namespace tutti::cli {

[[nodiscard]] Path data_folder(const Arguments& arguments);

/// Where `validate` and `plan`, which have no store, keep what they fetch. Empty if nowhere.
[[nodiscard]] Path import_cache();

/// A daemon refuses private addresses. A user's own command may use any that the user can reach.
[[nodiscard]] ImportSettings import_settings(const Arguments& arguments, bool for_daemon = false);

[[nodiscard]] Duration shutdown_grace(const Arguments& arguments);

[[nodiscard]] ManagerSettings manager_settings(const Arguments& arguments,
                                               ManagerSettings::Role role);

/// Empty for SQLite.
[[nodiscard]] std::string database_url(const Arguments& arguments);

}  // namespace tutti::cli
