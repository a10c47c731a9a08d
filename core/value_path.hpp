#pragma once

#include <optional>

#include "core/value.hpp"

namespace tutti {

/// Sets the value that a path of keys leads to, or erases it when given nothing. Setting makes a
/// map of whatever lies on the way. An empty path changes nothing.
void change_at(Map& map, const Strings& path, std::optional<Value> value);

/// How many lists and maps lie inside one another; 0 for a scalar.
[[nodiscard]] int depth_of(const Value& value);

}  // namespace tutti
