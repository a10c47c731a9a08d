#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/cloudify/dsl.hpp"
#include "engine/model/plan.hpp"

namespace tutti::cloudify {

/// What lies inside what, by the nodes' positions in the plan.
struct Placement {
  struct Spot {
    bool is_host = false;
    std::optional<std::size_t> container;
    bool certain = true;  ///< False if an error leaves open where the node lies.
  };

  /// An operation of `user`, or of its relationship, that runs on the host agent of `node`.
  struct HostNeed {
    std::size_t node;
    Item user;
    Item operation;
  };

  std::vector<Spot> spots;
  std::vector<HostNeed> host_needs;
  std::vector<std::size_t> order;  ///< Each node after its container.
};

/// Orders the nodes, reports cycles among them, gives each its host and reports those that need one
/// and have none.
void place_nodes(const Dependencies& relationships, Placement& placement, OrderedMap<Node>& nodes);

}  // namespace tutti::cloudify
