#pragma once

#include <string>

#include "plugins/gcp/step.hpp"

namespace tutti::gcp {

/// The path of the machine that a relationship's input `instance_name` names, in the zone of its
/// source. Throws Error if that is unset.
[[nodiscard]] std::string instance_path(Step& step);

/// The same machine; nothing if it was never made, or is gone.
[[nodiscard]] std::optional<Value> find_instance(Step& step);

/// A machine's first network interface; null if it has none.
[[nodiscard]] Value first_interface(const Value& instance);

/// That interface's one external address, with its `name` and `natIP`; null if it has none.
[[nodiscard]] Value access_config(const Value& instance);

/// Asks for an ephemeral address, unless a `natIP` is added.
[[nodiscard]] Map new_access_config();

}  // namespace tutti::gcp
