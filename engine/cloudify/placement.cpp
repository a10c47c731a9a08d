#include "engine/cloudify/placement.hpp"

#include <fmt/format.h>

namespace tutti::cloudify {

void place_nodes(const Dependencies& relationships, Placement& placement, OrderedMap<Node>& nodes) {
  placement.order = relationships.order("relationships");
  std::vector<bool> placed(nodes.size());
  for (const std::size_t position : placement.order) {
    Placement::Spot& spot = placement.spots[position];
    Node& node = (nodes.begin() + static_cast<std::ptrdiff_t>(position))->second;
    if (spot.container && !placed[*spot.container])
      spot = {.is_host = spot.is_host, .certain = false};  // In a cycle.
    if (spot.container) {
      spot.certain = spot.certain && placement.spots[*spot.container].certain;
      node.host = nodes.entry(*spot.container).second.host;
    }
    if (spot.is_host) node.host = node.name;
    placed[position] = true;
  }

  std::vector<bool> reported(nodes.size());
  for (const Placement::HostNeed& need : placement.host_needs) {
    const Node& node = nodes.entry(need.node).second;
    if (node.host || !placement.spots[need.node].certain || reported[need.node]) continue;
    reported[need.node] = true;
    need.user.error(fmt::format("node '{}' has no host, but operation '{}' runs on a host agent",
                                node.name, need.operation.name()),
                    "contain the node in a cloudify.nodes.Compute, or give the operation "
                    "'executor: central_deployment_agent'",
                    {need.operation.note("the operation is defined here")});
  }
}

}  // namespace tutti::cloudify
