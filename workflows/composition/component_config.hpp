#pragma once

#include <string>
#include <string_view>

#include "workflows/composition/attempt.hpp"

// What a Component node says of its deployment, and where that deployment differs from it.

namespace tutti::composition {

/// A part of `resource_config`, such as "blueprint" or "deployment".
[[nodiscard]] Value config_of(const Attempt& attempt, std::string_view part);

/// Without the suffix that `auto_inc_suffix` adds.
[[nodiscard]] std::string configured_id(const Attempt& attempt);
[[nodiscard]] bool is_external(const Attempt& attempt);

/// Secrets in them are calls of get_secret again. Throws Error for data that looks like a call.
[[nodiscard]] Map inputs_for_child(const Attempt& attempt);
/// With those that name its parent and its maker. Throws Error if one holds a secret.
[[nodiscard]] List wanted_labels(const Attempt& attempt);

/// Any of "id", "inputs", "labels", and "update" if its last update did not succeed.
[[nodiscard]] Strings deployment_drift(const Attempt& attempt, const DeploymentRecord& deployment);
/// "id", "archive" or nothing.
[[nodiscard]] Strings blueprint_drift(Attempt& attempt, const DeploymentRecord& deployment);

}  // namespace tutti::composition
