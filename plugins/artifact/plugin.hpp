#pragma once

#include "plugins/ssh/plugin.hpp"

namespace tutti {

/// The executors of TOSCA's implementation artifacts: `artifact.bash`, `artifact.python` and
/// `artifact.ansible`.
[[nodiscard]] Plugin artifact_plugin(const ScriptSettings& settings, const SshPlugins& ssh);

}  // namespace tutti
