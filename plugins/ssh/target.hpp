#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "plugins/common/file_policy.hpp"
#include "plugins/sdk/context.hpp"

namespace tutti::ssh {

/// Where to log in, and how. Its address and user are safe to hand to `ssh`.
struct Target {
  std::string address;  ///< In lower case; IPv6 without brackets.
  int port = 22;
  std::string user;

  std::string key;  ///< A private key's text or, before load_credentials, its path.
  std::string passphrase;
  std::string password;
  /// "ssh-ed25519 AAAA...": the only key to accept, in place of the one that is remembered.
  std::string host_key;

  Duration connect_timeout = std::chrono::seconds{10};
  bool forward_agent = false;
  std::shared_ptr<Target> bastion;

  /// "10.0.0.5", "10.0.0.5:2222", "[::1]:2222"
  [[nodiscard]] std::string endpoint() const;
  /// "root@10.0.0.5 (through gate.example.org)"
  [[nodiscard]] std::string description() const;
  /// Equal for targets that can share a connection.
  [[nodiscard]] std::string fingerprint() const;
};

// Each of these throws Error, naming the setting that is wrong or missing.

/// Reads "[user@]host[:port]" into those parts of `target` that it gives.
void read_endpoint(std::string_view text, Target& target);

/// From a Compute's `ip` and `agent_config`.
[[nodiscard]] Target agent_target(InstanceContext& host);

/// From the fabric plugin's `fabric_env`. `host`, which may be null, supplies the default address.
[[nodiscard]] Target fabric_target(const Map& fabric_env, InstanceContext* host);

/// Checks that the target and its bastions can be logged in to, reads the keys that are named by
/// path, and hides the secrets from the operation's log.
void load_credentials(Target& target, const FilePolicy& policy, OperationContext& context);

}  // namespace tutti::ssh
