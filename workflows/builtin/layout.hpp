#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "core/value.hpp"
#include "engine/model/instance.hpp"
#include "workflows/graph/build_graph.hpp"

// A layout is the instances that a scale or an update is heading for. It is worked out once, before
// anything runs, and kept in the notes until its time comes.

namespace tutti {

/// Where each instance is and what it links to, without its state.
[[nodiscard]] Value encode_layout(const std::vector<Instance>& instances);

/// The layout's instances. Those that `current` has too keep their state and system properties.
/// Throws Error unless it leaves out exactly `leaving`: other workflows may have run between a
/// failure and its resume, and what they made must not be dropped from the record.
[[nodiscard]] std::vector<Instance> decode_layout(const Value& layout, const Topology& current,
                                                  const InstanceIds& leaving);

/// The instances of `topology` that `other` lacks.
[[nodiscard]] InstanceIds only_in(const Topology& topology, const Topology& other);

/// What one of `node`'s relationships is in `other`, the same node in another plan; null if
/// nothing. Those with the same type, target and name are paired in their order.
[[nodiscard]] const Relationship* counterpart(const Node& node, const Relationship& relationship,
                                              const Node& other);

using LinkNames = std::unordered_set<std::string>;

/// Names a link in a way that holds from one plan to the next, as its position does not: links of
/// counterparts have the same name.
[[nodiscard]] std::string link_name(const Topology& topology, const Instance& source,
                                    const Link& link);
[[nodiscard]] LinkNames link_names(const Topology& topology);

}  // namespace tutti
