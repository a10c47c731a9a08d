#pragma once

#include <optional>
#include <string>

#include "plugins/ssh/remote.hpp"

namespace tutti::artifact {

/// Where the operation runs, given its `operation_host`; nothing for this machine. Throws Error for
/// a Compute that has no address, or nothing to log in with.
[[nodiscard]] std::optional<ssh::Job> find_host(OperationContext& context,
                                                const std::string& operation_host);

}  // namespace tutti::artifact
