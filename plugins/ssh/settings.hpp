#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "plugins/sdk/context.hpp"

// Readers for `agent_config`, `fabric_env` and the fabric plugin's inputs, which have no schema.
// What is absent, null or '' reads as empty. Each throws Error, naming a setting of the wrong kind.

namespace tutti::ssh {

/// A Compute's `agent_config`, over what that holds under `extra`.
[[nodiscard]] Map host_settings(InstanceContext& host);

/// The first of `names` that is given. A number counts as text, as a password such as 1234 must.
[[nodiscard]] std::string text_of(const Map& settings,
                                  std::initializer_list<std::string_view> names);
[[nodiscard]] Map map_of(const Map& settings, std::string_view name);
/// A lone value is a list of one.
[[nodiscard]] List list_of(const Map& settings, std::string_view name);

/// A number of seconds, which may be written as text.
[[nodiscard]] std::optional<Duration> read_seconds(const Value& value, std::string_view name);

}  // namespace tutti::ssh
