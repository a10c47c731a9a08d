#pragma once

#include "core/value.hpp"
#include "engine/model/plan.hpp"

// The stored form of a plan. It loses nothing, and every later release must be able to read it.

namespace tutti {

[[nodiscard]] Value encode(const Node& node);
[[nodiscard]] Node decode_node(const Value& value);

[[nodiscard]] Value encode(const Plan& plan);
[[nodiscard]] Plan decode_plan(const Value& value);

}  // namespace tutti
