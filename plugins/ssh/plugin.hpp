#pragma once

#include "plugins/script/plugin.hpp"

namespace tutti {

/// The two share their connections. Nothing is started or written until an operation runs.
struct SshPlugins {
  Executor run_on_host;  ///< For ScriptSettings::run_on_host.
  Plugin fabric;
};

[[nodiscard]] SshPlugins ssh_plugins(const ScriptSettings& settings);

}  // namespace tutti
