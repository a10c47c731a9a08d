#pragma once

#include <functional>
#include <string>
#include <unordered_set>
#include <vector>

#include "engine/model/instance.hpp"
#include "workflows/graph/lifecycle.hpp"
#include "workflows/graph/sequence.hpp"
#include "workflows/graph/task_graph.hpp"

namespace tutti {

using InstanceIds = std::unordered_set<std::string>;

enum class Order { none, targets_first, sources_first };

/// Lets `fill` write each instance's sequence, and orders the sequences along the links. Order
/// passes through an instance with nothing to do. Linear in the number of instances and links.
[[nodiscard]] TaskGraph build_graph(const Topology& topology, Order order,
                                    const std::function<void(Sequence&)>& fill);

/// Takes `chosen` through `steps`. Each other instance that is present first unlinks from them.
[[nodiscard]] TaskGraph take_down(const Topology& topology, const InstanceIds& chosen,
                                  const LifecycleSteps& steps, OnFailure on_failure);

/// For an instance that stays while those in `going` are taken down. It ignores failures.
void unlink_from(Sequence& sequence, const Topology& topology, const InstanceIds& going);

/// Every instance, each after all that it links to.
[[nodiscard]] std::vector<const Instance*> in_dependency_order(const Topology& topology);

/// Those of `wanted` that are not started and could not be installed in order: something that they
/// depend on is not started, and would not come to be.
[[nodiscard]] InstanceIds unsupported_among(const Topology& topology, const InstanceIds& wanted);

/// `containers` and all that they hold, at any depth.
[[nodiscard]] InstanceIds with_contents(const Topology& topology, InstanceIds containers);

}  // namespace tutti
