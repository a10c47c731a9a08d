#pragma once

#include <string>

#include "plugins/sdk/context.hpp"

namespace tutti {

[[nodiscard]] bool is_loopback(const std::string& address);

/// The host's runtime property `ip`, else its property `ip`; empty if it has neither.
[[nodiscard]] std::string host_address(InstanceContext& host);

/// The host's `agent_config` over the older `cloudify_agent`, and runtime properties of those names
/// over both. Null and empty values are left out.
[[nodiscard]] Map agent_config(InstanceContext& host);

/// Whether the operation's script belongs on `context.instance().host()` and not on this machine.
[[nodiscard]] bool runs_on_host(OperationContext& context);

}  // namespace tutti
