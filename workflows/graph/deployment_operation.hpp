#pragma once

namespace tutti {

/// The one operation that belongs to the deployment, so that its Task has no instance. This is both
/// its name and its executor's.
inline constexpr const char* uninstall_children_task = "tutti.deployment.uninstall_children";

}  // namespace tutti
