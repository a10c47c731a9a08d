#pragma once

#include "plugins/ssh/remote.hpp"

// The fabric plugin's tasks. Both throw Error for inputs that they cannot use.

namespace tutti::ssh {

[[nodiscard]] Outcome run_fabric_script(Remote& remote, OperationContext& context);
[[nodiscard]] Outcome run_fabric_commands(Remote& remote, OperationContext& context);

}  // namespace tutti::ssh
