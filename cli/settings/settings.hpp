#pragma once

#include <functional>

#include "cli/arguments.hpp"

namespace tutti::cli {

/// Throws Error or WrongCall for a value that is no good.
using SettingsCheck = std::function<void(const Arguments&)>;

/// `flags`, with each setting of the daemon that they leave out taken from the environment, or else
/// from the settings file. `--tls-cert` is TUTTI_TLS_CERT in the one and `tls-cert` in the other.
///
/// `check` is called after each value, so that what it throws can be laid at that value's line or
/// variable. A value that another overrides is checked too.
[[nodiscard]] Arguments with_settings(const Arguments& flags, const SettingsCheck& check);

/// The same for a command that needs only the daemon's store, and none of its certificates or
/// plugins.
[[nodiscard]] Arguments with_settings(const Arguments& flags);

/// `flags`, with only `data-dir` and `database` taken from the file that TUTTI_CONFIG names. The
/// daemon's other settings are not meant for a user's own commands.
[[nodiscard]] Arguments with_store_settings(const Arguments& flags);

}  // namespace tutti::cli
