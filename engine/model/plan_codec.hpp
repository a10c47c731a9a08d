#pragma once

#include "core/value.hpp"
#include "engine/model/plan.hpp"

// The stored form of a plan. It loses nothing, and every later release must be able to read it.

namespace tutti {

[[nodiscard]] Value encode(const Node& node);
[[nodiscard]] Node decode_node(const Value& value);

[[nodiscard]] Value encode(const Plan& plan);
/// All but its nodes.
[[nodiscard]] Value encode_outline(const Plan& plan);
[[nodiscard]] Plan decode_plan(const Value& value);

// `shown`, and in their stored form the fields that only a TOSCA template fills in, if it has.
[[nodiscard]] Map with_tosca_fields(Map shown, const Operation& operation);
[[nodiscard]] Map with_tosca_fields(Map shown, const Relationship& relationship);
[[nodiscard]] Map with_tosca_fields(Map shown, const Node& node);
[[nodiscard]] Map with_tosca_fields(Map shown, const Workflow& workflow);

}  // namespace tutti
