#pragma once

namespace tutti {

// What a workflow's step tells an operation's task, among its extra inputs. No executor sees them
// as inputs.

inline constexpr const char* step_host_input = "tosca.host";        ///< The step's operation_host.
inline constexpr const char* step_outputs_input = "tosca.outputs";  ///< The workflow's mappings.

}  // namespace tutti
