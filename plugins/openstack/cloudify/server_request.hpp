#pragma once

#include <string>

#include "plugins/openstack/cloudify/node.hpp"

namespace tutti::openstack {

inline constexpr const char* management_network_key = "cloudify_management_network_name";

/// What to ask Nova for: the property `server`, which is written for Python's client, completed
/// from the node's relationships. It also sets the runtime property `server`.
[[nodiscard]] Map server_request(Node& node);

/// The id of the flavor that the node names.
[[nodiscard]] std::string server_flavor(const Node& node);

}  // namespace tutti::openstack
