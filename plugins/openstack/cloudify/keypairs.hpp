#pragma once

#include <string>

#include "plugins/keys/rsa.hpp"
#include "plugins/openstack/cloudify/node.hpp"

namespace tutti::openstack {

/// From the input `private_key_path`, the related key pair, or else the key in `agent_config`.
[[nodiscard]] RsaKey private_key_of_server(const Node& server);

/// The password that a guest has sealed with its public key. It is hidden from the logs.
[[nodiscard]] std::string decrypt_password(const Node& server, const RsaKey& key,
                                           const std::string& sealed);

}  // namespace tutti::openstack
