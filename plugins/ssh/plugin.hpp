#pragma once

#include <memory>

#include "plugins/common/file_policy.hpp"
#include "plugins/script/plugin.hpp"

namespace tutti {

namespace ssh {
class Remote;
}

/// All share their connections. Nothing is started or written until an operation runs.
struct SshPlugins {
  Executor run_on_host;  ///< For ScriptSettings::run_on_host.
  Plugin fabric;
  std::shared_ptr<ssh::Remote> remote;
};

[[nodiscard]] SshPlugins ssh_plugins(const ScriptSettings& settings, const FilePolicy& file_policy);

}  // namespace tutti
