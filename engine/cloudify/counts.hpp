#pragma once

#include "engine/cloudify/calls.hpp"
#include "engine/cloudify/sections.hpp"
#include "engine/model/plan.hpp"

namespace tutti::cloudify {

/// From `default_instances`, `min_instances` and `max_instances`, the keys of `properties`.
[[nodiscard]] InstanceCount read_count(const Item& properties, const Place& place, Calls& calls);

/// From a node template's `capabilities`, or its older `instances`.
[[nodiscard]] InstanceCount read_node_count(const Parts& node, const Place& place, Calls& calls);

}  // namespace tutti::cloudify
